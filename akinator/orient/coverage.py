"""Which sightings of a key are dealt with, and which are left. A failure's key is its id.

A lesson, a rule or an unresolved problem covers a key for good. A resolved problem covers it only
until it was resolved, and a ruling of noise only as often as the key had been seen by then.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from akinator.model.entries import Entry
from akinator.orient.explanations import learned_from
from akinator.orient.noise import NOISE, progress_when_ruled
from akinator.store.context import Context
from akinator.store.queries.sightings import Sightings, count_until, keys_of, sightings


class _Ruling(NamedTuple):
    at: str
    times_seen: int


class _FailureUnderProblem(NamedTuple):
    failure: str
    problem: str


class Coverage:
    """What covers each key. It is read once, and then asked about many keys."""

    def __init__(self, ctx: Context) -> None:
        self._log = ctx.log
        self._survivors = ctx.docs.merges.survivors()
        self._learned = learned_from(ctx)
        self._covered_until: defaultdict[str, str] = defaultdict(str)
        self._rulings: defaultdict[str, list[_Ruling]] = defaultdict(list)

        withdrawn = ctx.log.withdrawn()
        self._withdrawn_by_key: defaultdict[str, list[str]] = defaultdict(list)
        for record_id, key in keys_of(ctx.log, withdrawn).items():
            self._withdrawn_by_key[key].append(record_id)

        problems = {
            problem.id: problem
            for problem in ctx.log.select("problem")
            if problem.id not in withdrawn
        }
        rulings = ctx.log.rulings(NOISE)
        named = [ref for entry in (*problems.values(), *rulings) for ref in entry.refs]
        self._keys = keys_of(ctx.log, [*self._learned, *named])

        self._covered_for_good = set(map(self._key_of, self._learned))
        for problem in problems.values():
            self._add_problem(problem, [*problem.keys, *map(self._key_of, problem.refs)])
        for link in _failures_under_problems(ctx):
            if link.problem in problems:
                self._add_problem(problems[link.problem], [self._key_of(link.failure)])
        for ruling in rulings:
            self._add_ruling(ruling)

    def left_of_key(self, key: str) -> Sightings:
        """Return the observations of a key that nothing covers."""
        if key in self._covered_for_good:
            return Sightings(0, False, [])
        return self._logged_and_left(key, self._times_ruled(key, unlogged=0))

    def left_of_failure(self, failure_id: str, times_seen: int) -> int:
        """Return how many of a failure's occurrences nothing covers."""
        if failure_id in self._covered_for_good:
            return 0
        # Those that its file lists are in no log line, and count as older than all that are.
        logged = count_until(self._log, failure_id) - len(self._withdrawn_by_key[failure_id])
        unlogged = times_seen - logged
        ruled = self._times_ruled(failure_id, unlogged)
        left = self._logged_and_left(failure_id, ruled - unlogged).times
        if self._covered_until[failure_id]:
            return left
        return left + max(0, unlogged - ruled)

    def _key_of(self, record_id: str) -> str:
        """Naming one observation names all those with its key. A merged failure gives way."""
        key = self._keys.get(record_id, record_id)
        return self._survivors.get(key, key)

    def _add_problem(self, problem: Entry, keys: Iterable[str]) -> None:
        if problem.status != "resolved" or problem.id in self._learned:
            self._covered_for_good.update(keys)
            return
        for key in keys:
            self._cover_until(key, problem.status_at or problem.at)

    def _add_ruling(self, ruling: Entry) -> None:
        for record_id in ruling.refs:
            key = self._key_of(record_id)
            times_seen = progress_when_ruled(ruling, record_id)
            if times_seen is None:
                self._cover_until(key, ruling.at)
            elif times_seen:
                self._rulings[key].append(_Ruling(ruling.at, times_seen))

    def _cover_until(self, key: str, at: str) -> None:
        self._covered_until[key] = max(self._covered_until[key], at)

    def _times_ruled(self, key: str, unlogged: int) -> int:
        """Return how many of a key's oldest sightings are ruled to be noise."""
        most = 0
        for ruling in self._rulings[key]:
            # A ruling may have counted lines that this clone lacks. It covers none made after it.
            seen_here = unlogged + count_until(self._log, key, ruling.at)
            most = max(most, min(ruling.times_seen, seen_here))
        return most

    def _logged_and_left(self, key: str, oldest_ruled: int) -> Sightings:
        after = self._covered_until[key]
        skip = 0
        if oldest_ruled > 0:
            skip = max(0, oldest_ruled - count_until(self._log, key, after))
        withdrawn = self._withdrawn_by_key[key]
        return sightings(self._log, key, after=after, skip=skip, without=withdrawn)


def _failures_under_problems(ctx: Context) -> Iterator[_FailureUnderProblem]:
    """Yield the problems that a failure's file names, and those that its occurrences name."""
    for bond in ctx.docs.links("failure", "problem"):
        yield _FailureUnderProblem(bond.source, bond.ref)
    for occurrence in ctx.log.select("observation", "occurrence"):
        for ref in occurrence.refs:
            yield _FailureUnderProblem(occurrence.key, ref)
