"""A graph as trees: their shape, and how a terminal and a pipe get them."""

import os
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from akinator.lineage.forest import Forest
from akinator.lineage.graph import Graph
from akinator.lineage.nodes import Edge, Node

NAMES = [f"rule/{number}" for number in range(30)]
# A line through all the records, which is deeper than one tree may be, with any edges beside it.
LINE = [Edge(old, new, "superseded by") for old, new in pairwise(NAMES)]
any_edge = st.builds(Edge, st.sampled_from(NAMES), st.sampled_from(NAMES), st.just("cites"))


def in_reading_order(branch):
    yield branch
    for child in branch.children:
        yield from in_reading_order(child)


@given(st.lists(any_edge, max_size=12, unique=True), st.booleans())
def test_each_record_is_in_full_once_and_each_edge_is_drawn_once(others, is_line_first):
    edges = LINE + others if is_line_first else others + LINE
    graph = Graph([Node(name, "rule", name) for name in NAMES], edges)
    trees = Forest(graph, "to").grow(NAMES[0])
    branches = [branch for tree in trees for branch in in_reading_order(tree)]

    drawn = [(branch.node.id, child.node.id) for branch in branches for child in branch.children]
    assert sorted(drawn) == sorted((edge.source, edge.target) for edge in edges)
    above = set()
    for branch in branches:
        assert branch.is_repeat == (branch.node.id in above)
        above.add(branch.node.id)
    assert above == set(NAMES)


def test_a_terminal_gets_a_tree_that_wraps_beside_its_lines(repo):
    title = "[red]Lock\\x1b[31m " + "a very long title " * 4
    repo.write("rules/01-a.md", "---\ncaused: [failure/one, failure/two]\n---\n# A\n")
    repo.write("failures/one.md", f'---\ntitle: "{title}"\n---\n')
    repo.write("failures/two.md", "# Two\n")
    assert "\x1b" not in repo.ok("graph")

    lines = repo.screen("graph", columns=70).splitlines()
    assert lines[1].startswith("├── caused failure/one  [red]Lock\\x1b[31m")
    assert lines[2].startswith("│   ") and "long title" in lines[2]
    assert "└── caused failure/two  Two" in lines
    assert max(map(len, lines)) <= 70


def test_a_narrow_terminal_loses_no_record_of_a_deep_tree(repo):
    for number in range(1, 15):
        repo.write(f"rules/{number}-r.md", f"---\nsupersedes: [{number - 1}]\n---\n# Step\n")
    assert repo.screen("graph", columns=30).count("Step") == 14


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("graph 01", {"networkx"}),
        ("graph 01 --json", set()),
        ("graph 03", set()),
        ("show 01", set()),
        ("decide Ship --on 02", set()),
    ],
)
def test_only_a_tree_with_branches_imports_networkx(repo, words, expected):
    repo.write("rules/01-a.md", "# A\n")
    repo.write("rules/02-b.md", "---\nsupersedes: [01]\n---\n# B\n")
    repo.write("rules/03-c.md", "# C\n")
    result = repo.spawn(*words.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.code == 0
    assert set(re.findall(r"(?m)\| +(networkx|rich)$", result.err)) == expected
