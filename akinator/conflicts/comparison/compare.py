"""Compare any two claims, or all the claims of two mandates."""

from collections.abc import Sequence

from akinator.conflicts.comparison import alternatives, bounds, exact, gate, polarity, scores
from akinator.conflicts.comparison.clash import FIRM, POSSIBLE, Clash
from akinator.conflicts.grammar.claims import Choice, Claim, Force, Limit, Stance, Stated
from akinator.conflicts.grammar.vocabulary import Vocabulary


def strongest(ones: Sequence[Claim], others: Sequence[Claim], words: Vocabulary) -> Clash | None:
    """Return the strongest clash between two mandates, given the claims of each."""
    best = None
    for one in ones:
        for other in others:
            clash = compare(one, other, words)
            if clash and (best is None or clash > best):
                best = clash
    return best


def compare(one: Claim, other: Claim, words: Vocabulary) -> Clash | None:
    """Return why two claims cannot both hold, if so. Score and reason are the same either way."""
    if one.settings and other.settings and _settings_never_meet(one, other, words):
        return None
    clash = _compare_alike(one, other, words)
    if clash is None:
        return None
    if _sections_are_unrelated(one, other, words):
        clash = _across_sections(clash, one, other)
    if clash.certain and (one.shaky or other.shaky):
        clash = clash.doubted(scores.MAY_NOT_BE_A_DEMAND, "one of them may not be a demand")
    if clash.certain:
        doubt = gate.doubt(clash, one, other, words)
        if doubt:
            clash = clash.doubted(scores.HELD_BACK_IN_PROSE, doubt)
    if clash.score < POSSIBLE:
        return None
    return clash


def _compare_alike(one: Claim, other: Claim, words: Vocabulary) -> Clash | None:
    """Compare two claims by the rules of their kind. Claims of different kinds never clash."""
    if isinstance(one, Stance) and isinstance(other, Stance):
        if one.wanted == other.wanted:
            return None
        if one.wanted:
            return polarity.compare(one, other, words)
        return polarity.compare(other, one, words)
    if isinstance(one, Choice) and isinstance(other, Choice):
        return alternatives.compare(one, other, words)
    if isinstance(one, Limit) and isinstance(other, Limit):
        return bounds.compare(one, other, words)
    if isinstance(one, Stated) and isinstance(other, Stated):
        return exact.compare(one, other)
    return None


def _across_sections(clash: Clash, one: Claim, other: Claim) -> Clash:
    """Return a clash between two sections of a guide, each of which may speak only of its topic."""
    # A tool or a number is the same under any heading. An order leaves its section only if it says
    # "always" or "never".
    insists = Force.ABSOLUTE in (one.force, other.force)
    is_local_order = clash.kind == "polarity" and not insists
    if clash.score < FIRM or is_local_order or _is_terse(one) or _is_terse(other):
        return clash.doubted(scores.UNDER_UNRELATED_HEADINGS, "they stand under different headings")
    return clash


def _is_terse(claim: Claim) -> bool:
    """Return whether a claim says little without its heading. A bound names what it measures."""
    return claim.terse and not isinstance(claim, Limit)


def _settings_never_meet(one: Claim, other: Claim, words: Vocabulary) -> bool:
    """Return whether both name languages, say, or both environments, and none in common."""
    ours = {words.settings[term] for term in one.settings}
    theirs = {words.settings[term] for term in other.settings}
    named_by_both = {setting.group for setting in ours} & {setting.group for setting in theirs}
    agreed = {setting.group for setting in ours & theirs}
    return bool(named_by_both - agreed)


def _sections_are_unrelated(one: Claim, other: Claim, words: Vocabulary) -> bool:
    """Return whether a heading gives either a topic, and the two share no telling word of it."""
    if not (one.section or other.section):
        return False
    return one.section & other.section <= words.common
