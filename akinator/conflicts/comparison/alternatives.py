"""Compare two choices. They clash when they pick different ways for the same subject."""

from itertools import product

from akinator.conflicts.comparison import rivals, scores
from akinator.conflicts.comparison.clash import CERTAIN, UNRELATED, Clash
from akinator.conflicts.grammar.claims import ANY_ACTOR, DIRECT, UNLISTED, Choice, Force
from akinator.conflicts.grammar.vocabulary import Vocabulary


def compare(one: Choice, other: Choice, words: Vocabulary) -> Clash | None:
    """Return why two choices cannot both hold, if so."""
    if one.among != other.among or not one.picked.isdisjoint(other.picked):
        return None
    if _gives_way(one, other) or _gives_way(other, one):
        return None
    if one.among in UNLISTED:
        score = _score_unlisted(one, other, words)
        subject = one.subject & other.subject
    else:
        score = rivals.score(one, other, words)
        subject = rivals.shared_subject(one, other, words)
    if not score:
        return None

    first, second = sorted((one.says, other.says))
    reason = f'one picks "{first}" and the other "{second}"'
    if score >= CERTAIN:
        reason += " for the same thing"
    else:
        reason += ", perhaps for different things"
    return Clash(score, "alternative", " ".join([one.among, *sorted(subject)]), reason)


def _gives_way(one: Choice, other: Choice) -> bool:
    """Return whether the one names the other's pick too, or makes an exception for its case."""
    if other.picked & one.subject:
        return True
    return bool(one.unless & (other.picked | (other.subject - one.subject)))


def _score_unlisted(one: Choice, other: Choice, words: Vocabulary) -> float:
    """Score picks that the vocabulary lacks. Only the sentences can say that they are rivals."""
    shared = one.subject & other.subject
    if not shared or shared not in (one.subject, other.subject):
        return UNRELATED
    if _is_only_way(one, other, words) or _is_only_way(other, one, words):
        return scores.ONLY_WAY_AGAINST_ANOTHER
    if _is_bypassed_route(one, other, words) or _is_bypassed_route(other, one, words):
        return scores.ROUTE_AGAINST_DIRECT_ACCESS
    # Without an "only", two actors can both do a job, and a place is no rival of a means.
    if one.among == ANY_ACTOR or not _have_like_roles(one, other):
        return UNRELATED
    if Force.ALLOWED in (one.force, other.force):
        return UNRELATED

    are_names = one.named and other.named
    if not _have_same_subject(one, other):
        if are_names and words.is_telling(shared):
            return scores.NAMED_WAYS_FOR_NESTED_SUBJECTS
        return UNRELATED
    if one.role == "place" and one.action == other.action and one.action in ("store", "read"):
        if len(shared) > 1:
            return scores.TWO_PLACES_FOR_ONE_THING
        return scores.TWO_PLACES_FOR_ONE_WORD
    if are_names:
        return _score_names(one, other, words)
    if len(shared) > 1:
        return scores.UNNAMED_WAYS
    return UNRELATED


def _covers(general: Choice, special: Choice) -> bool:
    return general.subject <= special.subject and general.when <= special.when


def _have_like_roles(one: Choice, other: Choice) -> bool:
    """Return whether both picks are places, or neither is."""
    return (one.role == "place") == (other.role == "place")


def _is_only_way(general: Choice, special: Choice, words: Vocabulary) -> bool:
    """Return whether the first says "only", and the second picks something else within its case."""
    if not general.exclusive or not _covers(general, special):
        return False
    if general.action not in (special.action, ""):
        return False
    if general.role != "route" and not _have_like_roles(general, special):
        return False
    return general.subject == special.subject or words.is_telling(general.subject)


def _is_bypassed_route(general: Choice, special: Choice, words: Vocabulary) -> bool:
    """Return whether the first says "through the gateway" and the second says "directly"."""
    if general.role != "route" or DIRECT not in special.picked:
        return False
    return _covers(general, special) and words.is_telling(general.subject)


def _have_same_subject(one: Choice, other: Choice) -> bool:
    """Return whether subjects and conditions are the same, but for a verb that one leaves out."""
    if one.when != other.when:
        return False
    difference = one.subject ^ other.subject
    if one.action and other.action:
        return not difference
    return difference <= {one.action, other.action}


def _score_names(one: Choice, other: Choice, words: Vocabulary) -> float:
    """Score two names that are picked for the same subject."""
    shared = one.subject & other.subject
    # If the vocabulary knows both and does not make them rivals, they are probably none.
    are_known = _is_listed(one, words) and _is_listed(other, words)
    if are_known or not words.is_telling(shared) or _may_hold_each_other(one, other, words):
        return scores.NAMED_WAYS_HARDLY_RIVALS
    # Two products for one job compete. Two names from the code as often work together.
    are_products = one.says[0].isupper() and other.says[0].isupper()
    if are_products or len(shared) > 1 or Force.ABSOLUTE in (one.force, other.force):
        return scores.NAMED_WAYS_THAT_COMPETE
    return scores.NAMED_WAYS_THAT_MAY_COMBINE


def _is_listed(choice: Choice, words: Vocabulary) -> bool:
    return any(term in words.rivalries for term in choice.picked)


def _may_hold_each_other(one: Choice, other: Choice, words: Vocabulary) -> bool:
    """Return whether one pick is a whole language, or the start of the other's name."""
    if words.languages & (one.picked | other.picked):
        return True
    pairs = product(one.picked, other.picked)
    return any(ours.startswith(theirs) or theirs.startswith(ours) for ours, theirs in pairs)
