"""The two sides of a match, the key that names it, and the keys that someone has ruled on."""

from itertools import product
from zlib import crc32

from msgspec import Struct, structs

from akinator.model.documents import Mandate, Rule
from akinator.model.entries import Entry
from akinator.store.context import Context

# The class of the ruling that makes a weaker match a conflict.
CONFIRMATION = "conflict-confirmation"


class Side(Struct, frozen=True, gc=False):
    """A mandate, with what a report needs to know of its rule."""

    text: str
    file: str
    line: int
    heading: str
    rule: str
    scope: tuple[str, ...]
    source: str

    @classmethod
    def of(cls, rule: Rule, mandate: Mandate) -> "Side":
        """Return the side that a mandate of a rule is."""
        return cls(
            mandate.text, rule.file, mandate.line, mandate.heading, rule.id, rule.scope, rule.source
        )


def match_key(one: Side, other: Side) -> str:
    """Return a name for a match, which lasts while both mandates and scopes stay as they are."""
    # Rulings in the log hold these keys, so the way in which they are made must never change.
    both = "\n".join(sorted([_identity(one), _identity(other)]))
    return f"{crc32(both.encode()):08x}"


def _identity(side: Side) -> str:
    return "\0".join([side.rule, side.text, *sorted(side.scope)])


class _RuledMatches:
    """The matches that are named by the rulings of one class that no one has withdrawn."""

    def __init__(self, ctx: Context, decision_class: str) -> None:
        # For each rule's id, the keys of its matches, and the decision on each.
        self.by_rule: dict[str, dict[str, str]] = {}
        for ruling in ctx.log.rulings(decision_class):
            decisions = dict.fromkeys(_keys_in(ruling), ruling.id)
            for rule in ruling.refs:
                self.by_rule.setdefault(rule, {}).update(decisions)
        # A ruling on a line outlives its adoption. These are the ids that such lines once had.
        self._former_ids: dict[str, str] = {}
        for guide in ctx.docs.rules_with_adopted_lines():
            if guide.id in self.by_rule:
                for taken in guide.given_up:
                    self._former_ids[taken.rule] = guide.id
                    self.by_rule.setdefault(taken.rule, {}).update(self.by_rule[guide.id])

    def decision_on(self, one: Side, other: Side) -> str:
        """Return the id of the ruling on the match between two sides, or the empty text."""
        if one.rule not in self.by_rule or other.rule not in self.by_rule:
            return ""
        for pair in product(self._with_former(one), self._with_former(other)):
            if decision := self.by_rule[one.rule].get(match_key(*pair)):
                return decision
        return ""

    def _with_former(self, side: Side) -> list[Side]:
        if side.rule in self._former_ids:
            return [side, structs.replace(side, rule=self._former_ids[side.rule])]
        return [side]

    def covers(self, one: Side, other: Side) -> bool:
        """Return whether a ruling names the match between two sides."""
        return bool(self.decision_on(one, other))


class Dismissed(_RuledMatches):
    """The matches that stand dismissed."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, "dismissal")


class Confirmed(_RuledMatches):
    """The weaker matches that stand confirmed as conflicts."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, CONFIRMATION)


def _keys_in(ruling: Entry) -> list[str]:
    """Return the keys in a ruling. Anyone may have written its line, in any shape."""
    keys = ruling.data.get("matches")
    if not isinstance(keys, list | dict):
        return []
    return [key for key in keys if isinstance(key, str)]
