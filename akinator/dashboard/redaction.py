"""A dashboard travels further than its repository, so a secret that someone typed into a file stays out of it."""

import shlex
from functools import cache
from typing import Any, TypeVar, cast

from msgspec import Struct, structs

from akinator.formats.secrets import REDACTED, find, redact

T = TypeVar("T")

_NAMES = frozenset(
    ("id", "ids", "rule", "rules", "file", "chains", "decisions", "problems", "starts")
)


def without_secrets(data: T) -> T:
    """The same data, with all but its ids and paths redacted."""
    clean = cache(redact)

    def walk(value: Any, field: str = "") -> Any:
        if isinstance(value, str):
            if field == "commands":  # word by word, so that the quoting holds
                return shlex.join(map(clean, shlex.split(value)))
            return value if field in _NAMES else clean(value)
        if isinstance(value, Struct):
            return structs.replace(
                value, **{name: walk(it, name) for name, it in structs.asdict(value).items() if it}
            )
        if isinstance(value, dict) and field == "env":  # the name is often all that tells a secret
            return {name: REDACTED if find(f"{name}={it}") else it for name, it in value.items()}
        if isinstance(value, dict):
            return {name: walk(it, name) for name, it in value.items()}
        if isinstance(value, list | tuple) and field != "sections":
            return type(value)(walk(it, field) for it in value)
        return value

    return cast(T, walk(data))
