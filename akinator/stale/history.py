"""What the repository once had, and which commit took it away."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import dropwhile, repeat
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from akinator.model import ids
from akinator.model.errors import Fault
from akinator.model.findings import Commit
from akinator.stale.kept_answers import KeptAnswers
from akinator.stale.position import Position, answer_of, read_position
from akinator.store import worktree
from akinator.store.context import Context
from akinator.store.git_process import OFFLINE
from akinator.store.tree_status import PendingFile

if TYPE_CHECKING:
    from akinator.stale.change_log import ChangeLog

T = TypeVar("T")
Item = TypeVar("Item")

# Stands for the work tree's own changes, where they are what broke a statement.
UNCOMMITTED = Commit("", "", "")

# A record separator opens each commit, and tabs part its fields.
COMMIT_FORMAT = "--format=%x1e%H%x09%cs%x09%s"
SHORT_ID_LENGTH = 10
# These options set aside whatever the user's settings would do to a patch.
PATCH_LOG = (
    *("-c", "core.quotePath=false", "log", "--no-show-signature", "--no-follow", "--relative"),
    *("--patch", "--root", "--unified=0", "--full-index", "--no-renames", "--no-prefix", "--text"),
    *("--no-color", "--no-ext-diff", "--no-textconv"),
)


class Removal(NamedTuple):
    """The commit that last removed a file, and the id of the content that the file had."""

    commit: Commit
    blob: str


class GitHistory:
    """The commits up to `HEAD`. What git cannot answer, as in a partial clone, is unknown."""

    def __init__(self, ctx: Context) -> None:
        self.git = ctx.git
        self._ctx = ctx
        self._answers = KeptAnswers(ctx)
        self._failures = 0

    @property
    def has_failed(self) -> bool:
        """Whether git has failed to give an answer, so that what was found must not be kept."""
        return self._failures > 0

    def ask(self, *args: str, stdin: str = "") -> str:
        """Return git's output, which is empty if it said no or lacks the objects to answer."""
        return self._text_of(answer_of(self.git, *args, stdin=stdin))

    def ask_of_work_tree(self, *args: str, stdin: str = "") -> str:
        """Return what `ask` does, for a question whose failure says nothing of the history."""
        answer = answer_of(self.git, *args, stdin=stdin)
        if answer is None:
            self._failures += 1
        return os.fsdecode(answer or b"")

    def ask_once(self, *args: str, stdin: str = "", files: Sequence[str] = ()) -> str:
        """Return what `ask` does, for a question whose answer the index may keep.

        It must name its commits by their ids, or else follow the history of `files` from `HEAD`.
        """
        return self._text_of(self._answers.ask(args, stdin, files))

    def _text_of(self, answer: bytes | None) -> str:
        """Return an answer as text, and count it as a failure if there is none."""
        if answer is None:
            self._note_failure()
        return os.fsdecode(answer or b"")

    def _note_failure(self) -> None:
        self._failures += 1
        # Before the first commit there is no history to lack.
        if self.position.head:
            self.git.lacked_history = True

    def keep_unasked(self) -> None:
        """Keep the answers that this run does not ask for, since it skips some of the work."""
        self._answers.use_all()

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
    def is_state_known(self) -> bool:
        """Whether git can tell `HEAD` and what differs from it, by which findings are kept."""
        return bool(self.position.head) and worktree.is_pending_known(self._ctx)

    @cached_property
    def pending_paths(self) -> set[str]:
        return {file.path for file in self.pending}

    @cached_property
    def _change_log(self) -> "ChangeLog":
        # Most runs find their result in the index, and need no threads.
        from akinator.stale.change_log import ChangeLog

        return ChangeLog(self._ctx, self.position, COMMIT_FORMAT)

    def _finished_log(self) -> "ChangeLog":
        """Wait for the log of changes, and count it as a failure if git could not read it."""
        if self._change_log.is_unread:
            self._note_failure()
        return self._change_log

    @cached_property
    def removed(self) -> dict[str, Removal]:
        """Each file that was ever removed or renamed, latest first. It may have come back since."""
        removed = {
            file.path: Removal(UNCOMMITTED, file.old_blob)
            for file in self.pending
            if file.is_removed and file.old_blob
        }
        for record in self._finished_log().removals():
            header, _, changes = record.partition("\0")
            for path, removal in _removals(read_commit(header), changes).items():
                removed.setdefault(path, removal)
        return removed

    def log_of(self, command: Sequence[str], files: Sequence[str], start: str = "") -> str:
        """Return the output of a `git log` of the commits that changed some files.

        :param start: One of those commits. Later ones are left out.
        """
        paths = ["--", *map(_literal, files)]
        commits = self._finished_log().commits_of(files)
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
        merge = self._finished_log().merge_of(commit.id)
        if merge is None:
            return False
        kept = self.ask_once("rev-list", f"{merge}^..{merge}", "--", *map(_literal, files))
        return not any(each.startswith(commit.id) for each in kept.split())

    def is_there(self, path: str) -> bool:
        """Return whether the work tree has a path."""
        return worktree.exists(self._ctx, path)

    def text_now(self, file: str) -> str:
        """Return a file of the work tree, decoded as git's answers are."""
        return os.fsdecode(worktree.read(self._ctx, file))

    def contents(self, names: list[str]) -> list[str]:
        """Return the text of each blob or `COMMIT:./PATH`, which is empty where git lacks it."""
        return [content.decode(errors="replace") for content in self.blobs(names)]

    def blobs(self, names: list[str]) -> Iterator[bytes]:
        """Yield what `contents` returns, as bytes. Git reads on while the caller looks at each."""
        given = 0
        try:
            for content in self.git.each_content(names, OFFLINE):
                given += 1
                yield content or b""
        except Fault:
            self._note_failure()
        yield from repeat(b"", len(names) - given)


def read_commit(header: str) -> Commit:
    """Return the commit that git printed in `COMMIT_FORMAT`."""
    commit_id, _, rest = header.strip("\x1e\n\0").partition("\t")
    date, _, subject = rest.partition("\t")
    subject = os.fsencode(subject).decode(errors="replace")
    return Commit(commit_id[:SHORT_ID_LENGTH], date, subject)


def side_by_side(ask: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
    """Return the answer for each item. The time is git's, so its processes run at once."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor() as pool:
        return list(pool.map(ask, items))


def _literal(path: str) -> str:
    return f":(literal){path}"


def _removals(commit: Commit, raw: str) -> dict[str, Removal]:
    """Read `--raw -z`, in which ":MODE MODE OLD NEW STATUS" and a path take turns."""
    fields = raw.split("\0")
    return {
        path: Removal(commit, about.split()[2])
        for about, path in zip(fields[::2], fields[1::2], strict=False)
    }
