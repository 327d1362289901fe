"""A graph as DOT or Mermaid. Labels are escaped so that no title can end one."""

import re
from collections.abc import Iterator

from akinator.cli.labels import facts
from akinator.lineage.graph import Graph
from akinator.lineage.nodes import Node
from akinator.model.results import clipped

_ENDED = ("superseded", "retired", "deprecated", "rejected", "corrected", "missing")


def _lines(node: Node) -> list[str]:
    lines = (node.id, clipped(node.title, 60), ", ".join(facts(node)))
    return ["".join(char if char.isprintable() else "?" for char in line) for line in lines if line]


def dot(graph: Graph) -> Iterator[str]:
    def quoted(*lines: str) -> str:
        return (
            '"'
            + "\\n".join(re.sub(r'["\\]', r"\\\g<0>", " ".join(line.split())) for line in lines)
            + '"'
        )

    yield from ("digraph lineage {", "  rankdir=LR;", "  node [shape=box];")
    for node in graph.nodes:
        shape = ", shape=octagon" if node.type == "failure" else ""
        style = ", style=dashed" if node.status in _ENDED else ""
        text = [line.replace("&", "&amp;") for line in _lines(node)]
        yield f"  {quoted(node.id)} [label={quoted(*text)}{shape}{style}];"
    yield from (
        f"  {quoted(it.source)} -> {quoted(it.target)} [label={quoted(it.why)}];"
        for it in graph.edges
    )
    yield "}"


def mermaid(graph: Graph) -> Iterator[str]:
    names = {node.id: f"n{number}" for number, node in enumerate(graph.nodes)}
    yield "flowchart LR"
    for node in graph.nodes:
        text = "<br/>".join(
            re.sub(r"[^\w ./,'-]", lambda it: f"#{ord(it[0])};", line) for line in _lines(node)
        )
        opening, closing = ("{{", "}}") if node.type == "failure" else ("[", "]")
        yield f'  {names[node.id]}{opening}"{text}"{closing}' + (
            ":::ended" if node.status in _ENDED else ""
        )
    yield from (f"  {names[it.source]} -->|{it.why}| {names[it.target]}" for it in graph.edges)
    yield "  classDef ended stroke-dasharray: 4 4"
