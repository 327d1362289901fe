"""One way to search for each kind of pattern. An engine is imported only when it is needed."""

from collections.abc import Iterator
from functools import cache

from akinator.model.errors import Refusal
from akinator.model.patterns import Forbidden
from akinator.patterns.protocol import LineSpan, PatternMatcher


class TextMatcher(PatternMatcher):
    """Finds text, letter for letter."""

    def __init__(self, pattern: Forbidden) -> None:
        self._text = pattern.text

    def may_match(self, path: str, content: bytes) -> bool:
        return self._text.encode() in content

    def find(self, path: str, text: str) -> Iterator[LineSpan]:
        line = 1
        counted_to = 0
        start = text.find(self._text)
        while start >= 0:
            line += text.count("\n", counted_to, start)
            counted_to = start
            yield LineSpan(line, line + self._text.count("\n"))
            # A line counts once, however many matches it holds.
            line_end = text.find("\n", start)
            if line_end < 0:
                return
            start = text.find(self._text, line_end + 1)


@cache
def matcher_for(pattern: Forbidden) -> PatternMatcher:
    """Return the matcher of a pattern, or raise Refusal if it cannot be searched for."""
    if pattern.code:
        from akinator.patterns.syntax import CodeMatcher

        return CodeMatcher(pattern)
    if pattern.regex:
        from akinator.patterns.regexes import RegexMatcher

        return RegexMatcher(pattern)
    return TextMatcher(pattern)


@cache
def flaw_of(pattern: Forbidden) -> Refusal | None:
    """Return why a pattern cannot be searched for, if so."""
    try:
        matcher_for(pattern)
    except Refusal as refusal:
        return refusal
    return None
