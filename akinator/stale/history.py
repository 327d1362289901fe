"""What the repository once had, and which commit took it away."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import dropwhile
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from akinator.model import ids
from akinator.model.errors import Fault
from akinator.model.findings import Commit
from akinator.stale.kept_answers import KeptAnswers
from akinator.stale.position import Position, answer_of, read_position
from akinator.store import worktree
from akinator.store.context import Context
from akinator.store.tree_status import PendingFile

if TYPE_CHECKING:
    from akinator.stale.change_log import ChangeLog

T = TypeVar("T")

# Stands for the work tree's own changes, where they are what broke a statement.
UNCOMMITTED = Commit("", "", "")

# A record separator opens each commit, and tabs part its fields.
COMMIT_FORMAT = "--format=%x1e%H%x09%cs%x09%s"
SHORT_ID_LENGTH = 10
# Each entry of `blame --incremental` opens with its commit and ends with its file.
_BLAMED = re.compile(r"(?ms)^(?!0+ )([0-9a-f]{40,}) \d+ \d+ \d+$.*?^filename ([^\n]*)")


class Removal(NamedTuple):
    """The commit that last removed a file, and the id of the content that the file had."""

    commit: Commit
    blob: str


class Writing(NamedTuple):
    """A commit that wrote some lines, and the path that their file then had from git's top."""

    commit_id: str
    path: str


class GitHistory:
    """The commits up to `HEAD`. What git cannot answer, as in a partial clone, is unknown."""

    def __init__(self, ctx: Context) -> None:
        self.git = ctx.git
        self._ctx = ctx
        self._answers = KeptAnswers(ctx)
        self._failures = 0

    def ask(self, *args: str, stdin: str = "") -> str:
        """Return git's output, which is empty if it said no or lacks the objects to answer."""
        answer = answer_of(self.git, *args, stdin=stdin)
        if answer is None:
            self._failures += 1
        return os.fsdecode(answer or b"")

    def ask_once(self, *args: str, stdin: str = "", files: Sequence[str] = ()) -> str:
        """Return what `ask` does, for a question whose answer the index may keep.

        It must name its commits by their ids, or else follow the history of `files` from `HEAD`.
        """
        return self._answers.ask(args, stdin, files)

    def derive_once(self, name: str, key: str, shape: type[T], derive: Callable[[], T]) -> T:
        """Return `derive()`, which the index keeps while the key is the same, unless git failed."""
        key = ids.digest(self.position.grafts, key)
        value = self._ctx.index.recall(name, shape, key)
        if value is None:
            failures_before = self._failures
            value = derive()
            if self._failures == failures_before:
                self._ctx.index.remember(name, value, key)
        return value

    @contextmanager
    def remembering(self, attributes: Iterable[str]) -> Iterator[None]:
        """Start from what the last run learned of the past, and keep what this one learns.

        :param attributes: The text of each `.gitattributes`, which decides what a patch shows.
        """
        key = ids.digest(self.position.grafts, *attributes)
        # Asking for the log starts it.
        change_log = self._change_log
        try:
            self._answers.load(self.position, key)
            yield
            self._answers.save(self.position, key)
        finally:
            change_log.save()

    @cached_property
    def position(self) -> Position:
        return read_position(self._ctx)

    @cached_property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def pending(self) -> list[PendingFile]:
        """The files that the work tree has added, edited or removed."""
        return worktree.pending(self._ctx)

    @cached_property
    def pending_paths(self) -> set[str]:
        return {file.path for file in self.pending}

    @cached_property
    def _change_log(self) -> "ChangeLog":
        # Most runs find their result in the index, and need no threads.
        from akinator.stale.change_log import ChangeLog

        return ChangeLog(self._ctx, self.position, COMMIT_FORMAT)

    @cached_property
    def removed(self) -> dict[str, Removal]:
        """Each file that was ever removed or renamed, latest first. It may have come back since."""
        removed = {
            file.path: Removal(UNCOMMITTED, file.old_blob)
            for file in self.pending
            if file.is_removed and file.old_blob
        }
        for record in self._change_log.removals():
            header, _, changes = record.partition("\0")
            for path, removal in _removals(read_commit(header), changes).items():
                removed.setdefault(path, removal)
        return removed

    def log_of(self, command: Sequence[str], files: Sequence[str], start: str = "") -> str:
        """Return the output of a `git log` of the commits that changed some files.

        :param start: One of those commits. Later ones are left out.
        """
        paths = ["--", *map(_literal, files)]
        commits = self._change_log.commits_of(files)
        if commits is None:
            return self.ask_once(*command, start or "HEAD", *paths, files=files)
        commits = list(dropwhile(lambda commit: not commit.startswith(start), commits))
        if not commits:
            return ""
        asked = "".join(f"{commit}\n" for commit in commits)
        # This option follows the command's own, since a limit on the count would undo it.
        return self.ask_once(*command, "--no-walk=unsorted", "--stdin", *paths, stdin=asked)

    def was_discarded(self, commit: Commit, files: Sequence[str]) -> bool:
        """Return whether the merge that brought a commit in took these files from its other side.

        That happens when another repository is merged in, which has its own `package.json`.
        """
        if not self._change_log.was_merged_in(commit.id):
            return False
        kept = self.ask_once("rev-list", "HEAD", "--", *map(_literal, files), files=files)
        return not any(each.startswith(commit.id) for each in kept.split())

    def _last_change(self, file: str) -> str:
        """Return the commit that left a file as it is at `HEAD`, or "" if that is not known."""
        commits = self._change_log.commits_of([file])
        if commits is None:
            return ""
        latest = commits[0] if commits else self._change_log.oldest_commit()
        # A merge may have changed the file since.
        both = (f"{latest}:./{file}", f"HEAD:./{file}")
        blobs = self.ask_once("rev-parse", *both, files=[file]).split()
        if len(set(blobs)) != 1:
            return ""
        return latest

    def blame(self, file: str, lines: Iterable[int] = ()) -> list[Writing]:
        """Return the commits that wrote a file's lines, or only these lines."""
        command = ["-c", "core.quotePath=false", "blame", "--incremental", "--ignore-revs-file="]
        command += [f"-L{line},{line}" for line in sorted(lines)]
        if file in self.pending_paths:
            blamed = self.ask(*command, "--", file)
        else:
            # From `HEAD`, git would first read every commit since the last change.
            start = self._last_change(file) or "HEAD"
            blamed = self.ask_once(*command, start, "--", file, files=[file])
        return sorted({Writing(*found) for found in _BLAMED.findall(blamed)})

    def contents(self, names: list[str]) -> list[str]:
        """Return the text of each blob or `COMMIT:./PATH`, which is empty where git lacks it."""
        return [content.decode(errors="replace") for content in self.blobs(names)]

    def blobs(self, names: list[str]) -> list[bytes]:
        """Return what `contents` does, as bytes."""
        try:
            return [content or b"" for content in self.git.contents(names)]
        except Fault:
            self._failures += 1
            return [b""] * len(names)


def read_commit(header: str) -> Commit:
    """Return the commit that git printed in `COMMIT_FORMAT`."""
    commit_id, _, rest = header.strip("\x1e\n\0").partition("\t")
    date, _, subject = rest.partition("\t")
    subject = os.fsencode(subject).decode(errors="replace")
    return Commit(commit_id[:SHORT_ID_LENGTH], date, subject)


def _literal(path: str) -> str:
    return f":(literal){path}"


def _removals(commit: Commit, raw: str) -> dict[str, Removal]:
    """Read `--raw -z`, in which ":MODE MODE OLD NEW STATUS" and a path take turns."""
    fields = raw.split("\0")
    return {
        path: Removal(commit, about.split()[2])
        for about, path in zip(fields[::2], fields[1::2], strict=False)
    }
