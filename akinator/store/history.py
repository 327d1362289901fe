"""The ledger as it was where a branch began, and what has changed since."""

import os
import posixpath
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NoReturn

import msgspec

from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Fault, Refusal
from akinator.store import disk
from akinator.store.context import Context
from akinator.store.index import FAILURES
from akinator.store.listing import TOOL_FOLDERS, Area, Lister, Listing, guide_kind
from akinator.store.location import Place
from akinator.store.settings import read_config

if TYPE_CHECKING:
    from git import Git

_LINK, _SUBMODULE = "120000", "160000"
_DEEPEN = (
    "Run `git fetch --unshallow`, or in GitHub Actions give actions/checkout `fetch-depth: 0`."
)


class Base:
    """The merge base of a ref and `HEAD`. Paths are relative to the ledger's root."""

    def __init__(self, git: "Git", ref: str) -> None:
        self._git = git
        self.ref = ref
        self.commit = _merge_base(git, ref)

    @cached_property
    def tree(self) -> dict[str, tuple[str, str]]:
        """The mode and object of each file."""
        listed = (entry.partition("\t") for entry in self._paths("ls-tree", "-rz", self.commit))
        return {path: (about.split()[0], about.split()[2]) for about, _, path in listed}

    @cached_property
    def changed(self) -> list[str]:
        """The files that the work tree has added, edited or removed, whether or not that is committed."""
        tracked = self._paths(
            "diff", "-z", "--name-only", "--no-renames", "--relative", self.commit, "--"
        )
        return sorted({*tracked, *self._paths("ls-files", "-z", "--others", "--exclude-standard")})

    def read(self, path: str) -> bytes:
        """A file's content, which is empty if it was not there."""
        mode, name = self.tree.get(path, (_SUBMODULE, ""))
        try:
            return b"" if mode == _SUBMODULE else self._git.get_object_data(name)[3]
        except ValueError:
            raise Fault(
                f"git lacks {path} as it was at {self.commit[:12]}", "Run `git fetch --refetch`."
            ) from None

    def _paths(self, *args: str) -> list[str]:
        listed = self._git.execute(["git", *args], stdout_as_string=False)
        return os.fsdecode(listed).split("\0")[:-1]


def _merge_base(git: "Git", ref: str) -> str:
    def ask(command: str, *args: str) -> str:
        return str(getattr(git, command)(*args, with_exceptions=False))

    def commit(name: str) -> str:
        return (
            "" if name.startswith("-") else ask("rev_parse", "-q", "--verify", f"{name}^{{commit}}")
        )

    is_shallow = git.rev_parse("--is-shallow-repository") == "true"
    if not commit("HEAD"):
        raise Refusal(
            "this branch has no commit yet, so there is nothing to compare with", "Commit first."
        )
    if not (tip := commit(ref)):
        if is_shallow:
            raise Refusal(
                f"this shallow clone has no ref {ref!r}", f"Fetch it with its history. {_DEEPEN}"
            )
        from difflib import get_close_matches

        known = ask("for_each_ref", "--format=%(refname:short)").split()
        near = [name for name in known if name.endswith(f"/{ref}")] or get_close_matches(ref, known)
        remedy = (
            f"Nearest: {', '.join(near)}."
            if near
            else "Name a branch, tag or commit; fetch it if it is remote."
        )
        raise Refusal(f"git knows no ref {ref!r}", remedy)
    if base := ask("merge_base", tip, "HEAD"):
        return base
    if is_shallow:
        raise Refusal(f"this shallow clone does not reach back to where HEAD left {ref}", _DEEPEN)
    raise Refusal(f"{ref} and HEAD share no history", "Name the branch that this one started from.")


class _PastLister(Lister):
    """Copies files out of git as they are first needed, so that a large log costs nothing until it is read."""

    def __init__(self, past: "Past") -> None:
        super().__init__(past.place, past.config, past.git)
        self._past = past

    def area(self, area: Area) -> Listing:
        past, folders = self._past, self._config.folders
        if area == "rules":
            past.fetch([folders.rules, *self._config.adrs, *TOOL_FOLDERS])
        elif area == "guides":
            past.fetch([*TOOL_FOLDERS, *filter(guide_kind, past.base.tree)])
        elif area != "outbox":
            past.fetch([getattr(folders, area)])
        return super().area(area)

    def repo_files(self) -> list[str]:
        return sorted(self._past.base.tree)


class Past(Context):
    """A read-only ledger, on a copy of the files of one commit.

    Its log keeps the decisions, which settle what held then, and spares the indexing of all else that happened. The
    copy and its index are kept, so the next comparison pays only for the files in which its commit differs.
    """

    def __init__(self, present: Context, base: Base, folder: Path) -> None:
        self.base = base
        self.place = Place(folder / "tree", None, folder / "state", folder / "state")
        self._manifest = folder / "copied"
        self._unfetched = set(base.tree) - self._reuse_copy()
        self.place.root.mkdir(exist_ok=True)
        self.fetch([CONFIG_FILE])
        try:
            read_config(self.place)
        except Refusal:  # the change may be the one that mends it
            (self.place.root / CONFIG_FILE).unlink()
        super().__init__(self.place, role=present.role, now=present.fixed_time)
        self.index.lister = _PastLister(self)

    def _reuse_copy(self) -> set[str]:
        """Remove what the last copy held of another commit, and give the rest. One cut short left no manifest."""
        try:
            copied = msgspec.msgpack.decode(
                self._manifest.read_bytes(), type=dict[bytes, tuple[str, str]]
            )
            self._manifest.unlink()
        except (FileNotFoundError, msgspec.DecodeError):
            shutil.rmtree(self.place.root, ignore_errors=True)
            return set()
        kept = set()
        for name, entry in copied.items():
            path = os.fsdecode(name)
            if self.base.tree.get(path) == entry and entry[0] != _LINK and path != CONFIG_FILE:
                kept.add(path)
            elif ".." not in path.split("/"):
                with suppress(OSError, Refusal):
                    copy = self.place.inside(posixpath.dirname(path)) / posixpath.basename(path)
                    copy.unlink()
                    os.removedirs(copy.parent)
        return kept

    def keep_copy(self) -> None:
        copied = {
            os.fsencode(path): entry
            for path, entry in self.base.tree.items()
            if path not in self._unfetched
        }
        disk.replace(self._manifest, msgspec.msgpack.encode(copied))

    def fetch(self, names: Iterable[str]) -> None:
        """Copy these files, all that is under these folders, and whatever links on the way point to."""
        wanted = set(names)
        folders = tuple(f"{name}/" for name in wanted)
        above = {parent.as_posix() for name in wanted for parent in Path(name).parents}
        chosen = sorted(
            it for it in self._unfetched if it in wanted or it in above or it.startswith(folders)
        )
        self._unfetched.difference_update(chosen)
        for path in chosen:
            content = self.base.read(path)
            with suppress(
                Refusal, FileExistsError, NotADirectoryError
            ):  # names that no checkout here could hold
                copy = self.place.inside(path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                if self.base.tree[path][0] == _LINK:
                    self.fetch(
                        [
                            posixpath.normpath(
                                posixpath.join(posixpath.dirname(path), os.fsdecode(content))
                            )
                        ]
                    )
                    with suppress(
                        OSError
                    ):  # Windows may forbid links, and git then checks out none either
                        copy.symlink_to(os.fsdecode(content))
                elif self.base.tree[path][0] != _SUBMODULE:
                    copy.write_bytes(_decisions(content) if path.endswith(".jsonl") else content)

    @property
    def write(self) -> NoReturn:
        raise Refusal(
            f"the ledger at {self.base.ref} cannot be changed", "Write to the work tree's ledger."
        )


def _decisions(log: bytes) -> bytes:
    return b"".join(line for line in log.splitlines(keepends=True) if b'"decision"' in line)


@contextmanager
def _folder_for_copy(ctx: Context) -> Iterator[Path]:
    """Beside the index, unless that cannot be written or another comparison is using it."""
    with ExitStack() as stack:
        try:
            folder = ctx.place.state / "past"
            stack.enter_context(disk.locked(folder / "lock", patient=False))
        except (OSError, Fault):
            folder = Path(
                stack.enter_context(
                    TemporaryDirectory(prefix="akinator-", ignore_cleanup_errors=True)
                )
            )
        yield folder.resolve()


@contextmanager
def at_ref(ctx: Context, ref: str) -> Iterator[Past]:
    """The ledger as it was at the merge base of `ref` and `HEAD`. It lasts as long as the block."""
    if ctx.place.top is None:
        raise Refusal(
            f"{ctx.root} is not in a git repository, so there is no {ref} to compare with",
            "Run `git init`.",
        )
    try:
        from git import Git, GitCommandError
    except ImportError:
        raise Refusal(
            f"comparing with {ref} takes git, which was not found",
            "Install git, or put it on PATH.",
        ) from None
    git = Git(ctx.root)
    git.update_environment(GIT_OPTIONAL_LOCKS="0")
    try:
        base = Base(git, ref)
        with _folder_for_copy(ctx) as folder:
            past = Past(ctx, base, folder)
            try:
                yield past
                past.keep_copy()
            except FAILURES:
                shutil.rmtree(past.place.state, ignore_errors=True)
                raise
            finally:
                past.index.close()
    except GitCommandError as error:
        raise Fault(
            f"git failed: {error.stderr.strip()}", "See whether `git status` works here."
        ) from None
    finally:
        git.clear_cache()
