"""The runs of an agent's checks, and the outcome that they give its start when it stops."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from akinator.agents.turn import Speaker, Told, taking_turn
from akinator.agents.watch_state import CheckRun, TreeMark, Watch
from akinator.agents.watching.shell_run import ShellRun
from akinator.agents.watching.tree_changes import TreeNow
from akinator.agents.watching.watches import watch_of
from akinator.decisions.named_checks import SeenCheck, checks_in, without_options
from akinator.decisions.observations import outcome_entry
from akinator.formats.shell_line import ShellLine, read_line
from akinator.model.choices import OutcomeResult
from akinator.model.entries import Entry, Role
from akinator.model.ids import digest
from akinator.model.results import listed
from akinator.store.context import Context
from akinator.store.finding import find_ledger


class _SeenOutcome(NamedTuple):
    """An outcome, and its grounds in words."""

    result: OutcomeResult
    detail: str


def note_beginning(watch: Watch, command: str) -> None:
    """Begin to count edits if a line runs a check, since a subagent may edit while it does."""
    if checks_in(read_line(command), watch.checks, exit_code=None):
        watch.under_way[digest(ascii(command))] = TreeMark()


def note(
    ctx: Context, watch: Watch, run: ShellRun, checks: Sequence[SeenCheck], tree: TreeNow
) -> None:
    """Remember a line's checks, each in place of its earlier run."""
    beginning = watch.under_way.pop(digest(ascii(run.typed)), TreeMark())
    for check in checks:
        result = check.result
        # Such a run is not ignored: some agents report the folder that `cd ..` has led to, so it
        # may have been here after all.
        if not _ran_here(ctx, run.line, check.position):
            result = "unknown"
        # Two spellings of one check are one, so a pass of either makes up for a failure.
        name = " ".join(without_options(check.pattern.split()))
        watch.runs.pop(name, None)
        # Only reported edits count from the beginning, since a check may write files of its own.
        mark = structs.replace(tree.mark(), edited=beginning.edited)
        watch.runs[name] = CheckRun(run.command, result, mark, run.error)


def _ran_here(ctx: Context, line: ShellLine, position: int) -> bool:
    """Return whether a command ran in this ledger's work tree, after any `cd` before it."""
    folder = os.getcwd()
    for command in line.commands[:position]:
        if command.program in ("cd", "pushd"):
            target = command.words[-1] if len(command.words) > 1 else "~"
            folder = os.path.join(folder, os.path.expanduser(target))
    folder = os.path.realpath(folder)
    is_inside = Path(folder).is_relative_to(ctx.root)
    return is_inside and find_ledger(folder).top == str(ctx.location.top or "")


def stopped(ctx: Context, speaker: Speaker) -> Told:
    """Give a conversation's start the outcome that its checks show, unless it has that one."""
    with taking_turn(ctx, speaker) as turn:
        watch = watch_of(turn)
        if not watch.start or not watch.checks:
            return turn.told()
        judgement = _judge(watch, TreeNow(ctx))
        if judgement.detail != watch.said or _is_talked_over(ctx, watch, judgement):
            _log(ctx, watch, judgement)
        return turn.told()


def _judge(watch: Watch, tree: TreeNow) -> _SeenOutcome:
    """Return what the last run shows. A pass makes up for no other check's failure."""
    if not watch.runs:
        return _SeenOutcome("unknown", "No check was run.")
    *earlier, last = watch.runs.values()
    if last.result == "failed":
        return _failure(last)
    if last.result == "unknown":
        return _SeenOutcome("unknown", f"`{last.command}` did not show how the check ended here.")
    if changed := tree.changed_since(last.tree):
        return _SeenOutcome(
            "unknown", f"`{last.command}` passed before edits to {listed(changed)}."
        )
    for run in reversed(earlier):
        if run.result != "failed":
            continue
        if tree.changed_since(run.tree):
            return _SeenOutcome(
                "unknown", f"`{run.command}` failed, and was not run after the edits."
            )
        return _failure(run)
    return _SeenOutcome("confirmed", f"`{last.command}` passed, and nothing was edited since.")


def _failure(run: CheckRun) -> _SeenOutcome:
    return _SeenOutcome("failed", f"`{run.command}` failed.\n{run.error}".strip())


def _is_talked_over(ctx: Context, watch: Watch, judgement: _SeenOutcome) -> bool:
    """Return whether the agent has since reported another result than the one that was seen."""
    if judgement.result == "unknown":
        return False
    counting = ctx.log.verdict(watch.start)
    if counting is None or counting.role != Role.WORKER:
        return False
    return counting.result != judgement.result


def _log(ctx: Context, watch: Watch, judgement: _SeenOutcome) -> None:
    outcome = outcome_entry(ctx, [watch.start], judgement.result, judgement.detail)
    if judgement.result == "unknown":
        # The result of an earlier stop would count over this one, though it no longer holds.
        overtaken = [_as_overtaken(ctx, earlier) for earlier in ctx.log.with_ids(watch.decisive)]
        ctx.write.append(*overtaken, outcome, to_outbox=True)
        watch.decisive = []
    else:
        ctx.write.append(outcome, to_outbox=True)
        watch.decisive.append(outcome.id)
    watch.said = judgement.detail


def _as_overtaken(ctx: Context, outcome: Entry) -> Entry:
    detail = f"It was {outcome.result} until the work went on: {outcome.detail}"
    return ctx.amendment(outcome, result="unknown", detail=detail)
