"""Run the steps that lead from a mandate to its claims."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec.structs import replace

from akinator.conflicts.grammar import (
    asides,
    headings,
    implied,
    links,
    orders,
    reader,
    signs,
    wording,
)
from akinator.conflicts.grammar.choices import choices
from akinator.conflicts.grammar.claims import NO_TERMS, UNLISTED, Claim, Claims, Genre, Terms
from akinator.conflicts.grammar.clauses import Clause, split
from akinator.conflicts.grammar.frames import Frame
from akinator.conflicts.grammar.limits import limits
from akinator.conflicts.grammar.quantities import may_have_quantity
from akinator.conflicts.grammar.reconcile import reconcile, with_rival
from akinator.conflicts.grammar.stances import StanceReading, exceptions, readings
from akinator.conflicts.grammar.tokenizer import Tokenizer
from akinator.conflicts.grammar.tokens import Token, content_words, has_part, has_spelling, terms_of
from akinator.conflicts.grammar.vocabulary import Vocabulary

# These two keep the work on one mandate bounded, whatever a file holds.

# The characters of a mandate that are compared for conflicts.
_MOST_CHARACTERS = 2000
# The claims of a mandate that are compared for conflicts.
_MOST_CLAIMS = 64


class Parser:
    """Reads mandates with the packaged vocabulary and a project's additions to it."""

    def __init__(self, project: Mapping[str, Any] | None = None) -> None:
        self.words = Vocabulary(project)
        self._tokenizer = Tokenizer(self.words)
        # Rule files repeat headings and whole sentences, so each is read once.
        self._heading = cache(self._read_heading)
        self._claims = cache(self._read_mandate)

    def claims(
        self, text: str, heading: str = "", *, narrows: bool = True, genre: Genre = "rule"
    ) -> Claims:
        """Return the claims of a mandate.

        :param heading: The heading or lead-in that it stands under.
        :param narrows: Whether the heading's topic may limit it, as a section of a long guide does.
        :param genre: What it stands in. In prose, a claim that is no plain order is marked shaky.
        """
        return self._claims(text, heading, narrows, genre)

    def forbids(self, heading: str) -> bool:
        """Return whether a heading makes bans of the mandates under it."""
        sense = self._heading(heading)
        return sense.forbids or sense.lists_mistakes

    def _read_heading(self, heading: str) -> headings.HeadingSense:
        return headings.read(self._tokenizer.tokens(heading), self.words)

    def _read_mandate(self, text: str, heading: str, narrows: bool, genre: Genre) -> Claims:
        words = self.words
        above = self._heading(heading)
        sign, text = signs.strip(text[:_MOST_CHARACTERS])
        tokens = self._tokenizer.tokens(text)
        label, demand = asides.strip(tokens, words)
        clauses = split(demand, words)
        forbidden = signs.forbids(sign, above, label, words)
        is_prose = genre != "rule"

        claims = _claims_of_clauses(
            clauses, content_words(label), words, forbidden=forbidden, is_prose=is_prose
        )
        if len(claims) > 1:
            claims = reconcile(claims[:_MOST_CLAIMS])
            if is_prose:
                claims = orders.doubt_scales(claims)
        if len(clauses) == 1:
            whole = wording.whole_stance(tokens, has_claims=bool(claims))
            if whole:
                claims.append(whole)
        if forbidden:
            is_unsure = signs.reads_both_ways(sign, above, demand)
        else:
            is_unsure = is_prose and orders.is_aside(text, heading, label, demand)
        if is_unsure:
            claims = _as_shaky(claims)

        settings = above.settings
        if label:
            settings |= headings.settings_in_title(label, words)
        section = above.topic if narrows else NO_TERMS
        if settings or section or is_prose:
            claims = [
                replace(claim, settings=claim.settings | settings, section=section, genre=genre)
                for claim in claims
            ]
        return tuple(dict.fromkeys(claims))


def _claims_of_clauses(
    clauses: list[Clause], label: list[Token], words: Vocabulary, *, forbidden: bool, is_prose: bool
) -> list[Claim]:
    """Return the claims of all the clauses of a mandate, in order."""
    frames = [reader.read(clause.tokens, words) for clause in clauses]
    if forbidden and frames:
        _forbid(frames[0], label)
    preferences = links.complete(clauses, frames, label)

    by_clause: list[list[Claim]] = []
    topic = terms_of(label)
    for at, clause in enumerate(clauses):
        frame = frames[at]
        own_limits = _limits(clause, frame, topic, words)
        # The label is the subject of the first clause only.
        own_label = topic if at == 0 else NO_TERMS
        others = _stances_and_choices(frame, own_label, words, has_limit=bool(own_limits))
        others += _banned_examples(clause, frame, words)
        if _is_afterthought(clauses, at, frame) or _is_unfinished(clause):
            others = _as_shaky(others)
            if frame.describes:
                own_limits = _as_shaky(own_limits)
        by_clause.append(own_limits + others)
        topic = terms_of(frame.tokens("thing")) or topic

    if is_prose:
        by_clause = orders.doubt_descriptions(clauses, frames, by_clause)
    for preference in preferences:
        kept = by_clause[preference.kept]
        rejected = by_clause[preference.rejected]
        by_clause[preference.kept] = with_rival(kept, rejected)
        by_clause[preference.rejected] = with_rival(rejected, kept)
    return [claim for claims in by_clause for claim in claims]


def _forbid(frame: Frame, label: list[Token]) -> None:
    """Turn round the first clause of an item under a heading such as "Pitfalls"."""
    # The words after a label are often the remedy: "Blocking calls: use async".
    is_remedy = len(label) > 1 and frame.has_verb
    if not frame.explicit and not is_remedy:
        frame.wanted = not frame.wanted


def _limits(clause: Clause, frame: Frame, topic: Terms, words: Vocabulary) -> list[Claim]:
    if clause.link == "instead" or not may_have_quantity(clause.tokens):
        return []
    # "Limit functions to 20 lines" reads as a ban, but the number is what it wants.
    wanted = frame.wanted or has_part(clause.tokens, "curb")
    return list(limits(clause.tokens, topic, exceptions(frame, words), words, wanted=wanted))


def _stances_and_choices(
    frame: Frame, label: Terms, words: Vocabulary, *, has_limit: bool
) -> list[Claim]:
    """Return a frame's stances, each followed by the choices that it makes.

    A clause with a limit says little else: "keep functions under 20 lines" asks for no functions.
    """
    if has_limit and not frame.wanted:
        return []
    claims: list[Claim] = []
    for unfolded in implied.unfold(frame):
        for reading in readings(unfolded, words):
            if not has_limit or _stands_beside_limit(reading):
                claims.append(reading.stance)
            if not reading.stance.wanted:
                continue
            for choice in choices(reading, label, words):
                if not has_limit or choice.among not in UNLISTED:
                    claims.append(choice)
    return claims


def _stands_beside_limit(reading: StanceReading) -> bool:
    """Return whether a stance holds apart from the quantity: "use Redis with a timeout of 5 s"."""
    if reading.stance.action:
        return True
    if reading.frame.light_verb in ("", "keep", "set"):
        return False
    return not has_part(reading.nouns.get("thing", []), "number")


def _banned_examples(clause: Clause, frame: Frame, words: Vocabulary) -> list[Claim]:
    if frame.wanted or not clause.examples:
        return []
    ban = implied.banned_examples(frame, clause.examples, words)
    if ban is None:
        return []
    return _stances_and_choices(ban, NO_TERMS, words, has_limit=False)


def _is_afterthought(clauses: list[Clause], at: int, frame: Frame) -> bool:
    """Return whether a later clause is more likely a reason than a demand: "...; it is slow"."""
    # The B of "replace A with B" is a bare noun, and yet it is the demand.
    if at == 0 or clauses[at - 1].link == "ahead":
        return False
    clause = clauses[at]
    if clause.link or has_part(clause.tokens, "resume"):
        return False
    return frame.describes or frame.is_bare_noun


def _is_unfinished(clause: Clause) -> bool:
    """Return whether a clause says little without the list after it: "Create a guide when:"."""
    tokens = clause.tokens
    if tokens[-1].part != ":":
        return tokens[-1].part == "when"
    ends_in_noun = len(tokens) > 1 and tokens[-2].part == "word"
    return not ends_in_noun or has_spelling(tokens, ("following", "these"))


def _as_shaky(claims: list[Claim]) -> list[Claim]:
    return [replace(claim, shaky=True) for claim in claims]
