"""Tell where one demand ends and the next begins. `clauses` asks these questions."""

from itertools import takewhile

from akinator.conflicts.grammar.parts import AMOUNTS, DETERMINERS, JOINS, LEADS, OPENERS
from akinator.conflicts.grammar.tokens import END, Token, has_part, has_spelling
from akinator.conflicts.grammar.vocabulary import Vocabulary

# The most words before the "for" of a second pair: "and upper snake case for constants".
_LONGEST_PICK = 4
# The most words between "prefer" and "to" in a comparison: "prefer small pure functions to ...".
_LONGEST_PREFERRED = 3


def starts_demand(
    tokens: list[Token], at: int, words: Vocabulary, last_item: Token | None = None
) -> bool:
    """Return whether a new demand opens at a position.

    :param last_item: The token before the join, where this could also be the next item of a list.
    """
    if at + 1 >= len(tokens):
        return False
    token = tokens[at]
    after = tokens[at + 1]
    if token.part == "filler":
        # One filler is looked past: "and also validate input".
        return starts_demand(tokens[at : at + 3], 1, words)
    if token.part in OPENERS:
        return _opener_starts_demand(token, after)
    if token.part in ("must", "may"):
        return True
    if token.lower.endswith(("ing", "ed")) or token.plural:
        return False
    if last_item and _is_second_verb(tokens, at, last_item, words):
        return False
    if token.part == "use":
        return after.part not in JOINS and after.part not in ("stop", "of")
    if token.part != "word" or token.code:
        return False
    may_be_adjective = last_item is not None and _is_second_adjective(tokens, at, last_item)
    if token.term in words.plain_verbs and not may_be_adjective:
        return after.part in DETERMINERS or after.part in ("word", "only")
    return token.term in words.verbs and after.part in DETERMINERS


def _opener_starts_demand(opener: Token, after: Token) -> bool:
    # "In UTC, never in local time" is a contrast within one demand.
    if opener.lower == "never" and (after.part in LEADS or after.plural or after.code):
        return False
    # These forms describe a thing: "and minimal logging", "or disabled".
    if opener.lower.endswith(("ed", "ing")):
        return False
    return opener.lower not in ("not", "minimal", "limits")


def _is_second_verb(tokens: list[Token], at: int, last_item: Token, words: Vocabulary) -> bool:
    """Return whether two verbs share one object here: "never log or print secrets"."""
    if last_item.term not in words.verbs:
        return False
    # Counting back from "print": the join, the first verb, and what stands before that verb.
    opening = at - 3
    if opening < 0:
        return True
    return tokens[opening].part in OPENERS or tokens[opening].part in ("must", ",")


def _is_second_adjective(tokens: list[Token], at: int, last_item: Token) -> bool:
    """Return whether this may be the "duplicate" of "dead or duplicate code"."""
    return tokens[at - 1].part == "or" and not (last_item.plural or last_item.named)


def starts_second_pair(tokens: list[Token], at: int, clause: list[Token]) -> bool:
    """Return whether "B for Y" opens here, after "A for X" in the clause so far."""
    ahead = tokens[at : at + _LONGEST_PICK + 1]
    pick = list(takewhile(lambda token: token.part in ("word", "the", "filler"), ahead))
    if not 0 < len(pick) < len(ahead):
        return False
    return ahead[len(pick)].lower == "for" and has_spelling(clause[1:], ["for"])


def follows_lead(tokens: list[Token], at: int, words: Vocabulary) -> bool:
    """Return whether the demand opens here, and not another item of "For jobs, tasks and ..."."""
    if starts_demand(tokens, at, words):
        return True
    return not any(token.part in JOINS for token in tokens[at : at + 2])


def interrupts_lead(token: Token, lead: list[Token]) -> bool:
    """Return whether the token opens the demand though no comma came: "In tests use fakes"."""
    opens = token.part in ("always", "prefer", "avoid") or token.lower in ("use", "never")
    return opens and len(lead) > 1 and lead[-1].part not in ("must", "filler", "place")


def colon_brings_examples(clause: list[Token], after: Token) -> bool:
    """Return whether a colon follows a whole demand: "Use kebab-case: `a-b.ts`"."""
    if len(clause) < 2 or clause[-1].part != "word" or clause[-1].lower == "following":
        return False
    return after is not END and after.part not in AMOUNTS


def starts_contrast(token: Token, clause: list[Token], after: Token) -> bool:
    """Return whether the token opens the rejected half of "this rather than that"."""
    if not clause:
        return False
    if token.part == "instead":
        return True
    if after is END:
        return False
    if token.lower in ("never", "not") and clause[-1].part in (",", "and"):
        return True
    if token.lower == "not":
        # "Use tabs not spaces"
        return clause[-1].part == "word" and clause[0].part in ("use", "always")
    if token.lower == "over":
        return _over_compares(clause, after)
    if token.lower == "to":
        return _to_compares(clause, after)
    return False


def _over_compares(clause: list[Token], after: Token) -> bool:
    """Tell "prefer A over B" from "over 20 lines" and "avoid over-engineering"."""
    if after.part == "number" or clause[-1].part in OPENERS:
        return False
    return has_part(clause, "prefer", "preferred") or clause[0].lower == "use" or len(clause) == 1


def _to_compares(clause: list[Token], after: Token) -> bool:
    """Tell "prefer A to B" from "prefer to use A"."""
    if clause[0].lower != "prefer" or after.part == "use":
        return False
    preferred = clause[1:]
    if not 0 < len(preferred) <= _LONGEST_PREFERRED:
        return False
    return all(token.part == "word" for token in preferred)
