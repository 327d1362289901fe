"""What the paths of one page, taken together, say about each of them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from akinator.stale.paths.lookup import Trace
from akinator.stale.paths.mentions import PathMention
from akinator.stale.presence import is_history
from akinator.stale.statements import ListPlace

# One real path in a list, such as `README.md`, is there by chance.
_REAL_ITEMS = 2
# Above this share of letters, a page is not in English. French amid code has about one in 100.
_FOREIGN_LETTERS = 0.004
# English has a few too, as in "café".
_BORROWED_LETTERS = 2
_RELATIVE_TO = r"(?i)\brelative to\W*$"


class Traced(NamedTuple):
    mention: PathMention
    trace: Trace


class PagePaths:
    """All the paths that a page names, each with what became of it."""

    def __init__(self, traced: Sequence[Traced]) -> None:
        self._traced = traced

    @property
    def file(self) -> str:
        return self._traced[0].mention.statement.page.file

    @cached_property
    def is_in_other_language(self) -> bool:
        """Whether the lines with paths, and their headings, have letters that English lacks."""
        statements = [each.mention.statement for each in self._traced]
        lines = {line for each in statements for line in (each.text, *each.block.headings)}
        letters = [letter for line in lines for letter in line if letter.isalpha()]
        foreign = sum(not letter.isascii() for letter in letters)
        return foreign > max(len(letters) * _FOREIGN_LETTERS, _BORROWED_LETTERS)

    @cached_property
    def bases(self) -> list[str]:
        """The folders in which the page says that its paths start."""
        return [
            mention.path.strip("/")
            for mention, _ in self._traced
            if re.search(_RELATIVE_TO, mention.text_before)
        ]

    @cached_property
    def known_to_be_gone(self) -> set[str]:
        """The paths of which the page itself says, somewhere, that they were removed."""
        return {
            trace.path
            for mention, trace in self._traced
            if trace.fate == "removed" and is_history(mention.statement, mention.name)
        }

    @cached_property
    def is_mostly_real(self) -> bool:
        """Whether the paths in the page's prose describe this repository, and not a plan."""
        fates = Counter(
            trace.fate
            for mention, trace in self._traced
            if mention.form != "code" and "/" in trace.tail
        )
        # The path that is being judged is one of the unknown.
        return fates["there"] + fates["removed"] >= fates["unknown"] - 1

    def has_in_inventory(self, mention: PathMention) -> bool:
        """Return whether a path opens an item in a list whose other items open with real ones."""
        statement = mention.statement
        return statement.is_entry_for(mention.name) and statement.list_place in self._inventories

    @cached_property
    def _inventories(self) -> set[ListPlace]:
        """The lists and tables in which several entries, and most of them, are or were real."""
        entries: Counter[ListPlace] = Counter()
        real: Counter[ListPlace] = Counter()
        for mention, trace in self._traced:
            if mention.statement.is_entry_for(mention.name):
                entries[mention.statement.list_place] += 1
                real[mention.statement.list_place] += trace.fate in ("there", "removed")
        return {
            section
            for section, count in real.items()
            if count >= _REAL_ITEMS and count > entries[section] / 2
        }
