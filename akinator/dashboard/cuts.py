"""Cutting lists short, with an account of what was left out."""

from typing import TypeVar

from msgspec import Struct

Item = TypeVar("Item")


class LeftOut(Struct, frozen=True):
    """A list that was cut short, and the command that gives all of it."""

    what: str
    shown: int
    total: int
    command: str


class Cuts:
    """The full length of every list, and an entry for each that was cut."""

    def __init__(self) -> None:
        self.totals: dict[str, int] = {}
        self.left_out: list[LeftOut] = []

    def note(self, what: str, *, shown: int, total: int, rest: str) -> None:
        """Note a list's length. `rest` is the subcommand that prints all of it."""
        self.totals[what] = total
        if shown < total:
            self.left_out.append(LeftOut(what, shown, total, f"akinator {rest}"))

    def first(self, most: int, what: str, items: list[Item], *, rest: str) -> list[Item]:
        """Return the first items of a list, and note its length."""
        kept = items[:most]
        self.note(what, shown=len(kept), total=len(items), rest=rest)
        return kept
