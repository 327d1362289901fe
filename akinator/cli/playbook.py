"""The playbook commands."""

import sys
from collections.abc import Iterator
from io import BufferedIOBase
from typing import TYPE_CHECKING, Annotated, cast

import msgspec
import typer

from akinator.cli.output import echo, echo_json, echo_recorded, echo_table, note, paint
from akinator.cli.output import status as status_word
from akinator.cli.parsing import Json, Why, id_argument
from akinator.cli.session import ledger
from akinator.model import ids
from akinator.model.results import command, counted
from akinator.store import named_files

if TYPE_CHECKING:
    from akinator.playbook.status import PlaybookRuleStatus

RuleId = Annotated[str, id_argument("A playbook rule.", "rule", metavar="RULE")]
_CASES_BYTES = 64 * 2**20
_CHUNK_BYTES = 2**18
_SHOWN = 20


def init(
    ctx: typer.Context,
    spec: Annotated[
        str, typer.Argument(metavar="SPEC", help="The stream runtime's SituationSpec.")
    ],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The playbook's name in the runtime.")
    ] = "",
    kind: Annotated[
        str, typer.Option("--kind", metavar="KIND", help="The kind of entity, if not the spec's.")
    ] = "",
    kind_digest: Annotated[
        str, typer.Option(metavar="DIGEST", help="The runtime's pinnedKind.digest.")
    ] = "",
    audit_every: Annotated[
        int | None, typer.Option(metavar="N", help="Audit one answer in N; 10 unless set.")
    ] = None,
) -> None:
    """Set the ledger up to learn rules for a spec's domain.

    Example: `akinator playbook init ovens.situation.yaml --name site-a`
    """
    note(
        *ledger(ctx).playbook_init(
            spec, name=name, kind=kind, kind_digest=kind_digest, audit_every=audit_every
        )
    )


def record(
    ctx: typer.Context,
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="One case a line, as JSON; - reads standard input."),
    ],
    as_json: Json = False,
) -> None:
    """Store cases: what the reasoner answered, and what followed. Send one again when more is known.

    Example: `akinator playbook record cases.jsonl`
    """
    if file == "-":
        file = "stdin"
        text = named_files.as_text(sys.stdin.buffer.read(_CASES_BYTES + 1), file, _CASES_BYTES)
    else:
        text = named_files.read_text(file, limit=_CASES_BYTES)
    done = ledger(ctx).playbook_record(text.split("\n"), file)
    if as_json:
        echo_json(done)
    elif done.cases:
        echo(*done.cases)
    note(
        f"{counted(len(done.cases), 'case')}, {done.new:,} new{_by_standing(done.standings)}.",
        *done.notes,
    )


def propose(
    ctx: typer.Context,
    when: Annotated[
        str, typer.Option(metavar="CEL", help="Your own condition, in place of a draft.")
    ] = "",
    diagnosis: Annotated[
        str, typer.Option(metavar="CODE", help="Propose for this diagnosis only.")
    ] = "",
    as_json: Json = False,
) -> None:
    """Write a proposed rule for each answer that was verified in three situations.

    Example: `akinator playbook propose`
    """
    found = ledger(ctx).playbook_propose(when=when, diagnosis=diagnosis)
    if as_json:
        echo_json(found.proposed)
    for rule in found.proposed:
        if not as_json:
            echo(rule.id)
        step = "replay" if rule.replay.disagree else "approve"
        note(*_described(rule)[1:], f"  next    {command('playbook', step, ids.short(rule.id))}")
    if not found.proposed and not found.withheld:
        note("Nothing new to propose.")
    note(*(f"No proposal for {it.answer}: {it.reason}." for it in found.withheld), *found.notes)


def replay(ctx: typer.Context, rule: RuleId, as_json: Json = False) -> None:
    """Run a rule over every recorded case, against the model's answers and the verified outcomes.

    Example: `akinator playbook replay overheating`
    """
    found = ledger(ctx).playbook_replay(rule)
    if as_json:
        return echo_json(msgspec.to_builtins(found.replay) | msgspec.to_builtins(found))
    echo(*_described(found))
    if against := found.replay.disagreements:
        echo("")
        rows = [
            (it.case, it.entity, it.answer, f"{it.standing}: {it.reason}".strip(": "))
            for it in against[:_SHOWN]
        ]
        echo_table(("disagrees with", "entity", "answer", "outcome"), rows)
        if len(against) > _SHOWN:
            echo(f"and {len(against) - _SHOWN:,} more; --json lists them all")
    return None


def approve(ctx: typer.Context, rule: RuleId, why: Why = "") -> None:
    """Approve a rule as it now stands, and put it in shadow.

    Example: `akinator playbook approve overheating`
    """
    echo_recorded(ledger(ctx).playbook_approve(rule, why))


def reject(ctx: typer.Context, rule: RuleId, why: Why = "") -> None:
    """Turn a proposal down, until more of its cases are verified.

    Example: `akinator playbook reject overheating --why "It only hides the fault"`
    """
    echo_recorded(ledger(ctx).playbook_reject(rule, why))


def suspend(ctx: typer.Context, rule: RuleId, why: Why = "") -> None:
    """Stop a rule at once, in running routers too.

    Example: `akinator playbook suspend overheating --why "The sensors are being replaced"`
    """
    echo_recorded(ledger(ctx).playbook_suspend(rule, why))


def resume(ctx: typer.Context, rule: RuleId, why: Why = "") -> None:
    """Lift a rule's suspension.

    Example: `akinator playbook resume overheating`
    """
    echo_recorded(ledger(ctx).playbook_resume(rule, why))


def status(ctx: typer.Context, as_json: Json = False) -> None:
    """Show where each rule stands, and whether an export is due.

    Example: `akinator playbook status`
    """
    found = ledger(ctx).playbook_status()
    if as_json:
        echo_json(
            [msgspec.to_builtins(rule) | {"export_due": found.export_due} for rule in found.rules]
        )
        return note(*filter(None, [found.advice]))
    rows = [
        (
            it.id,
            status_word(it.status),
            *map(str, (it.replay.agree, it.replay.disagree, it.fires)),
            it.note,
        )
        for it in found.rules
    ]
    if rows:
        echo_table(("rule", "status", "agree", "disagree", "fires", "note"), rows)
    else:
        echo("No rules yet. Record cases, then run `akinator playbook propose`.")
    cases = f"{counted(sum(found.cases.values()), 'case')}{_by_standing(found.cases)}."
    return echo("", cases, *filter(None, [found.advice]))


def run(
    ctx: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Answer, but log nothing.")] = False,
) -> None:
    """Answer each situation on standard input, from a rule or with "ask the model".

    Example: `akinator playbook run < situations.jsonl`
    """
    import logging

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            note(record.getMessage())

    log, handler = logging.getLogger("akinator.router"), Notes()
    log.addHandler(handler)
    try:
        router, encoder = ledger(ctx).playbook_router(dry_run=dry_run), msgspec.json.Encoder()
        for lines in _arrivals(cast(BufferedIOBase, sys.stdin.buffer)):
            sys.stdout.buffer.write(encoder.encode_lines(router.route_all(lines)))
            sys.stdout.buffer.flush()
        router.close()
    finally:
        log.removeHandler(handler)


def export(
    ctx: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="Where to write it.")],
) -> None:
    """Write the approved rules as the stream runtime's Playbook v1.

    Example: `akinator playbook export site-a.playbook.yaml`
    """
    note(*ledger(ctx).playbook_export(file).notes)


def import_(
    ctx: typer.Context, file: Annotated[str, typer.Argument(metavar="FILE", help="A Playbook v1.")]
) -> None:
    """Merge the stream runtime's playbook into the ledger, by id and version.

    Example: `akinator playbook import site-a.playbook.yaml`
    """
    done = ledger(ctx).playbook_import(file)
    if done.rules:
        echo(*done.rules)
    note(*done.notes)


def _arrivals(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """The whole lines that have arrived, never waiting for more: one for an interactive caller, many from a file."""
    from akinator.playbook.situations import MAX_LINE_BYTES

    rest = b""
    while chunk := stream.read1(_CHUNK_BYTES):
        *lines, rest = (rest + chunk).split(b"\n")
        rest = rest[: MAX_LINE_BYTES + 1]  # enough to be refused for its length
        if lines := [line for line in lines if line.strip()]:
            yield lines
    if rest.strip():
        yield [rest]


def _described(rule: "PlaybookRuleStatus") -> list[str]:
    return [
        f"{paint(rule.id, 'bold')}  {status_word(rule.status)}{f' ({rule.note})' if rule.note else ''}",
        f"  answer  {rule.diagnosis}: {rule.intent} ({rule.preset})",
        f"  when    {' '.join(rule.when.split())}",
        f"  replay  {rule.replay}, of {counted(rule.replay.cases, 'case')}",
        *(f"  {paint('caution', 'yellow')} {caution}" for caution in rule.replay.cautions),
    ]


def _by_standing(counts: dict[str, int]) -> str:
    ordered = sorted(counts.items(), key=lambda it: (-it[1], it[0]))
    return (
        f": {', '.join(f'{count:,} {standing}' for standing, count in ordered)}" if counts else ""
    )
