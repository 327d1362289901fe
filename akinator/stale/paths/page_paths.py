"""What the paths of one page, taken together, say about each of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from akinator.stale.hindsight import is_other_language
from akinator.stale.paths.lookup import Trace
from akinator.stale.paths.mentions import PathMention
from akinator.stale.presence import is_history
from akinator.stale.statements import ListPlace

# One real path in a list, such as `README.md`, is there by chance.
_REAL_ITEMS = 2
# A tree that was drawn from the repository has a slip or two, but no such share of them.
_IMAGINED_SHARE = 0.3
_IMAGINED_ENTRIES = 3
# A few links that never led anywhere may be a writer's slips.
_COPIED_LINKS = 4
_RELATIVE_TO = r"(?i)\brelative to\W*$"
_WITHIN = r"(?i)\b(?:in|inside|within)(?: the)? [`*]*$"


class Traced(NamedTuple):
    mention: PathMention
    trace: Trace


class PagePaths:
    """All the paths that a page names, each with what became of it."""

    def __init__(self, traced: Sequence[Traced]) -> None:
        self._traced = traced

    @cached_property
    def is_in_other_language(self) -> bool:
        """Whether the lines with paths are in another language than English."""
        return is_other_language(each.mention.statement for each in self._traced)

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

    @cached_property
    def has_mostly_unknown_links(self) -> bool:
        """Whether several of the places that the page links to, and most, never existed."""
        fates = {
            trace.path: trace.fate for mention, trace in self._traced if mention.form == "link"
        }
        unknown = sum(fate == "unknown" for fate in fates.values())
        return unknown >= _COPIED_LINKS and unknown > len(fates) / 2

    def mentions_of(self, path: str) -> list[PathMention]:
        """Return each place where the page names a path."""
        return self._mentions_by_path[path]

    @cached_property
    def _mentions_by_path(self) -> dict[str, list[PathMention]]:
        mentions = defaultdict(list)
        for mention, trace in self._traced:
            mentions[trace.path].append(mention)
        return mentions

    def is_placed_abroad(self, mention: PathMention) -> bool:
        """Return whether the line puts a path in another project: "run `a.sh` in `sibling/`"."""
        place = self._places_abroad.get(mention.statement.line)
        return place is not None and place != mention.name

    @cached_property
    def _places_abroad(self) -> dict[int, str]:
        """For each line that says "in" a folder which the repository never had, that folder."""
        return {
            mention.statement.line: mention.name
            for mention, trace in self._traced
            if trace.fate == "foreign" and _is_given_as_a_place(mention)
        }

    def has_in_imagined_tree(self, mention: PathMention) -> bool:
        """Return whether a path is an entry of a tree that illustrates, and does not describe."""
        return mention.statement.block.first_line in self._imagined_trees

    @cached_property
    def _imagined_trees(self) -> set[int]:
        """The first line of each tree in which many entries never existed."""
        entries: Counter[int] = Counter()
        imagined: Counter[int] = Counter()
        for mention, trace in self._traced:
            if mention.form == "tree":
                tree = mention.statement.block.first_line
                entries[tree] += 1
                imagined[tree] += trace.fate == "unknown"
        return {
            tree
            for tree, count in imagined.items()
            if count >= max(_IMAGINED_ENTRIES, entries[tree] * _IMAGINED_SHARE)
        }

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


def _is_given_as_a_place(mention: PathMention) -> bool:
    is_folder = mention.name.endswith("/") or mention.name.startswith("../")
    return is_folder and bool(re.search(_WITHIN, mention.text_before))
