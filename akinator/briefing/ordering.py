"""The order that rules and lessons declare for work."""

import re
from typing import Literal, NamedTuple

from msgspec import Struct

from akinator.briefing.work_names import WorkNames
from akinator.knowledge.environment import Env
from akinator.knowledge.origins import holding
from akinator.knowledge.validity import Validity
from akinator.model.documents import Document, Knowledge, Rule
from akinator.store.context import Context
from akinator.store.links import AREAS

# People write "after all other `audit_*`".
_LEADING_WORDS = r"(?i)^(?:(?:all|any|every|the|other) )+"
_WITH_ORDER = "SELECT id FROM docs INDEXED BY docs_with_order WHERE has_order AND type = ?"


class Sides(NamedTuple):
    """The names of the work that comes first, and of the work that waits for it."""

    first: set[str]
    then: set[str]


class Constraint(Struct, frozen=True):
    """A record's demand that work matching `first` comes before other work matching `then`."""

    record: str
    first: str
    then: str

    def side(self, work: str) -> Literal["first", "then"] | None:
        """Return the side that one piece of work is on."""
        sides = self.sides(WorkNames([work]))
        if sides.first:
            return "first"
        return "then" if sides.then else None

    def sides(self, names: WorkNames) -> Sides:
        """Return the work on each side. Work that matches both is on the narrower one."""
        first = set(names.matching(self.first))
        then = set(names.matching(self.then))
        if _narrowness(self.first) > _narrowness(self.then):
            return Sides(first, then - first)
        return Sides(first - then, then)


def _narrowness(pattern: str) -> int:
    """Count a pattern's fixed characters, so that `audit` is narrower than `audit*`."""
    if "*" not in pattern:
        return len(pattern) + 1
    return len(pattern) - pattern.count("*")


def constraints(ctx: Context, here: Env) -> list[Constraint]:
    """Return the constraints of rules in force, and of accepted knowledge that holds here."""
    validity = Validity(ctx)
    rules = []
    knowledge = []
    for record in (*_with_order(ctx, "rule"), *_with_order(ctx, "knowledge")):
        if isinstance(record, Rule) and record.binds_people:
            rules.append(record)
        elif isinstance(record, Knowledge) and record.in_force and not validity.has_expired(record):
            knowledge.append(record)

    declaring: list[Rule | Knowledge] = [*rules, *holding(ctx, knowledge, here)]
    found = []
    for record in declaring:
        for order in record.order:
            found.append(Constraint(record.id, _pattern(order.first), _pattern(order.then)))
    return found


def _with_order(ctx: Context, record_type: str) -> list[Document]:
    """Return the few records that declare an order, without decoding all the others."""
    ctx.index.need(*AREAS[record_type])
    rows = ctx.index.query(_WITH_ORDER, record_type)
    return ctx.docs.with_ids(record_type, (record_id for (record_id,) in rows))


def _pattern(text: str) -> str:
    return re.sub(_LEADING_WORDS, "", text).strip("`")
