"""The graph of all rules and their chains, and the bounded lineage of one record."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct, to_builtins

from akinator.lineage.edges import Fold, Neighbours, rule_edges
from akinator.lineage.nodes import Edge, Node, node, nodes
from akinator.model import limits
from akinator.store.context import Context

if TYPE_CHECKING:
    from networkx import MultiDiGraph

_FAN_OUT = 12
_NODES_EACH_WAY = 120


class Graph(Struct, frozen=True, omit_defaults=True):
    nodes: list[Node]
    edges: list[Edge]
    focus: str = ""
    folded: list[Fold] = []

    def to_networkx(self) -> "MultiDiGraph[str]":
        """Nodes carry their fields, and each edge is keyed by its `why`."""
        from networkx import MultiDiGraph

        graph: MultiDiGraph[str] = MultiDiGraph()
        graph.add_nodes_from((it.id, to_builtins(it)) for it in self.nodes)
        for edge in self.edges:
            graph.add_edge(edge.source, edge.target, key=edge.why, why=edge.why)
        return graph

    def chains(self) -> list[list[str]]:
        """The connected groups of records, each with the records that cite nothing first."""
        if not self.edges:
            return []
        import networkx

        place = {it.id: number for number, it in enumerate(self.nodes)}
        links: networkx.DiGraph[str] = networkx.DiGraph(
            (edge.source, edge.target) for edge in self.edges
        )
        groups = sorted(
            networkx.weakly_connected_components(links),
            key=lambda it: min(map(place.__getitem__, it)),
        )
        return [sorted(group, key=lambda it: (bool(links.pred[it]), place[it])) for group in groups]


def graph(ctx: Context, record: str = "") -> Graph:
    """All rules and failures with their chains; or one record with what it came from and what it led to."""
    if not record:
        return Graph(
            [*map(node, ctx.docs.rules()), *map(node, ctx.docs.failures())], rule_edges(ctx)
        )
    is_work = record.startswith("work/") and ctx.log.count(
        "act", "start", key=record.removeprefix("work/")
    )
    focus = record if is_work else ctx.records.find(record).id
    neighbours = Neighbours(ctx)
    before, folded_before = _walk(focus, neighbours.sources, "from")
    after, folded_after = _walk(focus, neighbours.dependants, "to")
    edges = list(dict.fromkeys(before + after))
    found = nodes(ctx, [focus, *(end for edge in edges for end in (edge.source, edge.target))])
    return Graph(list(found.values()), edges, focus, folded_before + folded_after)


def _walk(
    focus: str, step: Callable[[str, int], tuple[list[Edge], int]], direction: str
) -> tuple[list[Edge], list[Fold]]:
    """Breadth first in one direction. Once the graph is full, further edges are only counted."""
    edges: list[Edge] = []
    folds = []
    queue, seen = [focus], {focus}
    for current in queue:
        is_full = len(queue) >= _NODES_EACH_WAY
        widest = limits.CITATIONS if current == focus and direction == "from" else _FAN_OUT
        found, more = step(current, 0 if is_full else widest)
        if more:
            folds.append(Fold(current, direction, more))
        edges += found
        for end in (edge.source if direction == "from" else edge.target for edge in found):
            if end not in seen:
                seen.add(end)
                queue.append(end)
    return edges, folds
