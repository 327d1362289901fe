"""A graph as trees, for output that goes line by line.

networkx finds the ancestors or descendants of a root, and the one edge by which each is first
reached. Any other edge to a record, such as the one that closes a cycle, only names it again.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from akinator.lineage.edges import Direction
from akinator.lineage.graph import Graph, ends_of, links_of
from akinator.lineage.nodes import Edge, Node
from akinator.lineage.phrases import comes_from, leads_to

if TYPE_CHECKING:
    from networkx import DiGraph

# A longer line of records goes on in a new tree, so that no chain runs off the right margin.
_DEEPEST = 11


@dataclass
class Branch:
    """A record in a tree, with the records below it."""

    node: Node
    relation: str = ""  # to the record above, in words; a root has none
    is_repeat: bool = False  # the record is given in full further up
    children: list["Branch"] = field(default_factory=list)
    folded: int = 0  # how many more children the graph left out


class Forest:
    """Grows the trees of one graph in one direction. Each record is in full in only one of them."""

    def __init__(self, graph: Graph, direction: Direction) -> None:
        self.placed: set[str] = set()
        self._graph = graph
        self._direction: Direction = direction
        self._nodes = {node.id: node for node in graph.nodes}
        self._folded = {fold.id: fold.count for fold in graph.folded if fold.direction == direction}
        self._edges_of: defaultdict[str, list[Edge]] = defaultdict(list)
        for edge in graph.edges:
            self._edges_of[ends_of(edge, direction).near].append(edge)

    def grow(self, root: str) -> list[Branch]:
        """Return a record's tree, and then a tree for each place where that got too deep."""
        self.placed.add(root)
        trees = []
        roots = [root]
        # The loop also takes the roots that `_fill` appends.
        for record_id in roots:
            tree = Branch(self._nodes[record_id], is_repeat=record_id != root)
            self._fill(tree, self._parents_below(record_id), 1, roots)
            trees.append(tree)
        return trees

    @cached_property
    def _links(self) -> "DiGraph[str]":
        return links_of(self._graph.edges, self._direction)

    def _parents_below(self, root: str) -> dict[str, str]:
        """Return the parent of each record that is reached from a root and is in no tree yet."""
        if root not in self._edges_of:
            return {}
        import networkx

        def is_free(record_id: str) -> bool:
            return record_id == root or record_id not in self.placed

        free = networkx.subgraph_view(self._links, filter_node=is_free)
        return networkx.dfs_predecessors(free, root, depth_limit=_DEEPEST)

    def _fill(self, branch: Branch, parents: dict[str, str], depth: int, roots: list[str]) -> None:
        """Give a branch its children. One that is too deep for its own is added to `roots`."""
        parent = branch.node.id
        branch.folded = self._folded.get(parent, 0)
        in_words = leads_to if self._direction == "to" else comes_from
        for edge in self._edges_of.get(parent, ()):
            child_id = ends_of(edge, self._direction).far
            is_repeat = child_id in self.placed or parents.get(child_id) != parent
            child = Branch(self._nodes[child_id], in_words(edge.why), is_repeat)
            branch.children.append(child)
            if is_repeat:
                continue
            self.placed.add(child_id)
            if depth < _DEEPEST:
                self._fill(child, parents, depth + 1, roots)
            elif child_id in self._edges_of:
                roots.append(child_id)
