"""The sections of a Markdown file, and users' text made safe to put in one."""

import re
from collections.abc import Callable

from akinator.formats.markdown import blocks, endnote, frontmatter
from akinator.formats.markdown.blocks import Block

_RISKY = r"^([ \t]*+)(?=#{1,6}(?:\s|$)|```|~~~|<[!?a-zA-Z]|[=-]+\s*$)"


class Page:
    """A file's body, parsed once. Line numbers are those of the file."""

    def __init__(self, text: str) -> None:
        text = endnote.blanked(frontmatter.unix(text))
        block = frontmatter.locate(text)
        if block:
            text = "\n" * text.count("\n", 0, block.body) + text[block.body :]
        self.text = text
        self.lines = text.split("\n")
        self.blocks = blocks.parse(text)
        self.headings = [block for block in self.blocks if block.kind == "heading"]

    @property
    def title(self) -> Block | None:
        return next((heading for heading in self.headings if heading.depth == 1), None)

    def between(self, after: int, before: int | None = None) -> str:
        """The lines between two line numbers, verbatim, without the empty ones at either end."""
        text = "\n".join(self.lines[after : before and before - 1]).rstrip()
        return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]

    def sections(self) -> dict[str, str]:
        """Of two headings with one name the first counts, unless it is the title."""
        ends: dict[int, int] = {}
        above: list[Block] = []
        for heading in self.headings:
            while above and above[-1].depth >= heading.depth:
                ends[above.pop().line] = heading.line
            above.append(heading)
        title = self.title
        chosen: dict[str, Block] = {}
        for heading in self.headings:
            if chosen.get(name := name_of(heading), title) is title:
                chosen[name] = heading
        return {
            name: self.between(heading.last, ends.get(heading.line))
            for name, heading in chosen.items()
        }

    def under(self, wanted: Callable[[str], object]) -> list[Block]:
        """The blocks of every section whose name is wanted, from its heading to the end of its subsections."""
        found, level = [], 0
        for block in self.blocks:
            if block.kind == "heading" and (not level or block.depth <= level):
                level = block.depth if wanted(name_of(block)) else 0
            if level:
                found.append(block)
        return found

    def intro(self) -> str:
        titled = bool(self.headings) and self.headings[0].depth == 1
        following = self.headings[titled : titled + 1]
        return self.between(
            self.headings[0].last if titled else 0, following[0].line if following else None
        )


def name_of(heading: Block) -> str:
    return heading.text.lower().rstrip(": ")


def sections(text: str) -> dict[str, str]:
    """Each heading in lower case, with its text and subsections verbatim."""
    return Page(text).sections()


def section(text: str, *names: str) -> str:
    """The first of the named sections that has any text."""
    return first_of(sections(text), *names)


def first_of(found: dict[str, str], *names: str) -> str:
    return next((found[name.lower()] for name in names if found.get(name.lower())), "")


def intro(text: str) -> str:
    """The prose between the title and the first section."""
    return Page(text).intro()


def outline(text: str) -> list[tuple[str, str]]:
    """All the prose below the title, cut at every heading. The part above the first has no name."""
    page = Page(text)
    headings = (
        page.headings[1:] if page.headings and page.headings[0] is page.title else page.headings
    )
    ends = [*(heading.line for heading in headings[1:]), None]
    parts = [
        (it.text.rstrip(":. "), page.between(it.last, end))
        for it, end in zip(headings, ends, strict=False)
    ]
    return [("", page.intro()), *parts]


def inert(text: str) -> str:
    """The text with a backslash before whatever would open a section or frontmatter, or swallow what follows it."""
    lines = frontmatter.unix(text).strip("\n").split("\n")
    if not any(re.match(_RISKY, line) or "#" in line for line in lines):
        return "\n".join(lines)
    first = next(index for index, line in enumerate(lines) if line.strip())
    if re.fullmatch(r"-{3}\s*", lines[first]):
        lines[first] = _escaped(lines[first])
    for heading in _headings(lines):
        if heading.last <= len(lines):
            lines[heading.last - 1] = _escaped(lines[heading.last - 1])
    if _is_inert(lines):
        return "\n".join(lines)
    for fence in dict.fromkeys(re.findall(r"(?m)^ {0,3}(`{3,}|~{3,})", "\n".join(lines))[::-1][:3]):
        if len(lines) > 1 and _is_inert([*lines, fence]):
            return "\n".join([*lines, fence])
    return "\n".join(map(_escaped, lines))


def unescaped(line: str) -> str:
    """A line as it was before `inert`."""
    bare = re.sub(r"^([ \t]*)\\", r"\1", line)
    return bare if _escaped(bare) == line else line


def _escaped(line: str) -> str:
    return re.sub(_RISKY, r"\1\\", line)


def _headings(lines: list[str]) -> list[Block]:
    """The headings of these lines and of one more after them, which a fence or comment left open would hide."""
    return [
        block
        for block in blocks.parse("\n".join([*lines, "", "# next"]))
        if block.kind == "heading"
    ]


def _is_inert(lines: list[str]) -> bool:
    return [heading.line for heading in _headings(lines)] == [len(lines) + 2]
