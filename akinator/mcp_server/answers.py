"""The ledger's results as short text for a model to read."""

from akinator.lineage.graph import Graph
from akinator.lineage.nodes import Node
from akinator.lineage.phrases import leads_to
from akinator.lineage.search import Found, Hit
from akinator.lineage.show import Mention, Shown
from akinator.model.results import clipped

LIMIT = 16_000  # characters in one answer

_ROOM_FOR_NOTICE = 200
_TITLE_IN_LIST = 200
_TITLE_IN_LINEAGE = 120
_TITLE_IN_FULL = 4000


def bounded(text: str) -> str:
    """Return the text, cut to the limit with a notice if it is longer."""
    if len(text) <= LIMIT:
        return text
    kept = LIMIT - _ROOM_FOR_NOTICE
    left_out = f"{len(text) - kept:,} more characters were left out"
    return f"{text[:kept]}\n\n[{left_out}. Ask for one record, or read its file.]"


def found(result: Found) -> str:
    """Return a search's hits as a list, each with the passage that matched."""
    lines = []
    for hit in result.hits:
        lines.append(f"- {_label(hit)}")
        if hit.passage:
            lines.append(f"  {hit.passage}")
    if result.omitted:
        lines.append(f"{result.omitted:,} more match. They match less well.")
    return "\n".join(lines) or "Nothing matches. Every word must appear, so try fewer."


def shown(result: Shown) -> str:
    """Return a record's facts, its text and the records around it."""
    lines = [_label(result.node, _TITLE_IN_FULL)]
    facts = {
        "File": result.node.file,
        "Why": result.record.get("why"),
        "Outcome": result.result,
        "Scope": ", ".join(result.node.scope or ()),
    }
    lines += [f"{name}: {value}" for name, value in facts.items() if value]
    if result.text:
        lines += ["", result.text]
    for section in result.sections:
        lines += ["", f"{section.heading}:", *map(_mention, section.items)]
        if section.more:
            lines.append(f"- {section.more:,} not shown")
    return "\n".join(lines)


def lineage(graph: Graph) -> str:
    """Return each edge with the records that it brings in."""
    not_yet_named = {node.id: node for node in graph.nodes}
    focus = _label(not_yet_named.pop(graph.focus))
    if not graph.edges:
        return f"{focus}\nNo links to show."
    lines = [focus, "", "Links, from what is cited to what cites it:"]
    # The record's own edges come first, so that a cut loses only the far ones.
    for edge in sorted(graph.edges, key=lambda edge: graph.focus not in (edge.source, edge.target)):
        lines.append(f"- {edge.source} --{leads_to(edge.why)}--> {edge.target}")
        for end in (edge.source, edge.target):
            if end in not_yet_named:
                lines.append(f"  {_label(not_yet_named.pop(end), _TITLE_IN_LINEAGE)}")
    left_out = sum(fold.count for fold in graph.folded)
    if left_out:
        lines.append(
            f"{left_out:,} more links were left out. "
            "Ask for the lineage of a record nearer to them."
        )
    return "\n".join(lines)


def _label(record: Node | Hit, length: int = _TITLE_IN_LIST) -> str:
    standing = ", ".join(filter(None, (record.type, record.status)))
    return f"[{record.id}] {standing}: {clipped(record.title, length)}"


def _mention(mention: Mention) -> str:
    line = f"- {mention.why}: {_label(mention.node)}"
    if mention.changed:
        return f"{line} (changed since it was cited)"
    return line
