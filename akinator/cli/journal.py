"""The command `log`."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

import msgspec
import typer

from akinator.cli.labels import label
from akinator.cli.output import echo, is_terminal, visible_json
from akinator.cli.parsing import Json, choice_option, id_option
from akinator.cli.session import ledger
from akinator.cli.styles import Styled, paint
from akinator.lineage.nodes import Node
from akinator.model.choices import EntryType

# The log can be larger than memory, so it is printed a batch at a time.
_RECORDS_IN_BATCH = 5000
_MINUTE_LENGTH = len("2027-01-31T09:30")

LogRecord = dict[str, Any]


def log(
    ctx: typer.Context,
    record_type: Annotated[
        EntryType | None, choice_option("--type", "observation, problem, decision or act.", "TYPE")
    ] = None,
    record_id: Annotated[
        str, id_option("--id", "Only this record.", "observation", "problem", "decision", "act")
    ] = "",
    as_json: Json = False,
) -> None:
    """Print the log's records, folded, oldest first.

    Example: `akinator log --type decision`
    """
    batches = _batches(ledger(ctx).log(type=record_type, id=record_id))
    if as_json:
        _echo_json_array(batches)
        return
    for batch in batches:
        echo(*map(_line, batch))


def _batches(records: Iterator[LogRecord]) -> Iterator[list[LogRecord]]:
    while batch := list(islice(records, _RECORDS_IN_BATCH)):
        yield batch


def _echo_json_array(batches: Iterator[list[LogRecord]]) -> None:
    """Print one JSON array, with a record on each line."""
    before_batch = "[\n"
    ending = "[]\n"
    for batch in batches:
        lines = b",\n".join(map(msgspec.json.encode, batch)).decode()
        if is_terminal(sys.stdout):
            lines = visible_json(lines)
        sys.stdout.write(before_batch + lines)
        before_batch = ",\n"
        ending = "\n]\n"
    sys.stdout.write(ending)


def _line(record: LogRecord) -> Styled:
    text = record.get("title") or record.get("what") or record.get("detail")
    node = Node(
        id=record["id"],
        type=record["type"],
        title=text or " ".join(record.get("refs", ())),
        status=record.get("status") or record.get("result", ""),
        kind=record.get("class") or record.get("kind", ""),
    )
    minute = record["at"][:_MINUTE_LENGTH].replace("T", " ")
    return paint(minute, "dim") + "  " + label(node)
