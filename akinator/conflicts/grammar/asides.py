"""Take off what surrounds a mandate's demand: the label before it, and remarks in brackets."""

from typing import NamedTuple

from akinator.conflicts.grammar.parts import AMOUNTS, OPENERS
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.vocabulary import Vocabulary

# Words before a colon that show it to be a demand, and no label.
_DIRECTIVES = OPENERS | set("must may use banned needed allowed optional preferred be only".split())
# Words that open a remark which bounds the demand: "(at most 3)", "(unless cached)".
_BOUNDING = AMOUNTS | {"when", "unless", "only"}
_BANS = ("never", "avoid")
# The "1." of a numbered item, and the "It is" of "It is forbidden to".
_EMPTY_OPENINGS = (["number", "stop"], ["it", "be"])
_LONGEST_LABEL = 6

_FOR = Token("for", "", "", "for")
_STOP = Token("stop", "", ";", ";")


class Labelled(NamedTuple):
    """A mandate such as "Indentation: use tabs". Most have an empty label."""

    label: list[Token]
    demand: list[Token]


def strip(tokens: list[Token], words: Vocabulary) -> Labelled:
    """Return a mandate's label and its demand, without the remarks that demand nothing."""
    parts = [token.part for token in tokens]
    if parts[:2] in _EMPTY_OPENINGS:
        tokens = tokens[2:]
        parts = parts[2:]
    if "(" in parts:
        tokens = _without_brackets(tokens, words)
        parts = [token.part for token in tokens]
    if ":" not in parts[1 : _LONGEST_LABEL + 1]:
        return Labelled([], tokens)
    colon = parts.index(":")
    if colon == len(tokens) - 1:
        return Labelled([], tokens)
    return _split_at_colon(tokens, colon, words)


def _split_at_colon(tokens: list[Token], colon: int, words: Vocabulary) -> Labelled:
    """Decide whether what stands before an early colon is a label, or part of the demand."""
    first = tokens[0]
    before = tokens[:colon]
    after = tokens[colon + 1 :]
    # "Max line length: 80"
    if after[0].part in AMOUNTS:
        return Labelled([], before + after)
    # "snake_case: variables"
    if colon == 1 and first.term in words.rivalries and not _has_directive(tokens):
        return Labelled([], [first, _FOR, *after])
    # "Tests next to the source: `a.test.ts`"
    if _is_pick_and_example(before, after, words):
        return Labelled([], before)
    # "No Summaries: don't summarize changes" bans only what it spells out.
    if colon > 1 and first.part in _BANS and after[0].part in _BANS and before[-1].text.istitle():
        return Labelled(before[1:], after)
    # "Validate input: ..." is a demand already.
    if colon > 1 and first.term in words.plain_verbs and not first.lower.endswith(("ing", "ion")):
        return Labelled([], tokens)
    if not _has_directive(before):
        return Labelled(before, after)
    # "Required fields: never leave them empty"
    demand_follows = after[0].part in OPENERS or after[0].part == "use"
    if demand_follows and first.part not in OPENERS:
        return Labelled(before, after)
    # "Avoid: globals"
    if colon == 1:
        return Labelled([], before + after)
    return Labelled([], tokens)


def _has_directive(tokens: list[Token]) -> bool:
    return any(token.part in _DIRECTIVES for token in tokens)


def _is_pick_and_example(before: list[Token], after: list[Token], words: Vocabulary) -> bool:
    """Return whether a colon parts a statement that picks a rival from code that shows it."""
    if len(before) <= 2 or not all(token.code for token in after):
        return False
    return any(token.term in words.rivalries for token in before[1:])


def _without_brackets(tokens: list[Token], words: Vocabulary) -> list[Token]:
    """Drop each remark in brackets, unless it belongs to the demand or makes one of its own."""
    kept: list[Token] = []
    further_demands: list[Token] = []
    remark: list[Token] = []
    depth = 0
    for token in tokens:
        if token.part == "(":
            depth += 1
        elif depth == 0:
            kept.append(token)
        elif token.part != ")":
            remark.append(token)
        else:
            depth -= 1
            if depth > 0 or not remark:
                continue
            if _belongs_to_demand(remark, words):
                kept += remark
            elif remark[0].part in OPENERS or remark[0].lower == "use":
                further_demands += [_STOP, *remark]
            remark = []
    return kept + further_demands


def _belongs_to_demand(remark: list[Token], words: Vocabulary) -> bool:
    """Return whether a remark bounds the demand, or names its product: "use an ORM (Prisma)"."""
    first = remark[0]
    if first.part in _BOUNDING or first.lower == "not":
        return True
    return len(remark) == 1 and words.is_product(first.term)
