"""Fields in a comment at the end of a file that must not gain frontmatter, such as an ADR.

The comment's lines are frontmatter in all but their place, so one reader and one editor serve both.
"""

import re
from collections.abc import Callable

from akinator.formats.markdown import code, frontmatter
from akinator.formats.markdown.frontmatter import LINE_END
from akinator.formats.yaml.nodes import Field
from akinator.model.errors import Refusal

OPENING = "<!-- akinator:fields"

_NOTE = rf"(?s)(?<![^\r\n]){OPENING}[ \t]*{LINE_END}(?P<fields>(?:(?!<!--).)*?)-->"


def read(text: str) -> dict[str, Field]:
    """Return the fields in the comment, with the lines that they have in the file."""
    note = _locate(text)
    if note is None:
        return {}
    return frontmatter.read("\n" * _lines_above(note) + _as_frontmatter(note))


def blanked(text: str) -> str:
    """Return the text with empty lines in the comment's place."""
    note = _locate(text)
    if note is None:
        return text
    line_ends = re.sub(r"[^\r\n]", "", note[0])
    return text[: note.start()] + line_ends + text[note.end() :]


def edit(text: str, change: Callable[[str], str]) -> str:
    """Return the text with an edit of frontmatter applied to the comment.

    The comment comes with its first field and goes with its last.
    """
    note = _locate(text)
    before = _as_frontmatter(note) if note else ""
    try:
        after = change(before)
    except Refusal as refusal:
        if note:
            refusal.line += _lines_above(note)
        raise
    if after == before:
        return text

    fields = _fields_of(after)
    newline = frontmatter.line_end_of(text)
    gap = newline * 2
    comment = f"{OPENING}\n{fields}-->".replace("\n", newline)
    if note is None:
        # The file ends as it did, with or without a line end, so that undoing restores every byte.
        prose = text.removesuffix(newline)
        return prose + gap + comment + text[len(prose) :]
    head = text[: note.start()]
    tail = text[note.end() :]
    if not fields.strip():
        return head.removesuffix(gap) + tail
    return head + comment + tail


def _fields_of(edited: str) -> str:
    """Return the YAML of edited frontmatter, or raise Refusal if no comment can hold it."""
    bounds = frontmatter.locate(edited)
    if bounds is None:
        return ""
    fields = edited[bounds.start : bounds.end]
    if "-->" in fields or "<!--" in fields:
        raise Refusal(
            "a value holds a comment mark, and this file's fields are in a comment",
            "Leave the mark out.",
        )
    return fields


def _locate(text: str) -> re.Match[str] | None:
    """Return the last such comment. Prose may follow it, but one in a code block is an example."""
    if OPENING not in text:
        return None
    notes = list(re.finditer(_NOTE, text))
    # A comment that ends the file counts even where the author left a fence open above it.
    if notes and notes[-1].end() == len(text.rstrip()):
        return notes[-1]
    real = list(code.outside_code(text, notes))
    return real[-1].match if real else None


def _as_frontmatter(note: re.Match[str]) -> str:
    return "---\n" + frontmatter.unix(note["fields"]).removesuffix("\n") + "\n---\n"


def _lines_above(note: re.Match[str]) -> int:
    return frontmatter.unix(note.string[: note.start()]).count("\n")
