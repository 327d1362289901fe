"""The sections of a Markdown file."""

import re
from typing import NamedTuple

from akinator.formats.markdown import blocks, endnote, frontmatter
from akinator.formats.markdown.blocks import Block


class Passage(NamedTuple):
    """A heading, and the text from there to the next heading of any level."""

    heading: str
    text: str


class Page:
    """A file's body, parsed once. Line numbers are those of the file."""

    def __init__(self, text: str) -> None:
        text = endnote.blanked(frontmatter.unix(text))
        bounds = frontmatter.locate(text)
        if bounds:
            text = "\n" * text.count("\n", 0, bounds.body) + text[bounds.body :]
        self.text = text
        self.lines = text.split("\n")
        self.blocks = blocks.parse(text)
        self.headings = [block for block in self.blocks if block.kind == "heading"]

    @property
    def title(self) -> Block | None:
        """The first heading of the top level."""
        return next((heading for heading in self.headings if heading.depth == 1), None)

    def between(self, above: Block | None, below: Block | None) -> str:
        """Return the lines between two blocks verbatim, without empty ones at either end.

        None stands for the start or the end of the page.
        """
        start = above.last if above else 0
        stop = below.line - 1 if below else len(self.lines)
        text = "\n".join(self.lines[start:stop]).rstrip()
        # The first line keeps its indentation, which may make it code.
        return re.sub(r"\A\s*\n", "", text)

    def sections(self) -> dict[str, str]:
        """Return each section's text by its name.

        Of two headings with one name the first counts, unless it is the title.
        """
        ended_by: dict[int, Block] = {}
        still_open: list[Block] = []
        for heading in self.headings:
            while still_open and still_open[-1].depth >= heading.depth:
                ended_by[still_open.pop().line] = heading
            still_open.append(heading)
        title = self.title
        chosen: dict[str, Block] = {}
        for heading in self.headings:
            name = name_of(heading)
            if name not in chosen or chosen[name] is title:
                chosen[name] = heading
        return {
            name: self.between(heading, ended_by.get(heading.line))
            for name, heading in chosen.items()
        }

    def under(self, names: str) -> list[Block]:
        """Return the blocks of some sections, each from its heading to the end of its subsections.

        :param names: A regular expression for the whole of a section's name, in lower case.
        """
        found = []
        # The level of the heading of the section that is being taken, or 0 outside of one.
        level = 0
        for block in self.blocks:
            if block.kind == "heading" and (not level or block.depth <= level):
                level = block.depth if re.fullmatch(names, name_of(block)) else 0
            if level:
                found.append(block)
        return found

    def intro(self) -> str:
        """Return the prose between the title and the first section."""
        title = self._opening_title()
        return self.between(title, next(iter(self._section_headings()), None))

    def outline(self) -> list[Passage]:
        """Return all the prose below the title, cut at every heading. The intro has no name."""
        headings = self._section_headings()
        passages = [Passage("", self.intro())]
        for heading, following in zip(headings, [*headings[1:], None], strict=False):
            passages.append(Passage(heading.text.rstrip(":. "), self.between(heading, following)))
        return passages

    def _opening_title(self) -> Block | None:
        """Return the title, if no other heading stands above it."""
        if self.headings and self.headings[0].depth == 1:
            return self.headings[0]
        return None

    def _section_headings(self) -> list[Block]:
        if self._opening_title():
            return self.headings[1:]
        return self.headings


def name_of(heading: Block) -> str:
    """Return a heading as sections are looked up: in lower case, without a closing colon."""
    return heading.text.lower().rstrip(": ")


def sections(text: str) -> dict[str, str]:
    """Return each heading in lower case, with its text and subsections verbatim."""
    return Page(text).sections()


def section(text: str, *names: str) -> str:
    """Return the first of the named sections that has any text."""
    return first_of(sections(text), *names)


def first_of(found: dict[str, str], *names: str) -> str:
    """Return the first of the named sections that has any text, from those already found."""
    for name in names:
        if found.get(name.lower()):
            return found[name.lower()]
    return ""


def intro(text: str) -> str:
    """Return the prose between the title and the first section."""
    return Page(text).intro()


def outline(text: str) -> list[Passage]:
    """Return all the prose below the title, cut at every heading."""
    return Page(text).outline()
