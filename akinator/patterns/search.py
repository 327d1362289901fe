"""The violations in one file."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from akinator.formats.markdown import frontmatter, marks
from akinator.formats.scope import globs
from akinator.model.config import CONFIG_FILE, Config
from akinator.model.documents import Rule
from akinator.model.patterns import Violation
from akinator.patterns.matchers import flaw_of, matcher_for
from akinator.store.listing import area_of

# Git takes a file for binary if this much of its start holds a NUL.
_SNIFFED_BYTES = 8000
# A line of minified code may be the whole file.
_QUOTED_CHARACTERS = 200


class PatternHit(NamedTuple):
    """A violation, with its last line and all of its lines' text without white space."""

    violation: Violation
    last_line: int
    code: str


def rules_over(config: Config, rules: Iterable[Rule], path: str) -> list[Rule]:
    """Return the rules whose patterns apply to a path, whatever their status."""
    found = [rule for rule in rules if rule.forbid and _takes_in(rule, path)]
    # The ledger's files have to quote what they forbid.
    if found and (path == CONFIG_FILE or area_of(config, path)):
        return []
    return found


def hits(rules: Iterable[Rule], path: str, content: str | bytes) -> list[PatternHit]:
    """Return where a file matches the rules' patterns. A line counts once for each pattern.

    Scopes are not looked at. A pattern that cannot be read is left out, and `check` reports it.
    """
    content = _plain_utf8(content)
    candidates = [
        (rule, pattern)
        for rule in rules
        for pattern in rule.forbid
        if not flaw_of(pattern) and matcher_for(pattern).may_match(content)
    ]
    if not candidates:
        return []
    text = content.decode(errors="replace")
    if _is_export(path, text):
        return []
    lines = text.split("\n")
    found = []
    for rule, pattern in candidates:
        last_lines = dict(matcher_for(pattern).find(path, text))
        for first, last in last_lines.items():
            quoted = lines[first - 1].strip()[:_QUOTED_CHARACTERS]
            code = "".join(_words(lines[first - 1 : last]))
            found.append(PatternHit(Violation(rule.id, pattern, path, first, quoted), last, code))
    return found


def _words(lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield from line.split()


def _takes_in(rule: Rule, path: str) -> bool:
    if rule.exceptions and globs.matches(rule.exceptions, path):
        return False
    return globs.matches(rule.matched_scope, path)


def _plain_utf8(content: str | bytes) -> bytes:
    """Return a file as UTF-8 with `\\n` line ends and no byte order mark. A binary one is empty."""
    if isinstance(content, str):
        content = content.encode(errors="replace")
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    if b"\0" in content[:_SNIFFED_BYTES]:
        return b""
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n")
    return content.removeprefix(BOM_UTF8)


def _is_export(path: str, text: str) -> bool:
    """Return whether `export` wrote a file, which a link can put into any folder."""
    return path.endswith((".md", ".mdc")) and marks.is_generated(frontmatter.body(text))
