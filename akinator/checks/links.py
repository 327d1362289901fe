"""Whether ids and links between Markdown records add up."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from akinator.model import ids
from akinator.model.documents import Document, Rule
from akinator.model.findings import Finding, Severity
from akinator.store.context import Context
from akinator.store.documents import Bond

Existing = Callable[[set[str]], set[str]]
"""Of some ids, those that have a record."""


def documents(ctx: Context) -> list[Document]:
    return [*ctx.docs.rules(), *ctx.docs.failures(), *ctx.docs.knowledge()]


def findings(ctx: Context, records: Sequence[Document], existing: Existing) -> Iterator[Finding]:
    adrs = {it.file for it in records if isinstance(it, Rule) and it.source == "adr"}
    successions = [
        *ctx.docs.bonds("rule", "supersedes", "superseded_by"),
        *ctx.docs.bonds("knowledge", "supersedes", "superseded_by"),
    ]
    evidence = [*ctx.docs.bonds("knowledge", "evidence"), *ctx.docs.bonds("failure", "problem")]
    found = existing({target for bond in evidence for target in bond.targets})
    evidence = [
        bond._replace(targets=[it for it in bond.targets if it in found]) for bond in evidence
    ]

    def severity(file: str) -> Severity:
        return (
            "warning" if file in adrs else "error"
        )  # ADR tools take these as prose, and accept anything

    yield from _duplicates(records)
    for bond in (*successions, *ctx.docs.bonds("rule", "caused", "introduced_by"), *evidence):
        if not bond.target:
            yield _unresolved(bond, severity(bond.file))
    for bond, path in _cycles(successions):
        message = f"These supersede each other in a circle: {' → '.join(path)}. Remove the link that is wrong."
        yield Finding("cycle", severity(bond.file), bond.file, bond.line, message)
    for rule in records:
        if (
            isinstance(rule, Rule)
            and rule.status == "superseded"
            and not (rule.successors or rule.refs("superseded_by"))
        ):
            message = "It is marked superseded, and nothing supersedes it. Name its successor, or mark it retired."
            yield Finding("no-successor", "warning", rule.file, 1, message)


def _duplicates(records: Sequence[Document]) -> Iterator[Finding]:
    files = defaultdict(list)
    for record in records:
        files[record.id].append(record.file)
    for record_id, holders in files.items():
        for file in holders if len(holders) > 1 else ():
            others = ", ".join([it for it in holders[:4] if it != file][:3])
            message = f"{record_id} is also the id of {others}, so it cannot be cited. Give one of them another id."
            yield Finding("duplicate-id", "error", file, 1, message)


def _unresolved(bond: Bond, severity: Severity) -> Finding:
    if bond.targets:
        meanings = ", ".join(dict.fromkeys(bond.targets[:5]))
        message = (
            f"`{bond.field}` names {bond.ref}, which fits {len(bond.targets)} records ({meanings})."
        )
        return Finding(
            "ambiguous-id",
            severity,
            bond.file,
            bond.line,
            f"{message} Name one by an id of its own.",
        )
    message = f"`{bond.field}` names {bond.ref}, which does not exist. Correct the id, or add that record."
    if bond.field == "evidence" and not bond.ref.startswith(
        (*ids.PREFIXES.values(), "rule/", "failure/")
    ):
        severity = "warning"  # a link or a note, written by hand
    return Finding("dangling-id", severity, bond.file, bond.line, message)


def _cycles(bonds: Sequence[Bond]) -> Iterator[tuple[Bond, list[str]]]:
    """One circle of each tangle, with a link that is part of it."""
    edges = {
        (bond.target, bond.source)
        if bond.field == "supersedes"
        else (bond.source, bond.target): bond
        for bond in bonds
        if bond.target
    }
    order: TopologicalSorter[str] = TopologicalSorter()
    for old, new in edges:
        order.add(new, old)
    try:
        order.prepare()
    except (
        CycleError
    ):  # only now is networkx worth its import: it finds every tangle, where graphlib stops at one
        import networkx

        graph: networkx.DiGraph[str] = networkx.DiGraph(sorted(edges))
        for tangle in networkx.strongly_connected_components(graph):
            first = min(tangle, key=ids.natural)
            if steps := sorted(tangle.intersection(graph[first])):
                yield (
                    edges[first, steps[0]],
                    [first, *networkx.shortest_path(graph, steps[0], first)],
                )
