"""The domain, read from the stream runtime's own SituationSpec."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from akinator.formats.yaml.typed import read_yaml
from akinator.model.errors import Refusal

HOUR = 3_600_000
_UNITS = {"ms": 1, "s": 1000, "m": 60_000, "h": HOUR, "d": 24 * HOUR}
_REMEDY = "Correct the SituationSpec."
_Share = Annotated[float, Meta(ge=0, le=1000)]


class Recovery(Struct, frozen=True):
    """The reading that must come back to within `tolerance` of its baseline."""

    reading: str
    baseline: str
    tolerance: _Share


class Intent(Struct, frozen=True, rename="camel"):
    type: str
    risk: Annotated[str, Meta(pattern=r"^[Rr]\d$")]
    emergency: bool = False
    safety_function: bool = False
    presets: dict[str, Any] = {}
    rate_limit_per_hour: int = 0


class Spec(Struct, frozen=True, kw_only=True):
    """What promotion needs to know about a domain. Durations are in milliseconds."""

    name: str
    kind: str
    features: dict[str, bool]  # each operator output, and whether it is a flag and not a number
    baselines: dict[
        str, str
    ]  # a reading, and the slower feature that is the entity's own normal for it
    unreported: tuple[str, ...]  # flags that no reducer copies into a snapshot
    diagnoses: tuple[str, ...]
    intents: dict[str, Intent]
    settle: dict[str, int]
    recovery: dict[str, Recovery]
    remedies: dict[
        str, list[tuple[str, str]]
    ]  # allowed intent and preset by diagnosis; no preset means any
    context: tuple[str, ...]
    margin: float
    shadow_agreeing: int


class _Part(Struct, rename="camel"):
    """The little that is read from a metadata block, an input, a window or a reducer."""

    name: str = ""
    entity_type: str = ""
    size: str = ""
    input: str = ""


class _Operator(Struct):
    output: Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*$")]
    kind: str = ""
    inputs: tuple[str, ...] = ()
    field: str = ""
    window: str = ""
    aggregate: str = ""


class _Remedy(Struct):
    intent: str
    preset: str = ""
    presets: list[str] = []


class _Promotion(Struct, rename="camel"):
    settle_windows: dict[str, str]
    recovery: dict[str, Recovery] = {}
    remedy_map: dict[str, str | _Remedy | list[str | _Remedy]] = {}
    context_features: tuple[str, ...] = ()
    envelope_margin: _Share = 0.1
    shadow_exit_agreeing: Annotated[int, Meta(ge=1, le=10_000)] = 3


class _Executor(Struct, rename="camel"):
    diagnosis_catalog: str


class _Diagnosis(Struct):
    code: str


class _Cognition(Struct):
    executor: _Executor


class _Actions(Struct):
    intents: list[Intent]


class _Situation(Struct):
    reducers: list[_Part] = []


class _File(Struct):
    kind: Literal["SituationSpec"]
    metadata: _Part
    operators: list[_Operator]
    cognition: _Cognition
    actions: _Actions
    promotion: _Promotion
    inputs: list[_Part] = []
    windows: list[_Part] = []
    situation: _Situation = msgspec.field(default_factory=_Situation)


def read_spec(text: str, file: str) -> Spec:
    raw = read_yaml(text, _File, file, _REMEDY)
    promotion = raw.promotion
    features = {operator.output: operator.kind == "missing_heartbeat" for operator in raw.operators}

    def refuse(cause: str, word: str) -> Refusal:
        line = text.count("\n", 0, max(text.rfind(word), 0)) + 1
        return Refusal(cause, _REMEDY, file=file, line=line)

    def duration(spelled: str) -> int:
        if not re.fullmatch(r"(?:\d{1,9}(?:\.\d+)?(?:ms|[smhd]))+", spelled):
            raise refuse(f"{spelled!r} is not a duration such as 90m or 24h", spelled)
        return round(
            sum(
                float(count) * _UNITS[unit]
                for count, unit in re.findall(r"([\d.]+)(ms|\w)", spelled)
            )
        )

    try:
        catalog = msgspec.json.decode(
            raw.cognition.executor.diagnosis_catalog, type=list[_Diagnosis]
        )
    except msgspec.DecodeError as error:
        raise refuse(
            f"diagnosisCatalog is not a JSON list of codes: {error}", "diagnosisCatalog"
        ) from None
    if not raw.metadata.name:
        raise refuse("metadata.name is missing", "metadata:")
    checked = [
        name for check in promotion.recovery.values() for name in (check.reading, check.baseline)
    ]
    for name in (*checked, *promotion.context_features):
        if name not in features or (features[name] and name in checked):
            raise refuse(
                f"promotion names {name!r}, which is not a number that an operator outputs", name
            )
    sizes = {window.name: duration(window.size) for window in raw.windows if window.size}
    reduced = {reducer.input for reducer in raw.situation.reducers}
    return Spec(
        name=raw.metadata.name,
        kind=next((source.entity_type for source in raw.inputs if source.entity_type), ""),
        features=features,
        baselines=_baselines(raw.operators, sizes)
        | {check.reading: check.baseline for check in promotion.recovery.values()},
        unreported=tuple(
            name for name, is_flag in features.items() if is_flag and name not in reduced
        ),
        diagnoses=tuple(entry.code for entry in catalog),
        intents={intent.type: intent for intent in raw.actions.intents},
        settle={code: duration(window) for code, window in promotion.settle_windows.items()},
        recovery=promotion.recovery,
        remedies={code: _remedies(allowed) for code, allowed in promotion.remedy_map.items()},
        context=promotion.context_features,
        margin=promotion.envelope_margin,
        shadow_agreeing=promotion.shadow_exit_agreeing,
    )


def _baselines(operators: list[_Operator], sizes: dict[str, int]) -> dict[str, str]:
    """Of the operators that measure the same thing, the one with the longest window is the others' baseline."""
    alike: dict[tuple[object, ...], list[_Operator]] = {}
    for it in operators:
        if (
            it.kind == "aggregate"
            and it.window in sizes
            and it.aggregate not in ("slope", "count", "sum")
        ):
            alike.setdefault((it.inputs, it.field, it.aggregate), []).append(it)
    pairs: dict[str, str] = {}
    for group in alike.values():
        slowest = max(group, key=lambda it: sizes[it.window])
        pairs |= {
            it.output: slowest.output for it in group if sizes[it.window] < sizes[slowest.window]
        }
    return pairs


def _remedies(allowed: str | _Remedy | list[str | _Remedy]) -> list[tuple[str, str]]:
    entries = [
        _Remedy(it) if isinstance(it, str) else it
        for it in (allowed if isinstance(allowed, list) else [allowed])
    ]
    return [
        (entry.intent, preset) for entry in entries for preset in entry.presets or [entry.preset]
    ]
