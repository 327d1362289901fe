"""Recurring signals: what keeps being seen, and that nothing explains."""

from collections.abc import Iterator

from msgspec import Struct

from akinator.model import ids
from akinator.model.documents import Failure
from akinator.model.entries import ERROR_KEY_PREFIX, FAILING_TEST, OVERCOME_ERROR, Entry
from akinator.model.results import clipped, command, option
from akinator.orient.coverage import Coverage
from akinator.orient.noise import noise_command
from akinator.rules.failures.occurrences import counts
from akinator.store.context import Context
from akinator.store.queries.sightings import Sightings, keys_seen

_FEWEST_OBSERVATIONS = 3
_FEWEST_OCCURRENCES = 2
_OBSERVATIONS_AS_EVIDENCE = 3
_LONGEST_TITLE = 100


class Signal(Struct, frozen=True):
    """A key or a failure that recurs, with how many of its sightings nothing explains."""

    key: str
    count: int
    ids: list[str]  # the failure, or the latest observations, as many as one command may cite
    text: str
    commands: list[str]


def signals(ctx: Context) -> list[Signal]:
    """Return the failures and errors seen twice and the keys seen three times, most seen first."""
    coverage = Coverage(ctx)
    found = [
        *_recurring_failures(ctx, coverage, ctx.docs.merges.unmerged()),
        *_recurring_keys(ctx, coverage),
    ]
    return sorted(found, key=lambda signal: (-signal.count, signal.key))


def _recurring_failures(
    ctx: Context, coverage: Coverage, failures: list[Failure]
) -> Iterator[Signal]:
    times_seen = counts(ctx, failures)
    for failure in failures:
        # Most failures are seen once, and this spares them the queries below.
        if times_seen[failure.id] < _FEWEST_OCCURRENCES:
            continue
        left = coverage.left_of_failure(failure.id, times_seen[failure.id])
        if left >= _FEWEST_OCCURRENCES:
            yield _failure_signal(failure, left)


def _recurring_keys(ctx: Context, coverage: Coverage) -> Iterator[Signal]:
    failure_ids = set(ctx.docs.ids("failure"))
    errors = set(keys_seen(ctx.log, _FEWEST_OCCURRENCES, prefix=ERROR_KEY_PREFIX))
    recurring = {}
    for key in errors.union(keys_seen(ctx.log, _FEWEST_OBSERVATIONS)) - failure_ids:
        left = coverage.left_of_key(key)
        if left.times >= _FEWEST_OCCURRENCES:
            recurring[key] = left
    for latest in ctx.log.with_ids(left.latest[-1] for left in recurring.values()):
        left = recurring[latest.key]
        if latest.kind == OVERCOME_ERROR:
            yield _error_signal(latest, left)
        elif _is_signal(latest, left):
            yield _key_signal(latest, left)


def _is_signal(latest: Entry, left: Sightings) -> bool:
    # One person may note one thing three times in a day, but each report is a run of its own.
    are_independent = left.is_spread or latest.kind == FAILING_TEST
    return are_independent and left.times >= _FEWEST_OBSERVATIONS


def _error_signal(latest: Entry, left: Sightings) -> Signal:
    """Return an error that was overcome more than once, with the lesson that would spare that."""
    error, _, how = latest.detail.partition("\n")
    lesson = ["--statement", f"Mend this error as it was before: {error}"]
    if how:
        lesson += option("--how", how)
    evidence = left.latest[-_OBSERVATIONS_AS_EVIDENCE:]
    commands = [
        command("knowledge", "add", *lesson, "--evidence", *evidence),
        noise_command(latest.id),
    ]
    text = clipped(error, _LONGEST_TITLE)
    return Signal(latest.key, left.times, left.latest, text, commands)


def _failure_signal(failure: Failure, count: int) -> Signal:
    title = clipped(failure.title, _LONGEST_TITLE)
    commands = [
        command("rule", "add", f"Prevent: {title}", "--from", ids.short(failure.id)),
        command("problem", "add", f"Recurring: {title}", "--refs", failure.id),
        noise_command(failure.id),
    ]
    return Signal(failure.id, count, [failure.id], failure.title, commands)


def _key_signal(latest: Entry, left: Sightings) -> Signal:
    text = clipped(latest.text, _LONGEST_TITLE) or latest.key
    covers = option("--key", latest.key)
    if not latest.key.isprintable():
        # Such a key cannot be pasted, and naming one of its observations covers it too.
        covers = ["--refs", latest.id]
    evidence = left.latest[-_OBSERVATIONS_AS_EVIDENCE:]
    commands = [
        command("problem", "add", f"Recurring: {text}", *covers),
        command("knowledge", "add", *option("--statement", text), "--evidence", *evidence),
        noise_command(latest.id),
    ]
    return Signal(latest.key, left.times, left.latest, text, commands)
