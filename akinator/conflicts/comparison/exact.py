"""Compare two claims from frontmatter. Nothing is guessed, so a clash leaves no doubt."""

from akinator.conflicts.comparison.clash import NO_DOUBT, Clash
from akinator.conflicts.grammar.claims import Stated, ValueRange


def compare(one: Stated, other: Stated) -> Clash | None:
    """Return why two stated claims cannot both hold, if so."""
    if one.subject != other.subject:
        return None
    if one.when and other.when and one.when.isdisjoint(other.when):
        return None
    # A fixed order gives one reason for both orders, and puts "is" first and "not" last.
    first, second = sorted((one, other), key=lambda claim: (claim.relation, claim.says))
    if not _contradict(first, second):
        return None
    reason = (
        f'one states that "{one.subject}" is {first.says} and the other that it is {second.says}'
    )
    return Clash(NO_DOUBT, "stated", one.subject, reason)


def _contradict(first: Stated, second: Stated) -> bool:
    if second.relation == "is":
        return first.values.isdisjoint(second.values)
    if second.relation == "not":
        return first.relation == "is" and first.values <= second.values
    if first.unit != second.unit:
        return False
    # Two different caps could both be kept, but their authors disagree on what is allowed.
    if first.relation == second.relation:
        return first.values != second.values
    return ValueRange(first.low, first.high).excludes(ValueRange(second.low, second.high))
