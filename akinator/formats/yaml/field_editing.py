"""Rewriting the text of one field in the style that it already has."""

import re
import warnings
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from akinator.formats.markdown.frontmatter import YamlNode
from akinator.formats.yaml import lenient
from akinator.formats.yaml import writing as yaml_writing
from akinator.formats.yaml.writing import scalar

_DASH = r"[ \t]*-(?:[ \t]+|$)"


class _Value(NamedTuple):
    """The offsets of a value that is not a block, and of its items if it is a `[…]` list."""

    start: int
    end: int
    items: list[tuple[int, int]] | None = None


def is_filler(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")


def first_dash(lines: Sequence[str]) -> str:
    """How the first block list in these lines starts an item, such as `  - `; empty when there is none."""
    content = [line.rstrip("\r\n") for line in lines if not is_filler(line)]
    for key, line in pairwise(content):
        if key[: lenient.value_end(key)].endswith(":") and (dash := re.match(_DASH, line)):
            return dash[0] if dash[0][-1] != "-" else dash[0] + " "
    return ""


def rewrite(field: str, name: str, old: YamlNode, value: Any, dash: str) -> str:
    """A field's text, from its key to its last `\\n`, with a new value. `dash` is the file's block list style."""
    colon = field.index(":") + 1
    margin = field[: len(field) - len(field.lstrip())]
    rows = field.split("\n")[:-1]
    first = next((row for row in [rows[0][colon:], *rows[1:]] if not is_filler(row)), "")
    is_block = (
        is_filler(rows[0][colon:])
        and not isinstance(old.value, str)
        and first.lstrip()[:1] not in "[{"
    )
    place = _Value(colon, colon) if is_block else _locate(field, colon)
    head, typed, tail = field[: place.start], field[place.start : place.end], field[place.end :]
    if is_block:
        tail = rows[0][colon:] + "\n"

    if (
        isinstance(old.value, list)
        and value
        and yaml_writing.is_list(value)
        and all(isinstance(i, str) for i in value)
    ):
        texts = [item.typed for item in old.value]
        if is_block:
            return "\n".join([rows[0], *_block_list(rows[1:], texts, value), ""])
        if place.items is not None and len(place.items) == len(texts):
            return _flow_list(field, place, texts, value)
    if is_block and isinstance(old.value, dict) and isinstance(value, Mapping) and value:
        return "\n".join([rows[0], *_block_mapping(rows[1:], old.value, value), ""])

    if (
        yaml_writing.is_list(value)
        and len(value) == 1
        and isinstance(old.value, str)
        and not old.null
    ):
        value = value[0] if isinstance(value[0], str) else value
    if isinstance(value, Mapping) or yaml_writing.is_list(value):
        opening, *nested = yaml_writing.lines(
            "_", value, dash="" if isinstance(old.value, list) else dash
        )
        spelled = opening[2:].strip()
    else:
        spelled, nested = yaml_writing.field_scalar(name, value, like=typed), []
    if not (typed and spelled) or "\n" in head:
        head = field[:colon] + " " * bool(spelled)
    return head + spelled + tail + "".join(f"{margin}{line}\n" for line in nested)


def _locate(field: str, colon: int) -> _Value:
    from ruamel.yaml import YAML, MappingNode, SequenceNode
    from ruamel.yaml.error import YAMLError

    try:
        with warnings.catch_warnings(action="ignore"):
            root = YAML(typ="base", pure=True).compose(field)
    except (YAMLError, ValueError, RecursionError):
        root = None
    if (
        not isinstance(root, MappingNode)
        or len(root.value) != 1
        or field[colon:].lstrip().startswith("!")
    ):
        return _locate_leniently(field, colon)
    node = root.value[0][1]
    start, end = node.start_mark.index, len(field[: node.end_mark.index].rstrip())
    if end <= start:
        return _Value(colon, colon)
    if isinstance(node, SequenceNode):
        return _Value(
            start, end, [(item.start_mark.index, item.end_mark.index) for item in node.value]
        )
    return _Value(start, end)


def _locate_leniently(field: str, colon: int) -> _Value:
    start = len(field) - len(field[colon:].lstrip())
    last = max(start, field.rfind("\n", 0, -1) + 1)
    end = last + lenient.value_end(field[last:])
    if not lenient.is_list(field[start:end]):
        return _Value(start, end)
    return _Value(
        start,
        end,
        [(start + 1 + a, start + 1 + b) for a, b in lenient.spans(field[start + 1 : end - 1])],
    )


def _entries(rows: list[str], starts: list[int]) -> list[tuple[list[str], list[str]]]:
    """For each entry that starts at one of these rows: the comments above it, and its own rows."""
    entries, done = [], 0
    for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True):
        while stop > start + 1 and is_filler(rows[stop - 1]):
            stop -= 1
        entries.append((rows[done:start], rows[start:stop]))
        done = stop
    return entries


def _rearranged(
    old: list[str],
    entries: list[tuple[list[str], list[str]]],
    new: Mapping[str, list[str] | None],
    order: Sequence[str],
) -> list[str]:
    """Rows in the new order. `new` has the rows that change; a comment on a line of its own is never dropped."""
    above: dict[str, list[str]] = {}
    orphans: list[str] = []
    for name, (comments, _) in zip(old, entries, strict=True):
        orphans += comments
        if name in new:
            above.setdefault(name, []).extend(orphans)
            orphans = []
    own = {name: rows for name, (_, rows) in zip(old, entries, strict=True)}
    return [
        row for name in order for row in [*above.pop(name, ()), *(new[name] or own[name])]
    ] + orphans


def _block_list(rows: list[str], old: list[str], items: Sequence[str]) -> list[str]:
    dash = first_dash([":", *rows])
    entries = _entries(
        rows, [index for index, row in enumerate(rows) if row.startswith(dash.rstrip())]
    )
    like, kept = entries[-1][1][0][len(dash) :].split(" ")[0], set(old)
    new = {item: None if item in kept else [dash + scalar(item, like=like)] for item in items}
    return _rearranged(old, entries, new, items)


def _block_mapping(
    rows: list[str], old: dict[str, YamlNode], value: Mapping[str, Any]
) -> list[str]:
    margins = [
        (index, row[: -len(row.lstrip())]) for index, row in enumerate(rows) if not is_filler(row)
    ]
    margin = margins[0][1]
    starts = [index for index, it in margins if it == margin and not re.match(_DASH, rows[index])]
    new = {
        key: None
        if key in old and old[key].plain() == yaml_writing.as_text(item)
        else [margin + line for line in yaml_writing.lines(key, item)]
        for key, item in value.items()
    }
    return _rearranged(list(old), _entries(rows, starts), new, list(value))


def _flow_list(field: str, place: _Value, old: list[str], items: Sequence[str]) -> str:
    spans = place.items or []
    typed = {text: field[start:end] for text, (start, end) in zip(old, spans, strict=True)}
    like = typed[old[-1]] if old else ""
    spelled = [typed.get(item) or scalar(item, like=like, in_flow=True) for item in items]
    if not spans:
        return f"{field[: place.end - 1]}{', '.join(spelled)}{field[place.end - 1 :]}"
    gaps = [field[end:start] for (_, end), (start, _) in pairwise(spans)]
    opening, closing = field[: spans[0][0]], field[spans[-1][1] :]
    if all("\n" in gap for gap in [opening, *gaps, field[spans[-1][1] : place.end]]):
        return _flow_list_by_line(
            opening, [*gaps, closing], old, dict(zip(items, spelled, strict=True))
        )
    usual = next((gap for gap in gaps if "#" not in gap), ", ")
    after = dict(zip(old, gaps, strict=False))
    joined = "".join(
        text + after.get(item, usual) for item, text in zip(items[:-1], spelled, strict=False)
    )
    if "#" in after.get(items[-1], ""):
        closing = after[items[-1]] + closing.lstrip(", ")
    return opening + joined + spelled[-1] + closing


def _flow_list_by_line(
    opening: str, gaps: list[str], old: list[str], spelled: dict[str, str]
) -> str:
    """A `[…]` list with one item a line, where each keeps the comment after it."""
    head, margin = opening.rsplit("\n", 1)
    ends = [gap.split("\n", 1) for gap in gaps]
    remarks = {text: re.sub(r"^\s*,", "", end[0]) for text, end in zip(old, ends, strict=True)}
    last = "" if remarks[old[-1]] == ends[-1][0] else ","
    commas = [","] * (len(spelled) - 1) + [last]
    new = {
        item: [margin + text + comma + remarks.get(item, "")]
        for (item, text), comma in zip(spelled.items(), commas, strict=True)
    }
    entries: list[tuple[list[str], list[str]]] = [
        ([], []),
        *((end[1].split("\n")[:-1], []) for end in ends[:-1]),
    ]
    return "\n".join([head, *_rearranged(old, entries, new, list(spelled)), ends[-1][1]])
