"""Errors that an agent met and then overcame. Each is logged with the files that changed."""

from collections.abc import Sequence

from akinator.agents.watch_state import OpenError, Watch
from akinator.agents.watching.shell_run import ShellRun
from akinator.agents.watching.tree_changes import TreeNow
from akinator.decisions.named_checks import SeenCheck, is_bystander, only_describes, without_options
from akinator.formats.new_text import free_text
from akinator.formats.shell_line import SimpleCommand
from akinator.model.entries import ERROR_KEY_PREFIX, OVERCOME_ERROR, Entry
from akinator.model.results import listed
from akinator.store.context import Context

_MOST_OPEN_ERRORS = 10
_MOST_FILES = 20


def error_key(error: str) -> str:
    """Return the key that all sightings of an error share."""
    # Compiling its patterns takes a fifth of the hook's time, so a key is made only on need.
    from akinator.formats.fingerprint import fingerprint

    return ERROR_KEY_PREFIX + fingerprint(error)


def note_error(watch: Watch, run: ShellRun, tree: TreeNow) -> None:
    """Remember the error of a failed line, until its commands pass."""
    suspects = [_task(command) for command in run.line.chain_at_end() if _does_work(command)]
    waiting = [words for words in suspects if words]
    if not waiting or not run.error:
        return
    # The files are counted from when it was first met.
    if all(error.text != run.error for error in watch.errors):
        met = OpenError(run.error, run.command, waiting, tree.mark())
        watch.errors = [*watch.errors, met][-_MOST_OPEN_ERRORS:]


def log_overcome(
    ctx: Context, watch: Watch, run: ShellRun, checks: Sequence[SeenCheck], tree: TreeNow
) -> None:
    """Log the errors whose commands have all passed, now that this line has."""
    if not watch.errors:
        return
    check_positions = {check.position for check in checks}
    for position, command in enumerate(run.line.commands):
        if _does_work(command) and run.line.success_shows_success_of(position):
            _strike_off(watch, _task(command), is_check=position in check_positions)
    # Of the wordings of one error, the first that was met stands for all.
    overcome = {error_key(each.text): each for each in reversed(watch.errors) if not each.waiting}
    if overcome:
        entries = [_entry(ctx, watch.start, key, error, tree) for key, error in overcome.items()]
        ctx.write.append(*entries, to_outbox=True)
        watch.errors = [error for error in watch.errors if error.waiting]


def _does_work(command: SimpleCommand) -> bool:
    # The same words may run another script each time, if that comes in a here-document.
    return not (is_bystander(command) or only_describes(command) or command.reads_document)


def _task(command: SimpleCommand) -> list[str]:
    """Return the words by which a command is known when it is run again, redacted."""
    return without_options(free_text(" ".join(command.words)).split())


def _strike_off(watch: Watch, passed: list[str], *, is_check: bool) -> None:
    """Stop waiting for a command that has passed."""

    def is_covered(awaited: list[str]) -> bool:
        # A whole check covers a part of itself, such as the tests of one file.
        return awaited == passed or (is_check and awaited[: len(passed)] == passed)

    for error in watch.errors:
        error.waiting = [awaited for awaited in error.waiting if not is_covered(awaited)]


def _entry(ctx: Context, start_id: str, key: str, error: OpenError, tree: TreeNow) -> Entry:
    files = [free_text(file) for file in tree.changed_since(error.tree)[:_MOST_FILES]]
    how = f"after changes to {listed(files)}" if files else "with no edit seen"
    return ctx.entry(
        "observation",
        kind=OVERCOME_ERROR,
        key=key,
        detail=f"{error.text}\n`{error.command}` passed {how}.",
        refs=(start_id,),
        data={"files": files},
    )
