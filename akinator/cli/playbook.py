"""The commands of `playbook`."""

import sys
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from akinator.cli.output import echo, echo_json, echo_recorded, note
from akinator.cli.parsing import Json, Why, id_argument
from akinator.cli.session import ledger
from akinator.cli.styles import Printable, Styled, paint, paint_status
from akinator.cli.tables import echo_table
from akinator.model import ids
from akinator.model.results import command, counted

if TYPE_CHECKING:
    from akinator import PlaybookRuleStatus, PlaybookStatus, ReplayDisagreement

RuleId = Annotated[str, id_argument("A playbook rule.", "rule", metavar="RULE")]
_MOST_DISAGREEMENTS_SHOWN = 20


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
        int | None, typer.Option(metavar="N", help="Audit one answer in N; 3 unless set.")
    ] = None,
    max_error: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="The error bound that earns a rule; 0.1 unless set."),
    ] = None,
) -> None:
    """Set the ledger up to learn rules for a spec's domain.

    A feature is the output of one of the spec's operators. Its normal is the one that
    `promotion.recovery` names, or else the same aggregate over the longest window.
    `promotion.remedyMap` lists the intents that each diagnosis allows. Unless the spec sets them,
    `envelopeMargin` is 0 and `shadowExitAgreeing` is 10.

    Example: `akinator playbook init ovens.situation.yaml --name site-a`
    """
    notes = ledger(ctx).playbook_init(
        spec,
        name=name,
        kind=kind,
        kind_digest=kind_digest,
        audit_every=audit_every,
        max_error=max_error,
    )
    note(*notes)


def record(
    ctx: typer.Context,
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="One case a line, as JSON; - reads standard input."),
    ],
    as_json: Json = False,
) -> None:
    """Store cases: what the reasoner answered, and what followed.

    Send a case again when more is known.

    One bad line refuses the whole file, which may hold 64 MiB. To replay history step by step, set
    the clock with `--now`.

    Example: `akinator playbook record cases.jsonl`
    """
    if file == "-":
        recorded = ledger(ctx).playbook_record_file(sys.stdin.buffer, name="stdin")
    else:
        recorded = ledger(ctx).playbook_record_file(file)
    if as_json:
        echo_json(recorded)
    elif recorded.cases:
        echo(*recorded.cases)
    totals = f"{counted(len(recorded.cases), 'case')}, {recorded.new:,} new"
    note(_with_standings(totals, recorded.standings), *recorded.notes)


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
    """Write the proposed rules that each answer has earned, and say why others got none.

    In `--when`, write numbers as floats: `2.0`, not `2`. With `--json`, an answer that got no rule
    has the status `withheld`, its `reason` and the `contradicting` cases.

    Example: `akinator playbook propose`
    """
    proposals = ledger(ctx).playbook_propose(when=when, diagnosis=diagnosis)
    if as_json:
        withheld_rows = [
            {"status": "withheld"} | msgspec.to_builtins(withheld)
            for withheld in proposals.withheld
        ]
        echo_json([*proposals.proposed, *withheld_rows])
    for rule in proposals.proposed:
        if not as_json:
            echo(rule.id)
        needs_owner = rule.replay.disagree and not rule.error_bound.within
        step = "replay" if needs_owner else "approve"
        note(*_details(rule), f"  next    {command('playbook', step, ids.short(rule.id))}")
    if not proposals.proposed and not proposals.withheld:
        note("Nothing new to propose.")
    for withheld in proposals.withheld:
        note(f"No proposal for {withheld.answer}: {withheld.reason}.")
    note(*proposals.notes)


def replay(ctx: typer.Context, rule: RuleId, as_json: Json = False) -> None:
    """Run a rule over every recorded case, against the model's answers and the verified outcomes.

    A case that the condition holds on agrees if the model gave the same answer and it did not fail.
    It is overruled if the model's other answer was shown to be wrong, and otherwise it disagrees. A
    case is missed if the answer was verified but the condition does not hold.

    Example: `akinator playbook replay overheating`
    """
    replayed = ledger(ctx).playbook_replay(rule)
    if as_json:
        # The counts stand at the top level as well as under `replay`.
        echo_json(msgspec.to_builtins(replayed.replay) | msgspec.to_builtins(replayed))
        return
    echo(_headline(replayed), *_details(replayed))
    if replayed.replay.disagreements:
        echo("")
        _echo_disagreements(replayed.replay.disagreements)


def approve(ctx: typer.Context, rule: RuleId, why: Why = "") -> None:
    """Approve a rule as it now stands, and put it in shadow.

    It becomes active as its `shadowExit` says, and stays in shadow if it has none. Beside 10
    situations that agree, a rule within its error bound may have two that disagree, one with 29
    verified situations may have one, and any other none.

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

    In JSON, a rule's `error_bound` says how often it may be wrong.

    Example: `akinator playbook status`
    """
    playbook = ledger(ctx).playbook_status()
    if not as_json:
        _echo_status(playbook)
        return
    whole_playbook = {"export_due": playbook.export_due}
    echo_json([msgspec.to_builtins(rule) | whole_playbook for rule in playbook.rules])
    if playbook.advice:
        note(playbook.advice)


def export(
    ctx: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="Where to write it.")],
) -> None:
    """Write the approved rules as the stream runtime's Playbook v1.

    It leaves out suspended and edited rules. It refuses what the runtime's compiler would, and will
    not overwrite a file that has changed since the last export or import. A version rises only when
    an approved rule's meaning changes, because the runtime suspends by id and version.

    Example: `akinator playbook export site-a.playbook.yaml`
    """
    note(*ledger(ctx).playbook_export(file).notes)


def import_(
    ctx: typer.Context, file: Annotated[str, typer.Argument(metavar="FILE", help="A Playbook v1.")]
) -> None:
    """Merge the stream runtime's playbook into the ledger, by id and version.

    A new rule or a higher version comes in as approved, and a rule that the runtime took out of
    shadow becomes active. It lifts no suspension, and refuses other content under a known version.

    Example: `akinator playbook import site-a.playbook.yaml`
    """
    imported = ledger(ctx).playbook_import(file)
    if imported.rules:
        echo(*imported.rules)
    note(*imported.notes)


def _echo_status(playbook: "PlaybookStatus") -> None:
    if playbook.rules:
        header = ("rule", "status", "agree", "disagree", "fires", "error bound", "note")
        echo_table(header, [_status_row(rule) for rule in playbook.rules])
    else:
        echo("No rules yet. Record cases, then run `akinator playbook propose`.")
    total = counted(sum(playbook.cases.values()), "case")
    echo("", _with_standings(total, playbook.cases))
    if playbook.advice:
        echo(playbook.advice)


def _status_row(rule: "PlaybookRuleStatus") -> list[Printable]:
    counts = (rule.replay.agree, rule.replay.disagree, rule.fires)
    bound = rule.error_bound.summary
    return [rule.id, paint_status(rule.status), *map(str, counts), bound, rule.note]


def _echo_disagreements(disagreements: "tuple[ReplayDisagreement, ...]") -> None:
    rows = []
    for disagreement in disagreements[:_MOST_DISAGREEMENTS_SHOWN]:
        outcome = disagreement.standing
        if disagreement.reason:
            outcome += f": {disagreement.reason}"
        rows.append((disagreement.case, disagreement.entity, disagreement.answer, outcome))
    echo_table(("disagrees with", "entity", "answer", "outcome"), rows)
    if len(disagreements) > len(rows):
        echo(f"and {len(disagreements) - len(rows):,} more; --json lists them all")


def _headline(rule: "PlaybookRuleStatus") -> Styled:
    headline = paint(rule.id, "bold") + "  " + paint_status(rule.status)
    if rule.note:
        headline += f" ({rule.note})"
    return headline


def _details(rule: "PlaybookRuleStatus") -> list[Printable]:
    """Return the indented lines that say what a rule does, and how it did in its replay."""
    lines: list[Printable] = [
        f"  answer  {rule.diagnosis}: {rule.intent} ({rule.preset})",
        f"  when    {' '.join(rule.when.split())}",
        f"  replay  {rule.replay}, of {counted(rule.replay.cases, 'case')}",
        f"  bound   {rule.error_bound.text}",
    ]
    for caution in rule.replay.cautions:
        lines.append("  " + paint("caution", "yellow") + f" {caution}")
    return lines


def _with_standings(totals: str, counts: dict[str, int]) -> str:
    """Return a sentence of the totals and then the count of each standing, largest first."""
    if not counts:
        return f"{totals}."
    standings = sorted(counts, key=lambda standing: (-counts[standing], standing))
    listed = ", ".join(f"{counts[standing]:,} {standing}" for standing in standings)
    return f"{totals}: {listed}."
