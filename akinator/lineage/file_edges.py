"""The edges that the frontmatter of rules, failures and knowledge states."""

from akinator.lineage.nodes import Edge
from akinator.model.documents import Rule
from akinator.model.ids import PREFIXES
from akinator.store.context import Context


def chain_edges(ctx: Context) -> list[Edge]:
    """Return the edges of the chains: from failure to rule, to failure, to successor."""
    edges = []
    for bond in ctx.docs.links("rule", "introduced_by", "caused"):
        if not bond.target:
            continue
        if bond.field == "caused":
            edges.append(Edge(bond.source, bond.target, "caused"))
        else:
            edges.append(Edge(bond.target, bond.source, "introduced"))
    edges += _succession(ctx, "rule")
    return list(dict.fromkeys(edges))


def file_edges(ctx: Context) -> list[Edge]:
    """Return every edge that ends at a file."""
    edges = chain_edges(ctx) + _succession(ctx, "knowledge")
    for bond in ctx.docs.links("knowledge", "evidence"):
        edges.append(Edge(bond.target or bond.ref, bond.source, "evidence"))
    for bond in ctx.docs.links("failure", "problem"):
        edges.append(Edge(bond.ref, bond.source, "about"))
    # The log still cites a merged failure by its own id, so that leads on from the survivor.
    edges += [Edge(kept, merged, "merged") for merged, kept in ctx.docs.merges.survivors().items()]
    for rule in ctx.docs.rules():
        edges += [Edge(case, rule.id, "evidence") for case in _source_cases(rule)]
    return edges


def _succession(ctx: Context, record_type: str) -> list[Edge]:
    successors = ctx.docs.successors(record_type)
    edges = []
    for old, new in ctx.docs.supersessions(record_type):
        if new in successors.get(old, ()):
            edges.append(Edge(old, new, "superseded by"))
        else:
            # A draft supersedes nothing until it is in force.
            edges.append(Edge(old, new, "cites"))
    return edges


def _source_cases(rule: Rule) -> list[str]:
    """Return the recorded cases that a playbook rule was drafted from."""
    match rule.playbook:
        case {"provenance": {"sourceEpisodes": [*episodes]}}:
            # An imported rule names the runtime's own episodes, which this log does not hold.
            names = [episode for episode in episodes if isinstance(episode, str)]
            return [name for name in names if name.startswith(PREFIXES["decision"])]
    return []
