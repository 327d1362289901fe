"""Where a ledger is: its root, and the folders that hold its untracked state."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from akinator.formats.new_text import require_utf8
from akinator.model.errors import Refusal
from akinator.model.ids import derived_name
from akinator.store.finding import STATE_FOLDER, find_ledger, has_settings

# Names in a work tree's state folder.
INDEX_FILE = "index.sqlite"
LAST_LOG = "last-log.json"  # every append to the tree's log rewrites it
PAST_FOLDER = "past"

# In a workspace, this file exists while a batch is landing, and after one was killed.
BATCH_JOURNAL = "batch"


class Location(msgspec.Struct, frozen=True):
    """A ledger's folders. Without git, `state` and `shared` are one folder in the user's cache."""

    root: Path
    top: Path | None  # the git top level
    state: Path  # this work tree's index and append state
    shared: Path  # the whole clone's lock, outbox and proposals

    @property
    def outbox(self) -> Path | None:
        """The folder of log lines that wait outside every work tree. It needs git."""
        return self.shared / "outbox" if self.top else None

    @property
    def common_git_dir(self) -> Path | None:
        """The git folder that all work trees of the clone share."""
        if self.top is None:
            return None
        if self.root == self.top:
            return self.shared.parent
        return self.shared.parent.parent

    @property
    def work_tree_key(self) -> str:
        """A name for this work tree that no other one of the clone has."""
        return derived_name(str(self.top))

    @property
    def state_workspace(self) -> Path:
        """Where a change keeps its drafts and its journal."""
        return self.state / "change"

    @property
    def tree_workspace(self) -> Path:
        """What stands in for `state_workspace` when that is read-only or on another disk."""
        return self.root / ".akinator.tmp"

    def has_unfinished_batch(self) -> bool:
        """Return whether a batch is landing now, or was killed while it did."""
        workspaces = (self.state_workspace, self.tree_workspace)
        return any(os.path.exists(folder / BATCH_JOURNAL) for folder in workspaces)

    def holds(self, real: Path) -> bool:
        """Return whether a real path is under the root.

        Git's own folder, with its credentials and hooks, is not.
        """
        if not real.is_relative_to(self.root):
            return False
        return not enters_git_dir(real.parts[len(self.root.parts) :])

    def inside(self, file: str | Path) -> Path:
        """Return a file's real path, or raise Refusal if `..` or a link leads out of the root."""
        path = Path(os.path.realpath(self.root / file))
        if not self.holds(path):
            remedy = "Use a path, or a link, that stays inside it and out of .git."
            raise Refusal(f"{file} leads outside the ledger's root", remedy)
        return path

    def inner_roots(self, paths: Iterable[str]) -> list[str]:
        """Return the folders above some paths from the root that hold ledgers of their own."""
        folders = {folder for path in paths for folder in (Path(path), *Path(path).parents)}
        inner = (folder.as_posix() for folder in folders if folder.parts)
        return sorted(folder for folder in inner if has_settings(str(self.root / folder)))

    def relative(self, typed: str | Path) -> str:
        """Return a typed path, which need not exist, as a path from the root.

        It starts at the current folder if that is inside the root, and otherwise at the root.
        """
        base = Path.cwd()
        if not base.is_relative_to(self.root):
            base = self.root
        path = Path(os.path.normpath(base / require_utf8(str(typed)).replace("\\", "/")))
        if not path.is_relative_to(self.root):
            # It may still lead into the root through a link.
            path = self.inside(path)
        return path.relative_to(self.root).as_posix()

    def those_inside(self, typed: Iterable[str]) -> list[str]:
        """Return typed paths as paths from the root, leaving out any that lies outside it."""
        paths = []
        for path in typed:
            with suppress(Refusal):
                paths.append(self.relative(path))
        return paths


def enters_git_dir(names: Iterable[str]) -> bool:
    """Return whether any of a path's names is `.git`, in any letter case."""
    return ".git" in map(str.lower, names)


def locate(root: str | Path | None) -> Location:
    """Return the ledger at a root, else at `AKINATOR_ROOT`, else around the current folder."""
    named = root or os.environ.get("AKINATOR_ROOT")
    folder = Path(os.path.realpath(named or "."))
    if not folder.is_dir():
        raise Refusal(f"the root {named} is not a folder", _remedy_for_missing(folder))
    found = find_ledger(str(folder), is_root=bool(named))
    top = Path(found.top) if found.top else None
    return Location(Path(found.root), top, Path(found.state), Path(found.shared))


def state_folders_in(git_dir: Path) -> list[Path]:
    """Return the state folder of each ledger that has used a git folder."""
    top_ledger = git_dir / STATE_FOLDER
    return [top_ledger, *sorted(top_ledger.glob("ledger-*"))]


def _remedy_for_missing(missing: Path) -> str:
    from difflib import get_close_matches

    siblings = [path.name for path in missing.parent.glob("*/")]
    near = get_close_matches(missing.name, siblings)
    if near:
        return f"Did you mean {', '.join(near)}?"
    return "Name an existing folder, or create it first."
