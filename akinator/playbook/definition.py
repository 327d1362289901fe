"""A rule as Playbook v1 spells it, with the limits of the runtime's schema.

The `playbook:` block of a rule file has the same shape, without `mode`.
"""

import hashlib
import sys
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from akinator.playbook.cel_text import tokens
from akinator.playbook.conditions import Features

MAX_SOURCES = 64
RAREST_AUDITS = 1000
HIGHEST_RATE_CAP = 100_000
DIGEST_PATTERN = r"^sha256:[0-9a-f]{64}\Z"
# What a model answers when it makes no claim. Every spec has it, and no rule may give it.
UNKNOWN_DIAGNOSIS = "unknown"

Label = Annotated[str, Meta(min_length=1, max_length=128)]
AuditRate = Annotated[int, Meta(ge=0, le=RAREST_AUDITS)]
RateCap = Annotated[int, Meta(ge=1, le=HIGHEST_RATE_CAP)]
_Code = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_]{0,62}\Z")]
_Digest = Annotated[str, Meta(pattern=DIGEST_PATTERN)]
_Episode = Annotated[str, Meta(min_length=1, max_length=256)]
_Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]


class PlaybookAnswer(NamedTuple):
    """What a model or a rule says about a situation. No intent means no action."""

    diagnosis: str
    intent: str = ""
    preset: str = ""

    def __str__(self) -> str:
        if self.preset:
            return f"{self.diagnosis}: {self.intent} ({self.preset})"
        return f"{self.diagnosis}: {self.intent or 'no action'}"


class RuntimeShape(
    Struct, frozen=True, rename="camel", forbid_unknown_fields=True, omit_defaults=True
):
    """A part of Playbook v1. The runtime refuses unknown keys, so they are refused here too."""


class Range(RuntimeShape, frozen=True):
    """The values of a feature from `min` to `max`, both included."""

    min: _Finite
    max: _Finite


class Recommendation(RuntimeShape, frozen=True):
    """The action that a rule takes."""

    intent: _Code
    preset: Label


class PinnedKind(RuntimeShape, frozen=True):
    """The kind of entity that a rule is for. The digest changes when its probes do."""

    name: Label
    digest: _Digest | None = None


class ShadowExit(RuntimeShape, frozen=True):
    """A rule leaves shadow with at least `agreeing` situations, and at most `disagreeing`."""

    agreeing: Annotated[int, Meta(ge=1, le=10_000)]
    disagreeing: Annotated[int, Meta(ge=0, le=10_000)]


class Provenance(RuntimeShape, frozen=True, omit_defaults=False):
    """The cases that a rule was learned from, and the digest that was approved."""

    source_episodes: Annotated[tuple[_Episode, ...], Meta(max_length=MAX_SOURCES)] = ()
    approval_digest: _Digest | UnsetType = UNSET


class Definition(RuntimeShape, frozen=True, kw_only=True):
    """One rule.

    :ivar envelope: Each feature's range over the source cases.
    :ivar cap: The wider ranges outside which the rule does not answer.
    :ivar shadow_exit: Without one, the rule stays in shadow.
    :ivar audit_every: With none, 0 or 1, every answer is audited.
    """

    id: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_.-]{0,127}\Z")]
    version: Annotated[int, Meta(ge=1)]
    diagnosis_code: _Code
    when: Annotated[str, Meta(min_length=1)]
    recommend: Recommendation
    envelope: Annotated[dict[str, Range], Meta(max_length=32)] = {}
    cap: Annotated[dict[str, Range], Meta(max_length=32)] = {}
    pinned_kind: PinnedKind
    mode: str = ""
    shadow_exit: ShadowExit | None = None
    audit_every: AuditRate | None = None
    rate_cap_per_hour: RateCap
    provenance: Provenance
    reads: list[Any] | None = None

    @property
    def answer(self) -> PlaybookAnswer:
        return PlaybookAnswer(self.diagnosis_code, self.recommend.intent, self.recommend.preset)

    @property
    def digest(self) -> str:
        """A digest of all that decides when the rule acts and what it does."""
        # Logged approvals hold this digest, so a change of this layout would void them all.
        behaviour = (self.id, self.answer, tokens(self.when), self.cap, self.pinned_kind)
        safeguards = (self.shadow_exit, self.audit_every or 0, self.rate_cap_per_hour)
        encoded = msgspec.json.encode((behaviour, safeguards), order="sorted")
        return f"sha256:{hashlib.sha256(encoded).hexdigest()}"

    def feature_outside_cap(self, features: Features) -> str:
        """Return the first capped feature that is missing or outside its cap, if there is one."""
        for name, limits in self.cap.items():
            if name not in features or not limits.min <= features[name] <= limits.max:
                return name
        return ""
