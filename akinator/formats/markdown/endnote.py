"""Fields in a comment at the end of a file whose own tool reads its title from line 1, as adr-tools does.

The comment's lines are frontmatter in all but their place, so the same reader and editor serve them.
"""

import re
from collections.abc import Callable

from akinator.formats.markdown import frontmatter
from akinator.formats.markdown.frontmatter import Field
from akinator.model.errors import Refusal

OPENING = "<!-- akinator:fields"

_NEWLINE = r"(?:\r\n?|\n)"
_NOTE = rf"(?<![^\r\n]){OPENING}[ \t]*{_NEWLINE}(?P<fields>(?:(?!<!--).)*?)-->"
_FENCE = r"(?<![^\r\n]) {0,3}(?:```|~~~)"


def _locate(text: str) -> re.Match[str] | None:
    """The last such comment. Prose may follow it, but one shown in a code block is only an example."""
    if OPENING not in text:
        return None
    found, fences, done = None, 0, 0
    for note in re.finditer(_NOTE, text, re.DOTALL):
        fences += len(re.findall(_FENCE, text[done : note.start()]))
        done = note.end()
        if fences % 2 == 0 or re.compile(r"\s*+\Z").match(text, done):
            found = note
    return found


def _as_frontmatter(note: re.Match[str]) -> str:
    return "---\n" + frontmatter.unix(note["fields"]).removesuffix("\n") + "\n---\n"


def _lines_above(note: re.Match[str]) -> int:
    return frontmatter.unix(note.string[: note.start()]).count("\n")


def read(text: str) -> dict[str, Field]:
    note = _locate(text)
    return frontmatter.read("\n" * _lines_above(note) + _as_frontmatter(note)) if note else {}


def blanked(text: str) -> str:
    """The text with empty lines in the comment's place."""
    note = _locate(text)
    return (
        text[: note.start()] + re.sub(r"[^\r\n]", "", note[0]) + text[note.end() :]
        if note
        else text
    )


def edit(text: str, change: Callable[[str], str]) -> str:
    """Apply an edit of frontmatter to the comment, which comes with its first field and goes with its last."""
    note = _locate(text)
    before = _as_frontmatter(note) if note else ""
    try:
        after = change(before)
    except Refusal as refusal:
        refusal.line += _lines_above(note) if note else 0
        raise
    if after == before:
        return text
    block = frontmatter.locate(after)
    fields = after[block.start : block.end] if block else ""
    if "-->" in fields or "<!--" in fields:
        raise Refusal(
            "a value holds a comment mark, and this file's fields are in a comment",
            "Leave the mark out.",
        )
    ending = re.search(_NEWLINE, text)
    newline = ending[0] if ending else "\n"
    comment = f"{OPENING}\n{fields}-->".replace("\n", newline)
    if note is None:
        prose = text.removesuffix(newline)
        return prose + newline * 2 + comment + text[len(prose) :]
    head, tail = text[: note.start()], text[note.end() :]
    return head + comment + tail if fields.strip() else head.removesuffix(newline * 2) + tail
