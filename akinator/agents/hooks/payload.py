"""Reading the JSON object that an agent sends, whose fields go by several names."""

import json
from typing import Any, TypeVar

Value = TypeVar("Value")


class MalformedEvent(ValueError):
    """What the hook was sent is not an event that it can read."""


class Payload:
    """A JSON object. Each getter takes the names that a field may have, and reads the first."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields

    @classmethod
    def from_json(cls, sent: str | bytes) -> "Payload":
        """Return the object in a JSON text, or raise MalformedEvent."""
        try:
            fields = json.loads(sent)
        except (ValueError, RecursionError) as error:
            raise MalformedEvent(str(error)) from None
        if not isinstance(fields, dict):
            raise MalformedEvent("it is not a JSON object")
        return cls(fields)

    def has(self, *names: str) -> bool:
        """Return whether a field is there and is not null."""
        return any(self.fields.get(name) is not None for name in names)

    def text(self, *names: str) -> str:
        """Return a string, or "" if it is not there."""
        return self._first(names, "")

    def flag(self, *names: str) -> bool:
        """Return a boolean, or False if it is not there."""
        return self._first(names, False)

    def part(self, *names: str) -> "Payload":
        """Return an inner object, which is empty if it is not there."""
        return Payload(self._first(names, {}))

    def encoded_part(self, *names: str, plain: str) -> "Payload":
        """Return an inner object that may have been sent as a string of JSON.

        :param plain: The field under which any other string is returned.
        """
        sent = next((self.fields[name] for name in names if self.has(name)), None)
        if not isinstance(sent, str):
            return self.part(*names)
        try:
            return Payload.from_json(sent)
        except MalformedEvent:
            return Payload({plain: sent})

    def number(self, name: str) -> int | None:
        """Return a whole number, or None if it is not there."""
        return self._first((name,), 0) if self.has(name) else None

    def texts(self, name: str) -> list[str]:
        """Return the strings in a list."""
        items: list[object] = self._first((name,), [])
        return [item for item in items if isinstance(item, str)]

    def parts(self, name: str) -> list["Payload"]:
        """Return the objects in a list."""
        items: list[object] = self._first((name,), [])
        return [Payload(item) for item in items if isinstance(item, dict)]

    def _first(self, names: tuple[str, ...], absent: Value) -> Value:
        for name in names:
            value = self.fields.get(name)
            if value is None:
                continue
            if not isinstance(value, type(absent)):
                raise MalformedEvent(f"`{name}` is not a {type(absent).__name__}")
            return value
        return absent
