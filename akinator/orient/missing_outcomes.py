"""Starts that nothing has judged. Without outcomes, the ledger cannot tell which lessons help."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from akinator.model.debts import Debt
from akinator.model.results import command, counted
from akinator.model.times import stamp
from akinator.store.context import Context
from akinator.store.queries.starts import Start, Starts
from akinator.trials.draws import running
from akinator.trials.tasks import Task, tasks

_RECENT_STARTS = 50
_FEWEST_LACKING = 3
# The latest work may still be under way for this long.
_STILL_AT_WORK = timedelta(days=1)
_NAME_CHECKS = "Name `checks` under [agents] in akinator.toml, and the hook records them."
_MATCH_CHECKS = "See whether `checks` in akinator.toml match the commands that agents run."


def missing_outcomes(ctx: Context) -> Iterator[Debt]:
    """Yield one item if most recent work has no outcome, or if any that a trial counts has none."""
    starts = Starts(ctx.index)
    recent = tasks(starts.latest(_RECENT_STARTS))
    if wasted := _wasted_draws(ctx, starts, recent):
        text = (
            f"A trial is running, and {counted(len(wasted), 'start')} that it drew for had no "
            "confirmed or failed outcome. It learns nothing from work without one."
        )
        yield _debt(ctx, wasted, text)
        return
    # The hook records `unknown` when no check was seen to end, so that must not quieten this.
    lacking = [task for task in recent if all(start.result in ("", "unknown") for start in task)]
    if len(lacking) >= max(_FEWEST_LACKING, len(recent) / 2):
        text = (
            f"{len(lacking)} of the last {len(recent)} starts have no outcome, or an unknown one, "
            "so nothing shows which lessons help."
        )
        yield _debt(ctx, lacking, text)


def _wasted_draws(ctx: Context, starts: Starts, recent: Sequence[Task]) -> list[Task]:
    """Return the undecided tasks that a running trial drew for, unless they are still at work."""
    undecided = [task for task in recent if not any(map(_is_decided, task))]
    if not undecided or not running(ctx):
        return []
    carried = starts.carried(start.id for task in undecided for start in task)
    drawn_ids = {start.id for start in carried if start.trial}
    wasted = [task for task in undecided if any(start.id in drawn_ids for start in task)]
    is_only_the_latest = wasted == [recent[-1]]
    if is_only_the_latest and recent[-1][-1].at > stamp(ctx.now() - _STILL_AT_WORK):
        return []
    return wasted


def _is_decided(start: Start) -> bool:
    return start.result in ("confirmed", "failed")


def _debt(ctx: Context, lacking: Sequence[Task], text: str) -> Debt:
    advice = _MATCH_CHECKS if ctx.config.agents.checks else _NAME_CHECKS
    latest = lacking[-1][-1].id
    commands = [command("outcome", latest, "--result", each) for each in ("confirmed", "failed")]
    return Debt("unjudged", latest, f"{text} {advice}", commands)
