"""Matching a `regex` pattern with RE2, whose time grows only with the length of the text."""

import re
from collections.abc import Iterator
from functools import cache

import re2  # type: ignore[import-untyped]

from akinator.model import limits
from akinator.model.errors import Refusal
from akinator.model.patterns import Forbidden
from akinator.patterns.protocol import LineSpan, PatternMatcher

# An escape or a character class. Read in this order, `[^\n]` and `\\n` are no line break.
_TOKEN = r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\n"
_SYNTAX = "Write it in RE2's syntax, which has no lookaround and no backreference."


class RegexMatcher(PatternMatcher):
    """Finds the lines in which a regex matches, as grep does."""

    def __init__(self, pattern: Forbidden) -> None:
        if {"\\n", "\n"} & set(re.findall(_TOKEN, pattern.regex)):
            raise Refusal(
                "the regex holds a line break, and is matched against one line at a time",
                "Match one of the lines, or use a `text` or `code` pattern.",
            )
        self._regex = compiled(pattern.regex)
        if self._regex.search(b""):
            raise Refusal("the regex matches an empty line", "Make some part of it required.")

    def may_match(self, path: str, content: bytes) -> bool:
        return self._regex.search(content) is not None

    def find(self, path: str, text: str) -> Iterator[LineSpan]:
        content = text.encode(errors="replace")
        line = 1
        line_start = 0
        # Going on from the next line, and not from the match, reads no byte twice.
        while match := self._regex.search(content, line_start):
            line += content.count(b"\n", line_start, match.start())
            yield LineSpan(line, line)
            line_end = content.find(b"\n", match.end())
            if line_end < 0:
                return
            line += 1
            line_start = line_end + 1


@cache
def compiled(regex: str, *, across_lines: bool = False) -> "re2._Regexp":
    """Return a regex for bytes, with `^` and `$` at each line, or raise Refusal.

    :param across_lines: Whether a match may hold a line break.
    """
    options = re2.Options()
    options.log_errors = False
    options.never_nl = not across_lines
    options.never_capture = True
    try:
        # Compiled alone first, so that an error quotes only what its author wrote.
        re2.compile(regex.encode(), options)
        program = re2.compile(f"(?m){regex}".encode(), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        raise Refusal(f"the regex cannot be read: {reason}", _SYNTAX) from None
    if program.programsize > limits.REGEX_STEPS:
        raise Refusal(
            f"the regex compiles to more than the limit of {limits.REGEX_STEPS:,} steps",
            "Use `+` or `*` in place of large counts.",
        )
    return program
