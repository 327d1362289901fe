"""The classes of log record that playbooks write, and what each keeps in `data`."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from akinator.model import ids
from akinator.model.entries import Entry
from akinator.model.times import parse_time, stamp
from akinator.playbook.situations import Situation, spell_time
from akinator.store.context import Context

T = TypeVar("T")

# A case is a decision for its diagnosis, an act for its intent, and observations of what followed.
CASE = "playbook-case"
SEQUEL = "playbook-sequel"

# A router logs a decision for each answer of a rule, and an observation for a match outside a cap.
FIRE = "playbook-fire"
STRAY = "playbook-stray"

# Of a fleet's fires only the audits are logged. An observation holds the total of them all.
COUNT = "playbook-count"

# Rulings on a rule, which is always the first of their refs.
APPROVAL = "playbook-approval"
REJECTION = "playbook-rejection"
ACTIVATION = "playbook-activation"
SUSPENSION = "playbook-suspension"
RESUME = "playbook-resume"

# What the runtime's file held at an export or an import.
EXCHANGE = "playbook-exchange"

# The first kind digest that the ledger learned. Records from before it are taken to be of it.
FIRST_KIND = "playbook-kind"
FIRST_KIND_ID = ids.derived_id("decision", FIRST_KIND)


class SituationData(Struct, frozen=True, omit_defaults=True, gc=False):
    """A situation as a case, a fire or a stray holds it."""

    entity: str
    at: str
    features: dict[str, float | bool] = {}
    situation_id: str = ""
    # Only a case has these four. `PlaybookCase` describes the last two.
    kind_digest: str = ""
    diagnosis: str = ""
    watched: tuple[str, ...] = ()
    fires: dict[str, str] = {}
    # Only a fire has this.
    audit: bool = False
    # Only a stray has this.
    term: str = ""


class RulingData(Struct, frozen=True, omit_defaults=True):
    """What a ruling on a rule was about.

    :ivar digest: The definition that an approval is bound to.
    :ivar imported: Whether the approval is the runtime's.
    :ivar verified: How many verified situations a rejected answer had.
    :ivar cases: The objections that this ruling has dealt with.
    """

    digest: str = ""
    version: int = 0
    imported: bool = False
    verified: int = 0
    cases: tuple[str, ...] = ()


def data_of(entry: Entry, shape: type[T]) -> T | None:
    """Return a record's data, or None if it has another shape. Readers go on without it."""
    try:
        return msgspec.convert(entry.data, shape)
    except msgspec.ValidationError:
        return None


def ruling_data(ruling: Entry) -> RulingData:
    return data_of(ruling, RulingData) or RulingData()


def as_data(value: Struct) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.to_builtins(value)
    return data


def situation_data(situation: Situation, **more: Any) -> dict[str, Any]:
    """Return the `data` of a record about a situation, with more fields of `SituationData`."""
    at = spell_time(situation.at)
    return as_data(SituationData(situation.entity, at, situation.features, situation.id, **more))


# These ids are derived, so that what comes twice, in any clone, is stored once.


def case_id(situation: Situation, diagnosis: str) -> str:
    """Return a case's id. It takes in the diagnosis, since an audit gives a second answer."""
    return ids.derived_id("decision", CASE, situation.entity, str(situation.at), diagnosis)


def act_id(case: str) -> str:
    return ids.derived_id("act", CASE, case)


def fire_id(rule: str, situation: Situation) -> str:
    return ids.derived_id("decision", FIRE, rule, situation.entity, str(situation.at))


def stray_id(term: str, situation: Situation) -> str:
    return ids.derived_id("observation", STRAY, term, situation.entity, str(situation.at))


def time_after(ctx: Context, earlier: Iterable[Entry]) -> str:
    """Return now, or just after these records, so that a fixed or slow clock keeps the order."""
    latest = max((entry.at for entry in earlier), default="")
    now = stamp(ctx.now())
    if now > latest:
        return now
    return stamp(parse_time(latest) + timedelta(milliseconds=1))
