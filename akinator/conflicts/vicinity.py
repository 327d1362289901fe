"""Find the matches around a change, without parsing the rules that it cannot have upset."""

from akinator.conflicts.cache import current_matches
from akinator.conflicts.matches import Matches
from akinator.conflicts.sides import Confirmed, Dismissed
from akinator.formats.scope import globs
from akinator.model.documents import Rule
from akinator.model.paths import self_and_folders
from akinator.store.context import Context

# Leaving out fewer mandates than this saves under two seconds. The search of all the rules is then
# the better buy: the index keeps it, and it agrees with `conflicts` even where words are crowded.
_WORTH_LEAVING_OUT = 10_000


def changed_rules(ctx: Context, past: Context) -> list[Rule]:
    """Return the rules in force that differ from the past's. Every new match has one of them."""
    rules = _compared_rules(ctx)
    # With another vocabulary, the same text may claim something else.
    if ctx.config.vocabulary != past.config.vocabulary:
        return rules
    earlier = {rule.file: rule for rule in past.docs.rules()}
    ruled_on = _with_other_rulings(ctx, past)
    return [rule for rule in rules if earlier.get(rule.file) != rule or rule.id in ruled_on]


def matches_around(ctx: Context, changed: list[Rule]) -> Matches:
    """Return the matches of some rules, and the dismissed ones. Others may be among them.

    Fewer words are crowded among fewer rules, so there may be matches that the whole search skips.
    """
    rules = _compared_rules(ctx)
    files = _files_near(changed, rules)
    # A report counts the dismissed matches, wherever they are.
    with_dismissals = Dismissed(ctx).by_rule
    files |= {rule.file for rule in rules if rule.id in with_dismissals}
    left_out = sum(len(rule.mandates) for rule in rules if rule.file not in files)
    if left_out < _WORTH_LEAVING_OUT:
        return current_matches(ctx)
    # Matches that come from the index need not load the grammar.
    from akinator.conflicts.finder import find_matches_among

    return find_matches_among(ctx, files)


def _compared_rules(ctx: Context) -> list[Rule]:
    """Return the rules that a search for conflicts looks at, which are those that bind people."""
    return [rule for rule in ctx.docs.rules() if rule.binds_people]


def _files_near(changed: list[Rule], rules: list[Rule]) -> set[str]:
    """Return the files of the rules whose scope starts at, above or below a changed rule's."""
    starts = {prefix for rule in changed for prefix in globs.prefixes(rule.scope)}
    above = {folder for start in starts for folder in self_and_folders(start)}

    def is_near(prefix: str) -> bool:
        return prefix in above or not starts.isdisjoint(self_and_folders(prefix))

    return {rule.file for rule in rules if any(map(is_near, globs.prefixes(rule.scope)))}


def _with_other_rulings(ctx: Context, past: Context) -> set[str]:
    """Return the ids of the rules whose dismissals or confirmations have changed."""
    rule_ids = set()
    for rulings in (Dismissed, Confirmed):
        now = rulings(ctx).by_rule
        then = rulings(past).by_rule
        rule_ids |= {rule for rule in now | then if now.get(rule) != then.get(rule)}
    return rule_ids
