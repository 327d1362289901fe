"""The graph of all rules and their chains, and the bounded lineage of one record.

A log may hold a million edges, so this module only loads a bounded part of them from the index.
Searching that part is left to networkx, which is imported on use: JSON, DOT and Mermaid need none.
"""

from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct, to_builtins

from akinator.lineage.edges import Direction, Fold, Neighbours
from akinator.lineage.file_edges import chain_edges
from akinator.lineage.nodes import WORK_PREFIX, Edge, Node, node, nodes
from akinator.model import limits
from akinator.model.documents import Document
from akinator.store.context import Context

if TYPE_CHECKING:
    from networkx import DiGraph, MultiDiGraph

# The latest edges of each kind that a lineage follows from one record.
_EDGES_OF_A_KIND = 12
# The records in each direction after which a lineage follows no more edges.
_NODES_EACH_WAY = 120


class Graph(Struct, frozen=True, omit_defaults=True):
    """Records and the edges between them. In a lineage, `focus` is the id of the first node."""

    nodes: list[Node]
    edges: list[Edge]
    focus: str = ""
    folded: list[Fold] = []
    # How many imported failures were left out, since they are tied to no rule.
    imported_left_out: int = 0

    def to_networkx(self) -> "MultiDiGraph[str]":
        """Return the graph with each node's fields, and with each edge keyed by its `why`."""
        from networkx import MultiDiGraph

        graph: MultiDiGraph[str] = MultiDiGraph()
        graph.add_nodes_from((record.id, to_builtins(record)) for record in self.nodes)
        for edge in self.edges:
            graph.add_edge(edge.source, edge.target, key=edge.why, why=edge.why)
        return graph

    def chains(self) -> list[list[str]]:
        """Return the connected groups of records, each with those that cite nothing first."""
        if not self.edges:
            return []
        from networkx import weakly_connected_components

        links = links_of(self.edges)
        position = {record.id: number for number, record in enumerate(self.nodes)}
        chains = [
            sorted(members, key=position.__getitem__)
            for members in weakly_connected_components(links)
        ]
        chains.sort(key=lambda chain: position[chain[0]])
        for chain in chains:
            chain.sort(key=lambda record_id: bool(links.pred[record_id]))
        return chains


def links_of(edges: list[Edge], direction: Direction = "to") -> "DiGraph[str]":
    """Return which record leads to which, for networkx to search. "from" turns the arrows round."""
    from networkx import DiGraph

    links: DiGraph[str] = DiGraph()
    links.add_edges_from(ends_of(edge, direction) for edge in edges)
    return links


class Ends(NamedTuple):
    """An edge's two records, in the order in which a walk meets them."""

    near: str
    far: str


def ends_of(edge: Edge, direction: Direction) -> Ends:
    """Return an edge's ends for a walk along the arrows ("to") or against them ("from")."""
    if direction == "to":
        return Ends(edge.source, edge.target)
    return Ends(edge.target, edge.source)


def graph(ctx: Context, record: str = "") -> Graph:
    """Return all rules and failures, or one record with what it came from and what it led to."""
    if not record:
        return _overview(ctx)
    focus = _focus(ctx, record)
    neighbours = Neighbours(ctx)
    before = _load(neighbours, focus, "from")
    after = _load(neighbours, focus, "to")
    edges = list(dict.fromkeys(before.edges + after.edges))
    record_ids = [focus]
    for edge in edges:
        record_ids += [edge.source, edge.target]
    return Graph(list(nodes(ctx, record_ids).values()), edges, focus, before.folds + after.folds)


def _overview(ctx: Context) -> Graph:
    """Return the rules and failures. Hundreds of imported ones would bury the chains."""
    edges = chain_edges(ctx)
    chained = {end for edge in edges for end in (edge.source, edge.target)}
    failures = ctx.docs.merges.unmerged()
    shown = [failure for failure in failures if not failure.imported or failure.id in chained]
    files: list[Document] = [*ctx.docs.rules(), *shown]
    return Graph(list(map(node, files)), edges, imported_left_out=len(failures) - len(shown))


def _focus(ctx: Context, typed: str) -> str:
    if typed.startswith(WORK_PREFIX):
        work = typed.removeprefix(WORK_PREFIX)
        if ctx.log.count("act", "start", key=work):
            return typed
    return ctx.records.find(typed).id


class _LoadedSide(NamedTuple):
    edges: list[Edge]
    folds: list[Fold]


def _load(neighbours: Neighbours, focus: str, direction: Direction) -> _LoadedSide:
    """Load one side of a lineage, nearest records first. Once it is full, only count edges."""
    read_edges = neighbours.sources if direction == "from" else neighbours.dependants
    side = _LoadedSide([], [])
    queue = [focus]
    # The loop also takes the records that are appended while it runs.
    for record_id in queue:
        if len(queue) >= _NODES_EACH_WAY:
            most = 0
        elif record_id == focus and direction == "from":
            most = limits.CITATIONS  # all that the record itself cites
        else:
            most = _EDGES_OF_A_KIND
        edges, more = read_edges(record_id, most)
        side.edges.extend(edges)
        if more:
            side.folds.append(Fold(record_id, direction, more))
        for edge in edges:
            neighbour = ends_of(edge, direction).far
            if neighbour not in queue:
                queue.append(neighbour)
    return side
