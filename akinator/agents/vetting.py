"""Look-ups for agents. A worker gets no word that a worker wrote, until someone else has accepted it."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import structs

from akinator.lineage import graph as graphs
from akinator.lineage import search as searching
from akinator.lineage import show as showing
from akinator.lineage.nodes import Node
from akinator.model.documents import Failure, Knowledge, Rule
from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.rules import brief
from akinator.store.context import Context
from akinator.store.records import Record

WITHHELD = "(withheld: no supervisor has accepted it)"
_SEARCHED = 200
# Retiring is also how a proposal is turned down, so a retired record does not count as accepted.
_ACCEPTED = ("accepted", "active", "shadow", "superseded", "deprecated")


class _Vetting:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    def hidden(self, record_ids: Iterable[str]) -> set[str]:
        if self._ctx.role != Role.WORKER:
            return set()
        wanted = set(record_ids)
        records = self._ctx.records.stored(wanted)
        return {it for it in wanted if it not in records or not self._is_accepted(records[it])}

    def _is_accepted(self, record: Record) -> bool:
        log = self._ctx.log
        if isinstance(record, Rule | Knowledge):
            return record.status in _ACCEPTED
        if isinstance(record, Failure):
            reports = log.select("observation", "failure", key=record.id)
            if all(it.role != Role.WORKER for it in reports) or record.id in self._named_by_rules:
                return True
        elif record.role != Role.WORKER:
            return True
        return log.resting_on(record.id, 1)[1] > 0

    @cached_property
    def _named_by_rules(self) -> set[str | None]:
        bonds = self._ctx.docs.bonds("rule", "caused", "introduced_by")
        drafts = self.hidden(bond.source for bond in bonds)
        return {bond.target for bond in bonds if bond.source not in drafts}


def search(ctx: Context, text: str, *, limit: int = 10) -> searching.Found:
    """`search`, without what this role may not read. That is not counted either."""
    found = searching.search(ctx, text, limit=_SEARCHED)
    hidden = _Vetting(ctx).hidden(hit.id for hit in found.hits)
    hits = [hit for hit in found.hits if hit.id not in hidden]
    return searching.Found(hits[:limit], found.omitted + len(hits[limit:]))


def show(ctx: Context, record: str) -> showing.Shown:
    """`show`, without what no supervisor has reviewed if a worker is asking."""
    shown = showing.show(ctx, record)
    hidden = _Vetting(ctx).hidden(
        [shown.id, *(it.node.id for part in shown.sections for it in part.items)]
    )
    sections = []
    for part in shown.sections:
        items = [
            structs.replace(it, node=node)
            for it in part.items
            if (node := _masked(it.node, hidden))
        ]
        sections.append(
            showing.Section(part.heading, items, part.more + len(part.items) - len(items))
        )
    if shown.id not in hidden:
        return structs.replace(shown, sections=sections)
    node = _blank(shown.node, record)
    return showing.Shown(node.id, node, {}, "", shown.result, sections)


def graph(ctx: Context, record: str) -> graphs.Graph:
    """`graph`, without what no supervisor has reviewed if a worker is asking."""
    whole = graphs.graph(ctx, record.strip() or ctx.records.find(record).id)
    hidden = _Vetting(ctx).hidden(it.id for it in whole.nodes)
    nodes = {it.id: node for it in whole.nodes if (node := _masked(it, hidden))}
    nodes.setdefault(whole.focus, _blank(whole.nodes[0], record))
    names = {whole_id: node.id for whole_id, node in nodes.items()}
    edges = [
        structs.replace(it, source=names[it.source], target=names[it.target])
        for it in whole.edges
        if it.source in names and it.target in names
    ]
    return graphs.Graph(
        list(nodes.values()),
        edges,
        names[whole.focus],
        [it for it in whole.folded if it.id in names],
    )


def evolve(ctx: Context, *rules: str) -> brief.Brief:
    """The brief quotes only what its rules name, decisions, and lessons in force, so vetting the rules is enough."""
    if hidden := _Vetting(ctx).hidden(rule.id for rule in brief.named(ctx, rules)):
        raise Refusal(
            f"{min(hidden)} is not an accepted rule", "Name one that is, or ask a supervisor."
        )
    return brief.brief(ctx, *rules)


def _masked(node: Node, hidden: set[str]) -> Node | None:
    """A failure's or a work's id is made of its author's words, so nothing of it can stay."""
    if node.id not in hidden:
        return node
    return None if node.id.startswith(("failure/", "work/")) else _blank(node, node.id)


def _blank(node: Node, name: str) -> Node:
    return Node(name, node.type, node.title if node.status == "missing" else WITHHELD, node.status)
