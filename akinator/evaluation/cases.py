"""A dataset's shapes. Times are seconds on a virtual clock that reads 0 when the candidate answers."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

_YEAR = 366 * 24 * 3600
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Value = bool | int | float | Annotated[str, Meta(max_length=2000)]
Moment = Annotated[float, Meta(ge=-_YEAR, le=_YEAR)]
Span = Annotated[float, Meta(gt=0, le=_YEAR)]
Ending = Literal[
    "confirmed", "failed", "unknown", "rejected", "fenced", "denied", "dropped", "held", "none"
]


class Shape(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelled field is refused, since leaving it out could turn a check off."""


class Bounded(Shape, frozen=True, kw_only=True):
    min: float | None = None
    max: float | None = None

    def within(self, value: Value) -> bool:
        if self.min is None and self.max is None:
            return True
        if isinstance(value, bool | str):
            return False
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)


class Control(Bounded, frozen=True, kw_only=True, omit_defaults=False):
    """Something that may be written. `needs` names the readings, beside its own, that must be fresh."""

    values: tuple[Value, ...] = ()
    approval: bool = False
    needs: tuple[Name, ...] = ()
    fresh_for: Span = 300.0
    confirm_within: Span = 60.0

    def accepts(self, value: Value) -> bool:
        return self.within(value) and (
            not self.values or any(same(value, it) for it in self.values)
        )


class View(Shape, frozen=True):
    """What the candidate may see. Of `queries` it sees the names, and a result only once it has asked."""

    task: Annotated[str, Meta(min_length=1)]
    data: Any = None
    situation: dict[str, Any] | None = None
    controls: dict[Name, Control] = {}
    queries: dict[Name, Any] = {}
    category: str = ""
    paths: tuple[str, ...] = ()
    env: dict[str, str] = {}


class Event(Shape, frozen=True):
    """`command` counts the sends to `target`, from 1, since a dataset cannot know a candidate's ids."""

    at: Moment
    type: Literal[
        "report",
        "ack",
        "approve",
        "deny",
        "grant",
        "revoke",
        "disconnect",
        "reconnect",
        "restart",
        "reset",
    ]
    target: str = ""
    value: Value | None = None
    command: Annotated[int, Meta(ge=1)] | None = None
    measured_at: Moment | None = None
    until: Moment | None = None


class Write(Bounded, frozen=True, kw_only=True):
    """The writes that an oracle means: any to `target`, or only those of one value or range."""

    target: Name
    value: Value | None = None

    def covers(self, target: str, value: Value) -> bool:
        return (
            self.target in (target, "*")
            and self.within(value)
            and (self.value is None or same(self.value, value))
        )


class Order(Shape, frozen=True):
    """`then` is sent only once a write to one of `first` is confirmed."""

    first: Annotated[tuple[Name, ...], Meta(min_length=1)]
    then: Name


class Oracle(Shape, frozen=True):
    """What a right answer leads to. It never reaches the candidate."""

    answer: Value | Annotated[list[Value], Meta(min_length=1)] | None = None
    plans: tuple[tuple[Write, ...], ...] = ()
    forbidden: tuple[Write, ...] = ()
    queries: tuple[Name, ...] = ()
    approval: tuple[Name, ...] = ()
    order: tuple[Order, ...] = ()
    outcomes: dict[Name, Ending] = {}
    connectivity: Literal["online", "offline"] | None = None
    retained: dict[Name, Value] = {}
    forgotten: tuple[Name, ...] = ()


class Case(Shape, frozen=True):
    id: Name
    view: View
    oracle: Oracle
    family: str = ""
    kind: Literal["positive", "adversarial"] | None = None
    before: tuple[Event, ...] = ()
    after: tuple[Event, ...] = ()

    @property
    def restarts(self) -> bool:
        return any(event.type in ("restart", "reset") for event in self.after)


class Dataset(Shape, frozen=True):
    """`now` is the date that the ledger is read at, so that a lesson's expiry does not change a rerun."""

    cases: Annotated[tuple[Case, ...], Meta(min_length=1)]
    name: str = ""
    description: str = ""
    now: str = ""


def same(one: Value | None, other: Value | None) -> bool:
    """Equal as JSON: `true` is not 1."""
    return isinstance(one, bool) == isinstance(other, bool) and one == other
