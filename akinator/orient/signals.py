"""Recurring signals: what keeps being seen, and that nothing explains."""

from msgspec import Struct

from akinator.model import ids
from akinator.model.documents import Failure
from akinator.model.entries import Entry
from akinator.model.results import clipped, command, option
from akinator.orient.explanations import taught_by
from akinator.orient.noise import NOISE, reach
from akinator.rules.failures import counts
from akinator.store.context import Context
from akinator.store.queries.sightings import Sightings, count_until, keys_of, keys_seen, sightings

_OBSERVATIONS = 3
_OCCURRENCES = 2


class Signal(Struct, frozen=True):
    key: str
    count: int
    ids: list[str]  # the failure, or the latest observations, as many as one command may cite
    text: str
    commands: list[str]


def signals(ctx: Context) -> list[Signal]:
    """Keys seen three times, by two writers or on two days, and failures seen twice. The most frequent come first."""
    cover = _Cover(ctx)
    failures = ctx.docs.failures()
    times = counts(ctx, failures)
    found = [
        _of_failure(cover, it, times[it.id]) for it in failures if times[it.id] >= _OCCURRENCES
    ]
    left = {
        key: cover.unexplained(key) for key in keys_seen(ctx.log, _OBSERVATIONS) if key not in times
    }
    recurring = [
        it.latest[-1] for it in left.values() if it.times >= _OBSERVATIONS and it.is_spread
    ]
    found += [_of_key(latest, left[latest.key]) for latest in ctx.log.with_ids(recurring)]
    return sorted(filter(None, found), key=lambda signal: (-signal.count, signal.key))


class _Cover:
    """What explains each key: for good, or only as far as it had been seen when a problem closed or a ruling fell."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        withdrawn = ctx.log.withdrawn()
        self._withdrawn_by_key: dict[str, list[str]] = {}
        for record_id, key in keys_of(ctx.log, withdrawn).items():
            self._withdrawn_by_key.setdefault(key, []).append(record_id)
        self._until: dict[str, list[tuple[str, int | None]]] = {}
        problems = {it.id: it for it in ctx.log.select("problem") if it.id not in withdrawn}
        rulings = ctx.log.rulings(NOISE)
        taught = taught_by(ctx)
        keys = keys_of(
            ctx.log, [*taught, *(ref for it in (*problems.values(), *rulings) for ref in it.refs)]
        )
        self._explained = {keys.get(it, it) for it in taught}
        for problem in problems.values():
            self._add_problem(
                problem, [*problem.keys, *(keys.get(ref, ref) for ref in problem.refs)], taught
            )
        for failure_id, problem_id in _failures_under_problems(ctx):
            if problem_id in problems:
                self._add_problem(problems[problem_id], [failure_id], taught)
        for ruling in rulings:
            for ref in ruling.refs:
                self._until.setdefault(keys.get(ref, ref), []).append(
                    (ruling.at, reach(ruling, ref))
                )

    def _add_problem(self, problem: Entry, keys: list[str], taught: set[str]) -> None:
        if problem.status != "resolved" or problem.id in taught:
            self._explained.update(keys)
            return
        for key in keys:
            self._until.setdefault(key, []).append((problem.status_at or problem.at, None))

    def unexplained(self, key: str, in_all: int | None = None) -> Sightings:
        """What is left of a key's sightings. `in_all` also counts those that a failure's file lists."""
        if key in self._explained:
            return Sightings(0, False, [])
        log, covers = self._ctx.log, self._until.get(key, [])
        withdrawn = self._withdrawn_by_key.get(key, [])
        after = max((at for at, most in covers if most is None), default="")
        unlogged = 0 if in_all is None else in_all + len(withdrawn) - count_until(log, key)
        ruled = max(
            (min(most, unlogged + count_until(log, key, at)) for at, most in covers if most),
            default=0,
        )
        skip = max(0, ruled - unlogged - count_until(log, key, after)) if ruled else 0
        left = sightings(log, key, after=after, skip=skip, without=withdrawn)
        return left._replace(times=left.times + (0 if after else max(0, unlogged - ruled)))


def _failures_under_problems(ctx: Context) -> list[tuple[str, str]]:
    later = [(it.key, ref) for it in ctx.log.select("observation", "occurrence") for ref in it.refs]
    return [(bond.source, bond.ref) for bond in ctx.docs.bonds("failure", "problem")] + later


def _of_failure(cover: _Cover, failure: Failure, times: int) -> Signal | None:
    count = cover.unexplained(failure.id, times).times
    if count < _OCCURRENCES:
        return None
    title = clipped(failure.title, 100)
    commands = [
        command("rule", "add", f"Prevent: {title}", "--from", ids.short(failure.id)),
        command("problem", "add", f"Recurring: {title}", "--refs", failure.id),
        noise_command(failure.id),
    ]
    return Signal(failure.id, count, [failure.id], failure.title, commands)


def _of_key(latest: Entry, seen: Sightings) -> Signal:
    key, cited = latest.key, seen.latest
    text = clipped(latest.text, 100) or key
    covers = option("--key", key) if key.isprintable() else ["--refs", latest.id]
    commands = [
        command("problem", "add", f"Recurring: {text}", *covers),
        command("knowledge", "add", *option("--statement", text), "--evidence", *cited[-3:]),
        noise_command(latest.id),
    ]
    return Signal(key, seen.times, cited, text, commands)


def noise_command(record_id: str) -> str:
    return command("orient-noise", record_id, "--why", "Not worth a lesson")
