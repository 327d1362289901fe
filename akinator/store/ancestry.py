"""Finding the commit that an author named, among the ancestors of one commit.

Only ancestors count, never whatever else a clone happens to hold, so every clone finds the same.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from operator import attrgetter

from akinator.formats.commits.prose import without_request
from akinator.formats.commits.statements import Blamed
from akinator.store.commits import LoggedCommit, logged
from akinator.store.context import Context

# How GitHub and GitLab number a merge, and how GitHub and Bitbucket number a squash.
_NUMBERED = re.compile(
    rb"Merge pull request #(\d{1,9}) "
    rb"|Merge (?s:.*)\nSee merge request \S*!(\d{1,9})"
    rb"|.*\((?:pull request )?#(\d{1,9})\) *\r?(?:\n|$)"
)
_ID = attrgetter("id")


class _Stretch:
    """Some commits, newest first. Each way of looking one up is built on first use."""

    def __init__(self, commits: Sequence[LoggedCommit]) -> None:
        self.commits = commits

    def with_prefix(self, prefix: str) -> list[LoggedCommit]:
        """Return the commits whose id starts so, up to the two that show it to be ambiguous."""
        start = bisect_left(self._by_id, prefix, key=_ID)
        return [commit for commit in self._by_id[start : start + 2] if commit.id.startswith(prefix)]

    def with_request(self, number: int) -> list[LoggedCommit]:
        """Return the commits that say they merged a pull request."""
        return self._by_request.get(number, [])

    def with_subject(self, subject: str) -> list[LoggedCommit]:
        """Return the commits with a subject, whatever number a squash merge gave either."""
        wanted = without_request(subject)
        alike = self._by_opening.get(_opening(wanted.encode(errors="replace")), [])
        return [commit for commit in alike if without_request(commit.subject) == wanted]

    @cached_property
    def _by_id(self) -> list[LoggedCommit]:
        return sorted(self.commits, key=_ID)

    @cached_property
    def _by_request(self) -> dict[int, list[LoggedCommit]]:
        found = defaultdict(list)
        for commit in self.commits:
            if numbered := _NUMBERED.match(commit.raw_message):
                found[int(numbered[numbered.lastindex or 1])].append(commit)
        return found

    @cached_property
    def _by_opening(self) -> dict[bytes, list[LoggedCommit]]:
        found = defaultdict(list)
        for commit in self.commits:
            found[_opening(commit.raw_message)].append(commit)
        return found


def _opening(message: bytes) -> bytes:
    """Return a subject up to any `(#`. This is five times as fast as decoding and trimming it."""
    return message.partition(b"\n")[0].partition(b"(#")[0].strip()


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
