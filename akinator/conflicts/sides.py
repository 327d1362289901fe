"""The two sides of a match, the key that names it, and the keys that stand dismissed."""

from zlib import crc32

from msgspec import Struct

from akinator.model.documents import Mandate, Rule
from akinator.model.entries import Entry
from akinator.store.context import Context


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
    # Dismissals in the log hold these keys, so the way in which they are made must never change.
    both = "\n".join(sorted([_identity(one), _identity(other)]))
    return f"{crc32(both.encode()):08x}"


def _identity(side: Side) -> str:
    return "\0".join([side.rule, side.text, *sorted(side.scope)])


class Dismissed:
    """The matches that stand dismissed: those of the dismissals that no one has withdrawn."""

    def __init__(self, ctx: Context) -> None:
        # For each rule's id, the keys of its dismissed matches, and the decision on each.
        self.by_rule: dict[str, dict[str, str]] = {}
        for ruling in ctx.log.rulings("dismissal"):
            decisions = dict.fromkeys(_keys_in(ruling), ruling.id)
            for rule in ruling.refs:
                self.by_rule.setdefault(rule, {}).update(decisions)

    def covers(self, one: Side, other: Side) -> bool:
        """Return whether the match between two sides is dismissed."""
        if one.rule not in self.by_rule or other.rule not in self.by_rule:
            return False
        return match_key(one, other) in self.by_rule[one.rule]


def _keys_in(ruling: Entry) -> list[str]:
    """Return the keys in a dismissal. Anyone may have written its line, in any shape."""
    keys = ruling.data.get("matches")
    if not isinstance(keys, list | dict):
        return []
    return [key for key in keys if isinstance(key, str)]
