"""Compare two limits. They clash when they bound the same quantity differently."""

from math import isclose

from akinator.conflicts.comparison import scores
from akinator.conflicts.comparison.clash import CERTAIN, UNRELATED, Clash
from akinator.conflicts.grammar.claims import Limit, Terms, ValueRange
from akinator.conflicts.grammar.vocabulary import Vocabulary

# People mean the same by 12 months and a year, or by 1,000 MB and 1 GB.
_ROUNDING = 0.025
# Subjects are near if they differ in no more terms than this.
_NEAR = 2
_LINE = frozenset(["line"])


def compare(one: Limit, other: Limit, words: Vocabulary) -> Clash | None:
    """Return why two limits cannot both hold, if so."""
    if _differ_only_by_rounding(one, other):
        return None
    is_impossible = ValueRange(one.low, one.high).excludes(ValueRange(other.low, other.high))
    if not is_impossible and not _differ_on_one_side(one, other):
        return None
    if one.unless & other.subject or other.unless & one.subject:
        return None
    score = _same_quantity(one, other, words)
    if not score:
        return None

    first, second = sorted((one.says, other.says))
    reason = f"one says {first} and the other {second}"
    if not is_impossible and not _range_of_bound(one).excludes(_range_of_bound(other)):
        score = min(score, scores.MOST_FOR_BOUND_WITHIN_RANGE)
        reason += ", though the range takes in the other bound"
    elif score < CERTAIN:
        reason += ", perhaps of different things"
    else:
        reason += " for the same quantity"
    topic = " ".join([max(one.unit, other.unit), *sorted(one.subject & other.subject)])
    return Clash(score, "limit", topic, reason)


def _differ_only_by_rounding(one: Limit, other: Limit) -> bool:
    if one.scale == other.scale:
        return False
    return _is_near(one.low, other.low) and _is_near(one.high, other.high)


def _is_near(one: float | None, other: float | None) -> bool:
    if one is None or other is None:
        return one is other
    return isclose(one, other, rel_tol=_ROUNDING)


def _differ_on_one_side(one: Limit, other: Limit) -> bool:
    """Return whether they are two different caps, or two different floors.

    Both could be kept at once, but their authors disagree on what is allowed.
    """
    if one.low is None and other.low is None:
        return one.high != other.high
    if one.high is None and other.high is None:
        return one.low != other.low
    return False


def _range_of_bound(limit: Limit) -> ValueRange:
    """Return where the one bound of a cap or a floor may lie."""
    if limit.leeway:
        return limit.leeway
    if limit.low is None:
        return ValueRange(limit.high, limit.high)
    return ValueRange(limit.low, limit.low)


def _same_quantity(one: Limit, other: Limit, words: Vocabulary) -> float:
    """Return how surely the two measure the same thing."""
    if one.unit != other.unit:
        return _across_units(one, other)
    if one.counted and other.counted and one.counted != other.counted:
        return UNRELATED
    ours = _subject(one, other)
    theirs = _subject(other, one)
    if ours == theirs:
        return _of_one_subject(ours, one.unit)

    shared = ours & theirs
    are_nested = ours <= theirs or theirs <= ours
    if are_nested and one.unit in ("spaces", "levels"):
        return scores.NESTED_INDENTS_OR_DEPTHS
    if not shared:
        if one.unit and not (ours and theirs):
            return scores.QUANTITY_WITHOUT_SUBJECT
        return UNRELATED
    are_bare = not (one.unit or one.counted or other.counted)
    if are_bare and len(shared) == 1:
        return scores.BARE_NUMBERS_SHARE_ONE_WORD
    if are_nested:
        if len(ours ^ theirs) <= _NEAR:
            return scores.QUANTITY_SLIGHTLY_NARROWER
        return scores.QUANTITY_MUCH_NARROWER
    if len(shared) == 1:
        return scores.QUANTITIES_SHARE_ONE_WORD
    if ours ^ theirs <= words.verbs:
        return scores.QUANTITIES_DIFFER_IN_VERB
    return scores.QUANTITIES_SHARE_WORDS


def _across_units(one: Limit, other: Limit) -> float:
    units = {one.unit, other.unit}
    if units <= {"time", "lifetime", "interval"}:
        if one.subject & other.subject:
            return scores.OTHER_SORT_OF_TIME
        return UNRELATED
    # Otherwise one must have left its unit out: "the line length is 80".
    if "" not in units or "version" in units or one.counted or other.counted:
        return UNRELATED
    if one.subject and one.subject == other.subject:
        return scores.SAME_QUANTITY_ONE_WITHOUT_UNIT
    return UNRELATED


def _subject(limit: Limit, other: Limit) -> Terms:
    """Return a limit's subject. Characters are those of a line unless it names something else."""
    if limit.unit != "characters":
        return limit.subject
    # "Lines" and "comment lines" are held to be the same.
    both_name_lines = "line" in limit.subject & other.subject
    if both_name_lines and len(limit.subject ^ other.subject) <= 1:
        return _LINE
    return (limit.subject - _LINE) or _LINE


def _of_one_subject(subject: Terms, unit: str) -> float:
    # Only some units say by themselves what they measure.
    if not subject and unit not in ("spaces", "levels", "lines"):
        return UNRELATED
    if unit == "version":
        return scores.SAME_PRODUCT_VERSION
    return scores.SAME_QUANTITY
