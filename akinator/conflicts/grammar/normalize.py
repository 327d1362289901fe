"""Brings the many ways to say one thing to the same frame."""

from msgspec.structs import replace

from akinator.conflicts.grammar.frames import Frame, Noun
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.vocabulary import Vocabulary

_LONGEST_BARE_LIST = 3


def tidy(frame: Frame, words: Vocabulary) -> Frame:
    for phrase in frame.phrases:
        phrase.nouns = [it for it in phrase.nouns if it]
        for noun in phrase.nouns:
            if (
                len(noun) > 1
                and noun[-1].term in words.sorts
                and (noun[-2].code or "." in noun[-2].text)
            ):
                del noun[-1]
        if len(phrase.nouns) > 1:
            _share_words(phrase.nouns, words)
    frame.phrases = [it for it in frame.phrases if it.nouns or it.role == "unless"]
    roles = {it.role for it in frame.phrases}
    if frame.light.startswith("writ"):  # "write tests" is light; "write to the table" is not
        if "thing" not in roles and not frame.copula:
            frame.verbs.append(Token("word", words.term("write"), frame.light, frame.light))
        elif any(it.word in ("to", "into") and it.role == "place" for it in frame.phrases):
            frame.verbs.append(Token("word", words.term("store"), frame.light, frame.light))
    if "actor" in roles:
        acts = frame.verbs and frame.verbs[0].term != "store"
        if frame.copula or not ("thing" in roles or acts):
            _subject_to_thing(frame)
    if frame.verbs and frame.verbs[0].lower in ("keep", "keeps", "kept") and "place" not in roles:
        frame.light, frame.verbs = "keep", []
        _share_quality(frame.nouns("thing"))
    if not (frame.has_verb or frame.modal) and len(frame.nouns("thing")) > _LONGEST_BARE_LIST:
        frame.shaky = True  # an inventory
    if frame.light in ("leave", "left"):
        _undo_un(frame, words)
    return frame


def _share_words(nouns: list[Noun], words: Vocabulary) -> None:
    """Complete the items of a list: "variable and function names", "deprecated functions or libraries"."""
    first, last = nouns[0], nouns[-1]
    if len(last) > 1 and all(
        len(it) == 1 and not (it[0].plural or it[0].named) for it in nouns[:-1]
    ):
        for noun in nouns[:-1]:
            noun.append(last[-1])
    elif len(first) > 1 and (first[0].term in words.pejorative or first[0].lower.endswith("ed")):
        for noun in nouns[1:]:
            noun[:0] = first[:1] if len(noun) == 1 else []


def _share_quality(nouns: list[Noun]) -> None:
    """To "keep functions and classes small" is to keep each small, and not to ask for either."""
    if len(nouns) > 1 and len(last := nouns[-1]) > 1 and last[-2].plural and not last[-1].plural:
        for noun in nouns[:-1]:
            noun += [] if noun[-1] is last[-1] else last[-1:]


def _subject_to_thing(frame: Frame) -> None:
    """In "secrets are not logged" and "objects must be immutable", the subject is the thing spoken of."""
    qualities = frame.nouns("thing") or [[]]
    frame.phrases = [it for it in frame.phrases if it.role != "thing"]
    for phrase in frame.phrases:
        if phrase.role == "actor":
            phrase.role, phrase.nouns = (
                "thing",
                [quality + noun for noun in phrase.nouns for quality in qualities],
            )


def _undo_un(frame: Frame, words: Vocabulary) -> None:
    """To "leave errors unhandled" is not to handle them."""
    nouns = frame.nouns("thing")
    if (
        len(nouns) == 1
        and len(nouns[0]) > 1
        and (last := nouns[0][-1].lower).startswith("un")
        and last.endswith("ed")
    ):
        frame.verbs = [replace(nouns[0].pop(), term=words.term(last[2:]), text=last[2:])]
        frame.wanted = not frame.wanted
