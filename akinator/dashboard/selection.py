"""Choosing the records that a dashboard holds, out of a log of any size."""

from collections import Counter
from collections.abc import Iterable, Sequence

from akinator.dashboard import queries
from akinator.lineage.edges import Neighbours
from akinator.lineage.nodes import Edge
from akinator.model import limits
from akinator.model.documents import Document
from akinator.model.entries import Entry
from akinator.playbook.entries import FIRE
from akinator.store.context import Context
from akinator.store.records import Record

# The log records on the dashboard. Those that it lists, and what they cite, come first.
MOST_ENTRIES = 5000

# Past this many edges, each further record keeps only a few of its sources.
_MOST_EDGES = 50_000
_SOURCES_WHILE_THERE_IS_ROOM = 2 * limits.CITATIONS
_SOURCES_ONCE_FULL = 4

_STEPS_ONWARD = 3  # a rule's decisions, their acts, and the outcomes of those
_LATEST_SIGHTINGS = 3
_LATEST_CITING = 6
# Machines write starts and fires by the thousand, so they would crowd out what people wrote.
_ROUTINE_KINDS = ("start", FIRE)
_LATEST_ROUTINE = 3
_MOST_CITATIONS_SORTED = 100_000


class HeldRecords:
    """The records chosen so far. Each comes with all that it came from, while there is room."""

    def __init__(self, ctx: Context, documents: Sequence[Document]) -> None:
        self._ctx = ctx
        self._neighbours = Neighbours(ctx)
        self._entry_count = 0
        self._edge_count = 0
        # Of two files with one id, the first is shown.
        self.records: dict[str, Record] = {file.id: file for file in reversed(documents)}
        self.sources: dict[str, list[Edge]] = {}
        self.more_sources: dict[str, int] = {}
        self.missing: set[str] = set()
        self.times_cited: Counter[str] = Counter()

    def take(self, record_ids: Iterable[str]) -> None:
        """Hold these records, then what they cite, and so on."""
        wanted = self._not_yet_followed(record_ids)
        while wanted:
            self._load([record_id for record_id in wanted if record_id not in self.records])
            cited = []
            for record_id in wanted:
                if record_id in self.records:
                    cited += self._follow(record_id)
            wanted = self._not_yet_followed(cited)

    def count_citations(self) -> Counter[str]:
        """Count what cites each record that was taken since the last call, and return that."""
        uncounted = self.records.keys() - self.times_cited.keys()
        counts = queries.times_cited(self._ctx.log, uncounted)
        for record_id in uncounted:
            self.times_cited[record_id] = counts[record_id]
        return counts

    def cited_by_held_entries(self) -> Counter[str]:
        """Return how many of the log records that are held cite each record."""
        counts: Counter[str] = Counter()
        for record_id, edges in self.sources.items():
            if isinstance(self.records[record_id], Entry):
                counts.update(edge.source for edge in edges)
        return counts

    def _not_yet_followed(self, record_ids: Iterable[str]) -> list[str]:
        return [
            record_id
            for record_id in dict.fromkeys(record_ids)
            if record_id not in self.sources and record_id not in self.missing
        ]

    def _load(self, record_ids: list[str]) -> None:
        fitting = record_ids[: MOST_ENTRIES - self._entry_count]
        stored = self._ctx.records.stored(fitting)
        for record_id in fitting:
            record = stored.get(record_id)
            if record is None:
                self.missing.add(record_id)
            elif isinstance(record, Entry):
                self.records[record_id] = record
                self._entry_count += 1

    def _follow(self, record_id: str) -> list[str]:
        """Note a record's sources, and return their ids."""
        most = _SOURCES_WHILE_THERE_IS_ROOM
        if self._edge_count >= _MOST_EDGES:
            most = _SOURCES_ONCE_FULL
        edges, more = self._neighbours.sources(record_id, most)
        self.sources[record_id] = edges
        self.more_sources[record_id] = more
        self._edge_count += len(edges)
        return [edge.source for edge in edges]


def select(ctx: Context, documents: Sequence[Document], listed: Iterable[str]) -> HeldRecords:
    """Hold the files, then the listed log records, then the related ones, then the latest."""
    failure_ids = [file.id for file in documents if file.type == "failure"]
    held = HeldRecords(ctx, documents)
    held.take(listed)
    held.take([*held.records, *_latest_sightings(ctx, failure_ids)])
    for _ in range(_STEPS_ONWARD):
        targets = _worth_sorting(held.count_citations(), held.cited_by_held_entries())
        citing = queries.latest_citing(
            ctx.log,
            targets,
            most=_LATEST_CITING,
            routine_kinds=_ROUTINE_KINDS,
            most_routine=_LATEST_ROUTINE,
        )
        held.take(citing)
    held.take(entry.id for entry in reversed(ctx.log.select(last=MOST_ENTRIES)))
    held.count_citations()
    # A sighting names its failure by key, which the index does not list as a citation.
    for failure_id in set(failure_ids):
        held.times_cited[failure_id] += ctx.log.count("observation", key=failure_id)
    return held


def _latest_sightings(ctx: Context, failure_ids: list[str]) -> list[str]:
    return [
        sighting.id
        for failure_id in failure_ids
        for sighting in ctx.log.select("observation", key=failure_id, last=_LATEST_SIGHTINGS)
    ]


def _worth_sorting(times_cited: Counter[str], already_held: Counter[str]) -> list[str]:
    """Return the targets whose newest citations are worth looking for.

    Finding the newest means reading them all. So once that gets costly, the most cited targets are
    passed over, provided that the page already has something to draw after them.
    """
    targets = []
    cost = 0
    for target in sorted(times_cited, key=lambda target: (times_cited[target], target)):
        cost += times_cited[target]
        if cost <= _MOST_CITATIONS_SORTED or not already_held[target]:
            targets.append(target)
    return targets
