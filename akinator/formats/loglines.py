"""Log lines as bytes. Writing is strict; reading keeps whatever it can."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

import msgspec

from akinator.model import limits
from akinator.model.entries import (
    ENTRY_TYPES,
    FORMAT_VERSION,
    PROBLEM_STATUSES,
    RESULTS,
    Entry,
    Role,
)
from akinator.model.errors import Refusal
from akinator.model.findings import Severity
from akinator.model.times import parse_time, stamp

Report = Callable[[str, Severity, str], None]


class _KnownFields(Entry, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


_decode_strictly = msgspec.json.Decoder(_KnownFields).decode
_NAMES = frozenset(Entry.__struct_encode_fields__)
_OPS = ("new", "set")
_RESULTS = ("", *RESULTS)
_STATUSES = ("", *PROBLEM_STATUSES)
_ROLES = ("", *(role.value for role in Role))
_KEYWORDS = {
    "op": _OPS,
    "type": ENTRY_TYPES,
    "role": _ROLES,
    "result": _RESULTS,
    "status": _STATUSES,
}
_UPGRADE = "Fix the spelling, or upgrade akinator if a newer version wrote it."


def encode(entry: Entry) -> bytes:
    line = msgspec.json.encode(entry)
    if len(line) > limits.LOG_LINE_BYTES:
        raise Refusal(
            f"this record would take {len(line):,} bytes, and the limit for a log line is 64 KiB",
            "Shorten the text, or put it in a file and name the file.",
        )
    return line


def decode(line: bytes, report: Report) -> tuple[Entry, bytes] | None:
    """A line's entry and its usable bytes. Whatever is set aside goes to `report`."""
    if len(line) > limits.LOG_LINE_BYTES:
        report(
            "too-large",
            "error",
            "The line is over the limit of 64 KiB and was not read. Shorten or remove it.",
        )
        return None
    try:
        entry = _decode_strictly(line)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return _salvage(line, report)
    if (
        entry.v == FORMAT_VERSION
        and entry.id
        and entry.op in _OPS
        and entry.type in ENTRY_TYPES
        and entry.role in _ROLES
        and entry.result in _RESULTS
        and entry.status in _STATUSES
        and _is_stamp(entry.at)
    ):
        return entry, line
    return _salvage(line, report)


def _is_stamp(text: str) -> bool:
    try:
        return (
            len(text) == 24
            and text[10] == "T"
            and text[23] == "Z"
            and bool(datetime.fromisoformat(text))
        )
    except ValueError:
        return False


def _salvage(line: bytes, report: Report) -> tuple[Entry, bytes] | None:
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        report(
            "torn-line",
            "error",
            "The line is not a whole JSON object in UTF-8 and was not read. Mend or remove it.",
        )
        return None
    if missing := [
        name
        for name in ("op", "type", "id", "at")
        if not (fields.get(name) and type(fields[name]) is str)
    ]:
        report(
            "malformed-line",
            "error",
            f"The line has no text in {', '.join(missing)} and was not read. Add it.",
        )
        return None
    try:
        fields["at"] = stamp(parse_time(fields["at"]))
    except Refusal as refusal:
        report("malformed-line", "error", f"The line was not read: {refusal}")
        return None
    _drop_unreadable(fields, report)
    for name, known in _KEYWORDS.items():
        if name in fields:
            fields[name] = fields[name].strip().lower()
            if fields[name] not in known:
                report(
                    "set-aside",
                    "warning",
                    f"Unknown {name} {fields[name]!r} was set aside. {_UPGRADE}",
                )
                if name in ("op", "type"):
                    return None
    if fields.get("v", FORMAT_VERSION) != FORMAT_VERSION:
        report(
            "set-aside",
            "warning",
            f"Format version {fields['v']} was read as version 1. {_UPGRADE}",
        )
    return msgspec.convert(fields, Entry), msgspec.json.encode(fields)


def _drop_unreadable(fields: dict[str, Any], report: Report) -> None:
    if unknown := sorted(fields.keys() - _NAMES):
        report(
            "set-aside",
            "warning",
            f"Unknown field {', '.join(map(repr, unknown))} was set aside. {_UPGRADE}",
        )
    try:
        msgspec.convert(fields, Entry)
    except msgspec.ValidationError:
        for name in sorted(fields.keys() & _NAMES):
            try:
                msgspec.convert({"type": "", name: fields[name]}, Entry)
            except msgspec.ValidationError as error:
                if fields.pop(name) is not None:
                    report(
                        "set-aside", "warning", f"Field {name!r} was set aside: {error}. {_UPGRADE}"
                    )
