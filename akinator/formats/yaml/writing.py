"""Spelling values as YAML, for an edit to a file that exists and for the export.

A library cannot quote a value as its neighbour is quoted, or leave Cursor's `globs: *.ts` bare,
and the hook could not afford to import one. `markdown.new_file` has ruamel.yaml write new files.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from akinator.formats.yaml.lenient import NULLS, QUOTES

# A list that is longer than this on one line is written with one item a line.
FLOW_WIDTH = 100

_INDENT = "  "
_USUAL_DASH = "  - "
# What YAML 1.1 or 1.2 reads as a truth value or a number. `1:30` is 90 in the first.
_OTHER_TYPE = r"(?i)true|false|yes|no|on|off|\.inf|\.nan|0[xob]\w+|[.\d][\d._:]*(?:e[+-]?\d+)?"
_WHOLE_NUMBER = r"0|[1-9]\d*"
_SAFE_START = r"[\w./]"
_SYNTAX = r":\s|\s#|[:\s]$|^\.\.\."
_FLOW_SYNTAX = r"[,:?\[\]{}]"
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_LAST_FOUR_DIGIT_CODE = 0xFFFF


def is_list(value: object) -> bool:
    """Return whether a value is written as a list."""
    return isinstance(value, Sequence) and not isinstance(value, str)


def is_collection(value: object) -> bool:
    """Return whether a value is written as a list or a mapping."""
    return isinstance(value, Mapping) or is_list(value)


def as_text(value: Any) -> Any:
    """Return a value as the reader will give it back, with every scalar as text."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {str(key): as_text(item) for key, item in value.items()}
    if is_list(value):
        return [as_text(item) for item in value]
    return scalar(value)


def scalar(value: object, *, like: str = "", in_flow: bool = False) -> str:
    """Return one value, in quotes only where it needs them or its neighbour has them.

    :param like: A neighbour, or the old value, as it is typed in the file.
    :param in_flow: The value stands inside `[…]` or `{…}`.
    """
    if value is None:
        return "null"
    if not isinstance(value, str):
        return str(value).lower()
    if like.startswith("'") and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    if like.startswith('"') or not _is_free_of_syntax(value, in_flow):
        return _double_quoted(value)
    # An author who wrote `[04]` wants `[04, 05]`.
    if like.isdigit() and value.isdigit():
        return value
    # Another reader takes `12` for a number too, but prints it as it was.
    if re.fullmatch(_OTHER_TYPE, value) and not re.fullmatch(_WHOLE_NUMBER, value):
        return _double_quoted(value)
    return value


def _is_free_of_syntax(text: str, in_flow: bool = False) -> bool:
    """Return whether YAML reads a text without quotes as one value, and as all of it."""
    if text in NULLS or not text.isprintable():
        return False
    if in_flow and re.search(_FLOW_SYNTAX, text):
        return False
    return bool(re.match(_SAFE_START, text)) and not re.search(_SYNTAX, text)


def _double_quoted(text: str) -> str:
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    if code <= _LAST_FOUR_DIGIT_CODE:
        return f"\\u{code:04x}"
    return f"\\U{code:08x}"


def field_scalar(name: str, value: object, like: str = "") -> str:
    """Return the value of a field as `scalar` does, but with Cursor's `globs` bare.

    Cursor takes quotes for a part of the glob. They stay only if the file has them already.
    """
    if name != "globs" or not isinstance(value, str) or like.startswith(QUOTES):
        return scalar(value, like=like)
    if value in ("*", "**") or _is_free_of_syntax(value.lstrip("*")):
        return value
    return scalar(value)


def fits_one_line(items: Sequence[Any]) -> bool:
    """Return whether a list is flat and short enough to be written as `[a, b]`."""
    return not any(map(is_collection, items)) and len(flow(items)) <= FLOW_WIDTH


def lines(name: str, value: Any, *, dash: str = "") -> list[str]:
    """Return the lines of a field.

    :param dash: How the file starts an item, such as `  - `, if its lists have one item a line.
    """
    key = scalar(name)
    if not is_collection(value):
        return [f"{key}: {field_scalar(name, value)}"]
    if below := block(value, dash):
        return [f"{key}:", *below]
    return [f"{key}: {flow(value)}"]


def block(collection: Any, dash: str) -> list[str]:
    """Return the lines of a list or mapping below its key, or none if it goes beside the key."""
    if isinstance(collection, Mapping):
        nested = []
        for key, value in collection.items():
            nested += lines(str(key), value, dash=dash)
        return [_INDENT + line for line in nested]
    if not dash and fits_one_line(collection):
        return []
    return [line for item in collection for line in block_item(item, dash or _USUAL_DASH)]


def block_item(item: Any, dash: str) -> list[str]:
    """Return the lines of one item of a list. A mapping of plain values has a line for each."""
    if not is_collection(item):
        return [dash + scalar(item)]
    if is_list(item) or not item or any(map(is_collection, item.values())):
        return [dash + flow(item)]
    first, *rest = [f"{scalar(str(key))}: {scalar(value)}" for key, value in item.items()]
    return [dash + first, *(" " * len(dash) + entry for entry in rest)]


def flow(value: Any) -> str:
    """Return a value on one line, with its lists as `[a, b]` and its mappings as `{a: b}`."""
    if isinstance(value, Mapping):
        entries = [f"{flow(str(key))}: {flow(item)}" for key, item in value.items()]
        return "{" + ", ".join(entries) + "}"
    if is_list(value):
        return "[" + ", ".join(map(flow, value)) + "]"
    return scalar(value, in_flow=True)
