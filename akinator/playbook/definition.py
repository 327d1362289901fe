"""A rule as Playbook v1 spells it. The `playbook:` block of a rule file has the same shape, less `mode`."""

import hashlib
import sys
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from akinator.playbook.conditions import Features, tokens

MAX_SOURCES = 64
DIGEST_PATTERN = r"^sha256:[0-9a-f]{64}\Z"
Label = Annotated[str, Meta(min_length=1, max_length=128)]
_Name = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_]{0,62}\Z")]
_Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]


class PlaybookAnswer(NamedTuple):
    """What a reasoner or a rule says. No intent means no action."""

    diagnosis: str
    intent: str = ""
    preset: str = ""

    def __str__(self) -> str:
        action = f"{self.intent} ({self.preset})" if self.preset else self.intent
        return f"{self.diagnosis}: {action or 'no action'}"


class Shape(Struct, frozen=True, rename="camel", forbid_unknown_fields=True, omit_defaults=True):
    """The runtime refuses unknown keys, and so does everything that it will read."""


class Range(Shape, frozen=True):
    min: _Finite
    max: _Finite


class Recommend(Shape, frozen=True):
    intent: _Name
    preset: Label


class Kind(Shape, frozen=True):
    name: Label
    digest: Annotated[str, Meta(pattern=DIGEST_PATTERN)] | None = None


class ShadowExit(Shape, frozen=True):
    agreeing: Annotated[int, Meta(ge=1, le=10_000)]
    disagreeing: Annotated[int, Meta(ge=0, le=10_000)]


class Provenance(Shape, frozen=True, omit_defaults=False):
    source_episodes: Annotated[
        tuple[Annotated[str, Meta(min_length=1, max_length=256)], ...], Meta(max_length=MAX_SOURCES)
    ] = ()
    approval_digest: Annotated[str, Meta(pattern=DIGEST_PATTERN)] | msgspec.UnsetType = (
        msgspec.UNSET
    )


class Definition(Shape, frozen=True, kw_only=True):
    id: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_.-]{0,127}\Z")]
    version: Annotated[int, Meta(ge=1)]
    diagnosis_code: _Name
    when: Annotated[str, Meta(min_length=1)]
    recommend: Recommend
    envelope: Annotated[dict[str, Range], Meta(max_length=32)] = {}
    cap: Annotated[dict[str, Range], Meta(max_length=32)] = {}
    pinned_kind: Kind
    mode: str = ""
    shadow_exit: ShadowExit | None = None
    audit_every: Annotated[int, Meta(ge=0, le=1000)] | None = None
    rate_cap_per_hour: Annotated[int, Meta(ge=1, le=100_000)]
    provenance: Provenance
    reads: list[Any] | None = None

    @property
    def answer(self) -> PlaybookAnswer:
        return PlaybookAnswer(self.diagnosis_code, self.recommend.intent, self.recommend.preset)

    @property
    def digest(self) -> str:
        """Of all that decides when the rule acts and what it does. An approval is bound to it."""
        meaning = (
            (self.id, self.answer, tokens(self.when), self.cap, self.pinned_kind),
            (self.shadow_exit, self.audit_every or 0, self.rate_cap_per_hour),
        )
        return "sha256:" + hashlib.sha256(msgspec.json.encode(meaning, order="sorted")).hexdigest()

    def outside(self, features: Features) -> str:
        """The first capped feature that is missing or outside its cap."""
        for name, limits in self.cap.items():
            if name not in features or not limits.min <= features[name] <= limits.max:
                return name
        return ""


def envelope_of(readings: list[Features], names: list[str]) -> dict[str, Range]:
    """Each feature's range over the readings that have it."""
    columns = {name: [it[name] for it in readings if name in it] for name in sorted(names)}
    return {name: Range(min(values), max(values)) for name, values in columns.items() if values}


def cap_of(envelope: dict[str, Range], margin: float) -> dict[str, Range]:
    """Widened by a share of the values' size. A share of the range's width gives caps too tight ever to fire."""
    room = {name: margin * max(abs(it.min), abs(it.max)) for name, it in envelope.items()}
    return {
        name: Range(
            min(it.min, _tidy(it.min - room[name])), max(it.max, _tidy(it.max + room[name]))
        )
        for name, it in envelope.items()
    }


def _tidy(value: float) -> float:
    """Without the noise of binary arithmetic: 2.484, not 2.4839999999999995."""
    return float(f"{value:.14g}")
