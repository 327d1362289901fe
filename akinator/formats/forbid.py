"""The `forbid` and `except` fields, which say what code a rule does not allow, and where."""

from typing import NamedTuple, get_args

from akinator.formats.reading import Reading
from akinator.formats.yaml.nodes import YamlNode, canonical
from akinator.model import limits
from akinator.model.choices import PatternKind
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.model.patterns import Forbidden

FORBID = "forbid"
EXCEPT = "except"

_KINDS = get_args(PatternKind)
_FORM = "Write each as `- text: '...'`, `- regex: '...'` or `- code: '...'`, in single quotes."
# What YAML makes of `\a`, `\b` and `\0` in double quotes, where a regex meant something else.
_SWALLOWED_ESCAPES = frozenset("\a\b\0")


class PatternFields(NamedTuple):
    """The patterns that could be read, the line of each, and the globs that they spare."""

    patterns: tuple[Forbidden, ...] = ()
    lines: tuple[int, ...] = ()
    exceptions: tuple[str, ...] = ()


def read(reading: Reading) -> PatternFields:
    """Return a rule's patterns. One of the wrong form gives a finding, and hides no other."""
    items = reading.items(FORBID)
    if not items:
        # Another tool's file may mean something else by `except`.
        return PatternFields()
    lines: dict[Forbidden, int] = {}
    for item in items:
        try:
            require_few(len(lines) + 1)
            lines.setdefault(_pattern(item), item.line)
        except Refusal as refusal:
            reading.refuse("bad-pattern", refusal, item.line)
    return PatternFields(tuple(lines), tuple(lines.values()), reading.scope(EXCEPT))


def lines_of(rule: Rule) -> dict[Forbidden, int]:
    """Return the line on which each pattern of a rule stands in its file."""
    return dict(zip(rule.forbid, rule.forbid_lines, strict=True))


def require_few(count: int) -> None:
    """Raise Refusal if a rule would have more patterns than it may."""
    if count > limits.RULE_PATTERNS:
        raise Refusal(
            f"a rule may forbid at most {limits.RULE_PATTERNS} patterns",
            "Join some in one regex, or split the rule.",
        )


def require_form(pattern: Forbidden) -> None:
    """Raise Refusal for what is wrong with a pattern before any engine has read it."""
    if not pattern.value.strip():
        raise Refusal("the pattern is empty", "Give the text that the rule does not allow.")
    if sum(map(bool, (pattern.text, pattern.regex, pattern.code))) > 1:
        raise Refusal("the pattern is of more than one kind", "Make an item of each.")
    if len(pattern.value) > limits.PATTERN_CHARACTERS:
        raise Refusal(
            f"the pattern is over the limit of {limits.PATTERN_CHARACTERS:,} characters",
            "Forbid the part of it that matters.",
        )
    if pattern.language and not pattern.code:
        raise Refusal(
            "only a `code` pattern has a language", "Remove it, and narrow the rule's scope."
        )
    if not _SWALLOWED_ESCAPES.isdisjoint(pattern.value):
        raise Refusal(
            "the pattern holds a control character, as `\\b` becomes in double quotes",
            "Put it in single quotes.",
        )


def _pattern(item: YamlNode) -> Forbidden:
    """Return the pattern in one item of the list, or raise Refusal."""
    # A bare item is not taken for text: a regex with a slip in its quotes is read as one too.
    if not isinstance(item.value, dict):
        raise Refusal("this item of `forbid` cannot be read as a pattern", _FORM)
    parts = {}
    for key, part in item.value.items():
        name = canonical(key)
        if name not in (*_KINDS, "language"):
            raise Refusal(f"a pattern has no `{key}`", _FORM)
        if not isinstance(part.value, str):
            raise Refusal(f"`{key}` is not one piece of text", _FORM)
        # A block scalar ends in a line break that its author did not mean.
        parts[name] = part.value.rstrip("\n")
    language = parts.pop("language", "").strip().lower()
    pattern = Forbidden(**parts, language=language)
    require_form(pattern)
    return pattern
