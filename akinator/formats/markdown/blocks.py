"""Markdown as a flat list of headings, paragraphs, list items and table cells, in plain text."""

import re
from typing import Any, Literal

from msgspec import Struct

from akinator.formats.markdown import code, literals, steps

BlockKind = Literal["heading", "paragraph", "item", "cell"]

# Agent files wrap Markdown in tags such as <rules>, which would turn all up to the next empty line
# into HTML.
_LONE_TAG = rb"(?mi)^[ \t]*+</?(?!(?:pre|script|style|textarea)\b)[a-z][^<>\n]*+>[ \t]*$"
# A no-break space after `#` or `-` is easy to type and cannot be seen.
_MARKER_AND_NO_BREAK_SPACE = r"(?m)^( *(?:#+|[-*+]|\d+\.))\xa0"
_INDENTED_BULLET = r"\s*(?:-|\d+\.) +(?=[A-Z])"
_MARGIN = re.compile(rb"[ >]*(?:(?:[-*+]|\d+[.)]) +)*")
_LONGEST_EMPHASIS_MARK = len("***")

_CONTAINERS = ("Item", "BlockQuote")
_INLINE_TAGS = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")


class TextLine(Struct, gc=False):
    """A line without emphasis or link targets. Inline code keeps its backticks."""

    number: int
    text: str
    # It starts in the first column.
    flush: bool
    # The column after its indentation and any list marker.
    column: int = 0
    # It ends with `<br>`.
    is_broken: bool = False


class Block(Struct, gc=False):
    """A piece of a page, from `line` to `last`."""

    kind: BlockKind
    # A heading's level, or else the number of lists around the block.
    depth: int
    line: int
    last: int
    lines: list[TextLine]
    # All its words are in links, as in a table of contents.
    linked: bool = False
    # For a cell: the text at the top of its column, or that it is itself at the top.
    column_title: str = ""
    is_header: bool = False

    @property
    def text(self) -> str:
        """Its words on one line."""
        return " ".join([line.text for line in self.lines if line.text])

    @property
    def on_lines(self) -> str:
        """Its words with the line breaks that mean something, or nothing if there are none."""
        if len(self.lines) <= 1:
            return ""
        margin = self.lines[0].column
        lines = [
            " " * (line.column - margin) + line.text + steps.BREAK * line.is_broken
            for line in self.lines
        ]
        return steps.on_lines(lines).removesuffix(steps.BREAK * self.lines[-1].is_broken)


def parse(text: str) -> list[Block]:
    """Return the blocks of a text with `\\n` line ends, less code, HTML and struck-out words."""
    import pyromark

    if "\xa0" in text:
        text = re.sub(_MARKER_AND_NO_BREAK_SPACE, r"\1 ", text)
    source = text.encode(errors="replace")
    if b"<" in source:
        source = re.sub(_LONE_TAG, b"", source)
    options = (
        pyromark.Options.ENABLE_TABLES
        | pyromark.Options.ENABLE_TASKLISTS
        | pyromark.Options.ENABLE_STRIKETHROUGH
    )
    return _BlockBuilder(source).run(pyromark.events_with_range(source.decode(), options=options))


class _BlockBuilder:
    """Turns the parser's stream of events into blocks. Offsets are in bytes of the source."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._blocks: list[Block] = []
        self._block: Block | None = None
        self._line_parts: list[str] | None = None
        # What the next text will open.
        self._kind: BlockKind = "paragraph"
        self._heading_level = 0
        # How many of each tag are open.
        self._open_tags = dict.fromkeys((*_CONTAINERS, *_INLINE_TAGS, "TableHead"), 0)
        # For each open inline tag, the text that ends it if it was not meant as markup.
        self._literal_endings: list[str | None] = []
        self._code_block: Any = None
        self._column = 0
        self._column_titles: dict[int, str] = {}
        self._text_end = 0
        self._counted_to = 0
        self._line_number = 1

    def run(self, events: Any) -> list[Block]:
        """Return the blocks of pyromark's events."""
        for event, span in events:
            if isinstance(event, str):
                if event != "Rule":
                    self._end_line()
                continue
            [(name, value)] = event.items()
            if name == "Text":
                self._text(value, span["start"])
                self._text_end = span["end"]
            elif name in ("Start", "End"):
                self._tag(name == "Start", value, span["start"], span["end"])
            elif name == "Code":
                self._code(value, span["start"], span["end"])
            elif name == "InlineHtml":
                self._inline_html(value, span["start"], span["end"])
        self._end_block()
        return self._blocks

    def _text(self, text: str, start: int) -> None:
        if self._code_block is None:
            self._add(self._lost_backslash(text, start) + text, start)
        elif self._code_block == "Indented":
            self._indented_list(text, start)

    def _lost_backslash(self, text: str, start: int) -> str:
        """Return the backslash that the parser skipped before a text, if it was meant as text."""
        if start == self._text_end or not self._source.startswith(b"\\", start - 1):
            return ""
        # A table has no other way to hold a bar.
        if self._kind == "cell" and text.startswith("|"):
            return ""
        return "\\" if literals.is_typed_backslash(self._source, start - 1) else ""

    def _code(self, text: str, start: int, end: int) -> None:
        # A span that was wrapped takes in the indentation of its next line.
        if self._source.find(b"\n", start, end) != -1:
            text = re.sub(r"\s+", " ", text)
        self._add(code.span(text), start)

    def _inline_html(self, html: str, start: int, end: int) -> None:
        if html.startswith("<!--"):
            return
        is_named = self._kind != "cell" and literals.is_named_tag(self._source, start)
        if is_named or not re.fullmatch(r"<br ?/?>", html):
            # It is more often a placeholder, such as <T>, than markup.
            self._add(html, start)
            return
        self._add(" ", start)
        if self._block and self._source.startswith(b"\n", end):
            self._block.lines[-1].is_broken = True

    def _tag(self, opens: bool, value: Any, start: int, end: int) -> None:
        tag = value
        detail = None
        if not isinstance(value, str):
            [(tag, detail)] = value.items()
        if tag in _INLINE_TAGS:
            if opens:
                self._open_inline(tag, start, end)
            else:
                self._close_inline(tag, end)
        elif opens:
            self._open_block_tag(tag, detail)
        else:
            self._close_block_tag(tag, start, end)

    def _open_inline(self, tag: str, start: int, end: int) -> None:
        marks = literals.typed_marks(tag, self._source, start, end)
        if marks:
            self._add(marks.opening, start)
            self._literal_endings.append(marks.closing)
        else:
            self._open_tags[tag] += 1
            self._literal_endings.append(None)

    def _close_inline(self, tag: str, end: int) -> None:
        ending = self._literal_endings.pop()
        if ending is None:
            self._open_tags[tag] -= 1
        else:
            self._add(ending, end - 1)

    def _open_block_tag(self, tag: str, detail: Any) -> None:
        self._end_block()
        if tag in self._open_tags:
            self._open_tags[tag] += 1
        if tag == "Item":
            self._kind = "item"
        elif tag == "Heading" and not any(self._open_tags[name] for name in _CONTAINERS):
            self._kind = "heading"
            self._heading_level = int(detail["level"].removeprefix("H"))
        elif tag == "CodeBlock":
            self._code_block = detail
        elif tag == "Table":
            self._column_titles = {}
        elif tag in ("TableHead", "TableRow"):
            self._column = 0
        elif tag == "TableCell":
            self._kind = "cell"
            self._column += 1

    def _close_block_tag(self, tag: str, start: int, end: int) -> None:
        if tag == "Heading" and self._kind == "heading":
            # An empty heading is a heading too, and an underlined one ends with its underline.
            heading = self._block or self._start_block(start)
            heading.last = self._line_at(end - 1)
        block = self._block
        self._end_block()
        self._kind = "paragraph"
        if tag in self._open_tags:
            self._open_tags[tag] -= 1
        elif tag == "CodeBlock":
            self._code_block = None
        elif tag == "TableCell" and block:
            self._place_in_column(block)

    def _place_in_column(self, cell: Block) -> None:
        if self._open_tags["TableHead"]:
            cell.is_header = True
            self._column_titles[self._column] = cell.text
        else:
            cell.column_title = self._column_titles.get(self._column, "")

    def _indented_list(self, text: str, start: int) -> None:
        """Add the items of a list that is indented too far: code to Markdown, not to its author."""
        depth = self._open_tags["Item"] + 1
        for number, line in enumerate(text.split("\n"), self._line_at(start)):
            bullet = re.match(_INDENTED_BULLET, line)
            if bullet:
                lines = [TextLine(number, line[bullet.end() :].strip(), flush=False)]
                self._blocks.append(Block("item", depth, number, number, lines))

    def _line_at(self, offset: int) -> int:
        """Return the line of an offset. Offsets only grow, so each line end is counted once."""
        if offset > self._counted_to:
            self._line_number += self._source.count(b"\n", self._counted_to, offset)
            self._counted_to = offset
        return self._line_number

    def _start_block(self, start: int) -> Block:
        number = self._line_at(start)
        depth = self._heading_level if self._kind == "heading" else self._open_tags["Item"]
        self._block = Block(self._kind, depth, number, number, [], linked=True)
        self._blocks.append(self._block)
        return self._block

    def _add(self, text: str, start: int) -> None:
        if self._open_tags["Image"] or self._open_tags["Strikethrough"]:
            return
        block = self._block or self._start_block(start)
        if self._line_parts is None:
            self._line_parts = []
            block.last = self._line_at(start)
            line = TextLine(block.last, "", self._opens_line(start), self._column_at(start))
            block.lines.append(line)
        self._line_parts.append(text)
        if block.linked and not self._open_tags["Link"] and any(map(str.isalpha, text)):
            block.linked = False

    def _column_at(self, start: int) -> int:
        """Return the column at which the text of an offset's line starts."""
        if self._kind != "item":
            return 0
        margin = _MARGIN.match(self._source, self._source.rfind(b"\n", 0, start) + 1)
        assert margin
        return len(margin[0])

    def _opens_line(self, start: int) -> bool:
        """Return whether only marks of emphasis stand before an offset on its line."""
        before = b"\n" + self._source[max(0, start - _LONGEST_EMPHASIS_MARK) : start]
        return before.rstrip(b"*_").endswith(b"\n")

    def _end_line(self) -> None:
        if self._block and self._line_parts is not None:
            self._block.lines[-1].text = code.single_spaced("".join(self._line_parts))
        self._line_parts = None

    def _end_block(self) -> None:
        self._end_line()
        if self._block:
            self._block = None
            self._kind = "paragraph"
