"""JSON that may not repeat a key. Parsers keep the last value alone, and lose the others."""

import json
import re
from typing import Any

import msgspec

from akinator.model.errors import Refusal

_BYTE_OFFSET = r" \(byte (\d+)\)"


class RepeatedKey(ValueError):
    """One object has a key twice."""

    def __init__(self, key: str) -> None:
        super().__init__(f"the key {key!r} is repeated")
        self.key = key


def loads_without_repeats(text: str) -> Any:
    """Parse as `json.loads` does, but raise RepeatedKey where it would drop a value."""
    return json.loads(text, object_pairs_hook=_as_object)


def read_json(text: str, file: str) -> Any:
    """Return the value of a JSON file, or raise Refusal for anything but strict JSON."""
    try:
        # msgspec refuses what `json` lets through: NaN, 1e999 and half a surrogate pair.
        msgspec.json.decode(text)
        return loads_without_repeats(text)
    except (ValueError, RecursionError) as error:
        message = str(error).removeprefix("JSON is malformed: ")
        cause = f"this is not valid JSON: {re.sub(_BYTE_OFFSET, '', message)}"
        raise Refusal(cause, "Correct it.", file=file, line=_line_of(message, text)) from None


def _as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise RepeatedKey(key)
        values[key] = value
    return values


def _line_of(message: str, text: str) -> int:
    """Return the line of the byte that msgspec's message names, or 0 if it names none."""
    offset = re.search(_BYTE_OFFSET, message)
    if not offset:
        return 0
    return text.encode()[: int(offset[1])].count(b"\n") + 1
