"""show, search and log."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, cast

import msgspec
import typer

from akinator.cli.labels import label
from akinator.cli.output import echo, echo_json, echo_typed, note, paint, status
from akinator.cli.parsing import Json, id_argument, id_option
from akinator.cli.session import ledger, none_found
from akinator.lineage.nodes import Node
from akinator.lineage.phrases import comes_from, leads_to
from akinator.lineage.show import CAME_OF_IT, Shown
from akinator.model.choices import EntryType
from akinator.model.results import clipped

_DETAILS = (
    "file",
    "class",
    "why",
    "key",
    "keys",
    "severity",
    "category",
    "env",
    "run",
    "cost",
    "expires",
    "trial",
    "data",
)


def show(
    ctx: typer.Context, record: Annotated[str, id_argument("Any record.")], json: Json = False
) -> None:
    """Show one record, with what it cites in those records' own words.

    Example: `akinator show d-4f7k2m9qx1bc`
    """
    shown = ledger(ctx).show(record)
    if json:
        return echo_json(shown)
    echo(label(shown.node, 200 if shown.text else 65536), *_details(shown))
    if shown.text:
        echo("")
        echo_typed(shown.text)
    for section in shown.sections:
        echo("", paint(section.heading, "bold"))
        phrases = [
            (leads_to if section.heading == CAME_OF_IT else comes_from)(it.why)
            for it in section.items
        ]
        width = max(map(len, phrases))
        for phrase, it in zip(phrases, section.items, strict=True):
            changed = paint("  changed since it was cited", "yellow") if it.changed else ""
            echo(f"  {paint(phrase.ljust(width), 'dim')}  {label(it.node, 2000)}{changed}")
        if section.more:
            echo(paint(f"  … and {section.more:,} more", "dim"))
    return None


def _details(shown: Shown) -> Iterator[str]:
    record = shown.record
    written = (
        f"{record['at']} by {record.get('by', '?')} as {record.get('role', '?')}"
        if "at" in record
        else ""
    )
    values = {
        "written": written,
        **{name: record.get(name) for name in _DETAILS},
        "result": shown.result,
    }
    for name, value in values.items():
        if value:
            yield f"  {paint(name.ljust(9), 'dim')}{clipped(_words(value), 2000)}"


def _words(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{name}={_words(item)}" for name, item in value.items())
    return ", ".join(map(_words, value)) if isinstance(value, list | tuple) else str(value)


def search(
    ctx: typer.Context,
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="Words that must all appear.")],
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, max=10000, help="The most files, and log records.")
    ] = 20,
    json: Json = False,
) -> None:
    """Search rules, failures, knowledge and the log.

    Example: `akinator search "row lock"`
    """
    found = ledger(ctx).search(" ".join(words), limit=limit)
    if json:
        echo_json(found.hits)
    elif not found.hits:
        note(none_found(ctx, "Nothing matches."))
    for hit in () if json else found.hits:
        echo(f"{paint(hit.id, 'cyan')}  {clipped(hit.title, 100)}  {status(hit.status)}".rstrip())
        if hit.passage:
            echo(f"    {paint(hit.passage, 'dim')}")
    if found.omitted:
        note(f"{found.omitted:,} more match. Add a word, or raise --limit.")


def log(
    ctx: typer.Context,
    type: Annotated[
        str, typer.Option(metavar="TYPE", help="observation, problem, decision or act.")
    ] = "",
    id: Annotated[
        str, id_option("--id", "Only this record.", "observation", "problem", "decision", "act")
    ] = "",
    json: Json = False,
) -> None:
    """Print the log's records, folded, oldest first.

    Example: `akinator log --type decision`
    """
    records = ledger(ctx).log(type=cast(EntryType, type), id=id)
    lead = "[\n"
    while batch := list(islice(records, 5000)):
        if json:
            sys.stdout.write(lead + b",\n".join(map(msgspec.json.encode, batch)).decode())
            lead = ",\n"
        else:
            echo(*map(_log_line, batch))
    if json:
        sys.stdout.write("[]\n" if lead == "[\n" else "\n]\n")


def _log_line(record: dict[str, Any]) -> str:
    get = record.get
    text = get("title") or get("what") or get("detail") or " ".join(get("refs", ()))
    node = Node(
        record["id"],
        record["type"],
        text,
        get("status") or get("result", ""),
        get("class") or get("kind", ""),
    )
    return f"{paint(record['at'][:16].replace('T', ' '), 'dim')}  {label(node)}"
