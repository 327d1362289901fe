"""An edit that takes sentences out of a Markdown file, and puts others in their place.

It is only ever shown as a patch. Where it could damage the text around it, there is none.
"""

import re
from collections.abc import Sequence

from akinator.formats.markdown.blocks import Block
from akinator.formats.markdown.escaping import inert_line
from akinator.formats.markdown.sections import Page
from akinator.model.documents import Mandate
from akinator.model.findings import TextEdit

# What a mandate's text may have lost: emphasis, escapes, links, line breaks and marks of quoting.
_LOST_CHARACTERS = r"[\s*_`\\\[\]>]"
_LINK_TARGET = r"\]\([^)]*\)|\]\[[^\]]*\]"
_LOST = rf"(?>(?:{_LINK_TARGET}|{_LOST_CHARACTERS})*)"
_OPENING_MARKUP = r"[*_`\[]*"
_CLOSING_MARKUP = rf"(?:{_LINK_TARGET}|[*_`\]>])*"
_ONLY_MARKERS = r"[\s>]*(?:[-*+•]|\d+[.)])?\s*(?:\[[ xX]\])?\s*"
# The start of a sentence that makes no sense without the one before it.
_REFERS_BACK = (
    r"(?i)\W*(?:(?:the )?(?:only )?exceptions?|except|unless|otherwise|instead|but|it|this|that"
    r"|they|these|see)\b"
)
_FIRST_NUMBER = r"\s*1[.)] "
_BULLET = r"[ \t]*[-*+] +"


def swap(page: Page, old: Sequence[Mandate], new: Sequence[str]) -> TextEdit | None:
    """Return the edit that replaces the mandates of one line, or removes them if `new` is empty."""
    line = old[0].line
    block = next((block for block in page.blocks if block.line <= line <= block.last), None)
    if block is None:
        return None
    written = "\n".join(page.lines[line - 1 : block.last])
    if block.kind == "cell":
        # Nothing says in which columns a sentence would belong.
        return None if new else _removal(page, block, written)
    has_dependants = block.kind == "heading" or _leads_a_list(page, block)
    if has_dependants and (not new or old[-1].text.endswith(":")):
        return None
    edited = _edited(written, old, new)
    if edited is None:
        return None
    if re.fullmatch(_ONLY_MARKERS, edited):
        return _removal(page, block, written)
    return _shortest_edit(written, edited)


def _edited(text: str, old: Sequence[Mandate], new: Sequence[str]) -> str | None:
    """Return a block's lines with the first mandate replaced, and the others removed."""
    for mandate in reversed(old):
        span = _span_of(mandate.text, text)
        if span is None:
            return None
        before = text[: span.start()]
        after = text[span.end() :]
        if not new and re.match(_REFERS_BACK, after):
            return None
        if new and mandate is old[0]:
            text = before + _joined(new, before, after) + after
        elif after.strip():
            text = before + after.lstrip()
        else:
            text = before.rstrip()
    return text


def _shortest_edit(written: str, edited: str) -> TextEdit:
    """Return an edit without the last lines that stay, since another edit may need those."""
    old_lines = written.split("\n")
    new_lines = edited.split("\n")
    while len(old_lines) > 1 and len(new_lines) > 1 and old_lines[-1] == new_lines[-1]:
        old_lines.pop()
        new_lines.pop()
    return TextEdit("\n".join(old_lines), "\n".join(new_lines))


def _leads_a_list(page: Page, block: Block) -> bool:
    """Return whether the items after a block would lose their meaning without it."""
    following = next((later for later in page.blocks if later.line > block.last), None)
    if following is None or following.kind == "heading":
        return block.text.endswith(":")
    is_inside = block.kind == "item" and following.depth > block.depth
    return is_inside or block.text.endswith(":")


def _span_of(sentence: str, written: str) -> re.Match[str] | None:
    """Return where a sentence stands with its markup, unless that also covers other words."""
    characters = re.sub(_LOST_CHARACTERS, "", sentence)
    pattern = _OPENING_MARKUP + _LOST.join(map(re.escape, characters)) + _CLOSING_MARKUP
    span = re.search(pattern, written)
    if span is None:
        return None
    outside_code = re.sub(r"`[^`]*`", "", span[0])
    if any(outside_code.count(mark) % 2 for mark in ("*", "**", "`")):
        return None
    if outside_code.count("[") != outside_code.count("]"):
        return None
    return span


def _joined(sentences: Sequence[str], before: str, after: str) -> str:
    """Return sentences as items of their own where they replace a bullet, and else as prose."""
    texts = [inert_line(sentence) for sentence in sentences]
    if re.fullmatch(_BULLET, before) and not after.strip():
        return f"\n{before}".join(texts)
    if len(texts) == 1 and not after.strip():
        return texts[0]
    return " ".join(text if text.endswith((".", "!", "?")) else f"{text}." for text in texts)


def _removal(page: Page, block: Block, written: str) -> TextEdit | None:
    """Return the edit that takes whole lines out, and leaves no two empty ones together."""
    first = block.last - written.count("\n")
    above = [earlier for earlier in page.blocks if earlier.last == first - 1]
    if re.match(_FIRST_NUMBER, written) and above and above[-1].kind != "heading":
        # Right below text, a list that starts with 2 is no list to Markdown.
        return None
    if block.last == len(page.lines):
        # The file has no line end after them.
        return TextEdit(written, "")
    stands_apart = first > 1 and not page.lines[first - 2] and not page.lines[block.last]
    if stands_apart and block.last + 1 < len(page.lines):
        return TextEdit(f"{written}\n\n", "")
    return TextEdit(f"{written}\n", "")
