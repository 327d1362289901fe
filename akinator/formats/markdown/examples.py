"""The code block that a mandate leads in to, without which "Format it as follows:" says nothing."""

import re
import textwrap
from collections.abc import Iterable

from msgspec import structs

from akinator.formats.markdown.sections import Page
from akinator.model.documents import Mandate

_OPENING_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`]*")
# A longer block would crowd other rules out of a briefing, so only its place is kept.
_MOST_LINES = 6
_MOST_CHARACTERS = 300
# Empty lines, which a tag such as <example> may stand among.
_LINES_BETWEEN = 3


def with_examples(page: Page, mandates: Iterable[Mandate]) -> tuple[Mandate, ...]:
    """Return the mandates, of which each lead-in knows the code block that follows it."""
    found = tuple(mandates)
    if not any(mandate.text.endswith(":") for mandate in found):
        return found
    blocks = {line.number: block for block in page.blocks for line in block.lines}
    completed = []
    for mandate in found:
        block = blocks.get(mandate.line)
        if block and mandate.text.endswith(":") and block.text.endswith(mandate.text):
            completed.append(_with_code_below(mandate, page.lines, block.lines[-1].number))
        else:
            completed.append(mandate)
    return tuple(completed)


def _with_code_below(mandate: Mandate, lines: list[str], last_line: int) -> Mandate:
    """Return a mandate with the fenced block that comes next after a line, if one does."""
    following = lines[last_line : last_line + _LINES_BETWEEN + 1]
    for number, line in enumerate(following, last_line + 1):
        if fence := _OPENING_FENCE.fullmatch(line):
            example = _short_code(lines[number : number + _MOST_LINES + 1], fence[1])
            return structs.replace(mandate, example_line=number, example=example)
        if not re.fullmatch(r"\s*(?:<\w+>\s*)?", line):
            break
    return mandate


def _short_code(lines: list[str], fence: str) -> str:
    """Return the code before the closing fence, or nothing if it is too long or does not close."""
    for count, line in enumerate(lines):
        if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            code = textwrap.dedent("\n".join(map(str.rstrip, lines[:count]))).strip("\n")
            return code if len(code) <= _MOST_CHARACTERS else ""
    return ""
