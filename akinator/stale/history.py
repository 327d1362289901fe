"""What the repository once had, and which commit took it away."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from threading import Thread
from typing import NamedTuple

from akinator.model.errors import Fault
from akinator.model.findings import Commit
from akinator.store.git import Git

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
# Only this many commits that remove a file are read, which bounds the time on a huge history.
_MOST_REMOVALS = 3000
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

    def __init__(self, git: Git) -> None:
        self._git = git
        self._reader: Thread | None = None
        self._log = ""

    def ask(self, *args: str, stdin: str = "") -> str:
        """Return git's output, which is empty if it said no or lacks the objects to answer."""
        try:
            return os.fsdecode(self._git.run(*args, stdin=os.fsencode(stdin)) or b"")
        except Fault:
            return ""

    @cached_property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def pending(self) -> list[str]:
        """The files that the work tree has added, edited or removed, from the repository's top."""
        options = ("-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
        changes = self.ask("status", *options, "--", ".").split("\0")[:-1]
        return [change[_STATUS_LENGTH:] for change in changes]

    def read_ahead(self) -> Thread:
        """Start on the log that `removed` needs, so that git works while the caller does."""
        if self._reader is None:
            self._reader = Thread(target=self._read_log)
            self._reader.start()
        return self._reader

    def _read_log(self) -> None:
        self._log = self.ask(*_PLAIN_LOG, *_REMOVALS, f"-n{_MOST_REMOVALS}", COMMIT_FORMAT)

    @cached_property
    def removed(self) -> dict[str, Removal]:
        """Each file that was ever removed or renamed, latest first. It may have come back since."""
        removed = {}
        if self.pending:
            raw = self.ask("diff-index", "--no-renames", "--relative", *_REMOVALS, "HEAD", "--")
            removed = _removals(UNCOMMITTED, raw)
        self.read_ahead().join()
        for record in self._log.split("\x1e")[1:]:
            header, _, changes = record.partition("\0")
            for path, removal in _removals(read_commit(header), changes).items():
                removed.setdefault(path, removal)
        return removed

    def last_change_of(self, text: str, *paths: str) -> Commit | None:
        """Return the latest change that added this text to these files, or took it from them.

        It reads every version of the files, so name few.
        """
        literal = [f":(literal){path}" for path in paths]
        search = (f"-S{text}", "HEAD", "--", *literal)
        if self.pending and self.ask("diff-index", "--name-only", *search):
            return UNCOMMITTED
        # The oldest commit of a shallow clone seems to add everything.
        fewest_parents = f"--min-parents={int(self.is_shallow)}"
        header = self.ask(
            *_PLAIN_LOG, "-1", "--full-history", fewest_parents, COMMIT_FORMAT, *search
        )
        if not header:
            return None
        return read_commit(header)

    def last_changes(self, files: list[str]) -> dict[str, str]:
        """Return the commit of this branch that left each file as it is now, where git can tell.

        One walk finds them all. A blame of each would repeat it, at 0.75 s for 50,000 commits.
        """
        # `pending` starts at the repository's top. A false match only costs time.
        wanted = [file for file in files if not any(path.endswith(file) for path in self.pending)]
        if len(wanted) < _FILES_WORTH_A_WALK:
            return {}
        paths = "".join(f":(literal){file}\n" for file in wanted)
        options = ("--first-parent", "-m", "--name-only", "-z", "--format=%x1e%H", "--stdin")
        log = self.ask(*_PLAIN_LOG, *options, stdin=f"HEAD\n--\n{paths}")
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
        blamed = self.ask("-c", "core.quotePath=false", "blame", *options, "--", file)
        return sorted({Writing(*found) for found in _BLAMED.findall(blamed)})

    def contents(self, names: list[str]) -> list[str]:
        """Return the text of each blob or `COMMIT:./PATH`, which is empty where git lacks it."""
        try:
            found = self._git.contents(names)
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
