"""What the repository once had, and which commit took it away."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from akinator.model import ids
from akinator.model.errors import Fault
from akinator.model.findings import Commit
from akinator.stale.kept_answers import KeptAnswers
from akinator.stale.position import Position, answer_of, read_position
from akinator.stale.removal_log import RemovalLog
from akinator.store.context import Context

# Stands for the work tree's own changes, where they are what broke a statement.
UNCOMMITTED = Commit("", "", "")

# A record separator opens each commit, and tabs part its fields.
COMMIT_FORMAT = "--format=%x1e%H%x09%cs%x09%s"
_PLAIN_LOG = ("log", "--no-show-signature", "--no-follow", "--no-renames", "--relative")
# Comparing trees reads no file's content, so this is one quick pass in any clone.
_REMOVALS = ("--raw", "-z", "--no-abbrev", "--diff-filter=D")
SHORT_ID_LENGTH = 10
# `status -z` puts two letters and a space before each path.
_STATUS_LENGTH = 3
_FILES_WORTH_A_WALK = 5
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

    def ask(self, *args: str, stdin: str = "") -> str:
        """Return git's output, which is empty if it said no or lacks the objects to answer."""
        return os.fsdecode(answer_of(self.git, *args, stdin=stdin) or b"")

    def ask_once(self, *args: str, stdin: str = "", files: Sequence[str] = ()) -> str:
        """Return what `ask` does, for a question whose answer the index may keep.

        It must name its commits by their ids, or else follow the history of `files` from `HEAD`,
        without `--full-history`.
        """
        return self._answers.ask(args, stdin, files)

    @contextmanager
    def remembering(self, attributes: Iterable[str]) -> Iterator[None]:
        """Start from what the last run learned of the past, and keep what this one learns.

        :param attributes: The text of each `.gitattributes`, which decides what a patch shows.
        """
        key = ids.digest(self.position.grafts, *attributes)
        # Asking for the log starts it.
        removal_log = self._removal_log
        try:
            self._answers.load(self.position, key)
            yield
            self._answers.save(self.position, key)
        finally:
            removal_log.save()

    @cached_property
    def position(self) -> Position:
        return read_position(self._ctx)

    @cached_property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def pending(self) -> list[str]:
        """The files that the work tree has added, edited or removed, from the repository's top."""
        options = ("-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
        changes = self.ask("status", *options, "--", ".").split("\0")[:-1]
        return [change[_STATUS_LENGTH:] for change in changes]

    @cached_property
    def pending_in_root(self) -> set[str]:
        """The same files, from the ledger's root."""
        root = self._ctx.root
        prefix = f"{root.relative_to(self._ctx.location.top or root).as_posix()}/"
        return {path.removeprefix(prefix) for path in self.pending}

    @cached_property
    def _removal_log(self) -> RemovalLog:
        return RemovalLog(self._ctx, self.position, (*_PLAIN_LOG, *_REMOVALS, COMMIT_FORMAT))

    @cached_property
    def removed(self) -> dict[str, Removal]:
        """Each file that was ever removed or renamed, latest first. It may have come back since."""
        removed = {}
        if self.pending:
            raw = self.ask("diff-index", "--no-renames", "--relative", *_REMOVALS, "HEAD", "--")
            removed = _removals(UNCOMMITTED, raw)
        for record in self._removal_log.records():
            header, _, changes = record.partition("\0")
            for path, removal in _removals(read_commit(header), changes).items():
                removed.setdefault(path, removal)
        return removed

    def last_changes(self, files: list[str]) -> dict[str, str]:
        """Return the commit of this branch that left each file as it is now, where git can tell.

        One walk finds them all. A blame of each would repeat it, at 0.75 s for 50,000 commits.
        """
        wanted = [file for file in files if file not in self.pending_in_root]
        if len(wanted) < _FILES_WORTH_A_WALK:
            return {}
        paths = "".join(f":(literal){file}\n" for file in wanted)
        options = ("--first-parent", "-m", "--name-only", "-z", "--format=%x1e%H", "--stdin")
        log = self.ask_once(*_PLAIN_LOG, *options, stdin=f"HEAD\n--\n{paths}", files=wanted)
        changes: dict[str, str] = {}
        for record in log.split("\x1e")[1:]:
            commit_id, _, names = record.partition("\0")
            for file in names.removeprefix("\n").split("\0"):
                changes.setdefault(file, commit_id)
        return changes

    def blame(
        self, file: str, lines: Iterable[int] = (), start: str | None = None
    ) -> list[Writing]:
        """Return the commits that wrote a file's lines, or only these lines.

        :param start: A commit at which the file is as it is now. Later ones are not read.
        """
        options = ["--incremental", "--ignore-revs-file="]
        options += [f"-L{line},{line}" for line in sorted(lines)]
        if start:
            options.append(start)
        command = ("-c", "core.quotePath=false", "blame", *options, "--", file)
        if file in self.pending_in_root:
            blamed = self.ask(*command)
        else:
            blamed = self.ask_once(*command, files=[file])
        return sorted({Writing(*found) for found in _BLAMED.findall(blamed)})

    def contents(self, names: list[str]) -> list[str]:
        """Return the text of each blob or `COMMIT:./PATH`, which is empty where git lacks it."""
        try:
            found = self.git.contents(names)
        except Fault:
            return [""] * len(names)
        return [(content or b"").decode(errors="replace") for content in found]


def read_commit(header: str) -> Commit:
    """Return the commit that git printed in `COMMIT_FORMAT`."""
    commit_id, _, rest = header.strip("\x1e\n\0").partition("\t")
    date, _, subject = rest.partition("\t")
    subject = os.fsencode(subject).decode(errors="replace")
    return Commit(commit_id[:SHORT_ID_LENGTH], date, subject)


def _removals(commit: Commit, raw: str) -> dict[str, Removal]:
    """Read `--raw -z`, in which ":MODE MODE OLD NEW STATUS" and a path take turns."""
    fields = raw.split("\0")
    return {
        path: Removal(commit, about.split()[2])
        for about, path in zip(fields[::2], fields[1::2], strict=False)
    }
