"""What the record of earlier starts warns of: work out of order, work that is stuck, and a suspect."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from akinator.briefing.ordering import Constraint, constraints
from akinator.knowledge.environment import Env
from akinator.model.entries import Role
from akinator.model.results import clipped
from akinator.store.context import Context
from akinator.store.queries.starts import Outcome, Start, Starts

REPEATS = 3
_LOOKED_BACK = 200
_BY_CHANCE = 0.05


def cautions(ctx: Context, work: str, run: str, here: Env) -> list[str]:
    """What whoever starts this work should hear first. Nobody has reviewed a worker's words, so none are passed on."""
    starts = Starts(ctx.index)
    found = [
        text for it in constraints(ctx, here) if (text := _out_of_order(starts, it, work, run))
    ]
    if stuck := stuck_on(starts.of_work(work, _LOOKED_BACK), quotes_workers=False):
        found.append(f"{stuck} Stop, or change the approach.")
    return found


def _out_of_order(starts: Starts, constraint: Constraint, work: str, run: str) -> str:
    if not (side := constraint.side(work)):
        return ""
    other = constraint.then if side == "first" else constraint.first
    others = [
        it
        for it in starts.of_work_like(other, _LOOKED_BACK)
        if it.run == run and constraint.side(it.what) != side
    ]
    if side == "first":
        names = {it.what for it in others if it.result != "failed"}
    else:
        known = {it.what for it in others} | (
            set() if set(other) & set("*?[") else {other} - {work}
        )
        names = known - {it.what for it in others if it.result == "confirmed"}
    if not names:
        return ""
    vouched = sorted(names & {it.what for it in others if it.role != Role.WORKER})[:3] or [other]
    listed = ", ".join(vouched) + (" and more" if len(names) > len(vouched) else "")
    breach = (
        f"before {listed}, which already began"
        if side == "first"
        else f"after {listed}, which is not confirmed yet"
    )
    return f"This is out of order: {constraint.record} puts {work} {breach}."


def stuck_on(attempts: Sequence[Start], *, quotes_workers: bool = True) -> str:
    """Say so if one piece of work, since it last succeeded, has failed three times as it failed last."""
    failures: dict[str, Outcome] = {}
    for start in attempts:
        if start.result == "confirmed":
            failures = {}
        else:
            failures |= {it.id: it for it in start.outcomes if it.result == "failed"}
    if len(failures) < REPEATS:
        return ""
    from akinator.formats.fingerprint import fingerprint

    last = max(reversed(failures.values()), key=lambda it: it.at)
    ways = {note: fingerprint(note) for note in {it.detail for it in failures.values()}}
    count = sum(ways[it.detail] == ways[last.detail] for it in failures.values())
    if not last.detail:
        way = "with no note to tell the failures apart."
    elif last.role == Role.WORKER and not quotes_workers:
        way = f"the same way, as {last.id} reports."
    else:
        way = f'the same way: "{clipped(last.detail, 120)}".'
    return (
        f"{clipped(attempts[-1].what, 80)} has failed {count} times {way}"
        if count >= REPEATS
        else ""
    )


def suspects(starts: Sequence[Start]) -> Iterator[tuple[Start, list[Start]]]:
    """Each success after which its category, in that run, has only failed, more often than its record explains."""
    groups: defaultdict[tuple[str, str], list[Start]] = defaultdict(list)
    for start in starts:
        if start.category and start.result in ("confirmed", "failed"):
            groups[start.run, start.category.casefold()].append(start)
    for group in groups.values():
        count = max((at + 1 for at, it in enumerate(group) if it.result == "confirmed"), default=0)
        before, since = group[:count], group[count:]
        usual = (sum(it.result == "failed" for it in before) + 0.5) / (count + 1)
        works = len({it.what for it in since})
        if (
            before
            and len(since) >= REPEATS
            and works > 1
            and usual ** max(works, REPEATS) < _BY_CHANCE
        ):
            yield before[-1], since
