"""Telling an agent, before it commits or pushes, of records that would be left behind."""

from akinator.agents.turn import Told, taking_turn
from akinator.decisions.named_checks import git_action
from akinator.formats.shell_line import ShellLine, read_line
from akinator.model.ids import digest
from akinator.model.results import counted
from akinator.store import syncing
from akinator.store.context import Context


def remind(ctx: Context, session: str, command: str, *, agent: str, adopt: str, tool: str) -> Told:
    """Return a reminder if a line commits or pushes while records are only in the outbox."""
    if not _publishes_without_syncing(read_line(command)):
        return Told()
    lines = syncing.unsynced(ctx).lines
    if not lines:
        return Told()
    with taking_turn(ctx, session, agent=agent, adopt=adopt, tool=tool) as turn:
        # Some agents send each event twice.
        occasion = digest(agent, command, str(lines))
        if occasion in turn.state.reported:
            return turn.told()
        turn.state.reported.append(occasion)
        return turn.told(
            f"This clone's outbox holds {counted(lines, 'line')} of the ledger that no commit has. "
            f"Run `akinator sync`, and commit `{ctx.config.folders.log}/` with the work."
        )


def _publishes_without_syncing(line: ShellLine) -> bool:
    for command in line.commands:
        if command.program == "akinator" and "sync" in command.words:
            return False
        if git_action(command) in ("commit", "push"):
            return True
    return False
