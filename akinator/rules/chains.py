"""The rules that came before a rule, and after it."""

from collections.abc import Sequence

from akinator.model.documents import Rule
from akinator.store.context import Context


def predecessors(ctx: Context, rule_id: str) -> list[str]:
    """Return the ids of the rules that a rule supersedes, however far back, nearest first."""
    supersessions = ctx.docs.supersessions("rule")
    # Most rules have none, and importing networkx takes about 115 ms.
    if not any(successor == rule_id for _, successor in supersessions):
        return []
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph(supersessions)
    return [earlier for _, earlier in networkx.bfs_edges(graph, rule_id, reverse=True)]


def heirs_in_force(ctx: Context, successors: Sequence[str]) -> list[Rule]:
    """Return those of these rules, and of all that supersede them in turn, that are in force."""
    reached: dict[str, Rule] = {}
    unvisited = list(successors)
    while unvisited:
        rules = rules_with_ids(ctx, unvisited)
        reached |= {rule.id: rule for rule in rules}
        # Files that were edited by hand may supersede each other in a circle.
        unvisited = [later for rule in rules for later in rule.successors if later not in reached]
    return [rule for rule in reached.values() if rule.in_force]


def rules_with_ids(ctx: Context, rule_ids: list[str]) -> list[Rule]:
    """Return the rules with these ids in this order, leaving out any that are gone."""
    found = {
        rule.id: rule for rule in ctx.docs.with_ids("rule", rule_ids) if isinstance(rule, Rule)
    }
    return [found[rule_id] for rule_id in rule_ids if rule_id in found]
