"""The two sides of a match: the key that names it, and whether it stands dismissed."""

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
        return cls(
            mandate.text, rule.file, mandate.line, mandate.heading, rule.id, rule.scope, rule.source
        )


def key(one: Side, other: Side) -> str:
    """Names a match for as long as both mandates and both scopes stay as they are."""
    ours, theirs = ("\0".join((it.rule, it.text, *sorted(it.scope))) for it in (one, other))
    both = f"{ours}\n{theirs}" if ours < theirs else f"{theirs}\n{ours}"
    return f"{crc32(both.encode()):08x}"


class Dismissed:
    """What the dismissals that no one has withdrawn cover."""

    def __init__(self, ctx: Context) -> None:
        self.rules: dict[
            str, dict[str, str]
        ] = {}  # for each rule, its dismissed keys and the decision on each
        for ruling in ctx.log.rulings("dismissal"):
            for rule in ruling.refs:
                self.rules.setdefault(rule, {}).update(
                    dict.fromkeys(listed(ruling, "matches"), ruling.id)
                )

    def covers(self, one: Side, other: Side) -> bool:
        return (
            one.rule in self.rules
            and other.rule in self.rules
            and key(one, other) in self.rules[one.rule]
        )


def listed(ruling: Entry, field: str) -> list[str]:
    """The names in a field of a log line, which anyone may have written."""
    value = ruling.data.get(field)
    return [it for it in value if isinstance(it, str)] if isinstance(value, list | dict) else []
