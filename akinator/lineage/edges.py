"""The edges that touch one record."""

from functools import cached_property

from msgspec import Struct

from akinator.decisions.decisions import cannot_rest_on
from akinator.lineage.nodes import Edge, Why
from akinator.model.documents import Rule
from akinator.model.entries import Entry
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS
from akinator.store.log import CitingField
from akinator.store.records import Record

_FIELDS: tuple[CitingField, ...] = ("knowledge", "approved_by", "decision", "refs")


class Fold(Struct, frozen=True):
    """Edges of a node that were left out."""

    id: str
    direction: str  # "from" its sources, or "to" what cites it
    count: int


def rule_edges(ctx: Context) -> list[Edge]:
    """The chains: failure to rule to failure to successor. A draft only cites the rule that it would replace."""
    edges = [
        Edge(bond.source, bond.target, "caused")
        if bond.field == "caused"
        else Edge(bond.target, bond.source, "introduced")
        for bond in ctx.docs.bonds("rule", "introduced_by", "caused")
        if bond.target
    ]
    return list(dict.fromkeys(edges + _succession(ctx, "rule")))


def _succession(ctx: Context, record_type: str) -> list[Edge]:
    successors = ctx.docs.successors(record_type)
    pairs = ctx.docs.supersessions(record_type)
    return [
        Edge(old, new, "superseded by" if new in successors.get(old, ()) else "cites")
        for old, new in pairs
    ]


def _document_edges(ctx: Context) -> list[tuple[str, str, Why]]:
    edges = rule_edges(ctx) + _succession(ctx, "knowledge")
    edges += [
        Edge(it.target or it.ref, it.source, "evidence")
        for it in ctx.docs.bonds("knowledge", "evidence")
    ]
    edges += [Edge(it.ref, it.source, "about") for it in ctx.docs.bonds("failure", "problem")]
    edges += [
        Edge(case, rule.id, "evidence") for rule in ctx.docs.rules() for case in _source_cases(rule)
    ]
    return [(edge.source, edge.target, edge.why) for edge in edges]


def _source_cases(rule: Rule) -> list[str]:
    """The recorded cases that a playbook rule was drafted from. An imported rule names the runtime's own instead."""
    match rule.playbook:
        case {"provenance": {"sourceEpisodes": [*cases]}}:
            return [it for it in cases if isinstance(it, str) and it.startswith("d-")]
    return []


class Neighbours:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._records: dict[str, Record | None] = {}

    @cached_property
    def _between_files(self) -> list[tuple[str, str, Why]]:
        shape = list[tuple[str, str, Why]]
        return self._ctx.index.cached(
            "document-edges", DOCUMENTS, shape, lambda: _document_edges(self._ctx)
        )

    @cached_property
    def _by_end(self) -> tuple[dict[str, list[tuple[str, str, Why]]], ...]:
        ends: tuple[dict[str, list[tuple[str, str, Why]]], ...] = ({}, {})
        for edge in self._between_files:
            ends[0].setdefault(edge[0], []).append(edge)
            ends[1].setdefault(edge[1], []).append(edge)
        return ends

    def _record(self, record_id: str) -> Record | None:
        if record_id not in self._records:
            self._records[record_id] = self._ctx.records.stored([record_id]).get(record_id)
        return self._records[record_id]

    def sources(self, record_id: str, most: int) -> tuple[list[Edge], int]:
        """Edges from what a record cites, and how many more there are."""
        if record_id.startswith("work/"):
            work = record_id.removeprefix("work/")
            starts = self._ctx.log.select("act", "start", key=work, last=most)
            more = self._ctx.log.count("act", "start", key=work) - len(starts)
            return [Edge(start.id, record_id, "started") for start in starts], more
        record = self._record(record_id)
        if isinstance(record, Entry):
            cited = {"decision": [record.decision], "approved_by": [record.approved_by]}
            cited |= {
                "knowledge": list(record.knowledge),
                "refs": [*record.refs, _failure_seen_in(record)],
            }
            edges = [
                self._edge(it, record, field) for field in _FIELDS for it in cited[field] if it
            ]
        else:
            edges = [Edge(*edge) for edge in self._by_end[1].get(record_id, ())]
        return edges[:most], max(0, len(edges) - most)

    def dependants(self, record_id: str, most: int) -> tuple[list[Edge], int]:
        """Edges to what cites a record, the latest of each kind, and how many more there are."""
        log = self._ctx.log
        from_files = self._by_end[0].get(record_id, [])
        edges, more = [Edge(*edge) for edge in from_files[:most]], max(0, len(from_files) - most)
        for field in _FIELDS:
            citing = log.citing(record_id, field, last=most)
            edges += [self._edge(record_id, entry, field) for entry in citing]
            more += log.count_citing(record_id, field) - most if len(citing) == most else 0
        if record_id.startswith("failure/"):
            seen = log.select("observation", key=record_id, last=most)
            edges += [Edge(record_id, it.id, "about") for it in seen]
            more += log.count("observation", key=record_id) - len(seen)
        elif isinstance(start := self._record(record_id), Entry) and start.is_start:
            edges.append(Edge(record_id, f"work/{start.what}", "started"))
        return list(dict.fromkeys(edges)), more

    def _edge(self, cited: str, entry: Entry, field: CitingField) -> Edge:
        if field != "knowledge":
            why: dict[str, Why] = {
                "refs": "about",
                "decision": "carried out",
                "approved_by": "approved",
            }
            return Edge(cited, entry.id, why[field])
        if entry.type == "act":
            return Edge(cited, entry.id, "given")
        record = self._record(cited)
        return Edge(
            cited, entry.id, "rests on" if record and not cannot_rest_on(record) else "cites"
        )


def _failure_seen_in(entry: Entry) -> str:
    return entry.key if entry.type == "observation" and entry.key.startswith("failure/") else ""
