"""The records that a dashboard holds: those that it lists, what they cite, and the latest of what came of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct, structs, to_builtins

from akinator.dashboard import queries as excerpts
from akinator.formats.markdown.frontmatter import body, unix
from akinator.lineage.edges import Neighbours
from akinator.lineage.nodes import Edge, Node, Why, nodes
from akinator.lineage.show import source_sections
from akinator.model import limits
from akinator.model.documents import Document
from akinator.model.entries import Entry
from akinator.model.results import clipped
from akinator.playbook.entries import FIRE
from akinator.store.context import Context
from akinator.store.records import Record

MOST_ENTRIES = 5000
_MOST_CITATIONS = 50_000
_LATEST_CITING = 6
_STEPS_ONWARD = 3  # a rule's decisions, their acts, and the outcomes of those
_ALL_TEXTS, _LONGEST_TEXT, _LONGEST_FIELD = 4_000_000, 40_000, 2000
_FIELDS = (
    "by",
    "role",
    "why",
    "detail",
    "key",
    "keys",
    "severity",
    "cost",
    "grants",
    "category",
    "env",
    "run",
)


class Citation(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    why: Why
    changed: bool = False


class Cited(Struct, frozen=True, omit_defaults=True):
    heading: str
    items: list[Citation]


class Card(Node, frozen=True, omit_defaults=True):
    """A record as `show` gives it. What came of it is told by the other cards' `sections`."""

    text: str = ""  # a file's Markdown
    is_cut: bool = False
    fields: dict[str, Any] = {}
    result: str = ""
    withheld: list[str] = []  # the lessons that a trial kept from a start
    sections: list[Cited] = []
    more_sources: int = 0
    more_dependants: int = 0  # log records that cite it and that the dashboard does not hold


def cards(ctx: Context, documents: Sequence[Document], listed: Iterable[str]) -> dict[str, Card]:
    """A card for each document, and for log records while there is room: the listed, the related, then the latest."""
    held = _Selection(ctx)
    held.records |= {it.id: it for it in reversed(documents)}
    held.take(listed)
    seen = {
        it.id: ctx.log.select("observation", key=it.id, last=3)
        for it in documents
        if it.type == "failure"
    }
    held.take([*held.records, *(entry.id for entries in seen.values() for entry in entries)])
    times: Counter[str] = Counter()
    asked: set[str] = set()
    for _ in range(_STEPS_ONWARD):
        cited = excerpts.times_cited(ctx.log, held.records.keys() - asked)
        times.update(cited)
        asked.update(held.records)
        held.take(excerpts.latest_citing(ctx.log, cited, _LATEST_CITING, but=("start", FIRE)))
    held.take(it.id for it in reversed(ctx.log.select(last=MOST_ENTRIES)))
    times.update(excerpts.times_cited(ctx.log, held.records.keys() - asked))
    times.update({it: ctx.log.count("observation", key=it) for it in seen})
    return _cards(ctx, held, times)


class _Selection:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._neighbours = Neighbours(ctx)
        self._entries = self._citations = 0
        self.records: dict[str, Record] = {}
        self.sources: dict[str, tuple[list[Edge], int]] = {}
        self.missing: set[str] = set()

    def take(self, record_ids: Iterable[str]) -> None:
        """Hold these log records, and then all that they came from."""
        while wanted := [
            it
            for it in dict.fromkeys(record_ids)
            if it not in self.sources and it not in self.missing
        ]:
            unknown = [it for it in wanted if it not in self.records][
                : MOST_ENTRIES - self._entries
            ]
            found = self._ctx.records.stored(unknown)
            self.missing.update(it for it in unknown if it not in found)
            for record_id in unknown:
                if isinstance(entry := found.get(record_id), Entry):
                    self.records[record_id] = entry
                    self._entries += 1
            record_ids = [
                edge.source for it in wanted if it in self.records for edge in self._follow(it)
            ]

    def _follow(self, record_id: str) -> list[Edge]:
        most = 2 * limits.CITATIONS if self._citations < _MOST_CITATIONS else 4
        edges, _ = self.sources[record_id] = self._neighbours.sources(record_id, most)
        self._citations += len(edges)
        return edges


def _cards(ctx: Context, held: _Selection, times: Counter[str]) -> dict[str, Card]:
    texts = _texts(ctx, held.records.values())
    edges = [edge for found, _ in held.sources.values() for edge in found]
    here = Counter(edge.source for edge in edges if isinstance(held.records[edge.target], Entry))
    known = nodes(ctx, [*held.records, *(edge.source for edge in edges)])
    missing = {edge.source for edge in edges} & held.missing
    found = {it: Card(**structs.asdict(known[it])) for it in missing}
    for record in held.records.values():
        sources, more = held.sources[record.id]
        whys = {(edge.source, str(edge.why)): edge.why for edge in sources}
        sections = [
            Cited(
                it.heading,
                [Citation(m.node.id, whys[m.node.id, m.why], m.changed) for m in it.items],
            )
            for it in source_sections(ctx, record, sources, known)
        ]
        own = (
            _logged(ctx, record, times[record.id])
            if isinstance(record, Entry)
            else texts[record.id]
        )
        own["title"] = clipped(known[record.id].title, _LONGEST_FIELD)
        found[record.id] = Card(
            **structs.asdict(known[record.id]) | own,
            sections=sections,
            more_sources=more,
            more_dependants=max(0, times[record.id] - here[record.id]),
        )
    return dict(sorted((found | _works(ctx, held.records.values())).items()))


def _texts(ctx: Context, records: Iterable[Record]) -> dict[str, dict[str, Any]]:
    """The files' texts, with the longest cut short at a line until all of them fit."""
    longest = _LONGEST_TEXT
    texts = {
        it.id: unix(body(ctx.docs.text(it))).strip()[: longest + 1]
        for it in records
        if not isinstance(it, Entry)
    }
    while sum(min(len(text), longest) for text in texts.values()) > _ALL_TEXTS:
        longest = longest * 9 // 10
    return {
        name: {"text": text[:longest].rpartition("\n")[0], "is_cut": True}
        if len(text) > longest
        else {"text": text}
        for name, text in texts.items()
    }


def _logged(ctx: Context, entry: Entry, times_cited: int) -> dict[str, Any]:
    fields = {
        name: value
        for name, value in to_builtins(entry).items()
        if name in _FIELDS and value != entry.text
    }
    long = {
        name: clipped(str(value), _LONGEST_FIELD)
        for name, value in fields.items()
        if _is_long(value)
    }
    counts = ctx.log.verdict(entry.id) if times_cited else None
    return {
        "fields": fields | long,
        "is_cut": bool(long) or _is_long(entry.text),
        "result": counts.result if counts else "",
        "withheld": [it for it in entry.trial if it not in entry.knowledge][: limits.CITATIONS],
    }


def _is_long(value: object) -> bool:
    return len(str(value)) > _LONGEST_FIELD


def _works(ctx: Context, records: Iterable[Record]) -> dict[str, Card]:
    starts: dict[str, list[Citation]] = {}
    for it in records:
        if isinstance(it, Entry) and it.is_start:
            starts.setdefault(f"work/{it.what}", []).append(Citation(it.id, "started"))
    return {
        it.id: Card(
            **structs.asdict(it),
            sections=[Cited("Its starts", starts[it.id])],
            more_sources=ctx.log.count("act", "start", key=it.title) - len(starts[it.id]),
        )
        for it in nodes(ctx, starts).values()
    }
