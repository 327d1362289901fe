"""Hold back the clashes in prose that rest on too little to be called conflicts.

Two mandates of the ledger's own rules were each written to bind, so a loose match between them is
worth a look. Other tools' files and ADRs hold thousands of sentences, some of which always share a
word by chance. A clash with one of those must pass the tests here, or is only a weaker match.
"""

from akinator.conflicts.comparison.clash import FIRM, Clash
from akinator.conflicts.comparison.sameness import NARROWER_BAN, named_terms
from akinator.conflicts.grammar.claims import (
    DIRECT,
    UNLISTED,
    Choice,
    Claim,
    Force,
    Limit,
    Stance,
    Terms,
)
from akinator.conflicts.grammar.vocabulary import Vocabulary
from akinator.conflicts.grammar.wording import is_whole

_ONE_WORD = "they share only one word"
_OTHER_ACTION = "they name different actions"
_NO_QUANTITY = "a number may only name something"
_OTHER_SENSE = "a word may have another sense"
_NO_SUBJECT = "they may measure different things"
_NOT_KNOWN_RIVALS = "the two may work together"
_ROOM_IN_BAN = "the ban leaves room for it"
_OUTSIDE_PROJECT = "both places are outside the project"
_OTHER_DECISION = "a decision record may speak only of its own subject"

# These have the term of a rival, but "CamelCase" is said of either casing, and "spacing" of layout.
_UNCLEAR_PICKS = ("CamelCase", "spacing")


def doubt(clash: Clash, one: Claim, other: Claim, words: Vocabulary) -> str:
    """Return why a clash is held back, or the empty text if it passes."""
    if one.genre == other.genre == "rule":
        return ""
    if isinstance(one, Stance) and isinstance(other, Stance):
        if clash.kind == "preference":
            return ""
        if one.wanted:
            return _doubt_on_stances(clash, one, other, words)
        return _doubt_on_stances(clash, other, one, words)
    if _is_either_in_decision(one, other) and clash.score < FIRM:
        return _OTHER_DECISION
    if isinstance(one, Choice) and isinstance(other, Choice):
        return _doubt_on_choices(one, other, words)
    if isinstance(one, Limit) and isinstance(other, Limit):
        return _doubt_on_limits(one, other, words)
    return ""


def _doubt_on_stances(clash: Clash, demand: Stance, ban: Stance, words: Vocabulary) -> str:
    if _rests_on_one_word(demand, ban):
        return _ONE_WORD
    if ban.genre == "decision" and _holds_only_for_its_record(ban):
        return _OTHER_DECISION
    if _fits_room_in_ban(demand, ban):
        return _ROOM_IN_BAN
    if clash.score >= FIRM or named_terms(demand) == named_terms(ban):
        return ""
    if _is_either_in_decision(demand, ban):
        return _OTHER_DECISION
    if not ban.thing <= demand.terms:
        return NARROWER_BAN
    if demand.action in ("", ban.action):
        return ""
    # To store or to return the very thing is to use it, but to group it or to name it is not.
    if demand.action in words.producing and demand.thing <= ban.terms:
        return ""
    return _OTHER_ACTION


def _is_either_in_decision(one: Claim, other: Claim) -> bool:
    return "decision" in (one.genre, other.genre)


def _rests_on_one_word(demand: Stance, ban: Stance) -> bool:
    """Return whether the two share a single word, which may well be by chance."""
    shared = demand.terms & (named_terms(ban) | ban.case)
    if not _is_one_word(shared) or is_whole(ban):
        return False
    if not _is_subject_of_both(shared, demand, ban):
        return True
    # Each record has a subject of its own, in which an everyday word means something else.
    is_name_in_both = shared <= demand.names & ban.names
    return _is_either_in_decision(demand, ban) and not is_name_in_both


def _fits_room_in_ban(demand: Stance, ban: Stance) -> bool:
    """Return whether the demand may be the case for which the ban leaves room.

    "Sparingly" and "only when" both expect that some other line asks for the thing.
    """
    if demand.force == Force.ABSOLUTE:
        return False
    if ban.rival:
        # "Prefer A to B" is against any B. "Log these as warnings, not errors" is about a few.
        return bool(ban.unless)
    return ban.force <= Force.SOFT


def _holds_only_for_its_record(ban: Stance) -> bool:
    """Return whether a ban only says what one design does without, and leaves other designs free.

    It is the option that lost, as in "a field rather than a cache", or a note like "No new spans".
    """
    if ban.force == Force.ABSOLUTE:
        return False
    return bool(ban.rival) or (ban.terse and not ban.names)


def _doubt_on_choices(one: Choice, other: Choice, words: Vocabulary) -> str:
    if one.among in UNLISTED:
        if _is_in_home_folder(one) and _is_in_home_folder(other):
            return _OUTSIDE_PROJECT
        if _describes_only_way(one) or _describes_only_way(other):
            return _NOT_KNOWN_RIVALS
        if _are_only_names(one, other):
            return _NOT_KNOWN_RIVALS
        return ""
    if _is_unclear_pick(one) or _is_unclear_pick(other):
        return _OTHER_SENSE
    if _is_named_in_passing(one, words) or _is_named_in_passing(other, words):
        return _OTHER_SENSE
    # Opposites such as "keep" and "delete" have no job that would say what they are about.
    are_plain_opposites = one.among in words.qualities and not words.jobs[one.among]
    if are_plain_opposites and not words.is_telling(one.subject & other.subject):
        return _ONE_WORD
    return ""


def _doubt_on_limits(one: Limit, other: Limit, words: Vocabulary) -> str:
    if _only_numbers_a_thing(one, words) or _only_numbers_a_thing(other, words):
        return _NO_QUANTITY
    # "localhost:8000" and "localhost:5173" are the ports of two things.
    if _is_bare_value(one) and _is_bare_value(other) and _is_one_word(one.subject | other.subject):
        return _ONE_WORD
    if one.subject & other.subject:
        return ""
    # Only a number of spaces or of characters says by itself what it measures.
    if one.unit in ("spaces", "characters"):
        return ""
    return _NO_SUBJECT


def _is_bare_value(limit: Limit) -> bool:
    return not limit.unit and not limit.counted and limit.low == limit.high


def _only_numbers_a_thing(limit: Limit, words: Vocabulary) -> bool:
    """Return whether a number is a name, as in "step 2" and "stage 3+"."""
    return limit.unit in ("", "version") and not limit.subject.isdisjoint(words.numbered)


def _is_one_word(terms: Terms) -> bool:
    """Return whether the terms are a single word. A known phrase is one term of several words."""
    return len(" ".join(terms).split()) <= 1


def _is_subject_of_both(word: Terms, demand: Stance, ban: Stance) -> bool:
    """Return whether a word is all that both speak of: "avoid enums" and "use enums for states".

    "Enable security scans" is about more than the word that it shares with "avoid `scan`".
    """
    if demand.action != ban.action:
        return False
    # An item of a list takes its sense from the others, unless it is a name.
    if demand.listed or (ban.listed and not word <= ban.names):
        return False
    if (ban.case or ban.unless) and demand.force < Force.ABSOLUTE:
        return False
    return len(named_terms(demand)) == 1


def _is_unclear_pick(choice: Choice) -> bool:
    return choice.says.strip("`") in _UNCLEAR_PICKS


def _is_in_home_folder(choice: Choice) -> bool:
    """Return whether the pick is a path such as `~/.claude/rules`, of which each tool has one."""
    return choice.says.startswith("`~/")


def _is_named_in_passing(choice: Choice, words: Vocabulary) -> bool:
    """Return whether a product is not named for its job: "publish it on npm", "then check npm"."""
    if choice.among not in words.products or choice.subject & words.jobs[choice.among]:
        return False
    return choice.role == "place" or (choice.terse and bool(choice.when))


def _describes_only_way(choice: Choice) -> bool:
    """Return whether it is like "tags are pushed by managers only", which leaves the tool open."""
    return choice.terse and choice.exclusive and choice.role == "means"


def _are_only_names(one: Choice, other: Choice) -> bool:
    """Return whether nothing but a like purpose makes rivals of two names."""
    if one.exclusive or other.exclusive:
        return False
    if one.role == other.role == "place" or DIRECT in one.picked | other.picked:
        return False
    # Two products for one job compete, but a product and a function from the code need not.
    return not (one.says[0].isupper() and other.says[0].isupper())
