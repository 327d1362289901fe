"""Text whose line breaks mean something, as those between commands do.

Markdown joins the lines of a paragraph. A break that was typed is therefore written as `<br>` at
the end of its line, which no formatter removes and every viewer shows as a break.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from akinator.formats.markdown import code

BREAK = "<br>"

# A line of fewer characters was not ended by wrapping.
FULL_LINE = 60
_FEWEST_STEPS = 2


def tidied(text: str) -> list[str]:
    """Return the lines that hold any text, each single-spaced after its indentation."""
    lines = []
    for line in text.strip().splitlines():
        if line.strip():
            indentation = line.removesuffix(line.lstrip()).expandtabs(4)
            lines.append(" " * len(indentation) + code.single_spaced(line))
    return lines


def typed_lines(text: str) -> list[str]:
    """Return the lines of newly typed text, or one line if it is only wrapped prose."""
    lines = tidied(text)
    is_prose = re.search(r"\w[.!?]\s*\Z", text) is not None
    if is_prose and all(_is_wrap(above, below) for above, below in pairwise(lines)):
        return [code.single_spaced(text)]
    return lines


def _is_wrap(above: str, below: str) -> bool:
    """Return whether a line goes on with the sentence above it, or starts the next one."""
    first = below.lstrip()[0]
    if above.endswith("."):
        return first.isupper()
    return first.islower() and not above.endswith(":")


def written(lines: Sequence[str], margin: str = "") -> str:
    """Return lines of Markdown as one paragraph that keeps them apart."""
    return f"{BREAK}\n{margin}".join(lines)


def on_lines(lines: Sequence[str]) -> str:
    """Return a paragraph with the breaks that mean something, or nothing if it is only wrapped.

    Those are the ones that `written` marks, and those between short lines that follow a colon.
    """
    if len(lines) <= 1:
        return ""
    first_step = _first_step(lines)
    text = lines[0]
    for number, line in enumerate(lines[1:], 1):
        if text.endswith(BREAK) or number >= first_step:
            text = f"{text.removesuffix(BREAK)}\n{line}"
        else:
            text = f"{text} {line.lstrip()}"
    return text if "\n" in text else ""


def _first_step(lines: Sequence[str]) -> int:
    """Return the index of the first step under a line like "Run these:", or else the length."""
    for number, line in enumerate(lines[:-_FEWEST_STEPS], 1):
        if line.endswith(":"):
            is_wrapped = any(len(step) >= FULL_LINE for step in lines[number:-1])
            return len(lines) if is_wrapped else number
    return len(lines)
