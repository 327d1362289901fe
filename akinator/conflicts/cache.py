"""Keep the matches in the index until a rule, a ruling on them or the vocabulary changes."""

from akinator.conflicts.matches import Matches
from akinator.conflicts.sides import Confirmed, Dismissed
from akinator.model import ids
from akinator.store.context import Context
from akinator.store.index import RULES


def current_matches(ctx: Context) -> Matches:
    """Return the matches between the rules as they are now."""

    def find() -> Matches:
        # Most runs find the matches in the index, and need not load the grammar.
        from akinator.conflicts.finder import find_matches

        return find_matches(ctx)

    ctx.index.need_all_guides()
    return ctx.index.cached("conflicts", RULES, Matches, find, _digest_beside_rules(ctx))


def _digest_beside_rules(ctx: Context) -> str:
    rulings = [Dismissed(ctx).by_rule, Confirmed(ctx).by_rule]
    return ids.digest(repr(ctx.config.vocabulary), repr(rulings))
