"""Changing the entries of a list or mapping, while those that stay keep their text and comments."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from akinator.formats.yaml import lenient, writing
from akinator.formats.yaml.lenient import is_filler
from akinator.formats.yaml.locating import ValuePlace
from akinator.formats.yaml.nodes import YamlNode

_DASH = r"[ \t]*-(?:[ \t]+|$)"
_LEADING_COMMA = r"^\s*,"


class _OldEntry(NamedTuple):
    """An item of a list or an entry of a mapping, as it stands in the file.

    :param name: The item's text, or the entry's key.
    :param above: The comments and empty lines that lead to it.
    """

    name: str
    above: list[str]
    lines: list[str]


class _NewEntry(NamedTuple):
    name: str
    lines: list[str]


def first_dash(lines: Sequence[str]) -> str:
    """Return how the first block list in these lines starts an item, such as `  - `, if any."""
    content = [line.rstrip("\r\n") for line in lines if not is_filler(line)]
    for line, below in pairwise(content):
        opens_block = line[: lenient.value_end(line)].endswith(":")
        dash = re.match(_DASH, below)
        if not (opens_block and dash):
            continue
        if dash[0].endswith("-"):
            return dash[0] + " "
        return dash[0]
    return ""


def margin_of(line: str) -> str:
    """Return the space that a line starts with."""
    return line.removesuffix(line.lstrip())


def block_list(lines: list[str], old_items: list[str], items: Sequence[str]) -> list[str]:
    """Return the lines of a list that has one `- item` a line, with these items."""
    dash = first_dash(["key:", *lines])
    old_entries = _cut_into_items(lines, dash, old_items)
    old_lines = {entry.name: entry.lines for entry in old_entries}
    last_item_line = old_entries[-1].lines[0]
    like = last_item_line[len(dash) :].partition(" ")[0]
    entries = []
    for item in items:
        item_lines = old_lines.get(item) or [dash + writing.scalar(item, like=like)]
        entries.append(_NewEntry(item, item_lines))
    return _with_old_comments(entries, old_entries)


def block_list_of_mappings(
    lines: list[str], old: list[YamlNode], items: Sequence[Any]
) -> list[str]:
    """Return the lines of a list whose items may be mappings, with these items."""
    dash = first_dash(["key:", *lines])
    old_entries = _cut_into_items(lines, dash, [writing.flow(item.plain()) for item in old])
    old_lines = {entry.name: entry.lines for entry in old_entries}
    entries = []
    for item in items:
        name = writing.flow(item)
        entries.append(_NewEntry(name, old_lines.get(name) or writing.block_item(item, dash)))
    return _with_old_comments(entries, old_entries)


def _cut_into_items(lines: list[str], dash: str, names: list[str]) -> list[_OldEntry]:
    starts = [index for index, line in enumerate(lines) if line.startswith(dash.rstrip())]
    return _cut_into_entries(lines, starts, names)


def block_mapping(
    lines: list[str], old_values: dict[str, YamlNode], values: Mapping[str, Any]
) -> list[str]:
    """Return the lines of a mapping that has one `key: value` a line, with these values."""
    content = [index for index, line in enumerate(lines) if not is_filler(line)]
    margin = margin_of(lines[content[0]])
    starts = [index for index in content if _starts_key(lines[index], margin)]
    old_entries = _cut_into_entries(lines, starts, list(old_values))
    old_lines = {entry.name: entry.lines for entry in old_entries}
    entries = []
    for key, value in values.items():
        if key in old_values and old_values[key].plain() == writing.as_text(value):
            entries.append(_NewEntry(key, old_lines[key]))
        else:
            entries.append(_NewEntry(key, [margin + line for line in writing.lines(key, value)]))
    return _with_old_comments(entries, old_entries)


def _starts_key(line: str, margin: str) -> bool:
    # The dashes of a list may stand at the same margin as its key.
    return margin_of(line) == margin and not re.match(_DASH, line)


def _cut_into_entries(lines: list[str], starts: list[int], names: list[str]) -> list[_OldEntry]:
    """Return the entries that start at these lines. Raise ValueError unless each has one name."""
    entries = []
    previous_stop = 0
    stops = [*starts[1:], len(lines)]
    for name, start, stop in zip(names, starts, stops, strict=True):
        # Comments below an entry lead to the next one.
        while stop > start + 1 and is_filler(lines[stop - 1]):
            stop -= 1
        entries.append(_OldEntry(name, above=lines[previous_stop:start], lines=lines[start:stop]))
        previous_stop = stop
    return entries


def _with_old_comments(entries: list[_NewEntry], old_entries: list[_OldEntry]) -> list[str]:
    """Return the entries' lines, each below the comments that stood above it.

    A comment on a line of its own is never dropped. If its entry is gone, it moves down to the
    next one that stays, or to the end.
    """
    staying = {entry.name for entry in entries}
    comments_above: dict[str, list[str]] = {}
    unplaced: list[str] = []
    for old in old_entries:
        unplaced += old.above
        if old.name in staying:
            comments_above.setdefault(old.name, []).extend(unplaced)
            unplaced = []
    lines = []
    for entry in entries:
        lines += comments_above.pop(entry.name, [])
        lines += entry.lines
    return lines + unplaced


def flow_list(field: str, place: ValuePlace, old_items: list[str], items: Sequence[str]) -> str:
    """Return the text of a field whose value is a `[…]` list, with these items."""
    if not place.items:
        bracket = place.end - 1
        inside = ", ".join(writing.scalar(item, in_flow=True) for item in items)
        return field[:bracket] + inside + field[bracket:]
    old = _FlowList(field, place.items, old_items, place.end)
    if old.has_one_item_a_line:
        return old.rewrite_by_line(items)
    return old.rewrite_in_line(items)


class _FlowList:
    """A field with a `[…]` list, cut into its items and the text around them."""

    def __init__(self, field: str, places: list[slice], items: list[str], end: int) -> None:
        self._items = items
        self._typed = {item: field[place] for item, place in zip(items, places, strict=True)}
        self._opening = field[: places[0].start]
        self._gaps = [field[left.stop : right.start] for left, right in pairwise(places)]
        self._closing = field[places[-1].stop :]
        up_to_bracket = field[places[-1].stop : end]
        around_items = [self._opening, *self._gaps, up_to_bracket]
        self.has_one_item_a_line = all("\n" in text for text in around_items)

    def rewrite_in_line(self, items: Sequence[str]) -> str:
        """Return the field with these items, each followed by what followed it before."""
        usual_gap = next((gap for gap in self._gaps if "#" not in gap), ", ")
        gap_after = dict(zip(self._items[:-1], self._gaps, strict=True))
        *others, last = items
        text = self._opening
        for item in others:
            text += self._spelled(item) + gap_after.get(item, usual_gap)
        text += self._spelled(last)
        # The item that is now last needs no gap, unless that holds its comment.
        if "#" in gap_after.get(last, ""):
            return text + gap_after[last] + self._closing.lstrip(", ")
        return text + self._closing

    def rewrite_by_line(self, items: Sequence[str]) -> str:
        """Return the field with one of these items a line, each with its comments."""
        opening, _, margin = self._opening.rpartition("\n")
        last_line_end, _, closing = self._closing.partition("\n")
        comment_after = {}
        for item, gap in zip(self._items, [*self._gaps, self._closing], strict=True):
            line_end = gap.partition("\n")[0]
            comment_after[item] = re.sub(_LEADING_COMMA, "", line_end)
        has_final_comma = bool(re.match(_LEADING_COMMA, last_line_end))

        distinct = list(dict.fromkeys(items))
        entries = []
        for item in distinct:
            line = margin + self._spelled(item)
            if has_final_comma or item != distinct[-1]:
                line += ","
            entries.append(_NewEntry(item, [line + comment_after.get(item, "")]))
        return "\n".join([opening, *_with_old_comments(entries, self._old_entries()), closing])

    def _old_entries(self) -> list[_OldEntry]:
        """Return each item with the whole lines of the gap before it."""
        gaps_before = ["", *self._gaps]
        return [
            _OldEntry(item, above=gap.split("\n")[1:-1], lines=[])
            for item, gap in zip(self._items, gaps_before, strict=True)
        ]

    def _spelled(self, item: str) -> str:
        """Return an item as it was typed, or a new one in the style of the last."""
        last_typed = self._typed[self._items[-1]]
        return self._typed.get(item) or writing.scalar(item, like=last_typed, in_flow=True)
