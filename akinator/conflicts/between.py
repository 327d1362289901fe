"""Pick the matches between two rules, for a ruling on them."""

from akinator.conflicts.cache import current_matches
from akinator.conflicts.matches import Match, Matches
from akinator.conflicts.sides import match_key
from akinator.conflicts.vicinity import matches_around
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.store.context import Context


def matches_between(ctx: Context, rules: list[Rule], key: str = "") -> dict[str, Match]:
    """Return every match between some rules, dismissed or not, by its key. Refuse if there is none.

    :param key: The key of one match, to return only that one.
    """
    matches = _picked(current_matches(ctx), rules, key)
    if not matches:
        # Among thousands of rules, a review looks closer at a few than the search of all does.
        matches = _picked(matches_around(ctx, rules), rules, key)
    if not matches:
        raise _no_such_match(rules, key)
    return matches


def _picked(found: Matches, rules: list[Rule], key: str) -> dict[str, Match]:
    rule_ids = {rule.id for rule in rules}
    matches = {
        match_key(match.one, match.other): match
        for match in found.resolve(found.certain + found.weaker + found.dismissed)
        if {match.one.rule, match.other.rule} == rule_ids and _is_on_named_lines(match, rules)
    }
    if key:
        wanted = key.strip().lower()
        matches = {name: match for name, match in matches.items() if name == wanted}
    return matches


def _is_on_named_lines(match: Match, rules: list[Rule]) -> bool:
    """Return whether a match has a side on each line that was named as `FILE:LINE`."""
    sides = {(side.rule, side.line) for side in (match.one, match.other)}
    return all((rule.id, rule.named_line) in sides for rule in rules if rule.named_line)


def _no_such_match(rules: list[Rule], key: str) -> Refusal:
    missing = f"no match called {key!r}" if key else "no conflict"
    names = " and ".join(dict.fromkeys(rule.id for rule in rules))
    cause = f"there is {missing} in {names}"
    ended = [rule for rule in rules if not rule.in_force]
    if ended:
        cause += f": {ended[0].id} is {ended[0].status}"
    return Refusal(
        cause,
        "List the conflicts, with the weaker matches.",
        terminal_remedy="List them with `akinator conflicts --possible`.",
    )
