"""Spell out what a clause implies, as frames of their own.

"Never deploy without a review" asks for the review, and "use it only in tests" bans it elsewhere.
"""

from itertools import groupby, takewhile

from msgspec.structs import replace

from akinator.conflicts.grammar.claims import Force
from akinator.conflicts.grammar.frames import Frame, Phrase
from akinator.conflicts.grammar.tokens import Token, terms_of
from akinator.conflicts.grammar.vocabulary import Vocabulary


def unfold(frame: Frame) -> list[Frame]:
    """Return the frames that together say what this one says. Mostly that is the frame alone."""
    if frame.sparing or (frame.wanted and frame.hedged and frame.says_only):
        # "Use it sparingly", "use it only when needed"
        return _rarely_allowed(frame, banned=frame.phrases_except("purpose"))
    if _is_removal(frame):
        # "Remove dead code" is also a ban on having too much of it.
        return [frame, replace(frame, wanted=False, excess=True, verbs=[])]
    for phrase in frame.phrases:
        if phrase.role == "unless" and phrase.nouns and frame.verbs and not frame.wanted:
            return [frame, _precondition(frame, phrase)]
        if phrase.role == "without":
            return _unfold_without(frame, phrase)
        if phrase.role == "outside":
            return [_ban_outside(frame, phrase)]
        if phrase.only and frame.wanted and phrase.role in ("when", "purpose"):
            # "Use it only for tests"
            return _rarely_allowed(frame, banned=_as_exception(frame, phrase))
    return [frame]


def banned_examples(ban: Frame, examples: list[Token], words: Vocabulary) -> Frame | None:
    """Return the ban on a ban's examples: "avoid helper libraries such as lodash" bans lodash."""
    if ban.excess or [phrase.role for phrase in ban.phrases] != ["thing"]:
        return None
    # The examples of "vague names" are not things that one could use.
    if not any(noun[-1].term in words.sorts for noun in ban.nouns("thing")):
        return None
    listed = takewhile(lambda token: token.part in ("word", "the", ",", "or", "and"), examples)
    nouns = []
    for is_noun, run in groupby(listed, key=lambda token: token.part == "word"):
        noun = list(run)
        if is_noun and not terms_of(noun) <= words.common:
            nouns.append(noun)
    if not nouns:
        return None
    return replace(ban, phrases=[Phrase("thing", nouns)])


def _is_removal(frame: Frame) -> bool:
    if len(frame.verbs) != 1 or len(frame.phrases) != 1:
        return False
    return frame.wanted and frame.verbs[0].lower == "remove"


def _other_phrases(frame: Frame, phrase: Phrase) -> list[Phrase]:
    return [other for other in frame.phrases if other is not phrase]


def _as_exception(frame: Frame, phrase: Phrase) -> list[Phrase]:
    """Return the frame's phrases, with one of them turned into an exception."""
    return [*_other_phrases(frame, phrase), Phrase("unless", phrase.nouns)]


def _rarely_allowed(frame: Frame, banned: list[Phrase]) -> list[Frame]:
    """Return a leave to do it now and then, and a soft ban on the phrases in general."""
    leave = replace(frame, wanted=True, force=Force.ALLOWED, excess=True)
    ban = replace(frame, phrases=banned, wanted=False, force=Force.SOFT)
    return [leave, ban]


def _precondition(ban: Frame, unless: Phrase) -> Frame:
    """Return the demand for the lock in "never write unless you hold the lock"."""
    return replace(ban, phrases=[Phrase("thing", unless.nouns)], verbs=[], wanted=True, shaky=True)


def _unfold_without(frame: Frame, without: Phrase) -> list[Frame]:
    """Return the stance on the act, and the opposite one on what it is done without.

    "Never deploy without a review" wants a review for deploying. "Deploy without one" does not.
    """
    act = list(frame.verbs)
    phrases = [Phrase("thing", without.nouns)]
    for phrase in _other_phrases(frame, without):
        if phrase.role == "thing":
            act += phrase.nouns[0]
        else:
            phrases.append(phrase)
    if act:
        phrases.append(Phrase("purpose", [act]))
    opposite = replace(frame, phrases=phrases, verbs=[], wanted=not frame.wanted)
    if frame.wanted:
        return [frame, opposite]
    return [opposite, replace(frame, phrases=_as_exception(frame, without), shaky=True)]


def _ban_outside(frame: Frame, outside: Phrase) -> Frame:
    """Return the ban that a clause with "outside" amounts to."""
    if not frame.wanted:
        # "Never do it outside a transaction" is "never, except in a transaction".
        return replace(frame, phrases=_as_exception(frame, outside))
    # "Keep it out of the code" is "never keep it in the code".
    place = Phrase("place", outside.nouns, "outside")
    return replace(frame, phrases=[*_other_phrases(frame, outside), place], wanted=False)
