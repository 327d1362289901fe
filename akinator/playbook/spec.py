"""What promotion needs to know about a domain. `spec_file` reads it from a SituationSpec."""

from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

# Durations and event times are in milliseconds.
HOUR = 3_600_000
DAY = 24 * HOUR

Share = Annotated[float, Meta(ge=0, le=1000)]


class RecoveryCheck(Struct, frozen=True):
    """The reading that must come back to within `tolerance` of its baseline."""

    reading: str
    baseline: str
    tolerance: Share


class Intent(Struct, frozen=True, rename="camel"):
    """An action that the runtime can take."""

    type: str
    risk: Annotated[str, Meta(pattern=r"^[Rr]\d$")]
    emergency: bool = False
    safety_function: bool = False
    presets: dict[str, Any] = {}
    rate_limit_per_hour: int = 0


class AllowedAction(NamedTuple):
    """An action that the spec allows for a diagnosis. No preset means any preset."""

    intent: str
    preset: str


class Spec(Struct, frozen=True, kw_only=True):
    """A domain.

    :ivar kind: The kind of entity.
    :ivar features: Each operator output, and whether it is a flag and not a number.
    :ivar baselines: For a reading, the slower feature that is the entity's own normal.
    :ivar facts: For a feature, its key among the facts of a snapshot.
    :ivar unreported: The flags that no reducer copies into a snapshot.
    :ivar settle: For a diagnosis, the time within which its action must have worked.
    :ivar recovery: For a diagnosis, how to tell that its action worked.
    :ivar remedies: For a diagnosis, the only actions that a rule may take.
    :ivar context: The features that describe the duty that an entity is on, such as its load.
    :ivar margin: The share of a value by which a cap is wider than what was seen.
    :ivar shadow_agreeing: The agreeing situations that take a new rule out of shadow.
    :ivar misspelled_remedies: The diagnoses whose `remedyMap` value is not an array of names.
    """

    name: str
    kind: str
    features: dict[str, bool]
    baselines: dict[str, str]
    facts: dict[str, str]
    unreported: tuple[str, ...]
    diagnoses: tuple[str, ...]
    intents: dict[str, Intent]
    settle: dict[str, int]
    recovery: dict[str, RecoveryCheck]
    remedies: dict[str, list[AllowedAction]]
    context: tuple[str, ...]
    margin: float
    shadow_agreeing: int
    misspelled_remedies: tuple[str, ...] = ()

    def is_flag(self, feature: str) -> bool:
        return self.features[feature]

    def recovery_reading(self, diagnosis: str) -> str:
        """Return the feature that shows a diagnosis's trouble, if the spec names one."""
        check = self.recovery.get(diagnosis)
        return check.reading if check else ""
