"""No import cycle hides anywhere, and no two classes share a name."""

import re
from collections import Counter

import grimp
import networkx as nx

from tests.repo import PROJECT


def cycles(edges):
    components = nx.strongly_connected_components(nx.DiGraph(edges))
    return [sorted(component) for component in components if len(component) > 1]


def imports():
    graph = grimp.build_graph("akinator", cache_dir=None)
    return [
        (importer, imported)
        for importer in graph.modules
        for imported in graph.find_modules_directly_imported_by(importer)
        # The root package exports its names lazily, and so is not part of a cycle.
        if importer != "akinator"
    ]


def test_no_modules_import_each_other():
    assert cycles(imports()) == []


def test_no_packages_of_formats_or_of_conflicts_import_each_other():
    def subpackage(module):
        return ".".join(module.split(".")[:3])

    edges = [(subpackage(importer), subpackage(imported)) for importer, imported in imports()]
    assert cycles(edges) == []


def test_a_cycle_would_be_found():
    assert cycles([("a", "b"), ("b", "a"), ("b", "c")]) == [["a", "b"]]


def test_no_class_name_is_defined_twice():
    source = "".join(path.read_text("utf-8") for path in (PROJECT / "akinator").rglob("*.py"))
    names = Counter(re.findall(r"(?m)^class (\w+)", source))
    assert names["Ledger"] == 1
    assert [name for name, count in names.items() if count > 1] == []
