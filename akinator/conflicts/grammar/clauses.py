"""Split a mandate into clauses that each make one demand."""

from typing import Literal

from msgspec import Struct

from akinator.conflicts.grammar import boundaries
from akinator.conflicts.grammar.parts import JOINS, LEADS, Part
from akinator.conflicts.grammar.tokens import Token, following, has_part
from akinator.conflicts.grammar.vocabulary import Vocabulary

# How a clause is tied to its neighbour: by nothing, by one of JOINS, or as the rejected half of a
# preference. That half is "instead" in "use A instead of B", and "ahead" in "instead of B, use A".
ClauseLink = Literal["", "ahead"] | Part

# "Go through `save`, which takes the lock" asks for the lock too.
_ENTAILING = frozenset(["takes", "holds", "acquires", "uses"])
# The parts with which the demand goes on after a list of examples.
_AFTER_EXAMPLES = ("for", "when", "unless", "instead", "must", "be")
_MOODS = ("optional", "needed", "allowed", "banned", "preferred", "filler")
_RESUME = Token("resume", "", ",", ",")


class Clause(Struct, gc=False):
    """The tokens of one demand."""

    tokens: list[Token]
    link: ClauseLink = ""
    # What follows "such as".
    examples: list[Token] = []


def split(tokens: list[Token], words: Vocabulary) -> list[Clause]:
    """Return the clauses of a mandate, without the reasons that it gives."""
    splitter = _Splitter(tokens, words)
    for at, token in enumerate(tokens):
        if token.part == "word":
            splitter.take_word(token)
        else:
            splitter.take_function_word(at, token)
    return [clause for clause in splitter.clauses if clause.tokens and not _only_insists(clause)]


def _only_insists(clause: Clause) -> bool:
    """Return whether a clause rejects no thing, as the end of "is required, not optional"."""
    return clause.link == "instead" and all(token.part in _MOODS for token in clause.tokens)


class _Splitter:
    """Takes the tokens from left to right, and adds each to the last clause or starts another."""

    def __init__(self, tokens: list[Token], words: Vocabulary) -> None:
        self.clauses = [Clause([])]
        self._tokens = tokens
        self._words = words
        # Inside "When in doubt, ...", which belongs to the demand that follows it.
        self._in_lead = False
        # Inside a reason or a list of examples, neither of which demands anything.
        self._aside: Literal["reason", "examples"] | None = None

    def take_word(self, token: Token) -> None:
        if self._aside is None:
            self.clauses[-1].tokens.append(token)
        elif self._aside == "examples":
            self.clauses[-1].examples.append(token)

    def take_function_word(self, at: int, token: Token) -> None:
        if self._aside == "examples":
            self.clauses[-1].examples.append(token)
        # The commas of "never, ever" part nothing.
        if token.part == "," and following(self._tokens, at).lower == "ever":
            return
        if self._split_at_idiom(at, token) or self._split_at_punctuation(at, token):
            return
        if self._aside == "reason":
            return
        if self._aside == "examples" and token.part not in _AFTER_EXAMPLES:
            return
        self._continue_clause(at, token)

    def _start_clause(self, link: ClauseLink = "") -> None:
        self.clauses.append(Clause([], link))
        self._aside = None

    def _reject_clause(self) -> None:
        """Make the last clause, less its first word, the rejected half of what follows."""
        self.clauses[-1] = Clause(self.clauses[-1].tokens[1:], "ahead")
        self._start_clause()

    def _split_at_idiom(self, at: int, token: Token) -> bool:
        """Split "replace A with B" and "A, which takes B". Return whether it was one of them."""
        current = self.clauses[-1].tokens
        if token.lower == "with" and len(current) > 1 and current[0].lower == "replace":
            self._reject_clause()
            return True
        is_relative = token.lower == "which" and current and current[-1].part == ","
        if is_relative and following(self._tokens, at).lower in _ENTAILING:
            self.clauses.append(Clause([], "and"))
            return True
        return False

    def _split_at_punctuation(self, at: int, token: Token) -> bool:
        """End the clause or its lead at a stop, a colon or a join. Return whether one ended."""
        if token.part == "stop":
            self._in_lead = False
            self._start_clause()
            return True
        if self._in_lead:
            return token.part in (",", ":") and self._end_lead(at)
        if token.part == ":" and boundaries.starts_demand(self._tokens, at + 1, self._words):
            self._start_clause()
            return True
        return token.part in JOINS and self._split_at_join(at, token)

    def _split_at_join(self, at: int, join: Token) -> bool:
        """Start a clause, unless the join only continues a list. Return whether one started."""
        current = self.clauses[-1].tokens
        # Only a comma can end a reason: "because it is slow and leaks memory" is all one.
        if not current or (self._aside == "reason" and join.part != ","):
            return False
        if boundaries.starts_demand(self._tokens, at + 1, self._words, last_item=current[-1]):
            self._start_clause(join.part)
            return True
        if boundaries.starts_second_pair(self._tokens, at + 1, current):
            self._start_clause("or")
            return True
        return False

    def _end_lead(self, at: int) -> bool:
        """End the lead, unless the comma only parts a list in it. Return whether it ended."""
        if not boundaries.follows_lead(self._tokens, at + 1, self._words):
            return False
        self._in_lead = False
        self._aside = None
        lead = self.clauses[-1].tokens
        if lead and lead[0].part == "instead":
            self._reject_clause()
        elif lead:
            lead.append(_RESUME)
        return True

    def _continue_clause(self, at: int, token: Token) -> None:
        """Open a lead, an aside or a contrast with the token, or else add it to the clause."""
        clause = self.clauses[-1]
        after = following(self._tokens, at)
        if not clause.tokens and not clause.link and self._is_lead(token):
            self._open_lead(token)
        elif token.part == "because":
            self._aside = "reason"
        elif token.part == "example":
            self._aside = "examples"
        elif token.part == ":" and boundaries.colon_brings_examples(clause.tokens, after):
            # Unlike those after "such as", these examples are dropped, as a reason is.
            self._aside = "reason"
        elif not self._in_lead and boundaries.starts_contrast(token, clause.tokens, after):
            self._start_clause("instead")
        else:
            if self._in_lead and boundaries.interrupts_lead(token, clause.tokens):
                clause.tokens.append(_RESUME)
                self._in_lead = False
            self._aside = None
            clause.tokens.append(token)

    def _is_lead(self, token: Token) -> bool:
        # In "using X is forbidden", the word opens the subject.
        if token.lower == "using" and has_part(self._tokens, "banned"):
            return False
        return token.part in LEADS

    def _open_lead(self, token: Token) -> None:
        self._in_lead = True
        if token.part == "because":
            self._aside = "reason"
        else:
            self._aside = None
            self.clauses[-1].tokens.append(token)
