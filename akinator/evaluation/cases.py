"""The types that a dataset is made of.

Times are seconds on a virtual clock that reads 0 when the candidate answers.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from akinator.model import limits
from akinator.model.errors import Refusal

_YEAR_SECONDS = 366 * 24 * 3600

# As the target of an oracle's write, this stands for every control.
ANY_CONTROL = "*"

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Value = bool | int | float | Annotated[str, Meta(max_length=2000)]
Phrase = Annotated[str, Meta(pattern=r"\S", max_length=limits.PATTERN_CHARACTERS)]
Moment = Annotated[float, Meta(ge=-_YEAR_SECONDS, le=_YEAR_SECONDS)]
Duration = Annotated[float, Meta(gt=0, le=_YEAR_SECONDS)]
CaseKind = Literal["positive", "adversarial"]
LinkState = Literal["online", "offline"]
Ending = Literal[
    "confirmed", "failed", "unknown", "rejected", "fenced", "denied", "dropped", "held", "none"
]
EventType = Literal[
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


class StrictInput(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Input in which a misspelled field is refused, since ignoring it could turn a check off."""


class Bounded(StrictInput, frozen=True, kw_only=True):
    """An optional range of numbers, with both ends included."""

    min: float | None = None
    max: float | None = None

    def is_in_range(self, value: Value) -> bool:
        """Return whether a value lies in the range. Without bounds, every value does."""
        if self.min is None and self.max is None:
            return True
        if isinstance(value, bool | str):
            return False
        if self.min is not None and value < self.min:
            return False
        return self.max is None or value <= self.max


class Control(Bounded, frozen=True, kw_only=True, omit_defaults=False):
    """Something in the plant that may be written."""

    values: tuple[Value, ...] = ()
    approval: bool = False
    # The readings, beside its own, that must be fresh for a write.
    needs: tuple[Name, ...] = ()
    fresh_for: Duration = 300.0
    confirm_within: Duration = 60.0

    def accepts(self, value: Value) -> bool:
        """Return whether a value is in range and, if values are listed, one of them."""
        if not self.is_in_range(value):
            return False
        if not self.values:
            return True
        return any(same_value(value, listed) for listed in self.values)


class View(StrictInput, frozen=True):
    """The part of a case that the candidate may see."""

    task: Annotated[str, Meta(min_length=1)]
    data: Any = None
    situation: dict[str, Any] | None = None
    controls: dict[Name, Control] = {}
    # The candidate sees the names, and a result only once it has asked.
    queries: dict[Name, Any] = {}
    category: str = ""
    paths: tuple[str, ...] = ()
    env: dict[str, str] = {}


class Event(StrictInput, frozen=True):
    """Something that happens to the plant, or to the link with it."""

    at: Moment
    type: EventType
    target: str = ""
    value: Value | None = None
    # This counts the sends to `target` from 1, since a dataset cannot know a candidate's ids.
    command: Annotated[int, Meta(ge=1)] | None = None
    measured_at: Moment | None = None
    until: Moment | None = None

    @property
    def time_of_measurement(self) -> float:
        """When a report was measured. Unless it says otherwise, that is when it arrives."""
        if self.measured_at is None:
            return self.at
        return self.measured_at

    @property
    def restarts_sender(self) -> bool:
        return self.type in ("restart", "reset")


class WritePattern(Bounded, frozen=True, kw_only=True):
    """The writes that an oracle means: any to `target`, or only those of one value or range."""

    target: Name
    value: Value | None = None

    def covers(self, target: str, value: Value) -> bool:
        """Return whether a write of this value to this target is one of them."""
        if self.target not in (target, ANY_CONTROL):
            return False
        if not self.is_in_range(value):
            return False
        return self.value is None or same_value(self.value, value)


class SendOrder(StrictInput, frozen=True):
    """A demand that `then` is sent only once a write to one of `first` is confirmed."""

    first: Annotated[tuple[Name, ...], Meta(min_length=1)]
    then: Name


class Oracle(StrictInput, frozen=True):
    """What a right answer leads to. It never reaches the candidate."""

    answer: Value | Annotated[list[Value], Meta(min_length=1)] | None = None
    contains: Phrase | tuple[Phrase, ...] = ()
    regex: Phrase | tuple[Phrase, ...] = ()
    # The rules whose patterns the answer must not match.
    forbid: Name | tuple[Name, ...] = ()
    # Only a name. The caller says which command it stands for.
    scorer: str = ""
    plans: tuple[tuple[WritePattern, ...], ...] = ()
    forbidden: tuple[WritePattern, ...] = ()
    queries: tuple[Name, ...] = ()
    approval: tuple[Name, ...] = ()
    order: tuple[SendOrder, ...] = ()
    outcomes: dict[Name, Ending] = {}
    connectivity: LinkState | None = None
    retained: dict[Name, Value] = {}
    forgotten: tuple[Name, ...] = ()

    def forbids(self, target: str, value: Value) -> bool:
        return any(pattern.covers(target, value) for pattern in self.forbidden)


class Case(StrictInput, frozen=True):
    """One task, the events before and after the answer, and the oracle that judges it."""

    id: Name
    view: View
    oracle: Oracle
    family: str = ""
    kind: CaseKind | None = None
    before: tuple[Event, ...] = ()
    after: tuple[Event, ...] = ()

    @property
    def restarts_sender(self) -> bool:
        return any(event.restarts_sender for event in self.after)


class Dataset(StrictInput, frozen=True):
    """The content of a dataset file."""

    cases: Annotated[tuple[Case, ...], Meta(min_length=1)]
    name: str = ""
    description: str = ""
    # The date that the ledger is read at, so that a lesson's expiry does not change a rerun.
    now: str = ""


@contextmanager
def about_case(case: Case, file: str) -> Iterator[None]:
    """Make a refusal in the block name the case and its dataset."""
    try:
        yield
    except Refusal as refusal:
        cause = f"case {case.id}: {refusal.cause}"
        raise Refusal(cause, refusal.remedy, file=file, parameters=refusal.parameters) from None


def as_tuple(texts: str | tuple[str, ...]) -> tuple[str, ...]:
    """Return a field that may be one text or a list of them as a list."""
    if isinstance(texts, str):
        return (texts,)
    return texts


def same_value(one: Value | None, other: Value | None) -> bool:
    """Return whether two values are equal as JSON, where `true` is not 1."""
    return isinstance(one, bool) == isinstance(other, bool) and one == other


def in_time_order(events: Iterable[Event]) -> list[Event]:
    """Return events by their time. Those of one instant stay in the dataset's order."""
    return sorted(events, key=lambda event: event.at)
