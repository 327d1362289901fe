"""Turns a frame into stances, one for each thing, verb and circumstance that it lists."""

from collections.abc import Iterator
from copy import copy
from itertools import islice, product

from akinator.conflicts.grammar.frames import Frame, Noun, Phrase
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.types import NONE, Force, Stance, Terms
from akinator.conflicts.grammar.vocabulary import Vocabulary

CASES = ("actor", "place", "purpose", "when")
SOME = frozenset(("…",))  # an exception that names nothing, as "unless necessary" does

_MOST = 24
_LONGEST_NOUN = 5
_ROLES = frozenset(("thing", "which", "means", *CASES))


def readings(frame: Frame, words: Vocabulary) -> Iterator[tuple[Stance, dict[str, Noun]]]:
    """Each stance, with the nouns that it was made from, by role."""
    listed = [it for it in frame.phrases if it.role in _ROLES]
    unless = exceptions(frame, words)
    verbs: list[Token | None] = [*frame.verbs] or [None]
    for verb in verbs[:4]:
        for nouns in islice(product(*[it.nouns for it in listed]), _MOST):
            roles: dict[str, Noun] = {"verb": [verb]} if verb else {}
            for phrase, noun in zip(listed, nouns, strict=True):
                roles[phrase.role] = roles[phrase.role] + noun if phrase.role in roles else noun
            if stance := _stance(frame, roles, unless, words):
                yield stance, roles


def exceptions(frame: Frame, words: Vocabulary) -> Terms:
    phrases = [it for it in frame.phrases if it.role == "unless"]
    terms = frozenset([it.term for phrase in phrases for noun in phrase.nouns for it in noun])
    return SOME if phrases and terms <= words.permission else terms


def head_of(noun: Noun) -> Token:
    """The word that the others describe. English puts it last, or makes it the plural that ends the noun."""
    for token in noun:
        if token.plural and not token.named:
            return token
    return next((it for it in reversed(noun) if not it.lower.endswith(("ly", "ed"))), noun[-1])


def _slots(frame: Frame, roles: dict[str, Noun], words: Vocabulary) -> dict[str, Terms]:
    """The terms in each role. Vague ones are left out, except where they are the point."""
    slots = {
        role: frozenset([it.term for it in noun]) - words.vague for role, noun in roles.items()
    }
    if (
        slots.get("place") == NONE
    ):  # "store it in the code" and "keep it out of the code" do name a place
        puts = "verb" in roles and roles["verb"][0].term in words.producing
        if puts or any(it.word == "outside" for it in frame.phrases):
            slots["place"] = frozenset((roles["place"][-1].term,))
    if slots.get("thing") == NONE and frame.force == Force.SOFT:  # "prefer clarity to speed"
        slots["thing"] = words.benefits.intersection([it.term for it in roles["thing"]])
    if (
        len(thing := slots.get("thing", NONE)) == 2 and roles["thing"][0].code
    ):  # "the `latest` tag" is `latest`
        name = thing & {roles["thing"][0].term}
        slots["thing"] = name if name and thing - name <= words.common else thing
    return slots


def _stance(
    frame: Frame, roles: dict[str, Noun], unless: Terms, words: Vocabulary
) -> Stance | None:
    action = roles["verb"][0].term if "verb" in roles else ""
    slots = _slots(frame, roles, words)
    thing, means = slots.get("thing", NONE), slots.get("means", NONE)
    if not (thing or action or means):
        return None
    head = head_of([it for it in roles["thing"] if it.term in thing]) if thing else None
    terms = NONE.union(*slots.values(), (action,) if action else ())
    heads = {head.term if head else "", action}
    heads.update([head_of(roles[role]).term for role in ("means", "place") if role in roles])
    for term in terms.intersection(words.broader):
        terms |= words.broader[term]
        if term in heads:
            heads |= words.broader[term]
    if frame.wanted:  # a ban on constructors has something to say about "constructor injection"
        terms = terms.union(*[it.split() for it in thing | means if " " in it])
    case = NONE.union(*[slots[role] for role in CASES if role in slots])
    when = slots.get("when", NONE)
    if "which" in slots:
        when |= slots["which"] | ({"which"} if not frame.wanted else NONE)
    return Stance(
        says=" ".join([it.text for role in ("verb", "thing") for it in roles.get(role, ())])
        or " ".join([it.text for it in roles["means"]]),
        force=Force.ABSOLUTE if frame.sweeping and frame.force == Force.PLAIN else frame.force,
        when=when,
        unless=unless,
        settings=frozenset(filter(words.settings.__contains__, case)),
        shaky=len(thing) > _LONGEST_NOUN
        or frame.refers_back
        or frame.shaky
        or _in_passing(frame, terms, words),
        wanted=frame.wanted,
        action=action,
        thing=thing,
        head=head.term if head else "",
        actor=slots.get("actor", NONE),
        means=means,
        place=slots.get("place", NONE),
        purpose=slots.get("purpose", NONE),
        case=case | when,
        terms=terms,
        heads=frozenset(heads) - {""},
        excess=frame.excess,
        mild=frame.mild,
        sweeping=frame.sweeping,
        names=frozenset([it.term for noun in roles.values() for it in noun if it.named]),
        code=bool(head and head.code),
    )


def _in_passing(frame: Frame, terms: Terms, words: Vocabulary) -> bool:
    """One common word, in a list or without a verb, is seldom the point: "write reusable classes and functions"."""
    if len(terms) > 1 or not frame.wanted or not terms <= words.common:
        return False
    return len(frame.nouns("thing")) > 1 or not (frame.has_verb or frame.modal)


def unfold(frame: Frame) -> list[Frame]:
    """Spell out what "without", "outside", "only when" and "remove" leave unsaid, as frames of their own."""

    def variant(
        *phrases: Phrase, wanted: bool, force: Force = frame.force, excess: bool = frame.excess
    ) -> Frame:
        other = copy(frame)
        other.phrases, other.wanted, other.force, other.excess = (
            list(phrases),
            wanted,
            force,
            excess,
        )
        return other

    if frame.sparing or (frame.wanted and frame.hedged and frame.says_only):
        general = [it for it in frame.phrases if it.role != "purpose"]
        return [
            variant(*frame.phrases, wanted=True, force=Force.ALLOWED, excess=True),
            variant(*general, wanted=False, force=Force.SOFT),
        ]
    if frame.wanted and len(frame.phrases) == 1 and [it.lower for it in frame.verbs] == ["remove"]:
        ban = variant(*frame.phrases, wanted=False, excess=True)
        ban.verbs = []
        return [frame, ban]
    for phrase in frame.phrases:
        if phrase.role == "unless" and phrase.nouns and frame.verbs and not frame.wanted:
            precondition = variant(
                Phrase("thing", phrase.nouns), wanted=True
            )  # "never write unless you hold the lock"
            precondition.verbs, precondition.shaky = [], True
            return [frame, precondition]
        if phrase.role not in ("without", "outside") and not (phrase.only and frame.wanted):
            continue
        rest, nouns = [it for it in frame.phrases if it is not phrase], phrase.nouns
        if phrase.role == "without":
            # "Never deploy without a review" wants the review; "deploy without a review" does not.
            occasion = [
                *frame.verbs,
                *(token for it in rest if it.role == "thing" for token in it.nouns[0]),
            ]
            cases = [it for it in rest if it.role != "thing"] + (
                [Phrase("purpose", [occasion])] if occasion else []
            )
            other = variant(Phrase("thing", nouns), *cases, wanted=not frame.wanted)
            other.verbs = []
            if frame.wanted:
                return [frame, other]
            ban = variant(*rest, Phrase("unless", nouns), wanted=False)
            ban.shaky = True
            return [other, ban]
        if phrase.role == "outside" and frame.wanted:
            return [variant(*rest, Phrase("place", nouns, "outside"), wanted=False)]
        if phrase.role == "outside":
            return [variant(*rest, Phrase("unless", nouns), wanted=False)]
        if phrase.role in ("when", "purpose"):
            return [
                variant(*frame.phrases, wanted=True, force=Force.ALLOWED, excess=True),
                variant(*rest, Phrase("unless", nouns), wanted=False, force=Force.SOFT),
            ]
    return [frame]
