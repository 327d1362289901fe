"""The edges that touch one record, read from the index a record at a time."""

from collections import defaultdict
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from akinator.decisions.decisions import cannot_rest_on
from akinator.lineage.file_edges import file_edges
from akinator.lineage.nodes import WORK_PREFIX, Edge, Why
from akinator.model.entries import Entry
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS
from akinator.store.log import CitingField
from akinator.store.records import Record

# From a record's sources, or to what cites it.
Direction = Literal["from", "to"]

_CITING_FIELDS: tuple[CitingField, ...] = ("knowledge", "approved_by", "decision", "refs")
# What an edge through `knowledge` means depends on its two ends.
_WHY_OF_FIELD: dict[CitingField, Why] = {
    "approved_by": "approved",
    "decision": "carried out",
    "refs": "about",
}


class Fold(Struct, frozen=True):
    """How many of a node's edges were left out, on one side of it."""

    id: str
    direction: Direction
    count: int


class SomeEdges(NamedTuple):
    """As many edges as were asked for, and how many more there are."""

    edges: list[Edge]
    more: int


class _FileEdges(NamedTuple):
    by_source: dict[str, list[Edge]]
    by_target: dict[str, list[Edge]]


class Neighbours:
    """Finds the edges on either side of a record. It reads each record once."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._records: dict[str, Record | None] = {}

    def sources(self, record_id: str, most: int) -> SomeEdges:
        """Return the edges from what a record cites."""
        if record_id.startswith(WORK_PREFIX):
            return self._starts_of(record_id, most)
        record = self._record(record_id)
        if isinstance(record, Entry):
            return _first(self._cited_by(record), most)
        return _first(self._file_edges.by_target.get(record_id, []), most)

    def dependants(self, record_id: str, most: int) -> SomeEdges:
        """Return the edges to what cites a record: up to `most` for each way of citing."""
        parts = [_first(self._file_edges.by_source.get(record_id, []), most)]
        parts += [self._citing(record_id, field, most) for field in _CITING_FIELDS]
        if record_id.startswith("failure/"):
            parts.append(self._sightings_of(record_id, most))
        edges = [edge for part in parts for edge in part.edges]
        record = self._record(record_id)
        if isinstance(record, Entry) and record.is_start:
            edges.append(Edge(record_id, WORK_PREFIX + record.what, "started"))
        return SomeEdges(list(dict.fromkeys(edges)), sum(part.more for part in parts))

    @cached_property
    def _file_edges(self) -> _FileEdges:
        # Resolving the links means reading every rule, so the index keeps the result.
        ctx = self._ctx
        edges = ctx.index.cached("file-edges", DOCUMENTS, list[Edge], lambda: file_edges(ctx))
        found = _FileEdges(defaultdict(list), defaultdict(list))
        for edge in edges:
            found.by_source[edge.source].append(edge)
            found.by_target[edge.target].append(edge)
        return found

    def _record(self, record_id: str) -> Record | None:
        if record_id not in self._records:
            self._records[record_id] = self._ctx.records.stored([record_id]).get(record_id)
        return self._records[record_id]

    def _starts_of(self, work_id: str, most: int) -> SomeEdges:
        work = work_id.removeprefix(WORK_PREFIX)
        starts = self._ctx.log.select("act", "start", key=work, last=most)
        total = self._ctx.log.count("act", "start", key=work)
        edges = [Edge(start.id, work_id, "started") for start in starts]
        return SomeEdges(edges, total - len(edges))

    def _sightings_of(self, failure_id: str, most: int) -> SomeEdges:
        sightings = self._ctx.log.select("observation", key=failure_id, last=most)
        total = self._ctx.log.count("observation", key=failure_id)
        edges = [Edge(failure_id, sighting.id, "about") for sighting in sightings]
        return SomeEdges(edges, total - len(edges))

    def _citing(self, record_id: str, field: CitingField, most: int) -> SomeEdges:
        entries = self._ctx.log.citing(record_id, field, last=most)
        edges = [self._edge(record_id, entry, field) for entry in entries]
        if len(edges) < most:
            return SomeEdges(edges, 0)
        return SomeEdges(edges, self._ctx.log.count_citing(record_id, field) - most)

    def _cited_by(self, entry: Entry) -> list[Edge]:
        edges = [self._edge(cited, entry, "knowledge") for cited in entry.knowledge]
        edges.append(self._edge(entry.approved_by, entry, "approved_by"))
        edges.append(self._edge(entry.decision, entry, "decision"))
        edges += [self._edge(cited, entry, "refs") for cited in entry.refs]
        # A sighting names its failure by its key.
        if entry.type == "observation" and entry.key.startswith("failure/"):
            edges.append(Edge(entry.key, entry.id, "about"))
        return [edge for edge in edges if edge.source]

    def _edge(self, cited: str, entry: Entry, field: CitingField) -> Edge:
        if field != "knowledge":
            return Edge(cited, entry.id, _WHY_OF_FIELD[field])
        # What a start was given stays given, whatever became of it since.
        if entry.type == "act":
            return Edge(cited, entry.id, "given")
        record = self._record(cited)
        if record is None or cannot_rest_on(record):
            return Edge(cited, entry.id, "cites")
        return Edge(cited, entry.id, "rests on")


def _first(edges: list[Edge], most: int) -> SomeEdges:
    return SomeEdges(edges[:most], max(0, len(edges) - most))
