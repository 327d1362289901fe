"""The opening of a text that is too long to give whole."""

import re

_FENCE = r"(?m)^[ \t]*(`{3,}|~{3,})"
# Where a cut does least harm, the best first: after a paragraph, a line, a sentence, a word.
_BREAKS = (r"\n\n", r"\n", r"(?<=[.。]) ?(?=\s)", r" ")
# A heading, or a line such as "Run this:", promises what the cut has taken away.
_DANGLING = r"\n+(?:#+ .*|.*:\**|\s*(?:`{3,}|~{3,})\w+)\s*\Z"


def opening(text: str, length: int) -> str:
    """Return about so many characters of some Markdown, with no code fence left open."""
    if len(text) <= length:
        return text
    kept = text[: _cut(text[:length])].rstrip()
    kept = re.sub(_DANGLING, "", kept)
    if fence := _open_fence(kept):
        return f"{kept}\n…\n{fence}"
    return kept


def _cut(text: str) -> int:
    """Return the best place to end a text, among those that keep at least half of it."""
    for pattern in _BREAKS:
        places = [found.start() for found in re.finditer(pattern, text)]
        if places and 2 * places[-1] >= len(text):
            return places[-1]
    return len(text)


def _open_fence(text: str) -> str:
    """Return the mark of the code fence in which a text ends, or nothing."""
    open_mark = ""
    for mark in re.findall(_FENCE, text):
        if not open_mark:
            open_mark = mark
        elif mark.startswith(open_mark):
            open_mark = ""
    return open_mark
