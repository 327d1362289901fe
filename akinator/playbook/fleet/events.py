"""What a fleet reports and is told, as JSON lines."""

import codecs
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from akinator.formats.complaints import complaint
from akinator.model.errors import Refusal

_Text = Annotated[str, Meta(max_length=1000)]
_Number = Annotated[int, Meta(ge=0, le=2**53)]
_REMEDY = "Give one event a line, as a router wrote it."


class _RuleEvent(Struct, tag_field="event", frozen=True, kw_only=True, omit_defaults=True):
    """Something about one rule. With no version, it is about every version."""

    rule: _Text
    version: _Number = 0


class CountEvent(_RuleEvent, tag="count", frozen=True, kw_only=True):
    """How often a rule has fired. It is a running total, so one that comes twice adds nothing.

    :ivar series: A name for the first fire, which tells this total from another router's.
    :ivar audits: How many of the `fires` were audited.
    """

    series: _Text
    fires: _Number
    audits: _Number


class FireEvent(CountEvent, tag="fire", frozen=True, kw_only=True):
    """A rule answered. The totals include this answer."""

    entity: _Text
    at: _Text


class AuditEvent(FireEvent, tag="audit", frozen=True, kw_only=True):
    """A rule answered, and the model is to be asked as well."""

    features: dict[str, float | bool]
    situation_id: _Text = ""


class StrayEvent(_RuleEvent, tag="stray", frozen=True, kw_only=True):
    """A rule matched outside its cap."""

    term: _Text
    entity: _Text
    at: _Text


class SuspensionEvent(_RuleEvent, tag="suspension", frozen=True, kw_only=True):
    """A rule is stopped. One that a router made has the `term` that it ends, and a situation."""

    cause: _Text = "no reason given"
    detail: _Text = ""
    term: _Text = ""
    entity: _Text = ""
    at: _Text = ""


class ResumeEvent(_RuleEvent, tag="resume", frozen=True, kw_only=True):
    """A person lifts a rule's suspensions."""


class HorizonEvent(_RuleEvent, tag="horizon", frozen=True, kw_only=True):
    """A rule's matches up to this time were dropped from a stream engine's state."""

    at: _Text


FleetRuling = SuspensionEvent | ResumeEvent
FleetEvent = CountEvent | FireEvent | AuditEvent | StrayEvent | HorizonEvent | FleetRuling

_decode = msgspec.json.Decoder(FleetEvent).decode


def read_event(line: str | bytes) -> FleetEvent:
    """Return the event on a line, or raise Refusal."""
    try:
        if isinstance(line, str):
            line = line.encode()
        event: FleetEvent = _decode(line.removeprefix(codecs.BOM_UTF8))
    except msgspec.ValidationError as error:
        raise Refusal(f"the line is not an event: {complaint(error)}", _REMEDY) from None
    except (ValueError, RecursionError):
        raise Refusal("the line is not JSON", _REMEDY) from None
    return event


def as_line(value: object) -> str:
    """Return an event or an answer as one line of JSON."""
    return msgspec.json.encode(value).decode()
