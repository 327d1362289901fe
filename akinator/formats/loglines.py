"""Log lines as bytes. Writing is strict, while reading keeps whatever it can."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec

from akinator.model import limits
from akinator.model.choices import EntryType, OutcomeResult, ProblemStatus, RoleName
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

# Called with a finding's code, severity and message.
Report = Callable[[str, Severity, str], None]


class DecodedLine(msgspec.Struct, frozen=True, gc=False):
    """A line's entry, and its bytes without anything that was set aside."""

    entry: Entry
    usable: bytes


class _AsWritten(Entry, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An entry that decodes only if its fields and keywords are those that akinator writes."""

    v: Literal[1]
    op: Literal["new", "set"]
    type: EntryType
    id: Annotated[str, msgspec.Meta(min_length=1)]
    role: Literal["", RoleName] = ""
    result: Literal["", OutcomeResult] = ""
    status: Literal["", ProblemStatus] = ""


_decode_as_written = msgspec.json.Decoder(_AsWritten).decode
_UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_FIELD_NAMES = frozenset(Entry.__struct_encode_fields__)
_REQUIRED_FIELDS = ("op", "type", "id", "at")

_KEYWORDS = {
    "op": ("new", "set"),
    "type": ENTRY_TYPES,
    "role": ("", *Role),
    "result": ("", *RESULTS),
    "status": ("", *PROBLEM_STATUSES),
}

_EXAMPLE_STAMP = "2027-01-02T03:04:05.678Z"
_STAMP_LENGTH = len(_EXAMPLE_STAMP)
_STAMP_SEPARATOR_AT = _EXAMPLE_STAMP.index("T")


def encode(entry: Entry) -> bytes:
    """Return an entry's line without its line end, or raise Refusal if it is too long."""
    line = msgspec.json.encode(entry)
    if len(line) > limits.LOG_LINE_BYTES:
        raise Refusal(
            f"this record would take {len(line):,} bytes, and the limit for a log line is 64 KiB",
            "Shorten the text, or put it in a file and name the file.",
        )
    return line


def decode(line: bytes, report: Report) -> DecodedLine | None:
    """Return what can be read of a line, or None. Whatever is set aside goes to `report`."""
    if len(line) > limits.LOG_LINE_BYTES:
        message = "The line is over the limit of 64 KiB and was not read. Shorten or remove it."
        report("too-large", "error", message)
        return None
    # Nearly every line is as akinator wrote it, and takes one pass of the decoder.
    try:
        entry = _decode_as_written(line)
    except _UNDECODABLE:
        return _salvage(line, report)
    if _is_stamp(entry.at):
        return DecodedLine(entry, line)
    return _salvage(line, report)


def _is_stamp(text: str) -> bool:
    """Tell whether a time has the one form in which times sort as text."""
    if len(text) != _STAMP_LENGTH or text[_STAMP_SEPARATOR_AT] != "T" or text[-1] != "Z":
        return False
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return True


def _salvage(line: bytes, report: Report) -> DecodedLine | None:
    """Read a line that was written by hand or by another version, field by field."""
    fields = _fields_of(line, report)
    if fields is None:
        return None
    _report_unknown_fields(fields, report)
    _drop_mistyped_fields(fields, report)
    for name, known in _KEYWORDS.items():
        if name not in fields:
            continue
        fields[name] = fields[name].strip().lower()
        if fields[name] in known:
            continue
        _warn(report, f"Unknown {name} {fields[name]!r} was set aside.")
        # Without these two, nothing can be said of what the line means.
        if name in ("op", "type"):
            return None
    if fields.get("v", FORMAT_VERSION) != FORMAT_VERSION:
        _warn(report, f"Format version {fields['v']} was read as version 1.")
    return DecodedLine(msgspec.convert(fields, Entry), msgspec.json.encode(fields))


def _fields_of(line: bytes, report: Report) -> dict[str, Any] | None:
    """Return a line's fields with its time in the usual form, or None if it lacks what all need."""
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
    except _UNDECODABLE:
        message = "The line is not a whole JSON object in UTF-8 and was not read."
        report("torn-line", "error", f"{message} Mend or remove it.")
        return None
    if missing := [name for name in _REQUIRED_FIELDS if not _is_text(fields.get(name))]:
        message = f"The line has no text in {', '.join(missing)} and was not read. Add it."
        report("malformed-line", "error", message)
        return None
    try:
        fields["at"] = stamp(parse_time(fields["at"]))
    except Refusal as refusal:
        report("malformed-line", "error", f"The line was not read: {refusal}")
        return None
    return fields


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value != ""


def _report_unknown_fields(fields: dict[str, Any], report: Report) -> None:
    if unknown := sorted(fields.keys() - _FIELD_NAMES):
        _warn(report, f"Unknown field {', '.join(map(repr, unknown))} was set aside.")


def _drop_mistyped_fields(fields: dict[str, Any], report: Report) -> None:
    """Remove each known field whose value has the wrong type."""
    if not _type_error(fields):
        return
    for name in sorted(fields.keys() & _FIELD_NAMES):
        # `type` is the one field that an entry cannot do without.
        error = _type_error({"type": "", name: fields[name]})
        if not error:
            continue
        # Other tools write `null` for a field that is absent, which deserves no warning.
        if fields.pop(name) is not None:
            _warn(report, f"Field {name!r} was set aside: {error}.")


def _type_error(fields: dict[str, Any]) -> str:
    """Return why these fields make no entry, or nothing if they do."""
    try:
        msgspec.convert(fields, Entry)
    except msgspec.ValidationError as error:
        return str(error)
    return ""


def _warn(report: Report, message: str) -> None:
    remedy = "Fix the spelling, or upgrade akinator if a newer version wrote it."
    report("set-aside", "warning", f"{message} {remedy}")
