"""Cards: what the dashboard says of each record that it holds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from msgspec import Struct, structs, to_builtins

from akinator.dashboard.selection import HeldRecords
from akinator.formats.markdown.frontmatter import body, unix
from akinator.lineage.nodes import WORK_PREFIX, Edge, Node, Why, nodes
from akinator.lineage.show import source_sections, text_as_typed
from akinator.model import limits
from akinator.model.documents import Document, Rule
from akinator.model.entries import Entry
from akinator.store.context import Context
from akinator.store.records import Record

# The characters of a log record's field on the dashboard.
_LONGEST_FIELD = 2000
# The characters of a file's text on the dashboard.
_LONGEST_TEXT = 40_000
# The characters of all texts on the dashboard, past which each is cut shorter.
_ALL_TEXTS = 4_000_000

_SHOWN_FIELDS = "by role why detail key keys severity cost grants category env run".split()


class Citation(Struct, frozen=True, omit_defaults=True, gc=False):
    """One record that a card cites."""

    id: str
    why: Why
    changed: bool = False  # reworded since it was cited


class Cited(Struct, frozen=True, omit_defaults=True):
    """The records that a card cites in one way."""

    heading: str
    items: list[Citation]


class Card(Node, frozen=True, omit_defaults=True):
    """A record as `show` gives it. What came of it is told by the other cards' `sections`."""

    text: str = ""  # a file's Markdown, as it was typed
    literal_lines: list[int] = []  # lines of it, from 0, that look like markup but are only text
    is_cut: bool = False
    fields: dict[str, Any] = {}
    result: str = ""
    standing: str = ""  # what overrides the status, such as "suspended" or "expired"
    withheld: list[str] = []  # the lessons that a trial kept from a start
    sections: list[Cited] = []
    more_sources: int = 0
    more_dependants: int = 0  # log records that cite it and that the dashboard does not hold


class _Excerpt(NamedTuple):
    text: str
    is_cut: bool


def cards(ctx: Context, held: HeldRecords, standings: Mapping[str, str]) -> dict[str, Card]:
    """Return a card for each held record, for each missing one that they cite, and for works."""
    cited_ids = [edge.source for edges in held.sources.values() for edge in edges]
    known = nodes(ctx, [*held.records, *cited_ids])
    excerpts = _excerpts(ctx, held.records.values())
    cited_here = held.cited_by_held_entries()

    found = {gone: _bare_card(known[gone]) for gone in held.missing.intersection(cited_ids)}
    for record in held.records.values():
        times_cited = held.times_cited[record.id]
        card = _bare_card(
            known[record.id],
            title=_shortened(known[record.id].title),
            standing=standings.get(record.id, ""),
            sections=_sections(ctx, record, held.sources[record.id], known),
            more_sources=held.more_sources[record.id],
            more_dependants=max(0, times_cited - cited_here[record.id]),
        )
        if isinstance(record, Entry):
            found[record.id] = _with_log_fields(ctx, card, record, is_cited=times_cited > 0)
        else:
            found[record.id] = _with_text(_with_patterns(card, record), record, excerpts[record.id])
    found |= _work_cards(ctx, held.records.values())
    return dict(sorted(found.items()))


def _bare_card(node: Node, **fields: Any) -> Card:
    return Card(**structs.asdict(node) | fields)


def _sections(
    ctx: Context, record: Record, sources: list[Edge], known: dict[str, Node]
) -> list[Cited]:
    """Return the sections that `show` has, with ids in place of whole nodes."""
    sections = []
    for section in source_sections(ctx, record, sources, known):
        citations = [Citation(item.node.id, item.why, item.changed) for item in section.items]
        sections.append(Cited(section.heading, citations))
    return sections


def _excerpts(ctx: Context, records: Iterable[Record]) -> dict[str, _Excerpt]:
    """Return the files' texts, with the longest cut short until all of them fit."""
    texts = {}
    for record in records:
        if not isinstance(record, Entry):
            text = unix(body(ctx.docs.text(record))).lstrip("\n").rstrip()
            # One character over the limit is enough to tell that there was more.
            texts[record.id] = text[: _LONGEST_TEXT + 1]
    longest = _LONGEST_TEXT
    while sum(min(len(text), longest) for text in texts.values()) > _ALL_TEXTS:
        longest -= longest // 10
    return {record_id: _cut_at_a_line(text, longest) for record_id, text in texts.items()}


def _cut_at_a_line(text: str, longest: int) -> _Excerpt:
    if len(text) <= longest:
        return _Excerpt(text, is_cut=False)
    return _Excerpt(text[:longest].rsplit("\n", 1)[0], is_cut=True)


def _with_text(card: Card, document: Document, excerpt: _Excerpt) -> Card:
    typed = text_as_typed(document, excerpt.text)
    line_pairs = enumerate(zip(excerpt.text.split("\n"), typed.split("\n"), strict=True))
    escaped = [number for number, (in_file, as_typed) in line_pairs if in_file != as_typed]
    return structs.replace(card, text=typed, literal_lines=escaped, is_cut=excerpt.is_cut)


def _with_patterns(card: Card, document: Document) -> Card:
    if not isinstance(document, Rule) or not document.forbid:
        return card
    patterns = [{"label": each.label, "value": each.value} for each in document.forbid]
    fields = {"forbid": patterns, "except": list(document.exceptions)}
    return structs.replace(card, fields=card.fields | fields)


def _with_log_fields(ctx: Context, card: Card, entry: Entry, *, is_cited: bool) -> Card:
    fields = {}
    is_cut = len(entry.text) > _LONGEST_FIELD
    for name, value in to_builtins(entry).items():
        if name not in _SHOWN_FIELDS or value == entry.text:
            continue
        fields[name] = value
        if len(str(value)) > _LONGEST_FIELD:
            fields[name] = _shortened(str(value))
            is_cut = True
    withheld = [lesson for lesson in entry.trial if lesson not in entry.knowledge]
    card = structs.replace(
        card, fields=fields, is_cut=is_cut, withheld=withheld[: limits.CITATIONS]
    )
    # Only a record that something cites can have an outcome, which spares the others a query.
    if not is_cited:
        return card
    outcome = ctx.log.verdict(entry.id)
    return structs.replace(card, result=outcome.result) if outcome else card


def _shortened(text: str) -> str:
    """Cut a text to the longest field. Unlike `clipped`, this keeps its lines and spaces."""
    if len(text) <= _LONGEST_FIELD:
        return text
    return text[: _LONGEST_FIELD - 1] + "…"


def _work_cards(ctx: Context, records: Iterable[Record]) -> dict[str, Card]:
    starts: defaultdict[str, list[Citation]] = defaultdict(list)
    for record in records:
        if isinstance(record, Entry) and record.is_start:
            starts[WORK_PREFIX + record.what].append(Citation(record.id, "started"))
    found = {}
    for work in nodes(ctx, starts).values():
        held_starts = starts[work.id]
        found[work.id] = _bare_card(
            work,
            sections=[Cited("Its starts", held_starts)],
            more_sources=ctx.log.count("act", "start", key=work.title) - len(held_starts),
        )
    return found
