"""Records as the nodes of a graph, and the edges between them. An edge runs from what is cited to what cites it."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, field

from akinator.model.documents import Failure, Knowledge, Rule
from akinator.store.context import Context
from akinator.store.records import Record

Why = Literal[
    "evidence",
    "about",
    "rests on",
    "cites",
    "given",
    "approved",
    "carried out",
    "caused",
    "introduced",
    "superseded by",
    "started",
]


class Node(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    type: str
    title: str
    status: str = (
        ""  # today's: a file's or problem's status, an outcome's result, "corrected" or "missing"
    )
    kind: str = ""  # a kind or a class
    scope: tuple[str, ...] | None = None
    on_request: bool = False
    file: str = ""
    at: str = ""


class Edge(Struct, frozen=True, gc=False):
    source: str = field(name="from")
    target: str = field(name="to")
    why: Why


def node(record: Record, is_corrected: bool = False) -> Node:
    if isinstance(record, Rule):
        kind = "" if record.source == "ledger" else record.source
        return Node(
            record.id,
            "rule",
            record.title,
            record.status,
            kind,
            record.scope,
            record.on_request,
            record.file,
        )
    if isinstance(record, Knowledge):
        return Node(
            record.id,
            "knowledge",
            record.title,
            record.status,
            record.kind,
            record.scope,
            file=record.file,
        )
    if isinstance(record, Failure):
        return Node(record.id, "failure", record.title, file=record.file)
    status = "corrected" if is_corrected else record.status or record.result
    return Node(
        record.id, record.type, record.text, status, record.cls or record.kind, at=record.at
    )


def nodes(ctx: Context, record_ids: Iterable[str]) -> dict[str, Node]:
    """A node for each id, in order: a record's, a work's, or one that says that the record is missing."""
    wanted = list(dict.fromkeys(record_ids))
    records = ctx.records.stored(it for it in wanted if not it.startswith("work/"))
    entries = [it for it in records.values() if not isinstance(it, Rule | Knowledge | Failure)]
    corrected = {it.id for it in entries} - {it.id for it in ctx.log.live(entries)}
    return {
        it: node(records[it], it in corrected) if it in records else _stand_in(it) for it in wanted
    }


def _stand_in(record_id: str) -> Node:
    if record_id.startswith("work/"):
        return Node(record_id, "work", record_id.removeprefix("work/"))
    return Node(record_id, "unknown", "not in this ledger", "missing")
