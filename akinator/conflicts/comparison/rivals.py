"""Score two picks from one rivalry of the vocabulary, by how alike their subjects are."""

from akinator.conflicts.comparison import scores
from akinator.conflicts.comparison.clash import UNRELATED
from akinator.conflicts.grammar.claims import NO_TERMS, Choice, Force, Terms
from akinator.conflicts.grammar.vocabulary import Vocabulary

# Two subjects are near if they differ in no more terms than this. One more is allowed where both
# mandates name the job.
_NEAR = 2


def score(one: Choice, other: Choice, words: Vocabulary) -> float:
    """Return how surely two rivals are picked for the same thing."""
    if one.among in words.qualities:
        return _score_qualities(one, other, words)
    best = _score_tools(one, other, words)
    if one.among in words.products:
        if _is_picked_for_other_job(one, words) or _is_picked_for_other_job(other, words):
            return UNRELATED
        best = max(best, _score_products(one, other, words))
    if one.when and other.when and one.when != other.when:
        return min(best, scores.MOST_FOR_RIVALS_ON_OTHER_CONDITIONS)
    return best


def shared_subject(one: Choice, other: Choice, words: Vocabulary) -> Terms:
    """Return what the two disagree about. Two products are one disagreement, whatever for."""
    if one.among in words.products:
        return NO_TERMS
    return _own_subject(one, words) & _own_subject(other, words)


def _own_subject(choice: Choice, words: Vocabulary) -> Terms:
    """Return the terms that narrow a choice. Those that only name the job do not."""
    return choice.subject - words.jobs[choice.among] - words.hollow


def _both_name_job(one: Choice, other: Choice, words: Vocabulary) -> bool:
    return bool(one.subject & other.subject & words.jobs[one.among])


def _insists(choice: Choice) -> bool:
    return choice.exclusive or choice.force == Force.ABSOLUTE


def _score_products(one: Choice, other: Choice, words: Vocabulary) -> float:
    """Score two products. A project keeps one formatter, so their subjects hardly matter."""
    if not (_means_product(one, words) and _means_product(other, words)):
        return UNRELATED
    settings_differ = one.settings and other.settings and one.settings != other.settings
    if settings_differ or one.when != other.when:
        return scores.PRODUCTS_IN_OTHER_CIRCUMSTANCES
    return scores.PRODUCTS_FOR_ONE_JOB


def _means_product(choice: Choice, words: Vocabulary) -> bool:
    """Return whether the pick is the product, as "black" in "use black borders" is not."""
    if choice.named or choice.subject & words.jobs[choice.among]:
        return True
    return choice.subject <= words.common


def _is_picked_for_other_job(choice: Choice, words: Vocabulary) -> bool:
    """Return whether a product with two jobs, such as Ruff, is named for its other one."""
    if choice.subject & words.jobs[choice.among]:
        return False
    for term in choice.picked:
        for rivalry in words.rivalries[term]:
            if rivalry in words.products and choice.subject & words.jobs[rivalry]:
                return True
    return False


def _score_tools(one: Choice, other: Choice, words: Vocabulary) -> float:
    """Score two tools for one job. Naming the tool is enough: "use pnpm" needs no subject."""
    actions = {one.action, other.action}
    ours = _own_subject(one, words) - actions
    theirs = _own_subject(other, words) - actions
    if ours == theirs:
        return scores.RIVALS_FOR_SAME_SUBJECT
    if ours < theirs:
        return _score_nested_tools(one, other, ours, theirs, words)
    if theirs < ours:
        return _score_nested_tools(other, one, theirs, ours, words)

    is_near = len(ours ^ theirs) <= _NEAR + 1 and one.when == other.when
    if is_near and _both_name_job(one, other, words):
        if ours & theirs or not (ours | theirs) - words.common - words.verbs:
            return scores.RIVALS_FOR_SAME_JOB_ALIKE_SUBJECTS
        return scores.RIVALS_FOR_SAME_JOB_OTHER_SUBJECTS
    if ours & theirs:
        return scores.RIVALS_FOR_OVERLAPPING_SUBJECTS
    if one.subject & other.subject or (one.named and other.named):
        return scores.RIVALS_FOR_OTHER_SUBJECTS
    return UNRELATED


def _score_nested_tools(
    general: Choice, special: Choice, wide: Terms, narrow: Terms, words: Vocabulary
) -> float:
    """Score a tool for a wide subject against one for a subject with further words."""
    if _insists(general):
        return scores.RIVAL_INSISTS_ON_WIDER_SUBJECT
    if wide:
        if len(wide) > 1 or narrow - wide <= words.common:
            return scores.RIVALS_FOR_CLOSELY_NESTED_SUBJECTS
        return scores.RIVALS_FOR_LOOSELY_NESTED_SUBJECTS
    if special.subject & words.jobs[special.among] or len(narrow) <= _NEAR:
        return scores.RIVAL_FOR_ALL_AGAINST_NEAR_SUBJECT
    return scores.RIVAL_FOR_ALL_AGAINST_FAR_SUBJECT


def _score_qualities(one: Choice, other: Choice, words: Vocabulary) -> float:
    """Score two qualities, such as plural and singular, which clash only in the same thing."""
    # Before one event and after another is no contradiction.
    if one.role == "when" and one.when.isdisjoint(other.when):
        return UNRELATED
    ours = _own_subject(one, words)
    theirs = _own_subject(other, words)
    shared = ours & theirs
    actions = {one.action, other.action}
    # Two verbs tell subjects apart only if both say more than "use it".
    if "" in actions or actions <= words.producing:
        ours -= actions - shared
        theirs -= actions - shared

    if ours == theirs:
        return _score_qualities_of_one_subject(one, other, words)
    if not shared:
        if (ours and theirs) or not _both_name_job(one, other, words):
            return UNRELATED
        if Force.ABSOLUTE in (one.force, other.force):
            return scores.ABSOLUTE_QUALITY_FOR_WHOLE_JOB
        return scores.QUALITY_FOR_WHOLE_JOB
    if ours < theirs:
        return _score_nested_qualities(one, other, ours, theirs, words)
    if theirs < ours:
        return _score_nested_qualities(other, one, theirs, ours, words)
    if len(shared) > 1:
        return scores.QUALITIES_OF_OVERLAPPING_SUBJECTS
    if words.is_telling(shared):
        return scores.QUALITIES_SHARE_ONE_WORD
    return UNRELATED


def _score_qualities_of_one_subject(one: Choice, other: Choice, words: Vocabulary) -> float:
    """Score two qualities whose own subjects are the same, or are both empty."""
    if one.subject & other.subject:
        return scores.QUALITIES_OF_SAME_SUBJECT
    if one.subject and other.subject:
        return scores.QUALITIES_OF_IMPLIED_SUBJECT
    # "Use tabs" implies its job, unless a heading may give it another.
    are_things = one.role == other.role == "thing"
    if are_things and words.jobs[one.among] and not (one.section or other.section):
        return scores.QUALITIES_OF_IMPLIED_SUBJECT
    return UNRELATED


def _score_nested_qualities(
    general: Choice, special: Choice, wide: Terms, narrow: Terms, words: Vocabulary
) -> float:
    """Score a quality of a wide subject against one of a subject with further words."""
    if _insists(general):
        return scores.QUALITY_INSISTS_ON_WIDER_SUBJECT
    is_near = words.is_telling(wide) or len(narrow - wide) <= _NEAR
    if is_near and general.when == special.when:
        return scores.QUALITIES_OF_CLOSELY_NESTED_SUBJECTS
    return scores.QUALITIES_OF_LOOSELY_NESTED_SUBJECTS
