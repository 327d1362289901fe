"""Takes off what surrounds a mandate's demand: the label before it, and remarks in brackets."""

from akinator.conflicts.grammar.clauses import AMOUNTS, OPENERS
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.vocabulary import Vocabulary

_DIRECTIVES = OPENERS | {
    "must",
    "may",
    "use",
    "banned",
    "needed",
    "allowed",
    "optional",
    "preferred",
    "be",
    "only",
}
_KEPT_ASIDES = AMOUNTS | {"when", "unless", "only"}
_BANS = ("never", "avoid")
_LABEL_WORDS = 6


def strip(tokens: list[Token], words: Vocabulary) -> tuple[list[Token], list[Token]]:
    """The label, as in "Indentation: use tabs", and the rest."""
    parts = [it.part for it in tokens]
    if parts[:2] in (["number", "stop"], ["it", "be"]):
        tokens, parts = tokens[2:], parts[2:]
    if "(" in parts:
        tokens = _without_brackets(tokens, words)
        parts = [it.part for it in tokens]
    if ":" not in parts[1 : _LABEL_WORDS + 1] or (colon := parts.index(":")) == len(parts) - 1:
        return [], tokens
    label, rest, first = tokens[:colon], tokens[colon + 1 :], tokens[0]
    if rest[0].part in AMOUNTS:  # "Max line length: 80"
        return [], label + rest
    if (
        colon == 1 and first.term in words.choices and _DIRECTIVES.isdisjoint(parts)
    ):  # "snake_case: variables"
        return [], [first, Token("for", "", "", "for"), *rest]
    if (
        colon > 2
        and all(it.code for it in rest)
        and any(it.term in words.choices for it in label[1:])
    ):
        return [], label  # "Tests next to the source: `a.test.ts`"
    if first.part in _BANS and rest[0].part in _BANS and colon > 1 and label[-1].text.istitle():
        return label[
            1:
        ], rest  # "No Summaries: don't summarize changes" bans only what it spells out
    if colon > 1 and first.term in words.plain_verbs and not first.lower.endswith(("ing", "ion")):
        return [], tokens
    if _DIRECTIVES.isdisjoint(parts[:colon]) or (
        rest[0].part in OPENERS | {"use"} and first.part not in OPENERS
    ):
        return label, rest
    return [], label + rest if colon == 1 else tokens  # "Avoid: globals"


def _without_brackets(tokens: list[Token], words: Vocabulary) -> list[Token]:
    """Drop what stands in brackets, unless it bounds the demand, names its product or makes a demand of its own."""
    kept: list[Token] = []
    later: list[Token] = []
    aside: list[Token] = []
    depth = 0
    for token in tokens:
        if token.part == "(":
            depth += 1
        elif token.part == ")" and depth:
            depth -= 1
            if not depth and aside:
                if aside[0].part in _KEPT_ASIDES or aside[0].lower == "not":
                    kept += aside
                elif len(aside) == 1 and not words.products.isdisjoint(
                    words.choices.get(aside[0].term, ())
                ):
                    kept += aside  # "use an ORM (Prisma)"
                elif aside[0].part in OPENERS or aside[0].lower == "use":
                    later += [Token("stop", "", ";", ";"), *aside]
                aside = []
        else:
            (aside if depth else kept).append(token)
    return kept + later
