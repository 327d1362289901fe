"""What follows from a command that an agent ran: a check's result, an error, or its end."""

from akinator.agents.turn import Speaker, Told, taking_turn
from akinator.agents.watching import check_runs, overcoming
from akinator.agents.watching.shell_run import ShellRun
from akinator.agents.watching.tree_changes import TreeNow
from akinator.agents.watching.watches import note_telltales, watch_of
from akinator.decisions.named_checks import checks_in
from akinator.store.context import Context


def ended(ctx: Context, speaker: Speaker, command: str, exit_code: int | None, output: str) -> Told:
    """Take note of a command, and return what documents its error if it failed."""
    run = ShellRun(ctx.root, command, exit_code, output)
    tree = TreeNow(ctx)
    text = ""
    with taking_turn(ctx, speaker) as turn:
        checks = checks_in(run.line, watch_of(turn).checks, exit_code)
        if checks and not turn.state.start:
            turn.begin()
            text = f"{turn.state.briefing}\n\n"
        check_runs.note(ctx, watch_of(turn), run, checks, tree)
    # The run is saved by now, so a busy log cannot leave an earlier result standing.
    with taking_turn(ctx, speaker) as turn:
        # A pipe hides a check's exit code, but not the error that it printed.
        is_masked = any(check.result == "unknown" for check in checks)
        if exit_code or (is_masked and run.error_lines):
            from akinator.agents.watching.error_help import help_with

            text += help_with(turn, run, taken=len(text))
        watch = watch_of(turn)
        if watch.start and exit_code == 0:
            overcoming.log_overcome(ctx, watch, run, checks, tree)
        elif watch.start and exit_code:
            overcoming.note_error(watch, run, tree)
        note_telltales(watch)
        return turn.told(text)
