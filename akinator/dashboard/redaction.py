"""A dashboard travels further than its repository, so secrets typed into files stay out of it."""

import shlex
from functools import cache
from typing import Any, TypeVar, cast

from msgspec import Struct, structs

from akinator.formats.secrets import REDACTED, find, redact

Data = TypeVar("Data")

# The page links records by these fields, so they must stay as they are.
_ID_FIELDS = frozenset("id ids rule rules file chains decisions problems starts".split())
_COMMAND_FIELDS = frozenset(("command", "commands"))


def without_secrets(data: Data) -> Data:
    """Return the same data, with all but its ids and paths redacted."""
    return cast(Data, _Redactor().clean(data, ""))


class _Redactor:
    """Walks any nesting of structs, mappings and lists. A text that repeats is scanned once."""

    def __init__(self) -> None:
        self._redact = cache(redact)

    def clean(self, value: Any, field: str) -> Any:
        """Return a value without secrets. `field` is the name under which it was found."""
        if isinstance(value, str):
            return self._clean_text(value, field)
        if isinstance(value, Struct):
            filled = {name: item for name, item in structs.asdict(value).items() if item}
            return structs.replace(value, **self._clean_mapping(filled))
        if isinstance(value, dict) and field == "env":
            return {name: _clean_variable(name, item) for name, item in value.items()}
        if isinstance(value, dict):
            return self._clean_mapping(value)
        # A card's sections hold only ids and fixed headings, and are most of a large page.
        if isinstance(value, list | tuple) and field != "sections":
            return type(value)(self.clean(item, field) for item in value)
        return value

    def _clean_mapping(self, mapping: dict[str, Any]) -> dict[str, Any]:
        return {name: self.clean(item, name) for name, item in mapping.items()}

    def _clean_text(self, text: str, field: str) -> str:
        if field in _ID_FIELDS:
            return text
        if field in _COMMAND_FIELDS:
            # Word by word, so that the quoting holds.
            return shlex.join(map(self._redact, shlex.split(text)))
        return self._redact(text)


def _clean_variable(name: str, value: str) -> str:
    """Judge a variable with its name, which is often all that tells a secret."""
    return REDACTED if find(f"{name}={value}") else value
