"""Find the choices that a demand makes: one of some known rivals, or a way, place or actor."""

from collections.abc import Iterator

from akinator.conflicts.grammar.claims import (
    ANY_ACTOR,
    ANY_WAY,
    DIRECT,
    NO_TERMS,
    UNLISTED,
    Choice,
    Force,
    Terms,
)
from akinator.conflicts.grammar.frames import Noun, NounRole
from akinator.conflicts.grammar.stances import StanceReading, head_of
from akinator.conflicts.grammar.tokens import Token, content_words, terms_of, text_of
from akinator.conflicts.grammar.vocabulary import Vocabulary

# What these roles name is a circumstance, and is not picked: "when you use Jest".
_CIRCUMSTANCES = ("when", "which", "purpose")


def choices(reading: StanceReading, label: Terms, words: Vocabulary) -> list[Choice]:
    """Return the choices in a stance that wants something.

    :param label: The terms of the mandate's label, which is the subject in "Tables: plural".
    """
    finder = _ChoiceFinder(reading, label, words)
    return [*finder.among_rivals(), *finder.among_unlisted()]


class _ChoiceFinder:
    """Makes the choices of one stance. A choice's subject is all that the stance says besides."""

    def __init__(self, reading: StanceReading, label: Terms, words: Vocabulary) -> None:
        self._stance = reading.stance
        self._frame = reading.frame
        self._nouns = reading.nouns
        self._label = label
        self._words = words
        self._exclusive_roles = {phrase.role for phrase in self._frame.phrases if phrase.only}
        terms = []
        for role, noun in self._nouns.items():
            if role != "which":
                terms += [token.term for token in noun if token.part != "number"]
        self._terms = frozenset(terms) - words.vague

    def among_rivals(self) -> Iterator[Choice]:
        """Yield a choice for each word that the vocabulary lists in a rivalry."""
        # "You may use Jest" rules nothing out.
        if self._stance.force > Force.ALLOWED or self._stance.excess:
            for role in self._nouns:
                yield from self._picks_in(role)
        if self._frame.light_verb == "keep":
            # "Keep the logs" is the opposite of "delete the logs".
            keep = Token("word", self._words.term("retain"), "keep", "keep")
            for rivalry in self._words.rivalries[keep.term]:
                yield self._choice(rivalry, terms_of([keep]), self._terms, "verb", [keep])

    def _picks_in(self, role: NounRole) -> Iterator[Choice]:
        for token in self._nouns[role]:
            if role in _CIRCUMSTANCES and token.part != "order":
                continue
            term = _program(token, self._words) if token.code else token.term
            for rivalry in self._words.rivalries.get(term, ()):
                yield self._pick(rivalry, term, token, role)

    def _pick(self, rivalry: str, term: str, token: Token, role: NounRole) -> Choice:
        """Return the choice that a token makes in one rivalry."""
        words = self._words
        job = words.jobs[rivalry]
        picked = words.allies[rivalry][term]
        subject = self._terms - picked - {token.term}
        if rivalry in words.qualities:
            shaky = False
            if subject <= job:
                subject |= self._label - picked
        elif rivalry in words.products:
            # "Laravel's Eloquent ORM" is one name, so its other words are no subject.
            subject -= {word.term for word in self._nouns[role] if word.named} - job
            shaky = self._product_may_not_be_picked(term, token, role, job)
        else:
            is_hedged = self._frame.hedged and not token.named
            shaky = is_hedged or self._only_mentions(token, role, job)
        return self._choice(rivalry, picked, subject, role, [token], shaky=shaky)

    def _product_may_not_be_picked(
        self, term: str, token: Token, role: NounRole, job: Terms
    ) -> bool:
        frame = self._frame
        # "If it uses Maven, run `mvn test`"
        is_command = term != token.term
        if is_command and frame.has_preposition("if"):
            return True
        # To "use Jest's mocks" is to use Jest.
        if token is self._nouns[role][0] and token.named and frame.light_verb and not frame.verbs:
            return False
        return self._only_mentions(token, role, job)

    def _only_mentions(self, token: Token, role: NounRole, job: Terms) -> bool:
        """Return whether a rival is named without being picked: "review the pnpm lockfile"."""
        words = self._words
        verbs = terms_of(self._frame.verbs)
        if role in ("thing", "place") and verbs and not (verbs & job or verbs & words.producing):
            return True
        noun = self._nouns[role]
        at = noun.index(token)
        if role == "thing" and self._frame.says_write and any(word.plural for word in noun[:at]):
            return True
        described = terms_of(content_words(noun[at + 1 :]))
        return bool(described - job - words.hollow - words.common - words.vague)

    def among_unlisted(self) -> Iterator[Choice]:
        """Yield a choice for each way, place and actor, whose rivals no vocabulary can list."""
        stance = self._stance
        if DIRECT in self._terms:
            yield self._direct_way()
        if stance.action or stance.thing:
            if stance.means:
                yield self._unlisted(ANY_WAY, stance.means, "means")
            if stance.place:
                yield self._unlisted(ANY_WAY, stance.place, "place")
            if stance.actor and (stance.action or "actor" in self._exclusive_roles):
                yield self._unlisted(ANY_ACTOR, stance.actor, "actor")
        if stance.thing and stance.purpose and not stance.action:
            # "Use Foolog for logging"
            noun = self._nouns["thing"]
            if "thing" in self._exclusive_roles or head_of(noun).named:
                subject = stance.purpose | stance.place
                yield self._choice(ANY_WAY, stance.thing, subject, "thing", noun)

    def _direct_way(self) -> Choice:
        """Return the choice in "query it directly", which is a rival of every "through"."""
        spellings = []
        for noun in self._nouns.values():
            spellings += [token for token in noun if token.term == DIRECT]
        picked = frozenset([DIRECT])
        return self._choice(ANY_WAY, picked, self._terms - picked, "", spellings[:1])

    def _unlisted(self, among: str, terms: Terms, role: NounRole) -> Choice:
        picked = terms
        for term in terms:
            picked |= self._words.broader.get(term, NO_TERMS)
        subject = self._terms - terms - self._stance.when
        return self._choice(among, picked, subject, role, self._nouns[role])

    def _choice(
        self,
        among: str,
        picked: Terms,
        subject: Terms,
        role: str,
        noun: Noun,
        *,
        shaky: bool = False,
    ) -> Choice:
        """Return a choice with the force and the circumstances of the stance."""
        stance = self._stance
        frame = self._frame
        # "Use Redux sparingly" hardly picks it over its rivals.
        is_reluctant = stance.excess and among not in UNLISTED and (frame.hedged or frame.sparing)
        is_route = role == "means" and frame.has_preposition("through", "via")
        return Choice(
            says=text_of(noun),
            force=stance.force,
            when=stance.when - picked,
            unless=stance.unless,
            settings=stance.settings - picked,
            shaky=shaky or stance.shaky or is_reluctant,
            among=among,
            picked=picked,
            subject=subject,
            exclusive=role in self._exclusive_roles,
            named=_is_name(noun, self._words),
            action=stance.action,
            role="route" if is_route else role,
        )


def _is_name(noun: Noun, words: Vocabulary) -> bool:
    """Return whether a noun is a name with only common words around it: "the Zod library"."""
    others = [token.term for token in noun if not token.named]
    return len(others) < len(noun) and words.common.issuperset(others)


def _program(code: Token, words: Vocabulary) -> str:
    """Return the term that a code span picks, which for `pnpm install` is the program."""
    first_word = code.text.strip("`").partition(" ")[0]
    program = words.term(first_word)
    if words.is_product(program):
        return program
    return code.term
