"""The marks on what `export` writes, so that its output is never read back as rules."""

import re

BLOCK_BEGIN = "<!-- akinator:begin -->"
BLOCK_END = "<!-- akinator:end -->"
GENERATED = "<!-- akinator:generated"


def is_generated(body: str) -> bool:
    """Whether the text after a file's frontmatter opens with the mark of a generated file."""
    return body.lstrip().startswith(GENERATED)


def without_blocks(text: str) -> tuple[str, int]:
    """The text with each marked block turned to empty lines, and the line of a block that never ends (or 0)."""
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    opened = 0
    for index, line in enumerate(lines):
        if line.strip() == BLOCK_BEGIN:
            opened = opened or index + 1
        if opened:
            lines[index] = ""
        if line.strip() == BLOCK_END:
            opened = 0
    return "\n".join(lines), opened
