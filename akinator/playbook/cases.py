"""A case: a situation, what a model answered, and what followed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from akinator.model.errors import Refusal
from akinator.playbook.conditions import Features
from akinator.playbook.definition import PlaybookAnswer
from akinator.playbook.situations import Situation, readings_of, time_of
from akinator.playbook.spec import Spec

CaseStanding = Literal["verified", "failed", "pending", "unknown", "no action"]

_MOST_NAMED = 5


class CaseSequel(Struct, frozen=True, omit_defaults=True):
    """What is known to have followed an answer. `closing` holds the features at `closed_at`."""

    acknowledged: bool = False
    closed_at: int | None = None
    closing: dict[str, float | bool] = {}
    reopened_at: int | None = None

    def updated(self, later: "CaseSequel") -> "CaseSequel":
        """Return both together. Sending an early version of a case again takes nothing back."""
        return CaseSequel(
            acknowledged=self.acknowledged or later.acknowledged,
            closed_at=_latest_known(self.closed_at, later.closed_at),
            closing=self.closing | later.closing,
            reopened_at=_latest_known(self.reopened_at, later.reopened_at),
        )


class PlaybookCase(Struct, kw_only=True):
    """A recorded case, and whether its answer was verified.

    :ivar watched: The approvals, in force when it was recorded, of the rules that matched it.
    :ivar fires: For each rule that answered this situation, the decision that logs it.
    :ivar reported: `confirmed` or `failed`, when someone gave it an outcome of their own.
    :ivar reason: Why it has its standing.
    :ivar occasion: A name that all the answers to one situation share.
    :ivar needed: The other answer that mended this situation later, or that this one waits on.
    :ivar shifted: The context features that the action moved, which can hide the trouble.
    """

    id: str
    situation: Situation
    answer: PlaybookAnswer
    sequel: CaseSequel = CaseSequel()
    watched: tuple[str, ...] = ()
    fires: dict[str, str] = {}
    reported: str = ""
    # `judging.judge` fills in the rest.
    standing: CaseStanding = "pending"
    reason: str = ""
    occasion: str = ""
    needed: PlaybookAnswer | None = None
    shifted: tuple[str, ...] = ()

    @property
    def is_verified(self) -> bool:
        return self.standing == "verified"

    @property
    def label(self) -> str:
        parts = [self.situation.entity, str(self.answer)]
        # An answer without an action says so itself.
        if self.answer.intent:
            parts.append(self.standing)
        return f"{self.id} ({', '.join(parts)})"

    @property
    def is_settled(self) -> bool:
        """Whether all is known that can be. No outcome follows on "no action"."""
        return self.standing not in ("pending", "unknown")


def sequel_of(fields: Mapping[str, Any], spec: Spec) -> CaseSequel:
    """Return the sequel in a line of input or in a logged sequel's data, which look the same."""
    acknowledged = fields.get("acknowledged") or False
    if not isinstance(acknowledged, bool):
        raise Refusal("`acknowledged` is not true, false or null", "Correct the line.")
    return CaseSequel(
        acknowledged=acknowledged,
        closed_at=_optional_time(fields, "closed_at"),
        closing=readings_of(fields.get("closing") or {}, spec, "closing"),
        reopened_at=_optional_time(fields, "reopened_at"),
    )


def in_event_order(cases: Iterable[PlaybookCase]) -> list[PlaybookCase]:
    return sorted(cases, key=lambda case: (case.situation.at, case.id))


def readings_in(cases: Iterable[PlaybookCase]) -> list[Features]:
    return [case.situation.features for case in cases]


def count_situations(cases: Iterable[PlaybookCase]) -> int:
    """Return how many situations these cases are about. One that was answered twice counts once."""
    return len({case.occasion for case in cases})


def count_verified(cases: Iterable[PlaybookCase], answer: PlaybookAnswer) -> int:
    """Return in how many situations an answer was verified."""
    return count_situations(case for case in cases if case.answer == answer and case.is_verified)


def name_some(cases: Sequence[PlaybookCase]) -> str:
    """Return the labels of the first few cases, and how many more there are."""
    labels = ", ".join(case.label for case in cases[:_MOST_NAMED])
    if len(cases) > _MOST_NAMED:
        return f"{labels} and {len(cases) - _MOST_NAMED} more"
    return labels


def why_unverified(cases: Sequence[PlaybookCase]) -> Iterator[str]:
    """Yield a line for each standing that keeps an action from counting, with its latest case."""
    for standing in ("pending", "unknown", "failed"):
        found = [case for case in cases if case.standing == standing]
        if found:
            latest = found[-1]
            example = f"{latest.id} on {latest.situation.entity}: {latest.reason}"
            yield f"{len(found):,} {standing}, such as {example}."


def _optional_time(fields: Mapping[str, Any], name: str) -> int | None:
    if not fields.get(name):
        return None
    return time_of(fields[name], name)


def _latest_known(earlier: int | None, later: int | None) -> int | None:
    return earlier if later is None else later
