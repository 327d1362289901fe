"""A page of instructions as statements: its lines, each with what stands around it."""

import re
from collections.abc import Container
from typing import Literal, NamedTuple

from akinator.formats.markdown import code, frontmatter

PageKind = Literal["rule", "lesson", "skill"]

_FENCE = re.compile(r"[\s>]*(?:[-*+] +|\d+[.)] +)?(?P<mark>`{3,}|~{3,})\s*(?P<language>[^`]*)")
_HEADING = re.compile(r" {0,3}(?P<level>#{1,6})\s+(?P<title>.*)")
_ITEM = re.compile(r"\s*(?:[-*+]\s|\d+[.)]\s|\|)")
_ENTRY_START = re.compile(r"\s*(?:[-*+|]|\d+[.)])\s+[*`]*")
_ENTRY_GOES_ON = re.compile(r"[*`]*\s*(?:$|[-–—:|(→])")  # noqa: RUF001
_SPAN = re.compile(code.SPAN)
# A comment that opens its line. One within a line may stand in a code span.
_COMMENT = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)
# What runs on past this is data, on which the search for names would take quadratic time.
_LONGEST_LINE = 4000


class Span(NamedTuple):
    """The text of a code span, and its offsets in the line."""

    text: str
    start: int
    end: int


class InstructionPage(NamedTuple):
    """A file of instructions. `home` is the folder that it speaks for, and empty for the root.

    One that `is_for_others` is published, copied in, archived, or a changelog or a plan. So it may
    describe another repository, or this one at another time.
    """

    file: str
    home: str
    kind: PageKind
    scope: tuple[str, ...] = ()
    is_for_others: bool = False


class StatementPassage(NamedTuple):
    """A fenced block, or else a paragraph, list item, table row or heading.

    `headings` are those above it, outermost first. `lead_in` is the text that introduces it: the
    items that it is nested in and the paragraph before its list, or the text before its fence.
    """

    lines: list[str]
    first_line: int
    headings: tuple[str, ...]
    lead_in: str
    is_fence: bool = False
    language: str = ""


class ListPlace(NamedTuple):
    """What the items of one list on a page, or the rows of one table, have in common."""

    headings: tuple[str, ...]
    lead_in: str


class StatementLine(NamedTuple):
    """One line of a page that is not blank."""

    page: InstructionPage
    block: StatementPassage
    line: int
    text: str

    @property
    def spans(self) -> list[Span]:
        """The line's code spans. A line in a fence has none."""
        if self.block.is_fence or "`" not in self.text:
            return []
        spans = []
        for match in _SPAN.finditer(self.text):
            text = match[0].strip("`").strip()
            start = self.text.index(text, match.start())
            spans.append(Span(text, start, start + len(text)))
        return spans

    @property
    def list_place(self) -> ListPlace:
        return ListPlace(self.block.headings, self.block.lead_in)

    def is_entry_for(self, name: str) -> bool:
        """Return whether the line is an item or a row that opens with a name, to describe it."""
        before, _, after = self.text.partition(name)
        return bool(_ENTRY_START.fullmatch(before) and _ENTRY_GOES_ON.match(after))


def read_statements(
    page: InstructionPage, text: str, skipped: Container[int] = ()
) -> list[StatementLine]:
    """Return a page's statements, less its frontmatter, its comments and the skipped lines."""
    reader = _BlockReader()
    for number, line in enumerate(_visible(text).split("\n"), start=1):
        reader.read(number, line[:_LONGEST_LINE])
    return [
        StatementLine(page, block, number, line)
        for block in reader.blocks
        for number, line in enumerate(block.lines, start=block.first_line)
        if line.strip() and number not in skipped
    ]


def _visible(text: str) -> str:
    """Return the text with frontmatter and comments blanked, so that no line moves."""
    text = frontmatter.unix(text)
    body = frontmatter.body(text)
    blanked = "\n" * (text.count("\n") - body.count("\n"))
    if "<!--" in body:
        body = _COMMENT.sub(_without_comment, body)
    return blanked + body


def _without_comment(comment: re.Match[str]) -> str:
    if not comment[0].endswith("-->"):
        return comment[0]
    return "\n" * comment[0].count("\n")


class _Opener(NamedTuple):
    """A heading or a list item, under which all that is deeper stands."""

    depth: int
    text: str


class _BlockReader:
    """Groups lines into blocks.

    It is laxer than CommonMark, as an agent is: a fence counts at any indentation, and indented
    text is prose.
    """

    def __init__(self) -> None:
        self.blocks: list[StatementPassage] = []
        self._headings: list[_Opener] = []
        self._titles: tuple[str, ...] = ()  # of those headings
        self._items: list[_Opener] = []
        self._paragraph: list[str] = []
        self._open: list[str] | None = None
        self._fence_mark = ""

    def read(self, number: int, line: str) -> None:
        if self._fence_mark:
            self._read_in_fence(line)
        elif not line.strip():
            self._open = None
        elif fence := _FENCE.fullmatch(line):
            self._open_fence(number, fence)
        elif heading := _HEADING.match(line):
            self._read_heading(number, heading)
        elif _ITEM.match(line):
            self._open_item(number, line)
        elif self._open is not None:
            self._open.append(line)
        else:
            self._open_paragraph(number, line)

    def _add(self, number: int, lines: list[str], lead_in: str, language: str = "") -> None:
        is_fence = bool(self._fence_mark)
        block = StatementPassage(lines, number, self._titles, lead_in, is_fence, language)
        self.blocks.append(block)
        self._open = lines

    def _read_in_fence(self, line: str) -> None:
        mark = line.strip("> \t")
        if mark.startswith(self._fence_mark) and not mark.strip("`~"):
            self._fence_mark = ""
            self._open = None
        else:
            self.blocks[-1].lines.append(line)

    def _open_fence(self, number: int, fence: re.Match[str]) -> None:
        lead_in = ""
        if self.blocks and not self.blocks[-1].is_fence:
            lead_in = " ".join(self.blocks[-1].lines)
        self._fence_mark = fence["mark"]
        language = fence["language"].strip().partition(" ")[0].lower()
        self._add(number + 1, [], lead_in, language)

    def _read_heading(self, number: int, heading: re.Match[str]) -> None:
        level = len(heading["level"])
        self._headings = [above for above in self._headings if above.depth < level]
        self._titles = tuple(above.text for above in self._headings)
        self._add(number, [heading.string], "")
        self._headings.append(_Opener(level, heading["title"]))
        self._titles += (heading["title"],)
        self._items = []
        self._paragraph = []
        self._open = None

    def _open_item(self, number: int, line: str) -> None:
        depth = len(line) - len(line.lstrip())
        self._items = [item for item in self._items if item.depth < depth]
        above = [*self._paragraph, *(item.text for item in self._items)]
        self._add(number, [line], " ".join(above))
        self._items.append(_Opener(depth, line))

    def _open_paragraph(self, number: int, line: str) -> None:
        lines = [line]
        self._add(number, lines, "")
        if not line[0].isspace():
            self._items = []
            self._paragraph = lines
