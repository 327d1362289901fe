"""What operations hand back to be shown to people."""

import shlex
from collections.abc import Sequence

from msgspec import Struct


class Recorded(Struct, frozen=True):
    """The record that an operation created or changed, and anything that its author should know."""

    id: str
    notes: list[str] = []


def command(*words: str) -> str:
    """Return a ready-to-paste command. Whatever the words hold, a shell passes them on as text."""
    return shlex.join(("akinator", *words))


def option(name: str, value: str) -> list[str]:
    """Return an option and its value as words of a command."""
    # Standing alone, such a value would be read as another option.
    if value.startswith("-"):
        return [f"{name}={value}"]
    return [name, value]


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun: `1 rule`, `2 rules`."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """Return the first few names, and a count of the rest: `a, b, c and 2 more`."""
    shown = ", ".join(names[:most])
    if len(names) <= most:
        return shown
    return f"{shown} and {len(names) - most:,} more"


def clipped(text: str, length: int) -> str:
    """Return text on one line of at most this length."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    return line[: length - 1].rstrip() + "…"
