"""The lines of a failed command's output that say what went wrong."""

import re

from akinator.formats.terminal_text import without_escape_codes

# A compiler's first error is near the top, and a test runner's summary is at the end.
_READ_AT_EACH_END = 40_000
_LONGEST_LINE = 2000
_MOST_LINES = 8

# What pytest, npm and others put in front of an error's own words.
_MARGIN = re.compile(r"^(?:E {2,}|npm (?:ERR!|error) |\[ERROR\] |[●✖✗×│] *)")  # noqa: RUF001
_NAMES_AN_ERROR = re.compile(
    r"\w(?:Error|Exception)(?::| \[| \(\w|$)|\b(?i:error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?:"
)
_SPEAKS_OF_TROUBLE = re.compile(
    r"\b(?:cannot|can't|could(?: not|n't)|unable to|not found|no such|denied|refused|undefined"
    r"|unknown|invalid|unexpected|missing|timed out|fail(?:ed|ure|s)?|error|segmentation fault)\b"
    r"|^\w+_test\.go:\d+: .*\b(?:got|want|expected)\b",
    re.IGNORECASE,
)
# Quoted source, stack frames, warnings and tallies use the same words, and name no cause.
_IS_NO_CAUSE = re.compile(
    r"""(?:>|\d+ +\||at \S+ \(|File "|raise |throw |except |assert[( ]|[-=_]{3})"""
    r"|(?:[Tt]ests?(?: Suites)?: +)?\d+ (?:failed|passed|errors?)\b"
    r"|(?:\S+ )?(?i:\w*warn(?:ing)?)\b|g?make(?:\[\d+\])?: \*\*\* \[|\S+:\d+: \w+$"
    r"|(?:code|errno|syscall|path) \S+$|A complete log|\S+ \([\d.]+m?s\)$"
    r"|(?:There was|There were|DONE|Found|Ran) \d|FAIL(?:\s+\S+){0,2}$"
)


def error_lines(output: str) -> list[str]:
    """Return the few lines that state an error, the plainest first."""
    named = []
    troubled = []
    for printed in _lines(output):
        line = _MARGIN.sub("", printed)
        has_margin = line != printed
        is_failed_assertion = has_margin and line.startswith("assert ")
        if _IS_NO_CAUSE.match(line) and not is_failed_assertion:
            continue
        if is_failed_assertion or _NAMES_AN_ERROR.search(line):
            named.append(line)
        elif has_margin or _SPEAKS_OF_TROUBLE.search(line):
            troubled.append(line)
    return list(dict.fromkeys([*named, *troubled]))[:_MOST_LINES]


def last_lines(output: str, count: int) -> list[str]:
    """Return those of the last lines that could state an error, in whatever words."""
    return [line for line in _lines(output)[-count:] if not _IS_NO_CAUSE.match(line)]


def _lines(output: str) -> list[str]:
    if len(output) > 2 * _READ_AT_EACH_END:
        # A line that was cut is left out, since half of a secret cannot be recognised.
        head = output[:_READ_AT_EACH_END].rpartition("\n")[0]
        tail = output[-_READ_AT_EACH_END:].partition("\n")[2]
        output = f"{head}\n{tail}"
    valid = output.encode(errors="replace").decode()
    lines = (line.strip() for line in without_escape_codes(valid).splitlines())
    return [line[:_LONGEST_LINE] for line in lines if line]
