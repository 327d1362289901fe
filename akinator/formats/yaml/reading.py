"""Frontmatter's YAML, read from parser events so that values keep their lines and no input can run away.

Importing this costs as much as starting Python twice, so `frontmatter.read` imports it on use.
"""

import re
from collections.abc import Iterator
from typing import Any, cast

import yaml

from akinator.formats.markdown.frontmatter import STRAY, Field, YamlNode, TooLarge, canonical
from akinator.formats.yaml import lenient
from akinator.model import limits

MAX_DEPTH = 32
MAX_EXPANDED = 4 * limits.FRONTMATTER_BYTES

_TOO_DEEP = (f"the frontmatter nests more than {MAX_DEPTH} levels deep", "Flatten it.")
_DECISIVE = r"(?i)\s+(?:status|scope|paths|globs|applyTo):"  # indented by mistake, it is lost in the field above
_KEY = re.compile(r"""(["']?)(\w[\w .-]*+)\1[ \t]*:(?!//)""")


def load(source: str, first_line: int) -> dict[str, Field]:
    """Return the fields of a block of YAML whose first line is `first_line` of its file.

    It keeps `010` as text, and falls back to one field at a time, so a bad line spoils only itself.
    """
    fields: dict[str, Field] = {}
    for key, field in _strict(source, first_line) or _one_by_one(source, first_line):
        first = fields.setdefault(canonical(key), field)
        if first is not field:
            first.flaw = first.flaw or f"`{key}` is given again on line {field.line}"
    return fields


def _strict(source: str, line: int) -> list[tuple[str, Field]] | None:
    """The fields, or None unless the text is one valid YAML mapping."""
    if re.search(r"(?m)^[\w-]+: *\xa0", source):  # YAML would take this no-break space for text
        return None
    try:
        return _Composer(source, line).fields()
    except (yaml.YAMLError, UnicodeError):
        return None


def _one_by_one(source: str, first_line: int) -> Iterator[tuple[str, Field]]:
    for key, line, lines in _chunks(source, first_line):
        if key == STRAY:
            yield (
                STRAY,
                Field(
                    line,
                    YamlNode("", line, ""),
                    "this line of the frontmatter is not `name: value`",
                ),
            )
        elif fields := _strict("\n".join([f"{key}: {lines[0]}", *lines[1:], ""]), line):
            yield from fields
        elif re.search(rf"[\[{{]{{{MAX_DEPTH + 1}}}", lines[0]):
            raise TooLarge(*_TOO_DEEP, line=line)
        elif node := lenient.read(lines, line):
            yield key, Field(line, node)
        else:
            hides_field = any(re.match(_DECISIVE, text) for text in lines[1:])
            yield (
                STRAY if hides_field else key,
                Field(line, YamlNode("", line, "", null=True), f"`{key}` is not valid YAML"),
            )


def _chunks(source: str, first_line: int) -> list[tuple[str, int, list[str]]]:
    """Each top-level key, its line, and the lines of its value."""
    chunks: list[tuple[str, int, list[str]]] = []
    margin = re.search(r"^([ \t]*+)[^#\s]", source, re.MULTILINE)
    for number, text in enumerate(source.split("\n"), first_line):
        text = text.removeprefix(margin[1] if margin else "")
        name = canonical(chunks[-1][0]) if chunks else STRAY
        if key := _KEY.match(text):
            chunks.append((key[2], number, [text[key.end() :].lstrip()]))
        elif name and (
            text[:1] in " \t#-]}\"'" or (name == "description" and text[0] not in "<=>|")
        ):
            chunks[-1][2].append(text)
        elif text.strip() and not text.lstrip().startswith("#"):
            chunks.append((STRAY, number, []))
    return chunks


class _Composer:
    def __init__(self, source: str, first_line: int) -> None:
        self.source = source
        self.first_line = first_line
        self.next: Any = yaml.CBaseLoader(source).get_event
        self.anchors: dict[str, tuple[YamlNode, int, int]] = {}
        self.size = 0  # of all that was read so far, with aliases written out
        self.deepest = 0
        self.end = 0  # of the last text that was read
        self.counted = (0, first_line)

    def fields(self) -> list[tuple[str, Field]] | None:
        self.next()
        if not isinstance(self.next(), yaml.DocumentStartEvent) or not isinstance(
            self.next(), yaml.MappingStartEvent
        ):
            return None
        pairs = [(key.typed, Field(key.line, value)) for key, value in self._pairs(0)]
        self.next()
        return pairs if isinstance(self.next(), yaml.StreamEndEvent) else None

    def _pairs(self, depth: int) -> Iterator[tuple[YamlNode, YamlNode]]:
        while key := self._node(depth + 1):
            yield key, cast("YamlNode", self._node(depth + 1))

    def _node(self, depth: int) -> YamlNode | None:
        """The next value, or None at the end of a list or mapping."""
        event = self.next()
        start, end = event.start_mark.index, event.end_mark.index
        if end > start:
            self.end = end
        if isinstance(event, yaml.CollectionEndEvent):
            return None
        line = self._line(start)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise yaml.YAMLError("a bare * starts a glob")
            node, size, height = self.anchors[event.anchor]
            self._spend(size, depth + height, line)
            return node
        if event.tag and not event.tag.startswith("tag:"):
            raise yaml.YAMLError("a bare ! starts text")
        before = self.size
        self._spend(1 + end - start, depth, line)
        if isinstance(event, yaml.ScalarEvent):
            node = YamlNode(
                event.value,
                line,
                event.value,
                null=not event.style and event.value in lenient.NULLS,
            )
        elif isinstance(event, yaml.SequenceStartEvent):
            node = YamlNode(
                list(iter(lambda: self._node(depth + 1), None)),
                line,
                self.source[start : self.end].strip(),
            )
        else:
            pairs = {key.typed: value for key, value in self._pairs(depth)}
            node = YamlNode(pairs, line, self.source[start : self.end].strip())
        if event.anchor:
            self.anchors[event.anchor] = (node, self.size - before, self.deepest - depth)
        return node

    def _line(self, offset: int) -> int:
        """Counted here because YAML also ends a line at characters where editors do not."""
        last, line = self.counted
        self.counted = (max(last, offset), line + self.source.count("\n", last, offset))
        return self.counted[1]

    def _spend(self, size: int, depth: int, line: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise TooLarge(*_TOO_DEEP, line=line)
        if self.size > MAX_EXPANDED:
            raise TooLarge(
                f"the frontmatter's aliases expand past the limit of {MAX_EXPANDED // 1024} KiB",
                "Write the values out.",
                line=line,
            )
