"""What a failing test said, in one line, and the key under which it is counted."""

import re

from akinator.formats import secrets
from akinator.formats.fingerprint import outline
from akinator.formats.terminal_text import without_escape_codes
from akinator.model import ids

# Only so much of a line is searched for secrets. Far less of it is kept.
_LONGEST_LINE = 4000
# Some runners put one of these in `message`, and the cause in the element's text.
_SAYS_NOTHING = re.compile(r"(?:(?:test|collection) )?(?:fail(?:ed|ure)?|error)?\.?", re.IGNORECASE)
_SCAFFOLDING = re.compile(r"=== [A-Z]+ |--- FAIL|● |Traceback \(most recent|Error Trace:|at \S")
_GO_LOG_LINE = re.compile(r"[\w.-]+\.go:\d+:")
_PYTEST_CAUSE = re.compile(r"E {2,}")

# An object's address, as Python, Go and Java print it.
_ADDRESS = re.compile(r"\b0x[0-9a-f]{6,}\b|@[0-9a-f]{5,8}\b", re.IGNORECASE)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|\S+""")


def gist(message: str, text: str, test: str) -> str:
    """Return the line that says why a test failed, or "" if there is none.

    :param message: The `message` of a failure's element.
    :param text: The element's text, which is mostly a stack trace.
    :param test: The test's name, which PHPUnit repeats above the cause.
    """
    lines = _lines(message)
    if not lines or _SAYS_NOTHING.fullmatch(lines[0]):
        lines = _from_the_cause(_lines(text), test)
    if not lines:
        return ""
    # A line that ends in a colon only introduces the cause.
    if lines[0].endswith(":"):
        return " ".join(lines[:2])
    return lines[0]


def _lines(text: str) -> list[str]:
    lines = (line.strip() for line in without_escape_codes(text).splitlines())
    return [line[:_LONGEST_LINE] for line in lines if line and not _SCAFFOLDING.match(line)]


def _from_the_cause(lines: list[str], test: str) -> list[str]:
    """Return a trace's lines from the one that gives the cause."""
    # Go lists all that a test logged, and a test stops at its fatal line.
    for position in reversed(range(len(lines))):
        if _GO_LOG_LINE.match(lines[position]):
            return lines[position:]
    if marked := [line.removeprefix("E").strip() for line in lines if _PYTEST_CAUSE.match(line)]:
        return marked
    if len(lines) > 1 and test and f"::{test}" in lines[0]:
        return lines[1:]
    return lines


def key_of(test: str, message: str) -> str:
    """Return a key that holds while the numbers, addresses and paths in the message change."""
    name = _ADDRESS.sub("", test)
    wording = _QUOTED.sub(_unless_path, _ADDRESS.sub("", message))
    # With a word of its own, the outline of a message of numbers alone holds no number.
    mark = ids.digest(name, outline(f"said {wording}"))
    # The end of a name tells more than its package does.
    readable = f"test/{ids.slug(' '.join(name.split('.')[-2:]))}-{mark}"
    if secrets.locate(readable):
        return f"test/{mark}"
    return readable


def _unless_path(piece: re.Match[str]) -> str:
    return "" if "/" in piece[0] or "\\" in piece[0] else piece[0]
