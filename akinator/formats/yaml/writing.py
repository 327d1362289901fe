"""Values as YAML that reads back as the same text, here and in other tools."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from akinator.formats.yaml.lenient import NULLS

FLOW_WIDTH = 100

_OTHER_TYPE = r"(?i)true|false|yes|no|on|off|\.inf|\.nan|0[xob]\w+|[.\d][\d._:]*(?:e[+-]?\d+)?"
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}


def is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str)


def as_text(value: Any) -> Any:
    """A value as the reader will give it back."""
    if isinstance(value, Mapping):
        return {str(key): as_text(item) for key, item in value.items()}
    if is_list(value):
        return [as_text(item) for item in value]
    return value if isinstance(value, str) else scalar(value)


def scalar(value: object, *, like: str = "", in_flow: bool = False) -> str:
    """One value, quoted as `like` is (a neighbour, as typed), and otherwise only where it has to be."""
    if not isinstance(value, str):
        return "null" if value is None else str(value).lower()
    if like.startswith("'") and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    if not like.startswith('"') and _can_be_bare(value, in_flow):
        reads_as_text = not re.fullmatch(_OTHER_TYPE, value) or re.fullmatch(r"0|[1-9]\d*", value)
        if reads_as_text or (like.isdigit() and value.isdigit()):
            return value
    return (
        '"'
        + "".join(
            _ESCAPES.get(char) or (char if char.isprintable() else _coded(char)) for char in value
        )
        + '"'
    )


def _coded(char: str) -> str:
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def _can_be_bare(text: str, in_flow: bool) -> bool:
    return (
        text not in NULLS
        and text.isprintable()
        and bool(re.match(r"[\w./]", text))
        and not re.search(r":\s|\s#|[:\s]$|^\.\.\.", text)
        and not (in_flow and re.search(r"[,:?\[\]{}]", text))
    )


def field_scalar(name: str, value: object, like: str = "") -> str:
    """A top-level value. Cursor takes quotes as part of a glob, so `globs` is bare unless the file has it quoted."""
    if name == "globs" and isinstance(value, str) and not like.startswith(("'", '"')):
        bare = _can_be_bare(value.lstrip("*"), in_flow=False) or value in ("*", "**")
        return value if bare else scalar(value)
    return scalar(value, like=like)


def lines(name: str, value: Any, *, dash: str = "") -> list[str]:
    """A field. Lists are written in block style when `dash` gives an item's prefix, or when they are long."""
    key = scalar(name)
    if isinstance(value, Mapping):
        nested = [
            line for inner, item in value.items() for line in lines(str(inner), item, dash=dash)
        ]
        return [f"{key}:", *(f"  {line}" for line in nested)] if nested else [f"{key}: {{}}"]
    if not is_list(value):
        return [f"{key}: {field_scalar(name, value)}"]
    flat = not any(isinstance(item, Mapping) or is_list(item) for item in value)
    if not value or (flat and not dash and len(_flow(value)) <= FLOW_WIDTH):
        return [f"{key}: {_flow(value)}"]
    return [f"{key}:", *(line for item in value for line in _item(item, dash or "  - "))]


def _item(value: Any, dash: str) -> list[str]:
    if isinstance(value, Mapping) and value:
        first, *rest = (line for key, item in value.items() for line in lines(str(key), item))
        return [dash + first, *(" " * len(dash) + line for line in rest)]
    return [
        dash + (_flow(value) if isinstance(value, Mapping) or is_list(value) else scalar(value))
    ]


def _flow(value: Any) -> str:
    if isinstance(value, Mapping):
        return (
            "{"
            + ", ".join(f"{_flow(str(key))}: {_flow(item)}" for key, item in value.items())
            + "}"
        )
    if is_list(value):
        return "[" + ", ".join(map(_flow, value)) + "]"
    return scalar(value, in_flow=True)
