"""The violations in one file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.formats.markdown import frontmatter, marks
from akinator.model import limits
from akinator.model.documents import Rule
from akinator.model.patterns import Forbidden, Violation
from akinator.patterns import decoding, languages, notebooks, templates
from akinator.patterns.matchers import flaw_of, matcher_for
from akinator.patterns.notebooks import FilePart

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


def hits(rules: Sequence[Rule], path: str, content: str | bytes) -> list[PatternHit]:
    """Return where a file matches the rules' patterns. A line counts once for each pattern.

    Scopes are not looked at. A pattern that cannot be read is left out, and so is a `code` pattern
    in a file that is too large to parse. `check` reports both.
    """
    return [hit for part in _parts(path, content) for hit in _hits_in_part(rules, path, part)]


def unparsed(rules: Sequence[Rule], path: str, content: bytes) -> list[Violation]:
    """Return the lines that hold a `code` pattern's names where its language is not parsed."""
    if not templates.unparsed_languages(path):
        return []
    found = []
    for part in _parts(path, content):
        text = _authored(part)
        lines = text.split("\n")
        for rule, pattern in _usable_patterns(rules):
            for line in matcher_for(pattern).unparsed_lines(part.name, text):
                quoted = _shortened(lines[line - 1].strip())
                found.append(Violation(rule.id, pattern, path, part.file_lines[line - 1], quoted))
    return found


def gist(rules: Sequence[Rule], path: str, content: bytes) -> int | None:
    """Return a hash of what in a file decides its hits, or None if it can have none."""
    deciding = tuple(
        (part.name, matcher_for(pattern).deciding_part(part.content))
        for part in _parts(path, content)
        for _, pattern in _candidates(rules, part)
    )
    return hash(deciding) if deciding else None


def could_match_in(rule: Rule, path: str) -> bool:
    """Return False if a file's name alone rules out all of a rule's patterns."""
    # A notebook's cells may be in any language.
    if notebooks.is_notebook(path):
        return True
    return any(not flaw_of(each) and matcher_for(each).takes(path) for each in rule.forbid)


def is_too_large(rules: Sequence[Rule], path: str, content: bytes) -> bool:
    """Return whether a file might match a `code` pattern, and is over the limit for parsing."""
    if len(content) <= limits.PARSED_FILE_BYTES:
        return False
    large = [part for part in _parts(path, content) if len(part.content) > limits.PARSED_FILE_BYTES]
    return any(pattern.code for part in large for _, pattern in _candidates(rules, part))


def _parts(path: str, content: str | bytes) -> list[FilePart]:
    """Return the pieces of a file that are each searched by themselves. Most files are one."""
    content = decoding.plain_utf8(content)
    if is_binary(path, content):
        return []
    if notebooks.is_notebook(path):
        return notebooks.parts(path, content)
    return [FilePart(path, content)]


def _hits_in_part(rules: Sequence[Rule], path: str, part: FilePart) -> Iterator[PatternHit]:
    candidates = _candidates(rules, part)
    if len(part.content) > limits.PARSED_FILE_BYTES:
        candidates = [each for each in candidates if not each.pattern.code]
    if not candidates:
        return
    text = _authored(part)
    lines = text.split("\n")
    for rule, pattern in candidates:
        last_lines = dict(matcher_for(pattern).find(part.name, text))
        for first, last in last_lines.items():
            matched = lines[first - 1 : min(last, first + _COMPARED_LINES)]
            quoted = _shortened(matched[0].strip())
            violation = Violation(rule.id, pattern, path, part.file_lines[first - 1], quoted)
            yield PatternHit(violation, code="".join("".join(matched).split()))


def _usable_patterns(rules: Sequence[Rule]) -> Iterator[_RulePattern]:
    for rule in rules:
        for pattern in rule.forbid:
            if not flaw_of(pattern):
                yield _RulePattern(rule, pattern)


def _candidates(rules: Sequence[Rule], part: FilePart) -> list[_RulePattern]:
    """Return the patterns that a quick look at some content does not rule out."""
    return [
        each
        for each in _usable_patterns(rules)
        if matcher_for(each.pattern).may_match(part.name, part.content)
    ]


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
    if decoding.is_utf16(content):
        return False
    return content.find(b"\0", 0, _SNIFFED_BYTES) >= 0


def _authored(part: FilePart) -> str:
    """Return a file's text without what `export` or `dashboard` wrote. No line moves."""
    text = part.content.decode(errors="replace")
    if part.name.endswith(".html") and _DASHBOARD_MARK in text:
        return ""
    if not part.name.endswith((".md", ".mdc")):
        return text
    if marks.is_generated(frontmatter.body(text)):
        return ""
    return marks.without_blocks(text).text
