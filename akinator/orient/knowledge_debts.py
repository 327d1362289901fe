"""Knowledge in force that may no longer hold, or that a trial has shown to harm."""

from collections.abc import Iterator, Sequence

from akinator.knowledge.validity import Validity
from akinator.model.debts import Debt
from akinator.model.documents import Knowledge
from akinator.model.results import clipped, command
from akinator.store.context import Context
from akinator.trials.checkpoint import has_draws, tally
from akinator.trials.draws import ALL, running
from akinator.trials.e_values import Sums
from akinator.trials.verdicts import verdicts

_LONGEST_STATEMENT = 80


def stale(ctx: Context, knowledge: Sequence[Knowledge]) -> Iterator[Debt]:
    """Yield the knowledge in force that has expired, or whose anchors have changed."""
    validity = Validity(ctx)
    for lesson in knowledge:
        if not lesson.in_force:
            continue
        state, reason = validity.of(lesson)
        if state == "valid":
            continue
        why = f"stale: {reason}" if state == "stale" else f"expired {reason}"
        commands = [command("knowledge", verb, lesson.id) for verb in ("confirm", "retire")]
        yield Debt("stale", lesson.id, _statement_with(lesson, why), commands)


def harmful(ctx: Context, knowledge: Sequence[Knowledge]) -> Iterator[Debt]:
    """Yield the lessons in force that harm, and the briefing as a whole if it does."""
    if not has_draws(ctx):
        return
    trials = tally(ctx).current({lesson.id: lesson.digest for lesson in knowledge})
    harming = {name for name, judged in verdicts(trials).items() if judged.verdict == "harms"}
    for lesson in knowledge:
        if lesson.id in harming and lesson.in_force:
            text = _statement_with(lesson, f"with it, {_loss(trials[lesson.id])}")
            why = "Its trial shows that it harms"
            retire = command("knowledge", "retire", lesson.id, "--why", why)
            yield Debt("harmful", lesson.id, text, [retire])
    if ALL in harming and ALL in running(ctx):
        text = f"With the briefing's lessons, {_loss(trials[ALL])}. Try them one by one."
        yield Debt("harmful", ALL, text, [command("trial", ALL, "--stop")])


def _statement_with(lesson: Knowledge, note: str) -> str:
    return f"{clipped(lesson.statement, _LONGEST_STATEMENT)} ({note})"


def _loss(trial: Sums) -> str:
    points = -trial.effect * 100
    return f"{points:.0f} points less work is confirmed, over {trial.counted:,} starts"
