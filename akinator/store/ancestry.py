"""Finding the commit that an author named, among the ancestors of one commit.

Only ancestors count, never whatever else a clone happens to hold, so every clone finds the same.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial

from akinator.formats.commits.prose import without_request
from akinator.formats.commits.statements import Blamed
from akinator.store.commits import LoggedCommit, logged
from akinator.store.context import Context

# How GitHub and Bitbucket number a merge, and how GitLab does.
_NUMBER_IN_SUBJECT = re.compile(rb"\((?:pull request )?#(\d+)\)\s*$|^Merge pull request #(\d+) ")
_NUMBER_IN_BODY = re.compile(rb"\nSee merge request \S*!(\d+)")


class _Stretch:
    """Some commits, newest first. Each way of looking one up is built on first use."""

    def __init__(self, commits: Sequence[LoggedCommit]) -> None:
        self.commits = commits

    def with_prefix(self, prefix: str) -> list[LoggedCommit]:
        """Return the commits whose id starts so, up to the two that show it to be ambiguous."""
        start = bisect_left(self._by_id, prefix, key=lambda commit: commit.id)
        return [commit for commit in self._by_id[start : start + 2] if commit.id.startswith(prefix)]

    def with_request(self, number: int) -> list[LoggedCommit]:
        """Return the commits that say they merged a pull request."""
        return self._by_request.get(number, [])

    def with_subject(self, subject: str) -> list[LoggedCommit]:
        """Return the commits with a subject, whatever number a squash merge gave either."""
        return self._by_subject.get(without_request(subject), [])

    @cached_property
    def _by_id(self) -> list[LoggedCommit]:
        return sorted(self.commits)

    @cached_property
    def _by_request(self) -> dict[int, list[LoggedCommit]]:
        found = defaultdict(list)
        for commit in self.commits:
            message = commit.raw_message
            numbered = _NUMBER_IN_SUBJECT.search(message.partition(b"\n")[0])
            if numbered := numbered or _NUMBER_IN_BODY.search(message):
                found[int(numbered[numbered.lastindex or 1])].append(commit)
        return found

    @cached_property
    def _by_subject(self) -> dict[str, list[LoggedCommit]]:
        found = defaultdict(list)
        for commit in self.commits:
            found[without_request(commit.subject)].append(commit)
        return found


class Ancestry:
    """The commits of a range, and those before it, which are read only if a name needs them."""

    def __init__(self, ctx: Context, recent: Sequence[LoggedCommit], before: str = "") -> None:
        """Take the commits of a range, newest first.

        :param before: The commit at which the rest of the history starts, if there is more.
        """
        self._ctx = ctx
        self._recent = _Stretch(recent)
        self._before = before
        self._place = {commit.id: place for place, commit in enumerate(recent)}

    def find(self, blamed: Blamed, by: LoggedCommit) -> LoggedCommit | None:
        """Return the one earlier commit that the commit `by` blames, or None if that is unsure."""
        for look_up in self._look_ups(blamed):
            for stretch in self._stretches():
                found = [commit for commit in look_up(stretch) if self.is_before(commit.id, by.id)]
                if len(found) == 1:
                    return found[0]
                if found:
                    break
        return None

    def full_ids(self, names: Iterable[str]) -> set[str]:
        """Return the ids of the range's commits that start with any of these."""
        return {commit.id for name in names if name for commit in self._recent.with_prefix(name)}

    def is_before(self, first: str, second: str) -> bool:
        """Return whether one commit comes before another, which must be in the range."""
        return self._place.get(first, len(self._place)) > self._place[second]

    def _look_ups(self, blamed: Blamed) -> Iterator[Callable[[_Stretch], list[LoggedCommit]]]:
        """Yield a search for each name of the change, the surest first."""
        for prefix in blamed.commits:
            yield partial(_Stretch.with_prefix, prefix=prefix)
        for number in blamed.pull_requests:
            yield partial(_Stretch.with_request, number=number)
        # A rebase or a squash changes the id of a commit, and keeps its subject.
        if blamed.subject:
            yield partial(_Stretch.with_subject, subject=blamed.subject)

    def _stretches(self) -> Iterator[_Stretch]:
        yield self._recent
        if self._before:
            yield self._earlier

    @cached_property
    def _earlier(self) -> _Stretch:
        return _Stretch(logged(self._ctx, self._before))
