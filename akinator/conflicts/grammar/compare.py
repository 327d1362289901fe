"""Compares any two claims."""

from collections.abc import Sequence

from akinator.conflicts.grammar import alternatives, bounds, polarity, stated
from akinator.conflicts.grammar.types import (
    FIRM,
    FLOOR,
    Choice,
    Claim,
    Limit,
    Stance,
    Stated,
    Terms,
    Verdict,
)
from akinator.conflicts.grammar.vocabulary import Vocabulary


def compare(one: Claim, other: Claim, words: Vocabulary) -> Verdict | None:
    """Why the two cannot both hold, if so. The order of the two makes no difference."""
    if one.settings and other.settings and _apart(one.settings, other.settings, words):
        return None
    verdict = None
    if isinstance(one, Stance):
        if isinstance(other, Stance) and one.wanted != other.wanted:
            verdict = (
                polarity.compare(one, other, words)
                if one.wanted
                else polarity.compare(other, one, words)
            )
    elif isinstance(one, Choice) and isinstance(other, Choice):
        verdict = alternatives.compare(one, other, words)
    elif isinstance(one, Limit) and isinstance(other, Limit):
        verdict = bounds.compare(one, other, words)
    elif isinstance(one, Stated) and isinstance(other, Stated):
        verdict = stated.compare(one, other)
    if verdict is None:
        return None
    if (
        verdict.score < FIRM
        and (one.under or other.under)
        and one.under & other.under <= words.common
    ):
        verdict = _doubted(verdict, "they stand under different headings")
    if verdict.certain and (one.shaky or other.shaky):
        verdict = _doubted(verdict, "one of them may not be a demand")
    return verdict if verdict.score >= FLOOR else None


def _doubted(verdict: Verdict, doubt: str) -> Verdict:
    reason = f"{verdict.reason}, though {doubt}" if verdict.certain else verdict.reason
    return Verdict(verdict.score * 0.69, verdict.kind, verdict.topic, reason)


def strongest(ones: Sequence[Claim], others: Sequence[Claim], words: Vocabulary) -> Verdict | None:
    """The verdict on two mandates, given the claims of each."""
    best = None
    for one in ones:
        for other in others:
            if (verdict := compare(one, other, words)) and (best is None or verdict > best):
                best = verdict
    return best


def _apart(ones: Terms, others: Terms, words: Vocabulary) -> bool:
    """Whether they name different languages, environments or the like, and none in common."""
    ours, theirs = {words.settings[it] for it in ones}, {words.settings[it] for it in others}
    return bool(
        ({line for line, _ in ours} & {line for line, _ in theirs})
        - {line for line, _ in ours & theirs}
    )
