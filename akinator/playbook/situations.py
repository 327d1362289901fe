"""One line of input: a situation, plain or as the runtime's snapshot.

A router runs all of this for every situation, so each extra call here lowers its rate.
"""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from io import BufferedIOBase
from typing import Any

import msgspec
from msgspec import Struct

from akinator.formats.new_text import exact_text
from akinator.model.errors import Refusal
from akinator.model.times import parse_time, stamp
from akinator.playbook.spec import Spec

Line = Mapping[str, Any] | str | bytes

_MAX_LINE_BYTES = 1024 * 1024
_CHUNK_BYTES = 256 * 1024
# Below this, widening a range never overflows.
LARGEST_READING = 1e300
_MAX_NAME = 256
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
# This leaves room to add a settle window before Python's dates end.
_END_OF_TIME = (datetime(9000, 1, 1, tzinfo=UTC) - _EPOCH) // _MILLISECOND
_REMEDY = 'Give {"entity", "at", "features"}, or a snapshot of the runtime.'


class Situation(Struct, frozen=True, gc=False):
    """An entity's features at one time.

    :ivar at: Event time, in milliseconds since 1970.
    :ivar features: Only the spec's features, and only those with a usable value.
    :ivar id: The runtime's id, which the looks at one open situation share.
    :ivar version: Which of those looks this is, or 0 if the sender does not say.
    """

    entity: str
    at: int
    features: dict[str, float | bool]
    id: str = ""
    kind: str = ""
    kind_digest: str = ""
    version: int = 0


def arriving_lines(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """Yield the whole lines that have arrived, without the empty ones, and never wait for more.

    That is one line at a time from an interactive caller, and many from a file.
    """
    unfinished = b""
    while chunk := stream.read1(_CHUNK_BYTES):
        *whole, unfinished = (unfinished + chunk).split(b"\n")
        # Of an endless line, only enough is kept for it to be refused for its length.
        unfinished = unfinished[: _MAX_LINE_BYTES + 1]
        lines = [line for line in whole if line.strip()]
        if lines:
            yield lines
    if unfinished.strip():
        yield [unfinished]


def fields_of(line: Line) -> Mapping[str, Any]:
    """Return a line's JSON object, or raise Refusal. A mapping is returned as it is."""
    fields = _decode(line) if isinstance(line, (bytes, str)) else line
    if not isinstance(fields, (dict, Mapping)):
        raise Refusal("the line is not a JSON object", _REMEDY)
    return fields


def situation_of(fields: Mapping[str, Any], spec: Spec) -> Situation:
    """Return the situation that these fields describe, or raise Refusal."""
    snapshot = fields.get("snapshot")
    if isinstance(snapshot, dict):
        fields = {**snapshot, **fields}

    # A snapshot spells its entity as an object, its features `facts`, and its time `event_horizon`.
    entity = fields.get("entity")
    kind = None
    if isinstance(entity, dict):
        kind = entity.get("type")
        entity = entity.get("id")
    name = name_of(entity, "entity")
    if not name:
        raise Refusal("`entity` is missing", _REMEDY)
    features = readings_of(fields.get("features", fields.get("facts")), spec, "features")
    if "facts" in fields:
        # A snapshot can never hold these flags, so a rule that reads one could never answer.
        features = dict.fromkeys(spec.unreported, False) | features
    return Situation(
        name,
        time_of(fields.get("at") or fields.get("event_horizon"), "at"),
        features,
        name_of(fields.get("situation_id"), "situation_id"),
        name_of(kind, "entity.type"),
        name_of(fields.get("kind_digest"), "kind_digest"),
        _version_of(fields.get("situation_version")),
    )


def readings_of(values: Any, spec: Spec, field: str) -> dict[str, float | bool]:
    """Return the spec's features among these values, without any that are not usable."""
    if not isinstance(values, dict):
        raise Refusal(f"`{field}` is missing or is not an object", _REMEDY)
    readings: dict[str, float | bool] = {}
    for name, is_flag in spec.features.items():
        value = values[name] if name in values else values.get(spec.facts.get(name))
        # To Python a bool is also an int, so it is told apart first.
        if isinstance(value, bool):
            if is_flag:
                readings[name] = value
        elif is_flag or not isinstance(value, (float, int)):
            continue
        elif -LARGEST_READING < value < LARGEST_READING:
            readings[name] = float(value)
    return readings


def name_of(value: Any, field: str) -> str:
    """Return a value as a name that is safe to log, or raise Refusal. None is no name."""
    if value is None:
        return ""
    if type(value) is int:
        value = str(value)
    if not isinstance(value, str) or len(value) > _MAX_NAME or not value.isprintable():
        cause = f"`{field}` is not printable text of at most {_MAX_NAME} characters"
        raise Refusal(cause, "Correct the line.")
    return _without_secret(value.strip(), field)


def time_of(value: Any, field: str) -> int:
    """Return a time as event time, or raise Refusal. One with no zone is in UTC."""
    if isinstance(value, str):
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            moment = parse_time(value)
    elif isinstance(value, datetime):
        moment = value
    else:
        raise Refusal(f"`{field}` is missing or is not a time", "Write it as 2027-01-31T09:00:00Z.")
    if not moment.tzinfo:
        moment = moment.replace(tzinfo=UTC)
    at = (moment - _EPOCH) // _MILLISECOND
    if not 0 <= at < _END_OF_TIME:
        raise Refusal(f"`{field}` is before 1970 or after 8999", "Correct the time.")
    return at


def spell_time(at: int) -> str:
    """Return an event time as the log spells times."""
    return stamp(_EPOCH + at * _MILLISECOND)


def _version_of(value: Any) -> int:
    if value is None:
        return 0
    if type(value) is not int:
        raise Refusal("`situation_version` is not a whole number", "Correct the line.")
    return value


def _decode(line: str | bytes) -> Any:
    if len(line) > _MAX_LINE_BYTES:
        raise Refusal("the line is over the limit of 1 MiB", "Send one situation a line.")
    try:
        return msgspec.json.decode(line)
    except (ValueError, RecursionError):
        return _decode_leniently(line)


def _decode_leniently(line: str | bytes) -> Any:
    """Accept NaN and Infinity: they are readings to set aside, and not broken lines."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = f"the line is not JSON: {getattr(error, 'msg', error)}"
        raise Refusal(cause, "Send one JSON object a line.") from None


# A stream repeats its few entities, so each name is searched for secrets once.
@lru_cache(maxsize=65_536)
def _without_secret(name: str, field: str) -> str:
    return exact_text(name, f"`{field}`")
