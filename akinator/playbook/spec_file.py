"""Reading the stream runtime's SituationSpec. Keys that promotion does not need are ignored."""

import re
from collections import defaultdict
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from akinator.formats.yaml.typed import read_yaml
from akinator.model.errors import Refusal
from akinator.playbook.spec import DAY, HOUR, AllowedAction, Intent, RecoveryCheck, Share, Spec

_REMEDY = "Correct the SituationSpec."
_MILLISECONDS = {"ms": 1, "s": 1000, "m": 60_000, "h": HOUR, "d": DAY}
_DURATION_PART = r"(\d{1,9}(?:\.\d+)?)(ms|[smhd])"
# The runtime's own default.
_SHADOW_AGREEING = 10
# A reducer with this strategy gathers the ids of events, and not a reading.
_GATHERING_STRATEGY = "set_union"
_FLAG_OPERATOR = "missing_heartbeat"
# Over a longer window these are another quantity, and not the normal of the same one.
_WITHOUT_BASELINE = ("slope", "count", "sum")


class _Named(Struct, rename="camel"):
    """The little that is read from a metadata block, an input or a window."""

    name: str = ""
    entity_type: str = ""
    size: str = ""


class _Reducer(Struct):
    """Copies the feature `input` into a snapshot's facts, under the key `field`."""

    input: str = ""
    field: str = ""
    strategy: str = ""


class _Operator(Struct):
    """How one feature is computed."""

    output: Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*$")]
    kind: str = ""
    inputs: tuple[str, ...] = ()
    field: str = ""
    window: str = ""
    aggregate: str = ""


class _RemedyEntry(Struct):
    """An entry of `remedyMap` that the runtime refuses, but that a ledger's spec may hold."""

    intent: str
    preset: str = ""
    presets: list[str] = []


_RemedyEntries = str | _RemedyEntry | list[str | _RemedyEntry]


class _Promotion(Struct, rename="camel"):
    """The `promotion` block."""

    settle_windows: dict[str, str]
    recovery: dict[str, RecoveryCheck] = {}
    remedy_map: dict[str, _RemedyEntries] = {}
    context_features: tuple[str, ...] = ()
    envelope_margin: Share = 0.0
    shadow_exit_agreeing: Annotated[int, Meta(ge=1, le=10_000)] = _SHADOW_AGREEING


class _Executor(Struct, rename="camel"):
    """The model's settings. The catalog is JSON inside a YAML string."""

    diagnosis_catalog: str


class _CatalogEntry(Struct):
    """One diagnosis."""

    code: str


class _Cognition(Struct):
    """The `cognition` block."""

    executor: _Executor


class _Actions(Struct):
    """The `actions` block."""

    intents: list[Intent]


class _SituationBlock(Struct):
    """The `situation` block."""

    reducers: list[_Reducer] = []


class _SpecFile(Struct):
    """The whole file."""

    kind: Literal["SituationSpec"]
    metadata: _Named
    operators: list[_Operator]
    cognition: _Cognition
    actions: _Actions
    promotion: _Promotion
    inputs: list[_Named] = []
    windows: list[_Named] = []
    situation: _SituationBlock = msgspec.field(default_factory=_SituationBlock)


class _Quantity(NamedTuple):
    """What an operator measures, apart from its window."""

    inputs: tuple[str, ...]
    field: str
    aggregate: str


class _BadSpec(Exception):
    """Something is wrong at the last place where `word` stands in the file."""

    def __init__(self, cause: str, word: str) -> None:
        self.cause = cause
        self.word = word


def read_spec(text: str, file: str) -> Spec:
    """Return the domain that a SituationSpec describes, or raise Refusal with the line."""
    raw = read_yaml(text, _SpecFile, file, _REMEDY)
    try:
        return _as_spec(raw)
    except _BadSpec as bad:
        raise Refusal(bad.cause, _REMEDY, file=file, line=_last_line_with(bad.word, text)) from None


def remedy_map_refusal(spec: Spec, file: str, text: str = "") -> Refusal | None:
    """Return why the runtime would not load a spec's `remedyMap`, if it would not.

    :param text: The file's text, in which to find the line.
    """
    if not spec.misspelled_remedies:
        return None
    diagnosis = spec.misspelled_remedies[0]
    intents = ", ".join(dict.fromkeys(action.intent for action in spec.remedies[diagnosis]))
    return Refusal(
        f"promotion.remedyMap.{diagnosis} is not an array of names, as the runtime requires",
        f"Write `{diagnosis}: [{intents}]`.",
        file=file,
        line=_last_line_with("remedyMap", text) if text else 0,
    )


def _last_line_with(word: str, text: str) -> int:
    position = max(text.rfind(word), 0)
    return text.count("\n", 0, position) + 1


def _as_spec(raw: _SpecFile) -> Spec:
    promotion = raw.promotion
    diagnoses = _diagnoses(raw.cognition.executor.diagnosis_catalog)
    if not raw.metadata.name:
        raise _BadSpec("metadata.name is missing", "metadata:")
    features = {operator.output: operator.kind == _FLAG_OPERATOR for operator in raw.operators}
    _check_named_features(promotion, features)

    baselines = _slowest_alike(raw)
    for check in promotion.recovery.values():
        baselines[check.reading] = check.baseline
    flags = [name for name, is_flag in features.items() if is_flag]
    reduced = {reducer.input for reducer in raw.situation.reducers}
    return Spec(
        name=raw.metadata.name,
        kind=next((source.entity_type for source in raw.inputs if source.entity_type), ""),
        features=features,
        baselines=baselines,
        facts=_fact_keys(raw.situation.reducers, features),
        unreported=tuple(name for name in flags if name not in reduced),
        diagnoses=diagnoses,
        intents={intent.type: intent for intent in raw.actions.intents},
        settle={code: _duration(window) for code, window in promotion.settle_windows.items()},
        recovery=promotion.recovery,
        remedies={code: _allowed(entries) for code, entries in promotion.remedy_map.items()},
        context=promotion.context_features,
        margin=promotion.envelope_margin,
        shadow_agreeing=promotion.shadow_exit_agreeing,
        misspelled_remedies=tuple(
            code for code, entries in promotion.remedy_map.items() if not _are_names(entries)
        ),
    )


def _fact_keys(reducers: list[_Reducer], features: dict[str, bool]) -> dict[str, str]:
    """Return the key under which a snapshot holds each feature. Of two reducers, the last wins."""
    copying = [
        reducer for reducer in reducers if reducer.field and reducer.strategy != _GATHERING_STRATEGY
    ]
    # A fact may bear the name of one feature and hold another.
    taken = {reducer.field for reducer in copying}
    by_own_name = {name: f"facts.{name}" for name in features if f"facts.{name}" not in taken}
    return by_own_name | {reducer.input: reducer.field for reducer in copying}


def _are_names(entries: _RemedyEntries) -> bool:
    return isinstance(entries, list) and all(isinstance(entry, str) for entry in entries)


def _diagnoses(catalog: str) -> tuple[str, ...]:
    try:
        entries = msgspec.json.decode(catalog, type=list[_CatalogEntry])
    except msgspec.DecodeError as error:
        cause = f"diagnosisCatalog is not a JSON list of codes: {error}"
        raise _BadSpec(cause, "diagnosisCatalog") from None
    return tuple(entry.code for entry in entries)


def _check_named_features(promotion: _Promotion, features: dict[str, bool]) -> None:
    """A recovery check must name numbers. A context feature may also be a flag."""
    wrong = []
    for check in promotion.recovery.values():
        for name in (check.reading, check.baseline):
            if name not in features or features[name]:
                wrong.append(name)
    wrong += [name for name in promotion.context_features if name not in features]
    if wrong:
        cause = f"promotion names {wrong[0]!r}, which is not a number that an operator outputs"
        raise _BadSpec(cause, wrong[0])


def _duration(spelled: str) -> int:
    """Return a duration such as `1h30m` in milliseconds."""
    if not re.fullmatch(f"(?:{_DURATION_PART})+", spelled):
        raise _BadSpec(f"{spelled!r} is not a duration such as 90m or 24h", spelled)
    parts = re.findall(_DURATION_PART, spelled)
    return round(sum(float(count) * _MILLISECONDS[unit] for count, unit in parts))


def _slowest_alike(raw: _SpecFile) -> dict[str, str]:
    """Return, for a feature, the one that measures the same over the longest window."""
    sizes = {window.name: _duration(window.size) for window in raw.windows if window.size}
    alike = defaultdict(list)
    for operator in raw.operators:
        is_level = operator.kind == "aggregate" and operator.aggregate not in _WITHOUT_BASELINE
        if is_level and operator.window in sizes:
            alike[_Quantity(operator.inputs, operator.field, operator.aggregate)].append(operator)

    baselines = {}
    for group in alike.values():
        slowest = max(group, key=lambda operator: sizes[operator.window])
        for operator in group:
            if sizes[operator.window] < sizes[slowest.window]:
                baselines[operator.output] = slowest.output
    return baselines


def _allowed(entries: _RemedyEntries) -> list[AllowedAction]:
    """Return the actions that one diagnosis has in `remedyMap`, however they are spelled."""
    if isinstance(entries, list):
        return [action for entry in entries for action in _allowed(entry)]
    if isinstance(entries, str):
        return [AllowedAction(entries, "")]
    presets = entries.presets or [entries.preset]
    return [AllowedAction(entries.intent, preset) for preset in presets]
