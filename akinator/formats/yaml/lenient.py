"""What an author meant by a field that is not valid YAML, such as `globs: *.json`."""

import re
from typing import NamedTuple

from akinator.formats.yaml.nodes import YamlNode

NULLS = frozenset(("", "~", "null", "Null", "NULL"))
QUOTES = ("'", '"')

_QUOTED = r""""(?>(?:[^"\\]|\\.)*)"|'(?>(?:[^']|'')*)'"""
# A quote opens a text only where a value can start, so the one in `don't` does not.
_QUOTED_OR_COMMENT = rf"(?<![^\s,\[])(?:{_QUOTED})|(?<!\S)(?P<comment>#)"
_QUOTED_OR_PUNCTUATION = rf"(?<![^\s,])(?:{_QUOTED})|[,{{}}\[\]]"

_LIST_ITEM = r"-(?:\s|$)"
_OPENS_BLOCK = r"-\s|[\w-]+:(?:\s|$)"
_ENTRY_WITH_VALUE = r"[\w-]+:\s|-\s"


class _NumberedText(NamedTuple):
    line: int
    text: str


def is_filler(line: str) -> bool:
    """Return whether a line is empty, or holds only a comment."""
    return not line.strip() or line.lstrip().startswith("#")


def value_end(text: str) -> int:
    """Return where a line's value ends and its comment, or trailing space, begins."""
    for token in re.finditer(_QUOTED_OR_COMMENT, text):
        if token["comment"]:
            return len(text[: token.start()].rstrip())
    return len(text.rstrip())


def item_places(text: str, offset: int = 0) -> list[slice]:
    """Return where the items between commas lie, without the space around them.

    A comma in quotes, braces or brackets separates nothing.

    :param offset: Where the text starts in a longer one, for which the places are then given.
    """
    places = []
    start = 0
    for end in [*_separating_commas(text), len(text)]:
        part = text[start:end]
        if item := part.strip():
            item_start = offset + end - len(part.lstrip())
            places.append(slice(item_start, item_start + len(item)))
        start = end + 1
    return places


def _separating_commas(text: str) -> list[int]:
    offsets = []
    depth = 0
    for token in re.finditer(_QUOTED_OR_PUNCTUATION, text):
        if token[0] in ("{", "["):
            depth += 1
        elif token[0] in ("}", "]"):
            depth -= 1
        elif token[0] == "," and depth <= 0:
            offsets.append(token.start())
    return offsets


def split(text: str) -> list[str]:
    """Return the items between commas, unquoted: `a, "b", {c,d}` has three."""
    return [_unquoted(text[place]) for place in item_places(text)]


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    inside = text[1:-1]
    if text.startswith("'"):
        return inside.replace("''", "'")
    # Any other backslash stays, since it is most likely from a Windows path.
    return re.sub(r'\\(["\\])', r"\1", inside)


def is_list(text: str) -> bool:
    """Return whether a text is one list: `[*.ts, *.js]` is, but `[ab]*/[cd]` is a glob."""
    if not (text.startswith("[") and text.endswith("]")):
        return False
    outside_quotes = re.sub(_QUOTED, "", text[1:-1])
    depth = 0
    for bracket in re.findall(r"[\[\]]", outside_quotes):
        if bracket == "[":
            depth += 1
        else:
            depth -= 1
        if depth < 0:
            return False
    return depth == 0


def read(lines: list[str], key_line: int) -> YamlNode | None:
    """Return a field's value, or None if there is no one way to read it.

    :param lines: The field's lines, the first without its key.
    """
    rows = _without_comments(lines, key_line)
    typed = " ".join(row.text for row in rows)
    starts_below_key = bool(rows) and rows[0].line > key_line
    if starts_below_key and all(re.match(_LIST_ITEM, row.text) for row in rows):
        items = [_NumberedText(row.line, row.text.removeprefix("-").strip()) for row in rows]
        return _list(items, key_line, typed)
    if starts_below_key and re.match(_OPENS_BLOCK, typed):
        return None
    if is_list(typed):
        inside = typed[1:-1]
        items = [_NumberedText(key_line, inside[place]) for place in item_places(inside)]
        return _list(items, key_line, typed)
    if _is_left_open(typed):
        return None
    # Such a line is a misplaced field or item, and no continuation of the text above it.
    if any(re.match(_ENTRY_WITH_VALUE, row.text) for row in rows[1:]):
        return None
    return _scalar(typed, key_line)


def _without_comments(lines: list[str], first_line: int) -> list[_NumberedText]:
    """Return what each line holds before its comment, for the lines that hold anything."""
    rows = []
    for number, line in enumerate(lines, first_line):
        if text := line[: value_end(line)].strip():
            rows.append(_NumberedText(number, text))
    return rows


def _list(items: list[_NumberedText], line: int, typed: str) -> YamlNode | None:
    if any(_is_left_open(item.text) for item in items):
        return None
    return YamlNode([_scalar(item.text, item.line) for item in items], line, typed)


def _scalar(text: str, line: int) -> YamlNode:
    value = _unquoted(text)
    return YamlNode(value, line, value, null=text in NULLS)


def _is_left_open(text: str) -> bool:
    """Return whether a text starts with a quote, bracket or brace that it never closes."""
    if text.startswith(QUOTES):
        return text[0] not in text[1:]
    if text.startswith("["):
        return text.count("[") > text.count("]")
    if text.startswith("{"):
        return text.count("{") > text.count("}")
    return False
