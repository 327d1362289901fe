"""The commands of `playbook` that route situations, and bring back what a fleet did."""

import logging
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BufferedIOBase
from typing import Annotated, cast

import msgspec
import typer

import akinator
from akinator.cli.output import echo_json, note
from akinator.cli.parsing import Json
from akinator.cli.session import ledger
from akinator.model.errors import Refusal
from akinator.model.results import counted


def run(
    ctx: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Answer, but log nothing.")] = False,
    playbook: Annotated[
        str, typer.Option("--playbook", metavar="FILE", help="An export to use, and no ledger.")
    ] = "",
    spec: Annotated[
        str, typer.Option("--spec", metavar="FILE", help="That export's SituationSpec.")
    ] = "",
    journal: Annotated[
        str, typer.Option("--journal", metavar="FILE", help="Where to log what that export does.")
    ] = "",
) -> None:
    """Answer each situation on standard input, from a rule or with "ask the model".

    A line holds `entity`, `at` and `features`, or a snapshot of the runtime, in at most 1 MiB. A
    bad line gets the route `error`, and the stream goes on. The same `entity` and `at` get the same
    answer again, and are logged once. Audits are drawn by a hash of `situation_id` and
    `situation_version`, or else of the entity and time.

    An answer's `route` is `rule`, `model` or `error`. The first has `rule`, `diagnosis`, `intent`,
    `preset` and `audit`, the second has a `reason`, and the third has an `error`. If a rule's
    answer cannot be logged, the model answers. Caps are counted by each situation's own time. A
    rule whose `auditEvery` is missing, 0 or 1 has every answer audited.

    Example: `akinator playbook run < situations.jsonl`
    """
    with _router_warnings_as_notes():
        if playbook or spec or journal:
            _answer_stdin(_standalone_router(playbook, spec, journal, dry_run))
            return
        with closing(ledger(ctx).playbook_router(dry_run=dry_run)) as router:
            _answer_stdin(router)


def collect(
    ctx: typer.Context,
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Journals, or folders of reports; - reads stdin."),
    ],
    as_json: Json = False,
) -> None:
    """Bring a fleet's audits, suspensions and counts into the ledger. Each is stored once.

    A bad line is skipped and reported. Collecting a suspension again does not undo a `resume`.

    Example: `akinator playbook collect site-a.journal.jsonl`
    """
    sources = [sys.stdin.buffer if path == "-" else path for path in paths]
    collected = ledger(ctx).playbook_collect(sources)
    if as_json:
        echo_json(collected)
    fires = counted(collected.fires, "new fire")
    suspensions = counted(len(collected.suspended), "suspension")
    note(f"{fires}, {counted(collected.audits, 'audit')} and {suspensions}.", *collected.notes)


def audits(ctx: typer.Context, as_json: Json = False) -> None:
    """List the audits that have no recorded case, one situation a line, for the model to answer.

    To give up on an audit, and on its rule's earlier ones, name it in the `--refs` of a decision.

    Example: `akinator playbook audits`
    """
    unanswered = ledger(ctx).playbook_audits()
    if as_json:
        echo_json(unanswered)
    else:
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(unanswered))
    note(f"{counted(len(unanswered), 'audit')} with no answer.")


def _standalone_router(
    playbook: str, spec: str, journal: str, dry_run: bool
) -> "akinator.StandaloneRouter":
    if not playbook or not spec:
        raise Refusal("a router with no ledger needs two files", "Give --playbook and --spec.")
    if bool(journal) == dry_run:
        raise Refusal(
            "a router with no ledger keeps its caps and audits in a journal, or else keeps none",
            "Give either --journal FILE or --dry-run.",
        )
    return akinator.StandaloneRouter(playbook, spec, journal=journal or None)


def _answer_stdin(router: "akinator.Router | akinator.StandaloneRouter") -> None:
    encoder = msgspec.json.Encoder()
    for answers in router.route_stream(cast(BufferedIOBase, sys.stdin.buffer)):
        sys.stdout.buffer.write(encoder.encode_lines(answers))
        # The caller may be waiting for this answer before it sends another line.
        sys.stdout.buffer.flush()


class _NoteHandler(logging.Handler):
    """Prints each record as a note."""

    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def _router_warnings_as_notes() -> Iterator[None]:
    """Print what a router logs, for as long as the block runs."""
    logger = logging.getLogger("akinator.router")
    handler = _NoteHandler()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
