"""Going through a history for the commits that state a failure."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from akinator.formats.commits.reverts import read_revert
from akinator.formats.commits.statements import StatedFailure, could_state_failure, stated_failures
from akinator.formats.commits.substance import names_fault
from akinator.rules.failures.from_commits import cause_id, title_names_cause
from akinator.store import commits
from akinator.store.ancestry import Ancestry
from akinator.store.commits import LoggedCommit
from akinator.store.context import Context


class Testimony(NamedTuple):
    """A commit, what it states, and the commit that it blames if the history holds that."""

    fix: LoggedCommit
    statement: StatedFailure
    cause: LoggedCommit | None


class _StatingCommit(NamedTuple):
    """A commit, and those of its statements that name a fault."""

    commit: LoggedCommit
    statements: list[StatedFailure]


class CommitRange:
    """The commits that lead to `HEAD`, newest first."""

    def __init__(self, ctx: Context, since: str, recorded: Iterable[str]) -> None:
        """Read them, or raise Refusal if there is no repository or no such ref.

        :param since: If given, the commits that lead to it are left out.
        :param recorded: The commits to pass over, by their ids or the starts of those.
        """
        head = commits.commit_named(ctx, "HEAD")
        before = commits.require_commit(ctx, since) if since else ""
        self.commits: list[LoggedCommit] = []
        self._stating: list[_StatingCommit] = []
        # The commits that revert or blame another, and name no fault, oldest first.
        self.faultless: list[str] = []
        if head:
            self._read(ctx, f"{before}..{head}" if before else head, tuple(filter(None, recorded)))
        self.ancestry = Ancestry(ctx, self.commits, before)
        self.is_shallow = commits.is_shallow(ctx)
        # The statements that need commits which this shallow clone lacks.
        self.out_of_reach = 0

    def _read(self, ctx: Context, revisions: str, recorded: tuple[str, ...]) -> None:
        """Read each message while git looks for the next, which takes about as long."""
        for commit in commits.each_logged(ctx, revisions):
            self.commits.append(commit)
            if not could_state_failure(commit.raw_message) or commit.id.startswith(recorded):
                continue
            statements = stated_failures(commit.message)
            if telling := [each for each in statements if names_fault(each, commit.subject)]:
                self._stating.append(_StatingCommit(commit, telling))
            elif statements or read_revert(commit.message):
                self.faultless.append(commit.id)
        self.faultless.reverse()

    def testimonies(self) -> Iterator[Testimony]:
        """Yield at most one for each commit, oldest first."""
        for commit, statements in reversed(self._stating):
            if testimony := self._testimony(commit, statements):
                yield testimony

    def _testimony(self, commit: LoggedCommit, statements: list[StatedFailure]) -> Testimony | None:
        """Return the first of a commit's statements that holds."""
        for statement in statements:
            testimony = Testimony(commit, statement, self.ancestry.find(statement.blamed, commit))
            if self.is_shallow and _needs_older_commits(testimony):
                self.out_of_reach += 1
                return None
            if testimony.cause or not statement.needs_commit:
                return testimony
        return None


def _needs_older_commits(testimony: Testimony) -> bool:
    """Return whether a full clone might write another file, which would then clash with ours."""
    fix, statement, cause = testimony
    if not fix.has_parent:
        return True
    if cause:
        return False
    if title_names_cause(statement, fix) and cause_id(statement, cause):
        return statement.needs_commit
    return bool(statement.blamed.commits or statement.blamed.pull_requests)
