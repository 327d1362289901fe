"""Putting work in the order that the ledger declares."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import networkx as nx
from msgspec import Struct

from akinator.briefing.ordering import Constraint, constraints
from akinator.briefing.work_names import WorkNames
from akinator.knowledge import environment
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.queries.starts import Start, Starts

_RECENT_STARTS = 20_000

# The name of an item, or a constraint between items.
_Node = str | Constraint


class Step(Struct, frozen=True):
    """An item in its place. If it had to wait, the record `moved_by` put it after `after`."""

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
    """Order the items: each place goes to the earliest that has nothing left to wait for."""
    names = list(dict.fromkeys(" ".join(item.split()) for item in items if item.strip()))
    if not names:
        raise Refusal(
            "there is no work to plan", "Name the items, or pass `-` and give one a line on stdin."
        )
    if easy_first:
        starts = [start for start in Starts(ctx.index).latest(_RECENT_STARTS) if start.category]
        # An item's category is that of its latest start, unless the caller says otherwise.
        categories = {start.what: start.category for start in starts} | dict(categories)
        names = _easiest_first(names, categories, starts)

    wanted_place = {name: place for place, name in enumerate(names)}
    graph = _graph(names, constraints(ctx, environment.current(ctx, env)))
    return _steps(graph, _sorted_nodes(graph, wanted_place), wanted_place, categories)


def _graph(names: list[str], declared: list[Constraint]) -> nx.DiGraph[_Node]:
    """Return the items, with each constraint as a node between its two sides.

    That takes one edge an item, where edges from item to item would take one a pair.
    """
    graph: nx.DiGraph[_Node] = nx.DiGraph()
    graph.add_nodes_from(names)
    work = WorkNames(names)
    for constraint in declared:
        sides = constraint.sides(work)
        if sides.first and sides.then:
            # Sorted, so that a cycle is always reported in the same words.
            graph.add_edges_from((name, constraint) for name in sorted(sides.first))
            graph.add_edges_from((constraint, name) for name in sorted(sides.then))
    return graph


def _sorted_nodes(graph: nx.DiGraph[_Node], wanted_place: Mapping[str, int]) -> list[_Node]:
    """Return the nodes in order, or raise Refusal if the constraints form a cycle."""

    def priority(node: _Node) -> int:
        # A constraint is passed as soon as it is met, so that it holds nothing up.
        return -1 if isinstance(node, Constraint) else wanted_place[node]

    try:
        return list(nx.lexicographical_topological_sort(graph, priority))
    except nx.NetworkXUnfeasible:
        raise _cycle_refusal([edge[0] for edge in nx.find_cycle(graph)]) from None


def _steps(
    graph: nx.DiGraph[_Node],
    nodes: list[_Node],
    wanted_place: Mapping[str, int],
    categories: Mapping[str, str],
) -> list[Step]:
    """Return the sorted items, and for each that was overtaken, the last thing it waited for."""
    # An item waits for constraints, and a constraint for items.
    place = {node: position for position, node in enumerate(nodes)}
    last_awaited = {
        node: max(graph.predecessors(node), key=place.__getitem__)
        for node in nodes
        if graph.in_degree(node)
    }

    steps = []
    furthest = -1
    for name in nodes:
        if isinstance(name, Constraint):
            continue
        category = categories.get(name, "")
        constraint = last_awaited.get(name)
        if wanted_place[name] < furthest and isinstance(constraint, Constraint):
            steps.append(Step(name, category, constraint.record, str(last_awaited[constraint])))
        else:
            steps.append(Step(name, category))
        furthest = max(furthest, wanted_place[name])
    return steps


def _cycle_refusal(cycle: list[_Node]) -> Refusal:
    links = []
    for position, node in enumerate(cycle):
        if isinstance(node, Constraint):
            earlier = cycle[position - 1]
            later = cycle[(position + 1) % len(cycle)]
            links.append(f"{earlier} before {later} ({node.record})")
    return Refusal(
        f"the order has a cycle: {', '.join(links)}",
        "Change the `order` of one of these, or retire it.",
    )


def _easiest_first(
    names: list[str], categories: Mapping[str, str], starts: Sequence[Start]
) -> list[str]:
    """Return the names by how often their category succeeds, best first."""
    confirmed = Counter(
        start.category.casefold() for start in starts if start.result == "confirmed"
    )
    failed = Counter(start.category.casefold() for start in starts if start.result == "failed")

    def success_rate(name: str) -> float:
        category = categories.get(name, name).casefold()
        # One made-up success and failure give a category with no record an even chance.
        return (confirmed[category] + 1) / (confirmed[category] + failed[category] + 2)

    return sorted(names, key=success_rate, reverse=True)
