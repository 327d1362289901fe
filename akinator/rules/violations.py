"""What to tell someone whose code breaks a rule: the pattern, the mandate and the failure."""

from typing import NamedTuple

from akinator.formats.markdown.code import span
from akinator.formats.secrets import redact
from akinator.model.documents import Failure, Rule
from akinator.model.patterns import Forbidden, Violation
from akinator.model.results import clipped
from akinator.rules import links
from akinator.rules.chains import predecessors, rules_with_ids
from akinator.rules.listing import whole
from akinator.search.words import keywords
from akinator.store.context import Context

_PATTERN_CHARACTERS = 120
_MANDATE_CHARACTERS = 400


class Explanation(NamedTuple):
    """Why a rule forbids a pattern. `failure` is an id, or empty. `text` says it all."""

    mandate: str
    failure: str
    text: str


def explain(ctx: Context, rule: Rule, pattern: Forbidden) -> Explanation:
    """Return the mandate that a pattern enforces, and the failure behind it."""
    # Redaction comes first, since a cut could disguise a secret.
    mandate = clipped(redact(_nearest_mandate(rule, pattern)), _MANDATE_CHARACTERS)
    text = f"{rule.id} forbids {quoted(pattern)}: {_sentence(mandate)}"
    failures = failures_behind(ctx, rule)
    if not failures:
        return Explanation(mandate, "", text)
    first = failures[0]
    text += f" It comes from {first.id}: {_sentence(redact(first.title))}"
    return Explanation(mandate, first.id, text)


def doubt_on(line: Violation) -> str:
    """Return what to say of a line that may match, in code that cannot be parsed."""
    return (
        f"may hold {quoted(line.pattern)}, which {line.rule} forbids, "
        "but the code there cannot be parsed."
    )


def quoted(pattern: Forbidden) -> str:
    """Return a pattern as a code span on one line."""
    return span(clipped(redact(pattern.value), _PATTERN_CHARACTERS))


def failures_behind(ctx: Context, rule: Rule) -> list[Failure]:
    """Return the failures that introduced a rule or those that it replaces, oldest rule first.

    A successor is introduced by what its predecessor cost, but its patterns go back to the first.
    """
    chain = [rule, *rules_with_ids(ctx, predecessors(ctx, rule.id))]
    failures = {
        failure.id: failure
        for each in reversed(chain)
        for failure in links.failures_in(ctx, each, "introduced_by")
    }
    return list(failures.values())


def _nearest_mandate(rule: Rule, pattern: Forbidden) -> str:
    """Return the first of the mandates that share the most words with a pattern."""
    words = set(keywords(pattern.value))
    mandates = [whole(rule, mandate) for mandate in rule.written_mandates] or [rule.title]
    return max(mandates, key=lambda mandate: len(words.intersection(keywords(mandate))))


def _sentence(text: str) -> str:
    if text.endswith((".", "!", "?", "…")):
        return text
    return f"{text}."
