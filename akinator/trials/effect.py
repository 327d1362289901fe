"""What each lesson did: a measured effect where there was a trial, and plain counts always."""

from collections.abc import Collection, Sequence

from msgspec import Struct, structs

from akinator.model.documents import Knowledge
from akinator.store.context import Context
from akinator.trials.association import Association, associations
from akinator.trials.checkpoint import tally
from akinator.trials.draws import ALL, can_be_withheld, is_all, running
from akinator.trials.e_values import Sums
from akinator.trials.verdicts import Judgement, TrialVerdict, reporting_rates, verdicts

_VERDICT_ORDER = ("harms", "helps", "undecided")
_RATE_DIGITS = 4
_THE_WHOLE = Knowledge(
    id=ALL, file="", title="The briefing's lessons as a whole", status="accepted"
)


class Effect(Struct, frozen=True, kw_only=True):
    """What is known of one lesson's effect.

    `reason` says why a verdict is `undecided`. `given` and `withheld` are the trial's two arms;
    for a lesson that was never on trial, `given` is all its starts. `reported_given` and
    `reported_withheld` are the share of each arm that has a confirmed or failed outcome.

    `effect` is the change in the share of work confirmed. It, `interval` and `e_value` are None
    unless a trial measured them.
    """

    id: str
    statement: str
    status: str
    verdict: TrialVerdict
    reason: str
    on_trial: bool
    given: int
    withheld: int = 0
    waiting: int = 0
    reported_given: float | None = None
    reported_withheld: float | None = None
    effect: float | None = None
    interval: tuple[float, float] | None = None
    e_value: float | None = None
    association: Association

    @property
    def was_tried(self) -> bool:
        """Whether the lesson is on trial, or has been."""
        return self.on_trial or bool(self.withheld or self.waiting or self.interval)


def effect(ctx: Context, record: str = "") -> list[Effect]:
    """Return one lesson's effect, or every lesson's: those that harm first, then that help."""
    wanted_id = _wanted_id(ctx, record)
    knowledge = ctx.docs.knowledge()
    digests = {lesson.id: lesson.digest for lesson in knowledge}
    total = tally(ctx)
    on_trial = running(ctx)
    trials = dict.fromkeys(on_trial, Sums()) | total.current(digests)
    # Every trial is judged even if one is asked for, since a flag depends on how many there are.
    judgements = verdicts(trials, total.reworded(digests))

    lessons = _lessons_to_report(knowledge, trials.keys(), wanted_id)
    counts = associations(ctx, lessons, total)
    rows = []
    for lesson in lessons:
        row = _untried(lesson, counts[lesson.id], is_on_trial=lesson.id in on_trial)
        if lesson.id in trials:
            row = _with_trial(row, trials[lesson.id], judgements[lesson.id])
        if wanted_id or row.status == "accepted" or row.given or row.withheld:
            rows.append(row)
    return sorted(
        rows, key=lambda row: (_VERDICT_ORDER.index(row.verdict), -row.withheld, -row.given)
    )


def _wanted_id(ctx: Context, typed: str) -> str:
    if not typed:
        return ""
    if is_all(typed):
        return ALL
    return ctx.records.knowledge(typed).id


def _lessons_to_report(
    knowledge: Sequence[Knowledge], tried: Collection[str], wanted_id: str
) -> list[Knowledge]:
    """Return the wanted lesson, or all of them with a stand-in for each trial that has no file."""
    if wanted_id == ALL:
        return [_THE_WHOLE]
    if wanted_id:
        return [lesson for lesson in knowledge if lesson.id == wanted_id]
    lessons = list(knowledge)
    if ALL in tried:
        lessons.insert(0, _THE_WHOLE)
    for lesson_id in sorted(set(tried) - {lesson.id for lesson in lessons}):
        lessons.append(
            Knowledge(id=lesson_id, file="", title="(no file in this tree)", status="missing")
        )
    return lessons


def _untried(lesson: Knowledge, association: Association, is_on_trial: bool) -> Effect:
    """Return a lesson's row as it is without a trial."""
    reason = "it has had no trial"
    if not can_be_withheld(lesson):
        reason = f"a {lesson.kind} is never withheld"
    return Effect(
        id=lesson.id,
        statement=lesson.statement,
        status=lesson.status,
        verdict="undecided",
        reason=reason,
        on_trial=is_on_trial and lesson.in_force,
        given=association.starts,
        association=association,
    )


def _with_trial(row: Effect, sums: Sums, judgement: Judgement) -> Effect:
    """Return the row with the trial's verdict, and with each figure that it has measured."""
    row = structs.replace(
        row,
        verdict=judgement.verdict,
        reason=judgement.reason,
        given=round(sums.given),
        withheld=round(sums.withheld),
        waiting=round(sums.waiting),
    )
    if rates := reporting_rates(sums):
        row = structs.replace(
            row,
            reported_given=round(rates.given, _RATE_DIGITS),
            reported_withheld=round(rates.withheld, _RATE_DIGITS),
        )
    if sums.counted:
        e_value = float(f"{sums.e_value:.5g}")
        row = structs.replace(row, effect=sums.effect, interval=sums.interval, e_value=e_value)
    return row
