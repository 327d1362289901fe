"""Tell the clauses of prose that give an order from those that describe, label or illustrate.

The ledger's own rules list their mandates, so they are taken at their word and never come here.
"""

import re

from msgspec.structs import replace

from akinator.conflicts.grammar.claims import Claim, Stance
from akinator.conflicts.grammar.clauses import Clause
from akinator.conflicts.grammar.frames import Frame
from akinator.conflicts.grammar.tokens import Token, has_part, has_spelling

# "Example: ...", "Exception: ...", "Exit code 1: ..." and "Status 404: ..."
_ILLUSTRATION = re.compile(
    r"\W*(?:(?:for )?examples?\b|e\.g\b|(?:sample|exceptions?):"
    r"|(?:exit|status|error|return)(?: code)? `?\d+`?:)",
    re.IGNORECASE,
)
_EXAMPLES_HEADING = re.compile(r"\W*(?:\w+ )?examples?\b", re.IGNORECASE)
# These open a description whose subject is left out: "does not follow renames".
_WITHOUT_SUBJECT = ("uses", "provides", "includes", "contains", "does not", "doesn't")


def is_illustration(text: str, heading: str) -> bool:
    """Return whether a mandate is an example, an exception, or the meaning of a code."""
    # "It should look like:" only leads in to examples.
    if text.endswith(("like:", "such as:")):
        return True
    return bool(_ILLUSTRATION.match(text) or _EXAMPLES_HEADING.match(heading))


def lists_absences(label: list[Token], tokens: list[Token]) -> bool:
    """Return whether a mandate says what its label lacks: "A small chart: no DB, no proxy"."""
    if not label or not tokens or tokens[0].text != "no":
        return False
    return has_spelling(tokens[1:], ("no",))


def doubt_descriptions(
    clauses: list[Clause], frames: list[Frame], by_clause: list[list[Claim]]
) -> list[list[Claim]]:
    """Return the claims of each clause, with those that are no orders marked as shaky."""
    marked = []
    is_order = True
    for at, (clause, frame) in enumerate(zip(clauses, frames, strict=True)):
        if at > 0 and _is_bare_denial(clause.tokens):
            # "Use a queue, no polling" bans polling. "The lightest chart, no proxy" bans nothing.
            is_order = is_order and not frames[at - 1].describes
        elif clause.link != "instead":
            is_order = _gives_order(clause.tokens, frame)
        if is_order:
            marked.append(by_clause[at])
        else:
            marked.append([_as_described(claim) for claim in by_clause[at]])
    return marked


def _is_bare_denial(tokens: list[Token]) -> bool:
    return tokens[0].lower == "no" and not has_part(tokens, "must", "may")


def _gives_order(tokens: list[Token], frame: Frame) -> bool:
    """Return whether a clause, by itself, says what to do."""
    if tokens[0].lower in _WITHOUT_SUBJECT:
        return False
    if not frame.wanted:
        return _is_whole_ban(tokens, frame)
    # Two negatives cancel, but "never bypass validation with a cast" does not ask for a cast.
    if has_part(tokens, "omit"):
        return not frame.phrases_in("means")
    if has_spelling(tokens, ("we", "you")):
        return True
    # "Adding a feature" and "Switch expressions" are topics or occasions.
    if frame.is_bare_noun or (tokens[0].lower.endswith("ing") and not frame.modal):
        return False
    # "Every write takes the lock" lays down a rule, though it has the form of a description.
    if frame.sweeping:
        return True
    # "The importer always commits directly" tells of one actor, and asks nothing of others.
    if frame.phrases_in("actor"):
        return has_part(tokens, "must", "needed", "may")
    return not frame.describes


def _is_whole_ban(tokens: list[Token], frame: Frame) -> bool:
    """Return whether a ban holds without what stands around it."""
    if has_spelling(tokens, ("here", "there")) or tokens[-1].part == "without":
        return False
    # "Do not log and return an error" bans neither by itself.
    return len(frame.verbs) < 2 or has_part(tokens, "or") or not has_part(tokens, "and")


def _as_described(claim: Claim) -> Claim:
    """Doubt a stance. A pick or a bound needs no verb: "snake_case for functions"."""
    if isinstance(claim, Stance):
        return replace(claim, shaky=True)
    return claim
