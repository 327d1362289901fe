"""One record, with what it cites in those records' own words, and what came of it."""

from collections import defaultdict
from typing import Any

from msgspec import Struct, to_builtins

from akinator.lineage.edges import Neighbours
from akinator.lineage.nodes import Edge, Node, Why, nodes
from akinator.model.documents import Document, Failure, Rule
from akinator.model.entries import Entry
from akinator.rules import waivers
from akinator.rules.failures.marks import has_come_back
from akinator.rules.listing import whole
from akinator.sources.registry import source_of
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
    "started": "Its starts",
    "merged": "What it was merged into",
}


class Mention(Struct, frozen=True):
    """A related record, and how it is related."""

    why: Why
    node: Node
    changed: bool = False  # reworded since it was cited


class Section(Struct, frozen=True):
    """The records that are related in one way, and how many more there are."""

    heading: str
    items: list[Mention]
    more: int = 0


class Shown(Struct, frozen=True):
    """A record with all its fields, and the records on either side of it."""

    id: str
    node: Node
    record: dict[str, Any]
    text: str  # a file's Markdown, without its frontmatter
    result: str  # the outcome that counts, if any judges it
    sections: list[Section]


def show(ctx: Context, record: str) -> Shown:
    """Return a record with today's status of everything that it cites."""
    found = ctx.records.find(record)
    neighbours = Neighbours(ctx)
    sources = neighbours.sources(found.id, _MOST_SOURCES).edges
    dependants = neighbours.dependants(found.id, _MOST_DEPENDANTS)
    cited_ids = [edge.source for edge in sources]
    citing_ids = [edge.target for edge in dependants.edges]
    known = nodes(ctx, [found.id, *cited_ids, *citing_ids])

    sections = source_sections(ctx, found, sources, known)
    if dependants.edges:
        mentions = [Mention(edge.why, known[edge.target]) for edge in dependants.edges]
        sections.append(Section(CAME_OF_IT, mentions, dependants.more))
    return Shown(
        id=found.id,
        node=known[found.id],
        record=_fields(ctx, found),
        text=_text(ctx, found),
        result=_result(ctx, found),
        sections=sections,
    )


def _fields(ctx: Context, record: Record) -> dict[str, Any]:
    fields: dict[str, Any] = to_builtins(record)
    if isinstance(record, Failure):
        fields["came_back"] = has_come_back(ctx, record)
    # Only a rule with patterns can be waived, and the others are spared a look at the log.
    if isinstance(record, Rule) and record.forbid:
        fields["waivers"] = [each.decision.id for each in waivers.of_rule(ctx, record.id)]
    return fields


def source_sections(
    ctx: Context, record: Record, sources: list[Edge], known: dict[str, Node]
) -> list[Section]:
    """Return what a record cites, under a heading for each way of citing."""
    changed = _reworded_since_cited(ctx, record)
    mentions: defaultdict[str, list[Mention]] = defaultdict(list)
    for edge in sources:
        mention = Mention(edge.why, known[edge.source], changed=edge.source in changed)
        mentions[_heading(record, edge.why)].append(mention)
    return [Section(heading, items) for heading, items in mentions.items()]


def _heading(record: Record, why: Why) -> str:
    if why != "cites":
        return _SOURCE_HEADINGS[why]
    # A decision cites what it could no longer rest on, and a draft what it is to replace.
    if isinstance(record, Entry):
        return DREW_ON
    return "What it would supersede"


def _reworded_since_cited(ctx: Context, record: Record) -> set[str]:
    if not isinstance(record, Entry):
        return set()
    return {
        cited.id
        for cited in ctx.records.stored(record.digests).values()
        if not isinstance(cited, Entry) and cited.digest != record.digests[cited.id]
    }


def _result(ctx: Context, record: Record) -> str:
    if not isinstance(record, Entry):
        return ""
    outcome = ctx.log.verdict(record.id)
    return outcome.result if outcome else ""


def _text(ctx: Context, record: Record) -> str:
    if isinstance(record, Entry):
        return ""
    if isinstance(record, Rule) and record.named_line:
        return "\n".join(f"- {whole(record, mandate)}" for mandate in record.mandates)
    from akinator.formats.markdown.frontmatter import body

    files: list[Document] = [record]
    if isinstance(record, Failure):
        files += ctx.docs.merges.merged_into([record.id])
    return "\n\n".join(text_as_typed(file, body(ctx.docs.text(file)).strip()) for file in files)


def text_as_typed(document: Document, markdown: str) -> str:
    """Return a file's Markdown, line for line, without the backslashes that akinator put in."""
    # Few files hold a backslash or a break, and the others are spared the import below.
    if "\\" not in markdown and "<br>" not in markdown:
        return markdown
    from akinator.formats.markdown.escaping import as_typed

    if not isinstance(document, Rule):
        return as_typed(markdown)
    if not source_of(document).is_own:
        return markdown
    return as_typed(markdown, [mandate.as_typed for mandate in document.mandates])
