"""One record, with what it cites in those records' own words, and what came of it."""

from typing import Any

from msgspec import Struct, to_builtins

from akinator.lineage.edges import Neighbours
from akinator.lineage.nodes import Edge, Node, Why, nodes
from akinator.model.entries import Entry
from akinator.store.context import Context
from akinator.store.records import Record

DREW_ON = "What it drew on (not its authority)"
CARRIED = "What its instructions carried"
CAME_OF_IT = "What came of it"
_MOST_SOURCES = 1000
_MOST_DEPENDANTS = 20
_SOURCE_HEADINGS = {
    "rests on": DREW_ON,
    "given": CARRIED,
    "approved": "Its authority",
    "carried out": "The decision that it carries out",
    "about": "What it is about",
    "evidence": "Its evidence",
    "introduced": "The failure that introduced it",
    "caused": "The rules that caused it",
    "superseded by": "What it supersedes",
}


class Mention(Struct, frozen=True):
    why: Why
    node: Node
    changed: bool = False  # reworded since it was cited


class Section(Struct, frozen=True):
    heading: str
    items: list[Mention]
    more: int = 0


class Shown(Struct, frozen=True):
    id: str
    node: Node
    record: dict[str, Any]
    text: str  # a file's Markdown, without its frontmatter
    result: str  # the outcome that counts, if any judges it
    sections: list[Section]


def show(ctx: Context, record: str) -> Shown:
    """A record with today's status of everything that it cites."""
    found = ctx.records.find(record)
    neighbours = Neighbours(ctx)
    sources, _ = neighbours.sources(found.id, _MOST_SOURCES)
    dependants, more = neighbours.dependants(found.id, _MOST_DEPENDANTS)
    known = nodes(
        ctx, [found.id, *(edge.source for edge in sources), *(edge.target for edge in dependants)]
    )
    sections = source_sections(ctx, found, sources, known)
    if dependants:
        sections.append(
            Section(CAME_OF_IT, [Mention(it.why, known[it.target]) for it in dependants], more)
        )
    counts = ctx.log.verdict(found.id) if isinstance(found, Entry) else None
    return Shown(
        found.id,
        known[found.id],
        to_builtins(found),
        _text(ctx, found),
        counts.result if counts else "",
        sections,
    )


def source_sections(
    ctx: Context, record: Record, sources: list[Edge], known: dict[str, Node]
) -> list[Section]:
    """What a record cites, under a heading for each way of citing."""
    digests = record.digests if isinstance(record, Entry) else {}
    today = ctx.records.stored(digests)
    changed = {
        it.id for it in today.values() if not isinstance(it, Entry) and it.digest != digests[it.id]
    }
    cites = DREW_ON if isinstance(record, Entry) else "What it would supersede"
    grouped: dict[str, list[Mention]] = {}
    for edge in sources:
        mention = Mention(edge.why, known[edge.source], edge.source in changed)
        grouped.setdefault(_SOURCE_HEADINGS.get(edge.why, cites), []).append(mention)
    return [Section(heading, items) for heading, items in grouped.items()]


def _text(ctx: Context, record: Record) -> str:
    if isinstance(record, Entry):
        return ""
    from akinator.formats.markdown.frontmatter import body

    return body(ctx.docs.text(record)).strip()
