"""Text in colour.

A style is kept beside its text, never in it, so nothing that a user typed can pass for one. Rich's
`Text` does the same, but importing Rich costs 25 ms, which no command in a pipe should pay.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Style = Literal["bold", "dim", "red", "green", "yellow", "blue", "magenta", "cyan"]

_STATUS_STYLES: dict[str, Style] = {
    "active": "green",
    "accepted": "green",
    "resolved": "green",
    "confirmed": "green",
    "draft": "yellow",
    "proposed": "yellow",
    "candidate": "yellow",
    "shadow": "yellow",
    "mitigating": "yellow",
    "verifying": "yellow",
    "open": "red",
    "failed": "red",
    "corrected": "red",
    "missing": "red",
}


class Stretch(Struct, frozen=True, gc=False):
    """Text that is all in one style, or in none."""

    text: str
    style: Style | None = None


class Styled(Struct, frozen=True, gc=False):
    """Text with styles. Add to it with `+`: `str()` and f-strings give the text alone."""

    stretches: list[Stretch]

    def __add__(self, other: "Printable") -> "Styled":
        return Styled(self.stretches + stretches_of(other))

    def __radd__(self, other: str) -> "Styled":
        return Styled(stretches_of(other) + self.stretches)

    def __str__(self) -> str:
        return "".join([stretch.text for stretch in self.stretches])

    def rstrip(self) -> "Styled":
        """Return the text without the white space at its end."""
        kept = list(self.stretches)
        while kept:
            last = kept.pop()
            if text := last.text.rstrip():
                return Styled([*kept, Stretch(text, last.style)])
        return Styled([])


Printable = str | Styled


def stretches_of(text: Printable) -> list[Stretch]:
    """Return the stretches of styled text. A plain string is one stretch."""
    if isinstance(text, Styled):
        return text.stretches
    return [Stretch(text)]


def paint(text: str, style: Style) -> Styled:
    """Return text in one style."""
    return Styled([Stretch(text, style)])


def paint_status(word: str) -> Styled:
    """Return a status in green if it is good, yellow if it is pending and red if it is bad."""
    return paint(word, _STATUS_STYLES.get(word, "dim"))


def joined(separator: str, parts: Iterable[Printable]) -> Styled:
    """Join parts as `str.join` does, and keep their styles."""
    between = Stretch(separator)
    stretches = []
    for part in parts:
        stretches.append(between)
        stretches += stretches_of(part)
    return Styled(stretches[1:])
