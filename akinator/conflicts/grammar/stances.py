"""Turn a frame into stances, one for each thing, verb and circumstance that it lists."""

from collections.abc import Iterator
from itertools import islice, product

from msgspec import Struct

from akinator.conflicts.grammar.claims import (
    NO_TERMS,
    RELATIVE_CLAUSE,
    UNNAMED_EXCEPTION,
    Force,
    Stance,
    Terms,
)
from akinator.conflicts.grammar.frames import Frame, Noun, NounRole
from akinator.conflicts.grammar.tokens import Token, terms_of, text_of
from akinator.conflicts.grammar.vocabulary import Vocabulary

# Lists multiply, so a long sentence could give thousands of stances.
_MOST_VERBS = 4
_MOST_COMBINATIONS = 24
# A thing of more words than this was probably misread.
_LONGEST_THING = 5

# One noun for each role that a stance has.
Nouns = dict[NounRole, Noun]
_TermsByRole = dict[NounRole, Terms]


class StanceReading(Struct, gc=False):
    """A stance, with the frame and the nouns that it was made from."""

    stance: Stance
    frame: Frame
    nouns: Nouns


def readings(frame: Frame, words: Vocabulary) -> Iterator[StanceReading]:
    """Yield each stance of a frame. "Never log or print keys and tokens" has four."""
    unless = exceptions(frame, words)
    for nouns in _combinations(frame):
        if stance := _stance(frame, nouns, unless, words):
            yield StanceReading(stance, frame, nouns)


def exceptions(frame: Frame, words: Vocabulary) -> Terms:
    """Return the terms of the cases that a frame makes an exception for."""
    if not frame.phrases_in("unless"):
        return NO_TERMS
    terms = terms_of(frame.tokens("unless"))
    if terms <= words.permission:
        return UNNAMED_EXCEPTION
    return terms


def head_of(noun: Noun) -> Token:
    """Return the word that the others describe: the first plural, or else the last word."""
    for token in noun:
        if token.plural and not token.named:
            return token
    for token in reversed(noun):
        if not token.lower.endswith(("ly", "ed")):
            return token
    return noun[-1]


def _combinations(frame: Frame) -> Iterator[Nouns]:
    """Yield each way to take one verb, and one noun from every phrase."""
    phrases = frame.phrases_in("thing", "which", "means", "actor", "place", "purpose", "when")
    lists = [phrase.nouns for phrase in phrases]
    starts: list[Nouns] = [{"verb": [verb]} for verb in frame.verbs[:_MOST_VERBS]]
    for start in starts or [{}]:
        for picked in islice(product(*lists), _MOST_COMBINATIONS):
            nouns = start.copy()
            for phrase, noun in zip(phrases, picked, strict=True):
                # Two phrases in one role make one noun: "in tests on CI".
                nouns[phrase.role] = nouns.get(phrase.role, []) + noun
            yield nouns


def _stance(frame: Frame, nouns: Nouns, unless: Terms, words: Vocabulary) -> Stance | None:
    """Return the stance on one combination of nouns, or None if they say nothing."""
    action = nouns["verb"][0].term if "verb" in nouns else ""
    by_role = _terms_by_role(frame, nouns, action, words)
    thing = by_role.get("thing", NO_TERMS)
    means = by_role.get("means", NO_TERMS)
    if not (thing or action or means):
        return None

    head = None
    if thing:
        head = head_of([token for token in nouns["thing"] if token.term in thing])
    terms = _all_terms(frame, by_role, action, words)
    actor = by_role.get("actor", NO_TERMS)
    place = by_role.get("place", NO_TERMS)
    purpose = by_role.get("purpose", NO_TERMS)
    case = actor.union(place, purpose, by_role.get("when", NO_TERMS))
    when = _conditions(frame, by_role)
    return Stance(
        says=_gist(nouns),
        force=_force(frame),
        when=when,
        unless=unless,
        settings=frozenset(words.settings.keys() & case),
        shaky=_is_shaky(frame, thing, terms, words),
        wanted=frame.wanted,
        action=action,
        thing=thing,
        head=head.term if head else "",
        actor=actor,
        means=means,
        place=place,
        purpose=purpose,
        case=case | when,
        terms=terms,
        heads=_heads(nouns, head, action, terms, words),
        excess=frame.excess,
        mild=frame.mild,
        sweeping=frame.sweeping,
        listed=len(frame.nouns("thing")) > 1,
        names=_names(nouns),
        code=_code_spelling(head),
    )


def _terms_by_role(frame: Frame, nouns: Nouns, action: str, words: Vocabulary) -> _TermsByRole:
    """Return the terms in each role. Vague ones are left out, except where they are the point."""
    by_role = {role: terms_of(noun) - words.vague for role, noun in nouns.items()}
    has_vague_place = "place" in nouns and not by_role["place"]
    # "Store it in the code" and "keep it out of the code" do name a place.
    if has_vague_place and (action in words.producing or frame.has_preposition("outside")):
        by_role["place"] = frozenset([nouns["place"][-1].term])
    if "thing" in nouns:
        by_role["thing"] = _thing(frame, nouns["thing"], by_role["thing"], words)
    return by_role


def _thing(frame: Frame, noun: Noun, terms: Terms, words: Vocabulary) -> Terms:
    """Return the terms of the thing, given those of its terms that are not vague."""
    if not terms and frame.force == Force.SOFT:
        # "Prefer clarity to speed"
        terms = words.benefits & terms_of(noun)
    first = noun[0]
    if first.code and first.term in terms and len(terms) == 2 and not noun[-1].lower.endswith("ly"):
        # "The `latest` tag" is `latest`, but "`fetch` directly" is less than `fetch`.
        name = frozenset([first.term])
        if terms - name <= words.common:
            return name
    return terms


def _all_terms(frame: Frame, by_role: _TermsByRole, action: str, words: Vocabulary) -> Terms:
    """Return every term by which another stance can meet this one."""
    terms = set().union(*by_role.values())
    if action:
        terms.add(action)
    for term in words.broader.keys() & terms:
        terms |= words.broader[term]
    if frame.wanted:
        # A ban on constructors has something to say about the phrase "constructor injection".
        for term in by_role.get("thing", NO_TERMS) | by_role.get("means", NO_TERMS):
            if " " in term:
                terms.update(term.split())
    return frozenset(terms)


def _heads(nouns: Nouns, head: Token | None, action: str, terms: Terms, words: Vocabulary) -> Terms:
    """Return what the stance asks to be used or done, with the broader kinds of each."""
    heads = {action}
    if head:
        heads.add(head.term)
    if "means" in nouns:
        heads.add(head_of(nouns["means"]).term)
    if "place" in nouns:
        heads.add(head_of(nouns["place"]).term)
    for term in words.broader.keys() & (heads & terms):
        heads |= words.broader[term]
    heads.discard("")
    return frozenset(heads)


def _conditions(frame: Frame, by_role: _TermsByRole) -> Terms:
    """Return the terms of the stance's conditions, of which a relative clause is one."""
    when = by_role.get("when", NO_TERMS)
    if "which" not in by_role:
        return when
    if frame.wanted:
        return when | by_role["which"]
    return when | by_role["which"] | {RELATIVE_CLAUSE}


def _gist(nouns: Nouns) -> str:
    return text_of(nouns.get("verb", []) + nouns.get("thing", [])) or text_of(nouns["means"])


def _code_spelling(head: Token | None) -> str:
    """Return the name in a code span with its letter case and sigil: "@Input" for `@Input()`."""
    if head is None or not head.code:
        return ""
    return head.text.strip("`<>/ ").removesuffix("()")


def _force(frame: Frame) -> Force:
    """Return the frame's force. "Log every request" presses as hard as "always" does."""
    if frame.sweeping and frame.force == Force.PLAIN:
        return Force.ABSOLUTE
    return frame.force


def _names(nouns: Nouns) -> Terms:
    names = []
    for noun in nouns.values():
        names += [token.term for token in noun if token.named]
    return frozenset(names)


def _is_shaky(frame: Frame, thing: Terms, terms: Terms, words: Vocabulary) -> bool:
    """Return whether the stance may have been misread, or is made only in passing."""
    if frame.shaky or frame.refers_back or len(thing) > _LONGEST_THING:
        return True
    if not frame.wanted or words.is_telling(terms):
        return False
    # One common word, in a list or with no verb, is seldom the point: "write reusable classes and
    # functions" does not ask for functions.
    return len(frame.nouns("thing")) > 1 or frame.is_bare_noun
