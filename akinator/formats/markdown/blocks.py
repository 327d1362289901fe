"""Markdown as a flat list of headings, paragraphs and list items, each with its lines of plain text."""

import re
from typing import Any, Literal

from msgspec import Struct

Kind = Literal["heading", "paragraph", "item", "cell"]

# Agent files wrap Markdown in tags such as <rules>, which would turn all up to the next empty line into HTML.
_LONE_TAG = rb"(?mi)^[ \t]*+</?(?!(?:pre|script|style|textarea)\b)[a-z][^<>\n]*+>[ \t]*$"
_CONTAINERS = ("Item", "BlockQuote")
_EMPHASES = {"Emphasis": 1, "Strong": 2}


class Line(Struct, gc=False):
    """A line without emphasis or link targets. Inline code keeps its backticks."""

    number: int
    text: str
    flush: bool  # it starts in the first column


class Block(Struct, gc=False):
    """`depth` is a heading's level, or else the number of lists around it. It spans `line` to `last`."""

    kind: Kind
    depth: int
    line: int
    last: int
    lines: list[Line]
    linked: bool = False  # all its words are in links, as in a table of contents

    @property
    def text(self) -> str:
        return " ".join(" ".join([line.text for line in self.lines]).split())


def parse(text: str) -> list[Block]:
    """The blocks of a text with `\\n` line ends. Code, HTML and struck-out words are left out."""
    import pyromark

    if "\xa0" in text:  # a no-break space after `#` or `-` is easy to type and cannot be seen
        text = re.sub(r"(?m)^( *(?:#+|[-*+]|\d+\.))\xa0", r"\1 ", text)
    source = text.encode(errors="replace")
    if b"<" in source:
        source = re.sub(_LONE_TAG, b"", source)
    options = (
        pyromark.Options.ENABLE_TABLES
        | pyromark.Options.ENABLE_TASKLISTS
        | pyromark.Options.ENABLE_STRIKETHROUGH
    )
    return _Walk(source).run(pyromark.events_with_range(source.decode(), options=options))


class _Walk:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.blocks: list[Block] = []
        self.block: Block | None = None
        self.parts: list[str] | None = None  # of the line being read
        self.kind: Kind = "paragraph"
        self.level = 0
        self.inside = {"Item": 0, "BlockQuote": 0, "Link": 0, "Image": 0, "Strikethrough": 0}
        self.code: Any = None
        self.offset, self.number = 0, 1

    def run(self, events: Any) -> list[Block]:
        for event, span in events:
            if isinstance(event, str):
                if event != "Rule":
                    self._end_line()
                continue
            [(name, value)] = event.items()
            if name == "Text":
                if self.code is None:
                    self._add(value, span["start"])
                elif self.code == "Indented":
                    self._indented(value, span["start"])
            elif name in ("Start", "End"):
                tag, detail = (value, None) if isinstance(value, str) else next(iter(value.items()))
                self._tag(name == "Start", tag, detail, span["start"], span["end"])
            elif name == "Code":
                self._add(f"`` {value} ``" if "`" in value else f"`{value}`", span["start"])
            elif name == "InlineHtml" and not value.startswith("<!--"):
                self._add(" " if re.fullmatch(r"<br ?/?>", value) else value, span["start"])
        self._end_block()
        return self.blocks

    def _tag(self, opens: bool, tag: str, detail: Any, start: int, end: int) -> None:
        if tag in _EMPHASES:
            if self._is_not_emphasis(start, end):
                self._add(self.source[start : start + _EMPHASES[tag]].decode(), start)
            return
        if tag in self.inside:
            self.inside[tag] += 1 if opens else -1
            if tag not in _CONTAINERS:
                return
        if tag == "Heading" and not opens and self.kind == "heading":
            block = self.block or self._open(start)
            block.last = self._line_at(end - 1)
        self._end_block()
        if tag == "CodeBlock":
            self.code = detail if opens else None
        if not opens:
            self.kind = "paragraph"
        elif tag == "Heading" and not any(self.inside[name] for name in _CONTAINERS):
            self.kind, self.level = "heading", int(detail["level"][1])
        elif tag in ("Item", "TableCell"):
            self.kind = "item" if tag == "Item" else "cell"

    def _is_not_emphasis(self, start: int, end: int) -> bool:
        """Whether the marks belong to a name or a glob that was typed without backticks, such as __init__.py."""
        return bool(
            re.match(rb"__[a-z]+__$|\*+[/.]\S*[^*\s]\s", self.source[start : min(end, start + 80)])
            or re.match(rb"/\*|\.[a-z]", self.source[end : end + 2])
        )

    def _indented(self, text: str, start: int) -> None:
        """A list that is indented too far is code to Markdown, but not to its author."""
        for number, line in enumerate(text.split("\n"), self._line_at(start)):
            if bullet := re.match(r"\s*(?:-|\d+\.) +(?=[A-Z])", line):
                lines = [Line(number, line[bullet.end() :].strip(), False)]
                self.blocks.append(Block("item", self.inside["Item"] + 1, number, number, lines))

    def _line_at(self, offset: int) -> int:
        if offset > self.offset:
            self.number += self.source.count(b"\n", self.offset, offset)
            self.offset = offset
        return self.number

    def _open(self, start: int) -> Block:
        number = self._line_at(start)
        depth = self.level if self.kind == "heading" else self.inside["Item"]
        self.block = Block(self.kind, depth, number, number, [], linked=True)
        self.blocks.append(self.block)
        return self.block

    def _add(self, text: str, start: int) -> None:
        if self.inside["Image"] or self.inside["Strikethrough"]:
            return
        block = self.block or self._open(start)
        if self.parts is None:
            self.parts = []
            block.last = self._line_at(start)
            before = (b"\n" + self.source[max(0, start - 3) : start]).rstrip(b"*_")
            block.lines.append(Line(block.last, "", before.endswith(b"\n")))
        self.parts.append(text)
        if block.linked and not self.inside["Link"] and any(map(str.isalpha, text)):
            block.linked = False

    def _end_line(self) -> None:
        if self.block and self.parts is not None:
            self.block.lines[-1].text = " ".join("".join(self.parts).split())
        self.parts = None

    def _end_block(self) -> None:
        self._end_line()
        if self.block:
            self.block, self.kind = None, "paragraph"
