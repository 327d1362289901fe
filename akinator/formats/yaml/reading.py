"""Reading the YAML of frontmatter, with every scalar as text and every value's line.

A library's loader would read `010` as 8 and `no` as false, forget the lines, and give up on the
whole block for one bad line. So only PyYAML's parser is used, and values are built from its events.

PyYAML reads because its C parser is twenty times faster than ruamel.yaml.

Importing this costs as much as starting Python twice, so `frontmatter.read` imports it on use.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from msgspec import Struct

from akinator.formats.yaml import lenient
from akinator.formats.yaml.nodes import STRAY, Field, TooLarge, YamlNode, canonical
from akinator.model import limits

# The levels to which frontmatter nests.
MAX_DEPTH = 32
# The size of frontmatter once its aliases are expanded.
MAX_EXPANDED = 4 * limits.FRONTMATTER_BYTES

_KIBIBYTE = 1024
_KEY = re.compile(r"""(?P<quote>["']?)(?P<key>\w[\w .-]*+)(?P=quote)[ \t]*:(?!//)""")
_FIRST_INDENT = r"(?m)^([ \t]*+)[^#\s]"
_NO_BREAK_SPACE_AFTER_KEY = r"(?m)^[\w-]+: *\xa0"
_TOO_MANY_BRACKETS = r"[\[{]" * (MAX_DEPTH + 1)
# The fields that decide whether and where a rule holds.
_INDENTED_DECISIVE_KEY = r"(?i)\s+(?:status|scope|paths|globs|applyTo):"
# A line that starts with one of these belongs to the field above it.
_CONTINUATION_MARKS = " \t#-]}\"'"
_MERGE_CONFLICT_MARKS = "<=>|"


class _KeyedField(Struct, gc=False):
    """A field, with its key as typed."""

    key: str
    field: Field


class _FieldLines(Struct, gc=False):
    """A top-level key, the number of its line, and the text after it, line by line."""

    key: str
    line: int
    value: list[str]


class _Anchored(NamedTuple):
    """A value that an alias may repeat, and what each repetition adds to the size and depth."""

    node: YamlNode
    size: int
    height: int


def load(source: str, first_line: int) -> dict[str, Field]:
    """Return the fields of a block of YAML by canonical name, or raise TooLarge.

    If the block is not valid, each field is read alone, so that a bad line spoils only itself.

    :param first_line: The number of the block's first line in its file.
    """
    fields: dict[str, Field] = {}
    for keyed in _read_valid(source, first_line) or _read_one_by_one(source, first_line):
        first = fields.setdefault(canonical(keyed.key), keyed.field)
        if first is not keyed.field and not first.flaw:
            first.flaw = f"`{keyed.key}` is given again on line {keyed.field.line}"
    return fields


def _read_valid(source: str, first_line: int) -> list[_KeyedField]:
    """Return the fields if the text is one valid YAML mapping, and otherwise none."""
    # YAML would take a pasted no-break space for a part of the value.
    if re.search(_NO_BREAK_SPACE_AFTER_KEY, source):
        return []
    try:
        return _EventReader(source, first_line).fields()
    except (yaml.YAMLError, UnicodeError):
        return []


def _read_one_by_one(source: str, first_line: int) -> Iterator[_KeyedField]:
    for lines in _cut_into_fields(source, first_line):
        if lines.key == STRAY:
            flaw = "this line of the frontmatter is not `name: value`"
            yield _KeyedField(STRAY, Field(lines.line, YamlNode("", lines.line, ""), flaw))
            continue
        value = "\n".join(lines.value)
        if valid := _read_valid(f"{lines.key}: {value}\n", lines.line):
            yield from valid
        else:
            yield _read_invalid(lines)


def _read_invalid(lines: _FieldLines) -> _KeyedField:
    """Return a field that is not valid YAML as its author meant it, or else with a flaw."""
    if re.search(_TOO_MANY_BRACKETS, lines.value[0]):
        raise _too_deep(lines.line)
    if node := lenient.read(lines.value, lines.line):
        return _KeyedField(lines.key, Field(lines.line, node))
    nothing = YamlNode("", lines.line, "", null=True)
    flawed = Field(lines.line, nothing, f"`{lines.key}` is not valid YAML")
    # A status or scope that was indented by mistake is lost here, so no field can be trusted.
    if any(re.match(_INDENTED_DECISIVE_KEY, text) for text in lines.value[1:]):
        return _KeyedField(STRAY, flawed)
    return _KeyedField(lines.key, flawed)


def _cut_into_fields(source: str, first_line: int) -> list[_FieldLines]:
    """Return the lines of each top-level field. A line of no field has the key STRAY."""
    first_indent = re.search(_FIRST_INDENT, source)
    margin = first_indent[1] if first_indent else ""
    fields: list[_FieldLines] = []
    for number, line in enumerate(source.split("\n"), first_line):
        text = line.removeprefix(margin)
        if key := _KEY.match(text):
            fields.append(_FieldLines(key["key"], number, [text[key.end() :].lstrip()]))
        elif fields and _continues(fields[-1].key, text):
            fields[-1].value.append(text)
        elif not lenient.is_filler(text):
            fields.append(_FieldLines(STRAY, number, []))
    return fields


def _continues(key: str, text: str) -> bool:
    """Return whether a line without a key belongs to the field above it."""
    if key == STRAY:
        return False
    if not text or text[0] in _CONTINUATION_MARKS:
        return True
    # People wrap a long description without indenting it.
    return canonical(key) == "description" and text[0] not in _MERGE_CONFLICT_MARKS


def _too_deep(line: int) -> TooLarge:
    cause = f"the frontmatter nests more than {MAX_DEPTH} levels deep"
    return TooLarge(cause, "Flatten it.", line=line)


class _EventReader:
    """Builds values from the parser's events, and stops as soon as they pass a limit."""

    def __init__(self, source: str, first_line: int) -> None:
        self._source = source
        self._next_event: Any = yaml.CBaseLoader(source).get_event
        self._anchors: dict[str, _Anchored] = {}
        # The size and depth of all that was read so far, with aliases written out.
        self._size = 0
        self._deepest = 0
        # Where the last text ended. The end of a block list has none, and lies past any comments.
        self._text_end = 0
        self._line = first_line
        self._lines_counted_to = 0

    def fields(self) -> list[_KeyedField]:
        """Return the fields, or none unless the text is exactly one mapping."""
        if not self._skip(yaml.StreamStartEvent, yaml.DocumentStartEvent, yaml.MappingStartEvent):
            return []
        fields = self._entries(depth=1)
        if not self._skip(yaml.DocumentEndEvent, yaml.StreamEndEvent):
            return []
        return fields

    def _skip(self, *kinds: type) -> bool:
        """Read past events of these kinds, and return whether they were the ones that came."""
        return all(isinstance(self._next_event(), kind) for kind in kinds)

    def _entries(self, depth: int) -> list[_KeyedField]:
        """Return the keys and values up to the end of a mapping."""
        entries = []
        while key := self._next_value(depth):
            value = self._next_value(depth)
            assert value, "the parser gives each key a value, if only an empty one"
            entries.append(_KeyedField(key.typed, Field(key.line, value)))
        return entries

    def _next_value(self, depth: int) -> YamlNode | None:
        """Return the next value, or None at the end of a list or mapping."""
        event = self._next_event()
        start = event.start_mark.index
        end = event.end_mark.index
        if end > start:
            self._text_end = end
        if isinstance(event, yaml.CollectionEndEvent):
            return None
        self._count_lines_to(start)
        if isinstance(event, yaml.AliasEvent):
            return self._repeat(event.anchor, depth)
        # Authors mean `!important` as text, which the lenient reading will give them.
        if event.tag and not event.tag.startswith("tag:"):
            raise yaml.YAMLError("a bare ! starts text")

        size_before = self._size
        self._spend(1 + end - start, depth)
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in lenient.NULLS
            node = YamlNode(event.value, self._line, event.value, is_null)
        else:
            node = self._collection(event, depth)
        if event.anchor:
            size = self._size - size_before
            self._anchors[event.anchor] = _Anchored(node, size, height=self._deepest - depth)
        return node

    def _collection(self, opening: Any, depth: int) -> YamlNode:
        """Return the list or mapping that this event opens."""
        line = self._line
        value: list[YamlNode] | dict[str, YamlNode]
        if isinstance(opening, yaml.SequenceStartEvent):
            value = []
            while item := self._next_value(depth + 1):
                value.append(item)
        else:
            value = {entry.key: entry.field.node for entry in self._entries(depth + 1)}
        typed = self._source[opening.start_mark.index : self._text_end].strip()
        return YamlNode(value, line, typed)

    def _repeat(self, anchor: Any, depth: int) -> YamlNode:
        """Return the value that an alias stands for, and count it as if it were written out."""
        if anchor not in self._anchors:
            raise yaml.YAMLError("a bare * starts a glob")
        anchored = self._anchors[anchor]
        self._spend(anchored.size, depth + anchored.height)
        return anchored.node

    def _count_lines_to(self, offset: int) -> None:
        # The parser's own count also ends a line at characters where editors do not.
        if offset > self._lines_counted_to:
            self._line += self._source.count("\n", self._lines_counted_to, offset)
            self._lines_counted_to = offset

    def _spend(self, size: int, depth: int) -> None:
        """Count a value against the limits, and raise TooLarge past one."""
        if depth > MAX_DEPTH:
            raise _too_deep(self._line)
        self._deepest = max(self._deepest, depth)
        self._size += size
        if self._size > MAX_EXPANDED:
            limit = f"{MAX_EXPANDED // _KIBIBYTE} KiB"
            cause = f"the frontmatter's aliases expand past the limit of {limit}"
            raise TooLarge(cause, "Write the values out.", line=self._line)
