"""Compares two choices. They conflict when they pick different ways for the same subject."""

from akinator.conflicts.grammar.choices import DIRECT, OPEN
from akinator.conflicts.grammar.types import CERTAIN, NONE, Choice, Force, Terms, Verdict
from akinator.conflicts.grammar.vocabulary import Vocabulary


def compare(one: Choice, other: Choice, words: Vocabulary) -> Verdict | None:
    if one.among != other.among or not one.picked.isdisjoint(other.picked):
        return None
    if _yields(one, other) or _yields(other, one):
        return None
    if one.among in OPEN:
        score, topic = _open(one, other, words), one.subject & other.subject
    else:
        ours, theirs = (it.subject - words.jobs[one.among] - words.hollow for it in (one, other))
        judge = _qualities if one.among in words.needs_subject else _rivals
        score, topic = judge(one, other, ours, theirs, words), ours & theirs
        if one.among in words.products:
            if _has_other_job(one, words) or _has_other_job(other, words):
                return None
            score, topic = max(score, _products(one, other, words)), NONE
        if judge is _rivals and one.when and other.when and one.when != other.when:
            score = min(score, 0.6)
    if not score:
        return None
    first, second = sorted((one.says, other.says))
    ending = " for the same thing" if score >= CERTAIN else ", perhaps for different things"
    reason = f'one picks "{first}" and the other "{second}"{ending}'
    return Verdict(score, "alternative", " ".join([one.among, *sorted(topic)]), reason)


def _yields(one: Choice, other: Choice) -> bool:
    """Whether the one names the other's pick too, or makes an exception for its case."""
    return bool(
        other.picked & one.subject or one.unless & (other.picked | (other.subject - one.subject))
    )


def _products(one: Choice, other: Choice, words: Vocabulary) -> float:
    """A project keeps one formatter, so it hardly matters what each is used for."""
    job = words.jobs[one.among]
    if not all(it.named or it.subject & job or it.subject <= words.common for it in (one, other)):
        return 0.0  # "black" may be a colour
    if one.when != other.when or (
        one.settings != other.settings and one.settings and other.settings
    ):
        return 0.6
    return 0.8


def _has_other_job(choice: Choice, words: Vocabulary) -> bool:
    """A product with two jobs, such as Ruff, competes only in the one that is named."""
    jobs = [
        words.jobs[among]
        for term in choice.picked
        for among in words.choices[term]
        if among in words.products
    ]
    return choice.subject.isdisjoint(words.jobs[choice.among]) and any(
        choice.subject & job for job in jobs
    )


def _rivals(one: Choice, other: Choice, ours: Terms, theirs: Terms, words: Vocabulary) -> float:
    """Two tools for one job. Naming the tool is enough: "use pnpm" needs no subject."""
    actions = {one.action, other.action}
    ours, theirs = ours - actions, theirs - actions
    if ours == theirs:
        return 0.95
    if not (ours <= theirs or theirs <= ours):
        if (
            one.subject & other.subject & words.jobs[one.among]
            and len(ours ^ theirs) <= 3
            and one.when == other.when
        ):
            return (
                0.72 if ours & theirs or not (ours | theirs) - words.common - words.verbs else 0.6
            )
        return (
            0.6
            if ours & theirs
            else 0.3
            if one.subject & other.subject or (one.named and other.named)
            else 0.0
        )
    general, special = (one, other) if ours <= theirs else (other, one)
    if general.sole or general.force == Force.ABSOLUTE:
        return 0.88
    if ours and theirs:
        return 0.8 if len(ours & theirs) > 1 or ours ^ theirs <= words.common else 0.72
    return 0.85 if special.subject & words.jobs[one.among] or len(ours | theirs) <= 2 else 0.6


def _qualities(one: Choice, other: Choice, ours: Terms, theirs: Terms, words: Vocabulary) -> float:
    """Two qualities, such as plural and singular, clash only in one and the same thing."""
    if not (one.action and other.action) or {one.action, other.action} <= words.producing:
        actions = {one.action, other.action} - (ours & theirs)
        ours, theirs = ours - actions, theirs - actions
    shared = ours & theirs
    if one.role == "when" and one.when.isdisjoint(other.when):
        return 0.0  # before one thing and after another
    if ours == theirs:
        bare = (
            words.jobs[one.among]
            and one.role == other.role == "thing"
            and not (one.under or other.under)
        )
        both_name_job = one.subject and other.subject
        return (
            0.9 if shared or one.subject & other.subject else 0.75 if bare or both_name_job else 0.0
        )
    if not shared:
        if (ours and theirs) or not one.subject & other.subject & words.jobs[one.among]:
            return 0.0
        return 0.75 if Force.ABSOLUTE in (one.force, other.force) else 0.55
    telling = len(shared) > 1 or not shared <= words.common
    if ours <= theirs or theirs <= ours:
        general = one if ours <= theirs else other
        if general.sole or general.force == Force.ABSOLUTE:
            return 0.85
        return 0.8 if (telling or len(ours ^ theirs) <= 2) and one.when == other.when else 0.6
    return 0.55 if len(shared) > 1 else 0.3 if telling else 0.0


def _open(one: Choice, other: Choice, words: Vocabulary) -> float:
    """The picks are unknown to the vocabulary, so only the sentences can say that they exclude each other."""
    ours, theirs = one.subject, other.subject
    if not (ours and theirs and (ours <= theirs or theirs <= ours)):
        return 0.0
    shared = ours & theirs
    telling = len(shared) > 1 or not shared <= words.common
    alike = (one.role == "place") == (other.role == "place")
    for general, special in ((one, other), (other, one)):
        if general.subject <= special.subject and general.when <= special.when:
            if (
                general.sole
                and (alike or general.role == "route")
                and (telling or ours == theirs)
                and general.action in (special.action, "")
            ):
                return 0.85
            if DIRECT in special.picked and general.role == "route" and telling:
                return 0.85
    if one.among == "actor" or not alike or min(one.force, other.force) == Force.ALLOWED:
        return 0.0
    unsaid = {one.action, other.action} if "" in (one.action, other.action) else set()
    if not (ours ^ theirs) <= unsaid or one.when != other.when:
        return 0.4 if telling and one.named and other.named else 0.0
    if one.role == "place" and one.action == other.action in ("store", "read"):
        return 0.8 if len(shared) > 1 else 0.3
    if not (one.named and other.named):
        return 0.5 if len(shared) > 1 else 0.0
    known = [any(it in words.choices for it in choice.picked) for choice in (one, other)]
    if all(known) or not telling or _overlapping(one, other, words):
        return 0.3
    # Two products for one job compete. Two names from the code, such as two functions, as often work together.
    products = all(it.says[0].isupper() for it in (one, other))
    return (
        0.75 if products or len(shared) > 1 or Force.ABSOLUTE in (one.force, other.force) else 0.6
    )


def _overlapping(one: Choice, other: Choice, words: Vocabulary) -> bool:
    """Whether one pick may hold the other: it is a whole language, or the start of the other's name."""
    if not words.languages.isdisjoint(one.picked | other.picked):
        return True
    return any(a.startswith(b) or b.startswith(a) for a in one.picked for b in other.picked)
