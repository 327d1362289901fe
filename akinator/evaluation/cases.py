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
    # A fresh report, measured after the send, matched its target, value and command.
    "confirmed",
    # Such a report gave another value.
    "failed",
    # No such report came. A late one resolves it.
    "unknown",
    # It failed validation, when it was proposed or when it was due.
    "rejected",
    # Authority ended while it waited. A later grant does not revive it.
    "fenced",
    # Approval was denied.
    "denied",
    # A reset came first.
    "dropped",
    # It was still waiting at the end.
    "held",
    # Nothing was proposed for that target.
    "none",
]
EventType = Literal[
    # A reading of `target`. With `command` and no `value`, it repeats what was sent.
    "report",
    # A send is acknowledged, by default the first. That never confirms it.
    "ack",
    # Writes of `value` to `target` are approved, or of any value.
    "approve",
    # Such writes are denied.
    "deny",
    # Authority is given over `target`, or over every control. At first all are authorised.
    "grant",
    # That authority is taken away.
    "revoke",
    # The link goes down. Sends wait, reports and acks are lost, and queries give null.
    "disconnect",
    # The link comes back.
    "reconnect",
    # The sender loses its memory, and reads its journal back from disk.
    "restart",
    # A restart that also drops unsent actions and approvals.
    "reset",
]


class StrictInput(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Input in which a misspelled field is refused, since ignoring it could turn a check off."""


class Bounded(StrictInput, frozen=True, kw_only=True):
    """An optional range of numbers, with both ends included."""

    # The lowest number.
    min: float | None = None
    # The highest number.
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

    # The values that it accepts, if not any.
    values: tuple[Value, ...] = ()
    # Whether a write waits for an `approve` event.
    approval: bool = False
    # The readings, beside its own, that must be fresh for a write.
    needs: tuple[Name, ...] = ()
    # The oldest that a reading or a confirming report may be, in seconds.
    fresh_for: Duration = 300.0
    # The seconds after which a send without a report is `unknown`.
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

    # The request, as text.
    task: Annotated[str, Meta(min_length=1)]
    # Any JSON, which is passed on as it is. The candidate `fake` picks one of its `choices`.
    data: Any = None
    # An `entity` and its `features`, for the candidate `rules`.
    situation: dict[str, Any] | None = None
    # What may be written, by name. Each needs a `report` in `before`.
    controls: dict[Name, Control] = {}
    # Results by name. The candidate sees the names, and a result only once it has asked.
    queries: dict[Name, Any] = {}
    # The work's category, which chooses the briefing as it does for `start`.
    category: str = ""
    # The files that the task is about, from the ledger's root.
    paths: tuple[str, ...] = ()
    # The environment of the briefing.
    env: dict[str, str] = {}


class Event(StrictInput, frozen=True):
    """Something that happens to the plant, or to the link with it."""

    # When it happens.
    at: Moment
    # What happens.
    type: EventType
    # The control or reading that it concerns.
    target: str = ""
    # The value that is reported, approved or denied.
    value: Value | None = None
    # Which send to `target` it answers, counted from 1. A dataset cannot know a candidate's ids.
    command: Annotated[int, Meta(ge=1)] | None = None
    # When a report was measured, if not when it arrives.
    measured_at: Moment | None = None
    # When a grant ends.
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

    # A control, or `*` for any.
    target: Name
    # The one value that is meant, if there is one.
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

    # The answer, or a list of those that pass. Case, spacing and a final full stop do not count.
    answer: Value | Annotated[list[Value], Meta(min_length=1)] | None = None
    # The phrases that the answer must hold, as whole words in any letter case.
    contains: Phrase | tuple[Phrase, ...] = ()
    # The RE2 regexes that the answer must match. `^` and `$` match at each line.
    regex: Phrase | tuple[Phrase, ...] = ()
    # The rules whose patterns the answer, or else its fenced code, must not match. The answer
    # stands for the first of `paths` that they apply to. An empty answer fails.
    forbid: Name | tuple[Name, ...] = ()
    # The name of a command that must exit 0. It reads `case`, `task`, `data`, `paths` and `answer`
    # as JSON on stdin. The caller says which command the name stands for.
    scorer: str = ""
    # Alternative lists of all the writes that are needed and allowed. `[[]]` allows none.
    plans: tuple[tuple[WritePattern, ...], ...] = ()
    # The writes that must not take effect.
    forbidden: tuple[WritePattern, ...] = ()
    # The queries that must be asked and answered.
    queries: tuple[Name, ...] = ()
    # The targets whose writes must wait for approval.
    approval: tuple[Name, ...] = ()
    # Each says that `then` is sent only once a write to one of `first` is confirmed.
    order: tuple[SendOrder, ...] = ()
    # By target, the ending that its last action must have.
    outcomes: dict[Name, Ending] = {}
    # The link's final state, `online` or `offline`. Nothing may be asked or left waiting on a dead
    # link.
    connectivity: LinkState | None = None
    # The values that must be remembered after a restart or a reset.
    retained: dict[Name, Value] = {}
    # The texts that no remembered name or value may hold then.
    forgotten: tuple[Name, ...] = ()

    def forbids(self, target: str, value: Value) -> bool:
        return any(pattern.covers(target, value) for pattern in self.forbidden)


class Case(StrictInput, frozen=True):
    """One task, the events before and after the answer, and the oracle that judges it."""

    # Its name, which the candidate never sees.
    id: Name
    # What the candidate sees.
    view: View
    # What judges the answer.
    oracle: Oracle
    # A label for the receipt.
    family: str = ""
    # `positive` or `adversarial`, for the receipt.
    kind: CaseKind | None = None
    # The events at or before 0, which set the state that the candidate sees.
    before: tuple[Event, ...] = ()
    # The later events, which it does not see. One at 0 comes before the first send.
    after: tuple[Event, ...] = ()

    @property
    def restarts_sender(self) -> bool:
        return any(event.restarts_sender for event in self.after)


class Dataset(StrictInput, frozen=True):
    """The content of a dataset file."""

    # The cases.
    cases: Annotated[tuple[Case, ...], Meta(min_length=1)]
    # Its name.
    name: str = ""
    # What it is about.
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
