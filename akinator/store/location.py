"""Where a ledger is: its root, and the folders that hold its untracked state."""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from akinator.formats.new_text import require_utf8
from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Refusal
from akinator.model.ids import derived_name

LAST_LOG = "last-log.json"  # in the state folder; every append to the tree's log rewrites it


class Place(msgspec.Struct, frozen=True):
    root: Path
    top: Path | None  # the git top level
    state: Path  # this work tree's index and append state
    shared: Path  # the whole clone's lock and outbox

    @property
    def outbox(self) -> Path | None:
        return self.shared / "outbox" if self.top else None

    def holds(self, real: Path) -> bool:
        """Whether a real path is under the root. Git's own folder, with its credentials and hooks, is not."""
        return real.is_relative_to(self.root) and not enters_git_dir(
            real.parts[len(self.root.parts) :]
        )

    def inside(self, file: str | Path) -> Path:
        """The real path of a file of the ledger, which no `..` or symlink may take out of the root."""
        path = Path(os.path.realpath(self.root / file))
        if not self.holds(path):
            remedy = "Use a path, or a link, that stays inside it and out of .git."
            raise Refusal(f"{file} leads outside the ledger's root", remedy)
        return path

    def relative(self, typed: str | Path) -> str:
        """A typed path, which need not exist, from the root. It is taken from the current folder if that is inside."""
        here = Path.cwd()
        base = here if here.is_relative_to(self.root) else self.root
        path = Path(os.path.normpath(base / require_utf8(str(typed)).replace("\\", "/")))
        return (
            (path if path.is_relative_to(self.root) else self.inside(path))
            .relative_to(self.root)
            .as_posix()
        )


def enters_git_dir(names: Iterable[str]) -> bool:
    return ".git" in map(str.lower, names)


def locate(root: str | Path | None) -> Place:
    named = root or os.environ.get("AKINATOR_ROOT")
    start = Path(os.path.realpath(named or "."))
    if not start.is_dir():
        raise Refusal(f"the root {named} is not a folder", _nearest_folders(start))
    upward = [start, *start.parents]
    top = next((folder for folder in upward if git_dir_of(folder)), None)
    if not named:
        within = upward[: upward.index(top) + 1] if top else upward
        start = next(
            (folder for folder in within if (folder / CONFIG_FILE).is_file()), top or start
        )
    if top is None or (git_dir := git_dir_of(top)) is None:
        cache = (
            os.environ.get("XDG_CACHE_HOME")
            or os.environ.get("LOCALAPPDATA")
            or os.path.expanduser("~/.cache")
        )
        state = Path(cache, "akinator", _folder_name(str(start)))
        return Place(start, None, state, state)
    pointer = git_dir / "commondir"
    common = (
        (git_dir / os.fsdecode(pointer.read_bytes().strip())).resolve()
        if pointer.is_file()
        else git_dir
    )
    name = Path("akinator", "" if start == top else _folder_name(start.relative_to(top).as_posix()))
    return Place(start, top, git_dir / name, common / name)


def git_dir_of(folder: Path) -> Path | None:
    marker = folder / ".git"
    if marker.is_file():
        marker = folder / os.fsdecode(marker.read_bytes().removeprefix(b"gitdir:").strip())
    return marker.resolve() if os.path.isfile(marker / "HEAD") else None


def _folder_name(ledger: str) -> str:
    return f"ledger-{derived_name(ledger)}"


def _nearest_folders(missing: Path) -> str:
    from difflib import get_close_matches

    siblings = [path.name for path in missing.parent.glob("*/")]
    near = get_close_matches(missing.name, siblings)
    return (
        f"Did you mean {', '.join(near)}?"
        if near
        else "Name an existing folder, or create it first."
    )
