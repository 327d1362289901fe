"""Whether a mandate in one file is the same as one in another, and how to word it there."""

import re

from akinator.model.documents import Mandate, Rule

_FORBIDDING_HEADING = (
    r"\b(?:not|don['\u2019]?ts?|never|avoid|forbidden|prohibited|banned|disallowed|bad|wrong"
    r"|anti-?patterns?|mistakes)\b|[❌🚫⛔]"
)
_OWN_BAN = r"(?:never|do not|don['\u2019]?t|avoid|no) |[❌🚫⛔]"
_BETWEEN_SENTENCES = r"(?<=[^.]{3}[.!?]) (?=[A-Z])"


def wording(text: str) -> str:
    """Return a sentence without what a formatter or a copy edit changes."""
    return " ".join(text.replace("`", "").casefold().split()).rstrip(".!;,")


def may_forbid(heading: str) -> bool:
    """Return whether the items under a heading may be things not to do."""
    return bool(re.search(_FORBIDDING_HEADING, wording(heading)))


def is_inverted(text: str, heading: str) -> bool:
    """Return whether a heading may turn a sentence round, as "Do NOT" does "Use tabs"."""
    return may_forbid(heading) and not re.match(_OWN_BAN, wording(text))


def means_the_same_under(text: str, heading: str, other_heading: str) -> bool:
    """Return whether a sentence may move between two headings without turning round."""
    if heading == other_heading:
        return True
    return is_inverted(text, heading) == is_inverted(text, other_heading)


def worded_for(guide: Rule, rule: Rule, mandate: Mandate) -> list[str]:
    """Return a rule's mandate as sentences of a guide, with its scope if the guide's differs."""
    sentences = re.split(_BETWEEN_SENTENCES, mandate.text)
    if not rule.scope or rule.scope == guide.scope:
        return sentences
    globs = ", ".join(f"`{glob}`" for glob in rule.scope)
    return [f"{sentence.rstrip('.')} (only in {globs})." for sentence in sentences]
