"""The headings that a pull request's template leaves in a commit message."""

import re

from akinator.formats.markdown import code

# After one `#`, anything but a few words with a capital is more likely a comment in a script.
_HEADING = re.compile(r"(?:#{2,6} +(?=\S)|# +(?=[A-Z]\w*(?: \w+){0,3}[?:]?$))(?P<words>.+?)[ #]*")


def without_headings(words: str) -> str:
    """Return a message with its headings in bold, since it is quoted inside a record's section.

    A heading at the end, whose part of the template nobody filled in, is left out.
    """
    lines = words.split("\n")
    if not any(map(_HEADING.fullmatch, lines)):
        return words
    in_code = code.lines_in_code(words)
    while lines and len(lines) not in in_code and _is_empty_or_heading(lines[-1]):
        lines.pop()
    for index, line in enumerate(lines):
        heading = _HEADING.fullmatch(line)
        if heading and index + 1 not in in_code:
            lines[index] = f"**{heading['words'].strip('*')}**"
    return "\n".join(lines)


def _is_empty_or_heading(line: str) -> bool:
    return not line.strip() or _HEADING.fullmatch(line) is not None
