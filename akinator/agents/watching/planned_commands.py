"""What follows from a command that an agent is about to run: a check, a commit or a push."""

from akinator.agents.turn import Speaker, Told, Turn, taking_turn
from akinator.agents.watching import check_runs
from akinator.agents.watching.watches import watch_of
from akinator.decisions.named_checks import git_action
from akinator.formats.shell_line import ShellLine, read_line
from akinator.model.ids import digest
from akinator.model.results import counted
from akinator.store import syncing
from akinator.store.context import Context


def planned(ctx: Context, speaker: Speaker, command: str) -> Told:
    """Note a check that begins, and return any reminder of records that would be left behind."""
    with taking_turn(ctx, speaker) as turn:
        check_runs.note_beginning(watch_of(turn), command)
        return turn.told(_outbox_reminder(turn, command))


def _outbox_reminder(turn: Turn, command: str) -> str:
    """Return a reminder if a line commits or pushes while records are only in the outbox."""
    if not _publishes_without_syncing(read_line(command)):
        return ""
    lines = syncing.unsynced(turn.ctx).lines
    # Some agents send each event twice.
    occasion = digest(turn.agent, ascii(command), str(lines))
    if not lines or occasion in turn.state.reported:
        return ""
    turn.state.reported.append(occasion)
    return (
        f"This clone's outbox holds {counted(lines, 'line')} of the ledger that no commit has. "
        f"Run `akinator sync`, and commit `{turn.ctx.config.folders.log}/` with the work."
    )


def _publishes_without_syncing(line: ShellLine) -> bool:
    for command in line.commands:
        if command.program == "akinator" and "sync" in command.words:
            return False
        if git_action(command) in ("commit", "push"):
            return True
    return False
