"""Records that supersede each other in a circle."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model import ids
from akinator.model.findings import Finding
from akinator.store.links import Supersession

CYCLE = Code(
    name="cycle",
    severity="error",
    summary="Records supersede each other in a circle",
    help="Rules or lessons supersede each other in a circle, which the message spells out. "
    "Remove the link that is wrong.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each tangle of links, on one link that is part of it."""
    links = {link.supersession: link for link in inspection.successions if link.supersession}
    for circle in _circles(list(links)):
        link = links[Supersession(old=circle[0], new=circle[1])]
        message = (
            f"These supersede each other in a circle: {' → '.join(circle)}. "
            "Remove the link that is wrong."
        )
        yield CYCLE.finding(link.file, link.line, message, inspection.severity_of(link))


def _circles(supersessions: list[Supersession]) -> Iterator[list[str]]:
    """Yield one circle of each tangle, with its first id repeated at the end."""
    # Importing networkx takes 115 ms, so graphlib first tells whether there is any circle.
    if not _has_circle(supersessions):
        return
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph(sorted(supersessions))
    for tangle in networkx.strongly_connected_components(graph):
        first = min(tangle, key=ids.natural)
        if next_steps := tangle.intersection(graph[first]):
            yield [first, *networkx.shortest_path(graph, min(next_steps), first)]


def _has_circle(supersessions: Iterable[Supersession]) -> bool:
    order: TopologicalSorter[str] = TopologicalSorter()
    for old, new in supersessions:
        order.add(new, old)
    try:
        order.prepare()
    except CycleError:
        return True
    return False


CHECK = Check(find, [CYCLE])
