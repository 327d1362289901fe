"""Look-ups for agents: a worker gets no word that a worker wrote, until someone has accepted it.

Otherwise one agent's mistake, or an instruction planted in it, would become the next one's context.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from msgspec import structs

from akinator.lineage.graph import Graph, graph
from akinator.lineage.nodes import WORK_PREFIX, Node
from akinator.lineage.search import Found, search
from akinator.lineage.show import Section, Shown, show
from akinator.model.documents import Failure, Knowledge, Rule
from akinator.model.entries import Entry, Role
from akinator.model.errors import Refusal
from akinator.rules import brief
from akinator.store.context import Context
from akinator.store.records import Record

WITHHELD = "(withheld: no supervisor has accepted it)"
_MOST_HITS_VETTED = 200
_ID_WORD = r"[\w-]+"
# Retiring is also how a proposal is turned down, so a retired record does not count as accepted.
_ACCEPTED = ("accepted", "active", "shadow", "superseded", "deprecated")


class _Vetting:
    """Decides which records the present role may not read."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    def hidden(self, record_ids: Iterable[str]) -> set[str]:
        """Return the ids to withhold. One that names no record is withheld too."""
        if self._ctx.role != Role.WORKER:
            return set()
        wanted = set(record_ids)
        records = self._ctx.records.stored(wanted)
        return wanted - {name for name, record in records.items() if self._is_accepted(record)}

    def _is_accepted(self, record: Record) -> bool:
        if isinstance(record, Rule | Knowledge):
            return record.status in _ACCEPTED
        if not self._is_by_worker(record):
            return True
        if isinstance(record, Failure) and record.id in self._failures_named_by_rules:
            return True
        _, decision_count = self._ctx.log.resting_on(record.id, 1)
        return decision_count > 0

    def _is_by_worker(self, record: Failure | Entry) -> bool:
        if isinstance(record, Entry):
            return record.role == Role.WORKER
        # A failure's file names no author, but each report of it in the log does.
        reports = self._ctx.log.select("observation", "failure", key=record.id)
        return any(report.role == Role.WORKER for report in reports)

    @cached_property
    def _failures_named_by_rules(self) -> set[str | None]:
        links = self._ctx.docs.links("rule", "caused", "introduced_by")
        drafts = self.hidden(bond.source for bond in links)
        return {bond.target for bond in links if bond.source not in drafts}


def withheld_among(ctx: Context, record_ids: Iterable[str]) -> set[str]:
    """Return those of these records that the present role may not read."""
    return _Vetting(ctx).hidden(record_ids)


def vetted_refusal(ctx: Context, refusal: Refusal) -> Refusal:
    """Return a refusal without the ids of withheld failures, which it may suggest or list."""
    if ctx.role != Role.WORKER:
        return refusal
    possible_ids = {f"failure/{word}" for word in re.findall(_ID_WORD, str(refusal))}
    hidden = _Vetting(ctx).hidden(possible_ids.intersection(ctx.docs.ids("failure")))
    if not hidden:
        return refusal

    def masked(word: re.Match[str]) -> str:
        return "(withheld)" if f"failure/{word[0]}" in hidden else word[0]

    cause = re.sub(_ID_WORD, masked, refusal.headline)
    return Refusal(cause, re.sub(_ID_WORD, masked, refusal.remedy))


def vetted_search(ctx: Context, text: str, *, limit: int) -> Found:
    """Return `search` without what this role may not read. That is not counted either."""
    found = search(ctx, text, limit=_MOST_HITS_VETTED)
    hidden = _Vetting(ctx).hidden(hit.id for hit in found.hits)
    hits = [hit for hit in found.hits if hit.id not in hidden]
    return Found(hits[:limit], found.omitted + len(hits[limit:]))


def vetted_show(ctx: Context, record: str) -> Shown:
    """Return `show` without what this role may not read."""
    shown = show(ctx, record)
    mentioned = [item.node.id for section in shown.sections for item in section.items]
    hidden = _Vetting(ctx).hidden([shown.id, *mentioned])
    sections = [_masked_section(section, hidden) for section in shown.sections]
    if shown.id not in hidden:
        return structs.replace(shown, sections=sections)
    # Only what the caller typed is repeated: a failure's whole id holds its author's words.
    node = _blank(shown.node, record)
    return Shown(node.id, node, record={}, text="", result=shown.result, sections=sections)


def vetted_graph(ctx: Context, record: str) -> Graph:
    """Return one record's lineage without what this role may not read."""
    # An empty name would ask for the whole ledger. Looking it up refuses it.
    whole = graph(ctx, record.strip() or ctx.records.find(record).id)
    hidden = _Vetting(ctx).hidden(node.id for node in whole.nodes)
    kept: dict[str, Node] = {}
    for node in whole.nodes:
        masked = _masked(node, hidden)
        if masked:
            kept[node.id] = masked
    kept.setdefault(whole.focus, _blank(whole.nodes[0], record))
    edges = [
        structs.replace(edge, source=kept[edge.source].id, target=kept[edge.target].id)
        for edge in whole.edges
        if edge.source in kept and edge.target in kept
    ]
    folded = [fold for fold in whole.folded if fold.id in kept]
    return Graph(list(kept.values()), edges, kept[whole.focus].id, folded)


def vetted_evolve(ctx: Context, *rules: str) -> brief.Brief:
    """Return the brief of accepted rules, or raise Refusal if this role may not read one.

    It quotes only what its rules name, decisions, and lessons in force, so vetting them is enough.
    """
    hidden = _Vetting(ctx).hidden(rule.id for rule in brief.named(ctx, rules))
    if hidden:
        cause = f"{min(hidden)} is not an accepted rule"
        raise Refusal(cause, "Name one that is, or ask a supervisor.")
    return brief.brief(ctx, *rules)


def _masked_section(section: Section, hidden: set[str]) -> Section:
    items = []
    for item in section.items:
        node = _masked(item.node, hidden)
        if node:
            items.append(structs.replace(item, node=node))
    dropped = len(section.items) - len(items)
    return Section(section.heading, items, section.more + dropped)


def _masked(node: Node, hidden: set[str]) -> Node | None:
    """Return as much of a node as may be shown, or None if nothing may."""
    if node.id not in hidden:
        return node
    # These ids are made of their authors' words.
    if node.id.startswith(("failure/", WORK_PREFIX)):
        return None
    return _blank(node, node.id)


def _blank(node: Node, name: str) -> Node:
    title = node.title if node.status == "missing" else WITHHELD
    return Node(name, node.type, title, node.status)
