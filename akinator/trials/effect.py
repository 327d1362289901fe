"""What each lesson did: a measured effect where there was a trial, and plain counts always."""

from msgspec import Struct

from akinator.model.documents import Knowledge
from akinator.store.context import Context
from akinator.trials.association import Association, associations
from akinator.trials.checkpoint import tally
from akinator.trials.draws import ALL, can_be_withheld, running
from akinator.trials.e_values import Sums, verdicts


class Effect(Struct, frozen=True, kw_only=True):
    """`effect` is the change in the share of work confirmed; it and `interval` are None unless a trial measured them.

    `given` and `withheld` are the trial's two arms. For a lesson that was never on trial, `given` is all its starts.
    """

    id: str
    statement: str
    status: str
    verdict: str
    reason: str
    on_trial: bool
    given: int
    withheld: int
    waiting: int
    effect: float | None
    interval: tuple[float, float] | None
    e_value: float | None
    association: Association


def effect(ctx: Context, record: str = "") -> list[Effect]:
    """One lesson's effect, or every lesson's: those that harm first, then those that help."""
    wanted = ALL if record.strip().lower() == ALL else record and ctx.records.knowledge(record).id
    knowledge, total, on_trial = ctx.docs.knowledge(), tally(ctx), running(ctx)
    trials = dict.fromkeys(on_trial, Sums()) | total.current({it.id: it.digest for it in knowledge})
    judged = verdicts(trials)
    lessons = [it for it in knowledge if wanted in ("", it.id)]
    if not wanted:
        absent = sorted(trials.keys() - {ALL, *(it.id for it in knowledge)})
        lessons += (
            Knowledge(id=it, file="", title="(no file in this tree)", status="missing")
            for it in absent
        )
    counts = associations(ctx, lessons, total)
    if wanted == ALL or (not wanted and ALL in trials):
        lessons.insert(
            0,
            Knowledge(
                id=ALL, file="", title="The briefing's lessons as a whole", status="accepted"
            ),
        )

    def row(lesson: Knowledge) -> Effect:
        association, sums = counts.get(lesson.id) or Association(), trials.get(lesson.id)
        untried = (
            "it has had no trial"
            if can_be_withheld(lesson)
            else f"a {lesson.kind} is never withheld"
        )
        verdict, reason = judged.get(lesson.id, ("undecided", untried))
        measure = sums if sums and sums.counted else None
        return Effect(
            id=lesson.id,
            statement=lesson.statement,
            status=lesson.status,
            verdict=verdict,
            reason=reason,
            on_trial=lesson.id in on_trial and lesson.in_force,
            given=round(sums.given) if sums else association.starts,
            withheld=round(sums.withheld) if sums else 0,
            waiting=round(sums.waiting) if sums else 0,
            effect=measure.effect if measure else None,
            interval=measure.interval if measure else None,
            e_value=float(f"{measure.e_value:.5g}") if measure else None,
            association=association,
        )

    shown = (
        it
        for it in map(row, lessons)
        if wanted or it.status == "accepted" or it.given or it.withheld
    )
    return sorted(
        shown,
        key=lambda it: (("harms", "helps", "undecided").index(it.verdict), -it.withheld, -it.given),
    )
