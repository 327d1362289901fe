"""One line of input: a situation, plain or as the runtime's snapshot."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from akinator.formats.new_text import exact_text
from akinator.model.errors import Refusal
from akinator.model.times import parse_time, stamp
from akinator.playbook.spec import Spec

MAX_LINE_BYTES = 1024 * 1024
_MAX_NAME = 256
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_LARGEST = 1e300  # so that widening a range never overflows
_YEAR_9000 = 221_845_392_000_000
_REMEDY = 'Give {"entity", "at", "features"}, or a snapshot of the runtime.'
Line = Mapping[str, Any] | str | bytes


class Situation(Struct, frozen=True, gc=False):
    """`at` is event time in milliseconds. `features` holds only the spec's, and only usable values."""

    entity: str
    at: int
    features: dict[str, float | bool]
    id: str = ""
    kind: str = ""
    kind_digest: str = ""


def fields_of(line: Line) -> Mapping[str, Any]:
    fields = _decode(line) if isinstance(line, (bytes, str)) else line
    if not isinstance(fields, (dict, Mapping)):
        raise Refusal("the line is not a JSON object", _REMEDY)
    return fields


def _decode(line: str | bytes) -> Any:
    if len(line) > MAX_LINE_BYTES:
        raise Refusal("the line is over the limit of 1 MiB", "Send one situation a line.")
    try:
        return msgspec.json.decode(line)
    except (ValueError, RecursionError):
        return _with_non_finite(line)


def _with_non_finite(line: str | bytes) -> Any:
    """Producers write NaN and Infinity, which strict JSON lacks. They are readings to set aside, not broken lines."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise Refusal(
            f"the line is not JSON: {getattr(error, 'msg', error)}", "Send one JSON object a line."
        ) from None


def situation_of(fields: Mapping[str, Any], spec: Spec) -> Situation:
    if isinstance(snapshot := fields.get("snapshot"), dict):
        fields = {**snapshot, **fields}
    entity: Any = fields.get("entity")
    kind = None
    if isinstance(entity, dict):
        entity, kind = entity.get("id"), entity.get("type")
    if not (name := name_of(entity, "entity")):
        raise Refusal("`entity` is missing", _REMEDY)
    features = readings_of(fields.get("features", fields.get("facts")), spec, "features")
    if "facts" in fields:
        features = dict.fromkeys(spec.unreported, False) | features
    return Situation(
        name,
        time_of(fields.get("at") or fields.get("event_horizon"), "at"),
        features,
        name_of(fields.get("situation_id"), "situation_id"),
        name_of(kind, "entity.type"),
        name_of(fields.get("kind_digest"), "kind_digest"),
    )


def readings_of(values: Any, spec: Spec, field: str) -> dict[str, float | bool]:
    if not isinstance(values, dict):
        raise Refusal(f"`{field}` is missing or is not an object", _REMEDY)
    readings: dict[str, float | bool] = {}
    for name, is_flag in spec.features.items():
        value = values[name] if name in values else values.get(f"facts.{name}")
        if isinstance(value, bool):
            if is_flag:
                readings[name] = value
        elif isinstance(value, (float, int)) and not is_flag and -_LARGEST < value < _LARGEST:
            readings[name] = float(value)
    return readings


def name_of(value: Any, field: str) -> str:
    if value is None:
        return ""
    name = str(value) if type(value) is int else value
    if not isinstance(name, str) or len(name) > _MAX_NAME or not name.isprintable():
        raise Refusal(
            f"`{field}` is not printable text of at most {_MAX_NAME} characters",
            "Correct the line.",
        )
    return _without_secret(name.strip(), field)


@lru_cache(maxsize=65_536)
def _without_secret(name: str, field: str) -> str:
    return exact_text(name, f"`{field}`")


def time_of(value: Any, field: str) -> int:
    if not isinstance(value, (str, datetime)):
        raise Refusal(f"`{field}` is missing or is not a time", "Write it as 2027-01-31T09:00:00Z.")
    try:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        moment = parse_time(str(value))
    at = ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MILLISECOND
    if not 0 <= at < _YEAR_9000:
        raise Refusal(f"`{field}` is before 1970 or after 8999", "Correct the time.")
    return at


def spelled(at: int) -> str:
    return stamp(_EPOCH + at * _MILLISECOND)
