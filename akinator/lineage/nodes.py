"""Records as the nodes of a graph, and the edges between them."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, field

from akinator.model.documents import Failure, Knowledge, Rule
from akinator.model.entries import Entry
from akinator.sources.registry import source_of
from akinator.store.context import Context
from akinator.store.records import Record

# A work is not a record, but all its starts lead to one node with its name after this prefix.
WORK_PREFIX = "work/"

Why = Literal[
    # From any record to the knowledge that it supports.
    "evidence",
    # From a record to one whose `refs` name it.
    "about",
    # From what `decide --on` would still accept to a decision that cited it.
    "rests on",
    # From what `decide --on` would now refuse to a decision, or from a rule to its draft successor.
    "cites",
    # From a rule or lesson to a start that was given it.
    "given",
    # From a standing rule to a decision that it approved.
    "approved",
    # From a decision to an act.
    "carried out",
    # From a rule to a failure that it caused.
    "caused",
    # From a failure to the rule that answers it.
    "introduced",
    # From a rule or lesson to its successor in force.
    "superseded by",
    # From a start to the node `work/<name>`.
    "started",
    # From a failure to one that was merged into it.
    "merged",
]


class Node(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a graph says of one record.

    `status` is today's: a file's or a problem's status, an outcome's result, "corrected" or
    "missing". `kind` is a kind, a class, or the tool whose rule file it is.
    """

    id: str
    type: str
    title: str
    status: str = ""
    kind: str = ""
    scope: tuple[str, ...] | None = None
    on_request: bool = False
    file: str = ""
    at: str = ""


class Edge(Struct, frozen=True, gc=False):
    """A link from the record that is cited to the record that cites it."""

    source: str = field(name="from")
    target: str = field(name="to")
    why: Why


def node(record: Record, *, is_corrected: bool = False) -> Node:
    """Return a record's node."""
    if isinstance(record, Rule):
        return Node(
            record.id,
            "rule",
            record.title,
            status=record.status,
            kind="" if source_of(record).is_own else record.source,
            scope=record.scope,
            on_request=record.on_request,
            file=record.file,
        )
    if isinstance(record, Knowledge):
        return Node(
            record.id,
            "knowledge",
            record.title,
            status=record.status,
            kind=record.kind,
            scope=record.scope,
            file=record.file,
        )
    if isinstance(record, Failure):
        return Node(record.id, "failure", record.title, file=record.file)
    status = record.status or record.result
    if is_corrected:
        status = "corrected"
    kind = record.cls or record.kind
    return Node(record.id, record.type, record.text, status=status, kind=kind, at=record.at)


def nodes(ctx: Context, record_ids: Iterable[str]) -> dict[str, Node]:
    """Return a node for each id, in order: a record's, a work's, or one that says "missing"."""
    wanted = list(dict.fromkeys(record_ids))
    records = ctx.records.stored(name for name in wanted if not name.startswith(WORK_PREFIX))
    entries = [record for record in records.values() if isinstance(record, Entry)]
    corrected = {entry.id for entry in entries} - {entry.id for entry in ctx.log.live(entries)}
    found = {}
    for name in wanted:
        if name in records:
            found[name] = node(records[name], is_corrected=name in corrected)
        elif name.startswith(WORK_PREFIX):
            found[name] = Node(name, "work", name.removeprefix(WORK_PREFIX))
        else:
            found[name] = Node(name, "unknown", "not in this ledger", "missing")
    return found
