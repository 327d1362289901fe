"""Putting work in the order that the ledger declares."""

from collections import Counter
from collections.abc import Mapping, Sequence

import networkx as nx
from msgspec import Struct

from akinator.briefing.ordering import Constraint, constraints
from akinator.knowledge import environment
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.queries.starts import Starts

_RECENT_STARTS = 20_000


class Step(Struct, frozen=True):
    """An item in its place. If it had to wait, `moved_by` is the record that says so, and `after` says for what."""

    item: str
    category: str = ""
    moved_by: str = ""
    after: str = ""


def plan(
    ctx: Context,
    items: Sequence[str],
    *,
    easy_first: bool = False,
    categories: Mapping[str, str] = {},
    env: Mapping[str, str] = {},
) -> list[Step]:
    """A stable sort: each place goes to the earliest item that has nothing left to wait for."""
    names = list(dict.fromkeys(filter(None, (" ".join(item.split()) for item in items))))
    if not names:
        raise Refusal(
            "there is no work to plan", "Name the items, or pass `-` and give one a line on stdin."
        )
    if easy_first:
        names, categories = _easy_first(ctx, names, categories)
    wanted = {name: at for at, name in enumerate(names)}

    # A constraint is a node between its two sides, so it takes as many edges as items, not their product.
    graph: nx.DiGraph[str | Constraint] = nx.DiGraph()
    graph.add_nodes_from(names)
    for it in constraints(ctx, environment.current(ctx, env)):
        graph.add_edges_from(
            (name, it) if side == "first" else (it, name)
            for name in names
            if (side := it.side(name))
        )
    try:
        nodes = list(
            nx.lexicographical_topological_sort(
                graph, lambda it: wanted[it] if isinstance(it, str) else -1
            )
        )
    except nx.NetworkXUnfeasible:
        raise _cycle([edge[0] for edge in nx.find_cycle(graph)]) from None

    place = {node: at for at, node in enumerate(nodes)}
    awaited = {
        node: max(map(str, graph.predecessors(node)), key=place.__getitem__)
        for node in nodes
        if isinstance(node, Constraint) and graph.in_degree(node)
    }
    steps, furthest = [], -1
    for name in (node for node in nodes if isinstance(node, str)):
        waits = [
            it for it in graph.predecessors(name) if isinstance(it, Constraint) and it in awaited
        ]
        last = max(waits, key=place.__getitem__) if wanted[name] < furthest else None
        steps.append(
            Step(name, categories.get(name, ""), *((last.record, awaited[last]) if last else ()))
        )
        furthest = max(furthest, wanted[name])
    return steps


def _cycle(nodes: list[str | Constraint]) -> Refusal:
    ring = [nodes[-1], *nodes, nodes[0]]
    links = [
        f"{ring[at]} before {ring[at + 2]} ({it.record})"
        for at, it in enumerate(nodes)
        if isinstance(it, Constraint)
    ]
    return Refusal(
        f"the order has a cycle: {', '.join(links)}",
        "Change the `order` of one of these, or retire it.",
    )


def _easy_first(
    ctx: Context, names: list[str], told: Mapping[str, str]
) -> tuple[list[str], dict[str, str]]:
    """An item's category is that of its latest start. A category with no record counts as an even chance."""
    starts = Starts(ctx.index).latest(_RECENT_STARTS)
    categories = {start.what: start.category for start in starts if start.category} | dict(told)
    counts = Counter(
        (start.category.casefold(), start.result) for start in starts if start.category
    )

    def record(name: str) -> float:
        category = categories.get(name, name).casefold()
        return (counts[category, "confirmed"] + 1) / (
            counts[category, "confirmed"] + counts[category, "failed"] + 2
        )

    return sorted(names, key=record, reverse=True), categories
