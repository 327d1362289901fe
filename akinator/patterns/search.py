"""The violations in one file."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from akinator.formats.markdown import frontmatter, marks
from akinator.model import limits
from akinator.model.documents import Rule
from akinator.model.patterns import Forbidden, Violation
from akinator.patterns import languages, templates
from akinator.patterns.matchers import flaw_of, matcher_for

# Git takes a file for binary if this much of its start holds a NUL.
_SNIFFED_BYTES = 8000
# A line of minified code may be the whole file.
_QUOTED_CHARACTERS = 200
# Matches can nest, and comparing all the lines of each would take quadratic time.
_COMPARED_LINES = 50
_DASHBOARD_MARK = '<meta name="generator" content="akinator">'


class PatternHit(NamedTuple):
    """A violation, and the text of its lines without white space, which tells it when it moves."""

    violation: Violation
    code: str


class _RulePattern(NamedTuple):
    rule: Rule
    pattern: Forbidden


def hits(rules: Iterable[Rule], path: str, content: str | bytes) -> list[PatternHit]:
    """Return where a file matches the rules' patterns. A line counts once for each pattern.

    Scopes are not looked at. A pattern that cannot be read is left out, and so is a `code` pattern
    in a file that is too large to parse. `check` reports both.
    """
    content = _plain_utf8(path, content)
    candidates = list(_candidates(rules, path, content))
    if len(content) > limits.PARSED_FILE_BYTES:
        candidates = [each for each in candidates if not each.pattern.code]
    if not candidates:
        return []
    text = _authored(path, content.decode(errors="replace"))
    lines = text.split("\n")
    found = []
    for rule, pattern in candidates:
        last_lines = dict(matcher_for(pattern).find(path, text))
        for first, last in last_lines.items():
            matched = lines[first - 1 : min(last, first + _COMPARED_LINES)]
            quoted = _shortened(matched[0].strip())
            code = "".join("".join(matched).split())
            found.append(PatternHit(Violation(rule.id, pattern, path, first, quoted), code))
    return found


def unparsed(rules: Iterable[Rule], path: str, content: bytes) -> list[Violation]:
    """Return the lines that hold a `code` pattern's names where its language is not parsed."""
    if not templates.unparsed_languages(path):
        return []
    text = _authored(path, _plain_utf8(path, content).decode(errors="replace"))
    lines = text.split("\n")
    found = []
    for rule in rules:
        for pattern in rule.forbid:
            if flaw_of(pattern):
                continue
            for line in matcher_for(pattern).unparsed_lines(path, text):
                quoted = _shortened(lines[line - 1].strip())
                found.append(Violation(rule.id, pattern, path, line, quoted))
    return found


def gist(rules: Iterable[Rule], path: str, content: bytes) -> int | None:
    """Return a hash of the parts of a file that decide its hits, or None if it can have none."""
    content = _plain_utf8(path, content)
    candidates = _candidates(rules, path, content)
    parts = tuple(matcher_for(each.pattern).deciding_part(content) for each in candidates)
    return hash(parts) if parts else None


def could_match_in(rule: Rule, path: str) -> bool:
    """Return False if a file's name alone rules out all of a rule's patterns."""
    return any(not flaw_of(each) and matcher_for(each).takes(path) for each in rule.forbid)


def is_too_large(rules: Iterable[Rule], path: str, content: bytes) -> bool:
    """Return whether a file might match a `code` pattern, and is over the limit for parsing."""
    if len(content) <= limits.PARSED_FILE_BYTES:
        return False
    return any(each.pattern.code for each in _candidates(rules, path, _plain_utf8(path, content)))


def _candidates(rules: Iterable[Rule], path: str, content: bytes) -> Iterator[_RulePattern]:
    for rule in rules:
        for pattern in rule.forbid:
            if not flaw_of(pattern) and matcher_for(pattern).may_match(path, content):
                yield _RulePattern(rule, pattern)


def _shortened(line: str) -> str:
    """Return the start of a long line. It ends at a space, since half a secret is not redacted."""
    if len(line) <= _QUOTED_CHARACTERS:
        return line
    return line[:_QUOTED_CHARACTERS].rpartition(" ")[0] + "…"


def is_binary(path: str, content: bytes) -> bool:
    """Return whether a file holds no text to search."""
    # A NUL in a comment or a string would otherwise hide all of a source file.
    if path.lower().endswith(languages.SUFFIXES):
        return False
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return False
    return content.find(b"\0", 0, _SNIFFED_BYTES) >= 0


def _plain_utf8(path: str, content: str | bytes) -> bytes:
    """Return a file as UTF-8 with `\\n` line ends and no byte order mark. A binary one is empty."""
    if isinstance(content, str):
        content = content.encode(errors="replace")
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    if is_binary(path, content):
        return b""
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n")
    return content.removeprefix(BOM_UTF8)


def _authored(path: str, text: str) -> str:
    """Return a file's text without what `export` or `dashboard` wrote. No line moves."""
    if path.endswith(".html") and _DASHBOARD_MARK in text:
        return ""
    if not path.endswith((".md", ".mdc")):
        return text
    if marks.is_generated(frontmatter.body(text)):
        return ""
    return marks.without_blocks(text).text
