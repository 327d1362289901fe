"""A graph as plain lines that read alike in a terminal and in a pipe."""

from collections.abc import Iterator

from akinator.cli.labels import label, name
from akinator.cli.output import paint
from akinator.lineage.graph import Graph
from akinator.lineage.phrases import comes_from, leads_to
from akinator.model.results import counted

_DEEPEST = 10  # a longer chain goes on from the left margin


class _Tree:
    def __init__(self, graph: Graph, direction: str) -> None:
        self._nodes = {node.id: node for node in graph.nodes}
        self._folds = {fold.id: fold.count for fold in graph.folded if fold.direction == direction}
        self._children: dict[str, list[tuple[str, str]]] = {}
        self.seen: set[str] = set()
        for edge in graph.edges:
            if direction == "to":
                self._children.setdefault(edge.source, []).append((leads_to(edge.why), edge.target))
            else:
                self._children.setdefault(edge.target, []).append(
                    (comes_from(edge.why), edge.source)
                )

    def whole(self, root: str) -> Iterator[str]:
        yield label(self._nodes[root])
        yield from self.below(root)

    def below(self, root: str) -> Iterator[str]:
        self.seen.add(root)
        pending = [root]
        for start in pending:
            if start != root:
                yield f"{name(self._nodes[start])}  {paint('(continued)', 'dim')}"
            yield from self._branches(start, "", pending)

    def _branches(self, parent: str, indent: str, pending: list[str]) -> Iterator[str]:
        children, folded = self._children.get(parent, []), self._folds.get(parent, 0)
        for number, (why, child) in enumerate(children, 1):
            is_last = number == len(children) and not folded
            lead = paint(f"{indent}{'└─' if is_last else '├─'} {why}", "dim")
            if child in self.seen:
                yield f"{lead} {name(self._nodes[child])} {paint('(above)', 'dim')}"
                continue
            self.seen.add(child)
            yield f"{lead} {label(self._nodes[child])}"
            if len(indent) < 3 * _DEEPEST:
                yield from self._branches(child, indent + ("   " if is_last else "│  "), pending)
            elif child in self._children:
                pending.append(child)
        if folded:
            yield paint(f"{indent}└─ … and {folded:,} more", "dim")


def lineage(graph: Graph) -> Iterator[str]:
    yield label(graph.nodes[0], 400)
    for heading, direction in (("Where it came from", "from"), ("What it led to", "to")):
        if lines := list(_Tree(graph, direction).below(graph.focus)):
            yield from ("", paint(heading, "bold"), *lines)


def overview(graph: Graph) -> Iterator[str]:
    tree = _Tree(graph, "to")
    for chain in graph.chains():
        for root in chain:
            if root not in tree.seen:
                yield from tree.whole(root)
        yield ""
    for record_type, heading in (
        ("rule", "Rules with no recorded history"),
        ("failure", "Failures tied to no rule"),
    ):
        if loose := [
            label(node)
            for node in graph.nodes
            if node.type == record_type and node.id not in tree.seen
        ]:
            yield from (paint(heading, "bold"), *loose, "")
    rules = [node for node in graph.nodes if node.type == "rule"]
    in_force = sum(node.status == "active" for node in rules)
    failures = counted(len(graph.nodes) - len(rules), "failure")
    yield paint(f"{counted(len(rules), 'rule')}, {in_force:,} in force; {failures}", "dim")
