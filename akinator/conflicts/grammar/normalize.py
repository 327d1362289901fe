"""Bring the many ways to say one thing to the same frame."""

from msgspec.structs import replace

from akinator.conflicts.grammar.frames import Frame, Noun
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.vocabulary import Vocabulary

# More things than this, with no verb, are an inventory and hardly a demand.
_LONGEST_BARE_LIST = 3


def normalize(frame: Frame, words: Vocabulary) -> None:
    """Rewrite a frame, in place, in the form that `stances` expects."""
    _clean_nouns(frame, words)
    roles = {phrase.role for phrase in frame.phrases}
    if frame.says_write:
        _resolve_write(frame, words)
    if "actor" in roles and _subject_is_thing(frame):
        _subject_to_thing(frame)
    # "Keep it in the vault" stores a thing, and "keep it small" only has it.
    if frame.verbs and frame.verbs[0].lower in ("keep", "keeps", "kept") and "place" not in roles:
        frame.light_verb = "keep"
        frame.verbs = []
        _share_quality(frame.nouns("thing"))
    if frame.is_bare_noun and len(frame.nouns("thing")) > _LONGEST_BARE_LIST:
        frame.shaky = True
    if frame.light_verb in ("leave", "left"):
        _resolve_leave_undone(frame, words)


def _clean_nouns(frame: Frame, words: Vocabulary) -> None:
    """Drop the nouns and phrases that stayed empty, and complete the items of lists."""
    for phrase in frame.phrases:
        phrase.nouns = [noun for noun in phrase.nouns if noun]
        for noun in phrase.nouns:
            if _is_name_and_sort(noun, words):
                noun.pop()
        if len(phrase.nouns) > 1:
            _share_words(phrase.nouns, words)
    # An empty exception still counts, since it was one such as "unless necessary".
    frame.phrases = [phrase for phrase in frame.phrases if phrase.nouns or phrase.role == "unless"]


def _is_name_and_sort(noun: Noun, words: Vocabulary) -> bool:
    """Return whether the last word only says what sort of thing a name is: "`eval` calls"."""
    if len(noun) < 2 or noun[-1].term not in words.sorts:
        return False
    return noun[-2].code or "." in noun[-2].text


def _share_words(nouns: list[Noun], words: Vocabulary) -> None:
    """Give each item of a list the word that is written only once for all of them."""
    first = nouns[0]
    last = nouns[-1]
    if len(last) > 1 and all(map(_lacks_head, nouns[:-1])):
        # "Variable and function names"
        for noun in nouns[:-1]:
            noun.append(last[-1])
    elif len(first) > 1 and (first[0].term in words.pejorative or first[0].lower.endswith("ed")):
        # "Deprecated functions or libraries"
        for noun in nouns[1:]:
            if len(noun) == 1:
                noun.insert(0, first[0])


def _lacks_head(noun: Noun) -> bool:
    return len(noun) == 1 and not (noun[0].plural or noun[0].named)


def _share_quality(nouns: list[Noun]) -> None:
    """Read "keep functions and classes small" as keeping each small, not as asking for either."""
    if len(nouns) < 2 or len(nouns[-1]) < 2:
        return
    *_, head, quality = nouns[-1]
    if quality.plural or not head.plural:
        return
    for noun in nouns[:-1]:
        # `_share_words` may have added it already.
        if noun[-1] is not quality:
            noun.append(quality)


def _resolve_write(frame: Frame, words: Vocabulary) -> None:
    """Make "write" a full verb where it is one: not in "write tests", but in "write to disk"."""
    if not frame.phrases_in("thing") and not frame.copula:
        meaning = "write"
    elif any(place.preposition in ("to", "into") for place in frame.phrases_in("place")):
        meaning = "store"
    else:
        return
    frame.verbs.append(Token("word", words.term(meaning), frame.light_verb, frame.light_verb))


def _subject_is_thing(frame: Frame) -> bool:
    """Return whether the subject does nothing: "secrets are not logged", "tests live in src"."""
    if frame.copula:
        return True
    if frame.phrases_in("thing"):
        return False
    return not frame.verbs or frame.verbs[0].term == "store"


def _subject_to_thing(frame: Frame) -> None:
    """Read "objects must be immutable" as "immutable objects"."""
    qualities = frame.nouns("thing") or [[]]
    frame.phrases = frame.phrases_except("thing")
    for phrase in frame.phrases_in("actor"):
        things = []
        for noun in phrase.nouns:
            things += [quality + noun for quality in qualities]
        phrase.role = "thing"
        phrase.nouns = things


def _resolve_leave_undone(frame: Frame, words: Vocabulary) -> None:
    """Read "leave errors unhandled" as "do not handle errors"."""
    nouns = frame.nouns("thing")
    if len(nouns) != 1 or len(nouns[0]) < 2:
        return
    undone = nouns[0][-1].lower
    if undone.startswith("un") and undone.endswith("ed"):
        verb = undone.removeprefix("un")
        frame.verbs = [replace(nouns[0].pop(), term=words.term(verb), text=verb)]
        frame.wanted = not frame.wanted
