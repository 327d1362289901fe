"""The commands `knowledge add`, `accept`, `confirm`, `retire` and `list`."""

from typing import TYPE_CHECKING, Annotated

import typer

from akinator.cli.output import echo_json, echo_recorded, note
from akinator.cli.parsing import IDS, Json, Why, choice_option, id_option, ids_argument, pairs
from akinator.cli.session import ledger, none_found
from akinator.cli.styles import Printable, paint, paint_status
from akinator.cli.tables import echo_table
from akinator.model.choices import KnowledgeKind, KnowledgeStatus
from akinator.model.results import clipped

if TYPE_CHECKING:
    from akinator.knowledge.listing import KnowledgeRow

_LONGEST_STATEMENT = 100

KnowledgeIds = Annotated[list[str], ids_argument("The knowledge.", "knowledge")]
Expires = Annotated[str, typer.Option(metavar="DATE", help="When it stops being given.")]


def add(
    ctx: typer.Context,
    statement: Annotated[
        str, typer.Option(metavar="TEXT", help="What is known, in a sentence or two.")
    ],
    kind: Annotated[
        KnowledgeKind,
        choice_option("--kind", "lesson, fact, constraint, preference or ban.", "KIND"),
    ] = "lesson",
    how: Annotated[
        str, typer.Option(metavar="TEXT", help="The concrete steps. Given whole or not at all.")
    ] = "",
    scope: Annotated[
        list[str] | None, typer.Option(metavar="GLOB...", help="The files that it is for.")
    ] = None,
    category: Annotated[
        str, typer.Option(metavar="NAME", help="Give it only to work of this category.")
    ] = "",
    env: Annotated[
        list[str] | None, typer.Option(metavar="K=V...", help="Give it only where this holds.")
    ] = None,
    evidence: Annotated[
        list[str] | None, id_option("--evidence", "The records that show it.", metavar=IDS)
    ] = None,
    expires: Expires = "",
    anchor: Annotated[
        list[str] | None, typer.Option(metavar="FILE...", help="It is stale once these change.")
    ] = None,
    supersedes: Annotated[
        list[str] | None,
        id_option("--supersedes", "What it replaces, once accepted.", "knowledge", metavar=IDS),
    ] = None,
    order: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help='An order of work: "X after Y".')
    ] = None,
    grants: Annotated[
        str, typer.Option(metavar="CLASS", help="Let it approve these decisions. Owner only.")
    ] = "",
    accept: Annotated[bool, typer.Option("--accept", help="Accept it at once.")] = False,
) -> None:
    """Add a lesson, fact, constraint, preference or ban. It is a candidate until it is accepted.

    Example: `akinator knowledge add --statement "Batch writes" --how "Pass --batch 500" --accept`
    """
    added = ledger(ctx).add_knowledge(
        statement,
        kind=kind,
        how=how,
        scope=scope or (),
        category=category,
        env=pairs(env, "--env"),
        evidence=evidence or (),
        expires=expires,
        anchors=anchor or (),
        supersedes=supersedes or (),
        order=order or (),
        grants=grants,
        accept=accept,
    )
    echo_recorded(added)


def accept(ctx: typer.Context, records: KnowledgeIds, why: Why = "") -> None:
    """Accept knowledge, so that briefings give it and decisions may rest on it.

    Example: `akinator knowledge accept k-4f7k2m9qx1bc`
    """
    note(*ledger(ctx).accept_knowledge(records, why=why).notes)


def confirm(
    ctx: typer.Context,
    records: KnowledgeIds,
    env: Annotated[
        list[str] | None, typer.Option(metavar="K=V...", help="Where you found it true.")
    ] = None,
    expires: Expires = "",
    why: Why = "",
) -> None:
    """Say that knowledge is still true, with its anchors as they are now and in this environment.

    Example: `akinator knowledge confirm k-4f7k2m9qx1bc --env image=2027-01`
    """
    environment = pairs(env, "--env")
    confirmed = ledger(ctx).confirm_knowledge(records, env=environment, expires=expires, why=why)
    note(*confirmed.notes)


def retire(ctx: typer.Context, records: KnowledgeIds, why: Why = "") -> None:
    """Retire knowledge. Its file stays, and no briefing gives it.

    Example: `akinator knowledge retire k-4f7k2m9qx1bc --why "The machine was rebuilt"`
    """
    note(*ledger(ctx).retire_knowledge(records, why=why).notes)


def knowledge(
    ctx: typer.Context,
    status: Annotated[
        KnowledgeStatus | None,
        choice_option("--status", "Only candidate, accepted, retired or superseded.", "STATUS"),
    ] = None,
    kind: Annotated[
        KnowledgeKind | None, choice_option("--kind", "Only this kind.", "KIND")
    ] = None,
    as_json: Json = False,
) -> None:
    """List knowledge, newest first, with what has gone stale or expired.

    Example: `akinator knowledge list --status candidate`
    """
    rows = ledger(ctx).knowledge(status=status, kind=kind)
    if as_json:
        echo_json(rows)
    elif rows:
        echo_table(("id", "kind", "status", "statement"), map(_cells, rows))
    else:
        advice = "Add some with `akinator knowledge add --statement TEXT`."
        note(none_found(ctx, f"No knowledge found. {advice}"))


def _cells(row: "KnowledgeRow") -> list[Printable]:
    statement: Printable = clipped(row.statement, _LONGEST_STATEMENT)
    if row.reason and row.status != "retired":
        statement += paint(f" ({row.validity}: {row.reason})", "yellow")
    return [row.id, row.kind, paint_status(row.status), statement]
