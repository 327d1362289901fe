"""The ledger's results as short text for a model to read."""

from collections.abc import Iterator

from akinator.lineage.graph import Graph
from akinator.lineage.nodes import Node
from akinator.lineage.search import Found, Hit
from akinator.lineage.show import Shown
from akinator.model.results import clipped

LIMIT = 16_000


def bounded(text: str) -> str:
    if len(text) <= LIMIT:
        return text
    kept = LIMIT - 200
    return f"{text[:kept]}\n\n[{len(text) - kept:,} more characters were left out. Ask for one record, or read its file.]"


def label(node: Node | Hit, length: int = 200) -> str:
    return f"[{node.id}] {', '.join(filter(None, (node.type, node.status)))}: {clipped(node.title, length)}"


def found(result: Found) -> str:
    lines = [f"- {label(hit)}" + (hit.passage and f"\n  {hit.passage}") for hit in result.hits]
    more = (
        [f"{result.omitted:,} more match. Add a word to narrow the search."]
        if result.omitted
        else []
    )
    return "\n".join(lines + more) or "Nothing matches. Every word must appear, so try fewer."


def shown(result: Shown) -> str:
    return "\n".join(_shown(result))


def _shown(result: Shown) -> Iterator[str]:
    yield label(result.node, 4000)
    facts = {"File": result.node.file, "Why": result.record.get("why"), "Outcome": result.result}
    facts["Scope"] = ", ".join(result.node.scope or ())
    yield from (f"{name}: {value}" for name, value in facts.items() if value)
    if result.text:
        yield f"\n{result.text}"
    for section in result.sections:
        yield f"\n{section.heading}:"
        for it in section.items:
            yield f"- {it.why}: {label(it.node)}{' (changed since it was cited)' if it.changed else ''}"
        if section.more:
            yield f"- {section.more:,} not shown"


def lineage(graph: Graph) -> str:
    """Each edge with the records that it brings in, nearest first, so that a cut loses only the far ends."""
    nodes = {node.id: node for node in graph.nodes}
    lines = [label(nodes.pop(graph.focus)), "", "Links, from what is cited to what cites it:"]
    for edge in sorted(graph.edges, key=lambda it: graph.focus not in (it.source, it.target)):
        lines.append(f"- {edge.source} --{edge.why}--> {edge.target}")
        lines += [
            f"  {label(nodes.pop(end), 120)}" for end in (edge.source, edge.target) if end in nodes
        ]
    if more := sum(fold.count for fold in graph.folded):
        lines.append(
            f"{more:,} more links were left out. Ask for the lineage of a record nearer to them."
        )
    return "\n".join(lines) if graph.edges else f"{lines[0]}\nNo links to show."
