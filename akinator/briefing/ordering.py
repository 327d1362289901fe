"""The order that rules and lessons declare for work."""

import re
from fnmatch import fnmatchcase

from msgspec import Struct

from akinator.knowledge.environment import Env, holding
from akinator.knowledge.validity import Validity
from akinator.model.documents import Knowledge, Rule
from akinator.store.context import Context
from akinator.store.queries.ordered import ordered


class Constraint(Struct, frozen=True):
    """Work that matches `first` comes before other work that matches `then`, says a record."""

    record: str
    first: str
    then: str

    def side(self, work: str) -> str:
        """`first`, `then` or nothing. Work that matches both belongs to the narrower pattern."""
        is_first, is_then = fnmatchcase(work, self.first), fnmatchcase(work, self.then)
        if is_first and is_then:
            return "first" if _narrowness(self.first) > _narrowness(self.then) else "then"
        return "first" if is_first else "then" if is_then else ""


def _narrowness(pattern: str) -> int:
    return len(pattern.replace("*", "")) + ("*" not in pattern)


def constraints(ctx: Context, here: Env) -> list[Constraint]:
    """Those of rules in force, and of accepted knowledge that holds here."""
    validity, records = Validity(ctx), ordered(ctx.index, ctx.docs)
    rules = [it for it in records if isinstance(it, Rule) and it.binds_people]
    knowledge = [
        it
        for it in records
        if isinstance(it, Knowledge) and it.in_force and not validity.has_expired(it)
    ]
    declaring: list[Rule | Knowledge] = [*rules, *holding(ctx, knowledge, here)]
    return [
        Constraint(it.id, _pattern(order.first), _pattern(order.then))
        for it in declaring
        for order in it.order
    ]


def _pattern(text: str) -> str:
    """People write "after all other `audit_*`"."""
    return re.sub(r"(?i)^(?:(?:all|any|every|the|other) )+", "", text).strip("`")
