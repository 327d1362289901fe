"""Tell the clauses of prose that give an order from those that describe, label or illustrate.

The ledger's own rules list their mandates, so they are taken at their word and never come here.
"""

import re
from collections import Counter
from itertools import pairwise

from msgspec.structs import replace

from akinator.conflicts.grammar.claims import Claim, Limit, Stance
from akinator.conflicts.grammar.clauses import Clause
from akinator.conflicts.grammar.frames import Frame
from akinator.conflicts.grammar.tokens import Token, has_part, has_spelling

# "Example: ...", "Exception: ...", "Exit code 1: ..." and "Status 404: ..."
_ILLUSTRATION = re.compile(
    r"\W*(?:(?:for )?examples?\b|e\.g\b|(?:sample|exceptions?):"
    r"|(?:exit|status|error|return)(?: code)? `?\d+`?:)",
    re.IGNORECASE,
)
# "Do it in this order: 1. read; 2. write"
_ENUMERATION = re.compile(r": 1[.)] .* 2[.)] ")
_EXAMPLES_HEADING = re.compile(r"\W*(?:\w+ )?examples?\b", re.IGNORECASE)
# These open a description whose subject is left out: "does not follow renames".
_WITHOUT_SUBJECT = ("uses", "provides", "includes", "contains", "does not", "doesn't")
_SHORTEST_SCALE = 3
# A subject is among so many first words of its clause, as in "but they do not".
_SUBJECT_WITHIN = 2


def is_aside(text: str, heading: str, label: list[Token], tokens: list[Token]) -> bool:
    """Return whether a whole mandate gives no order, however its clauses are worded."""
    return _is_illustration(text, heading) or _lists_absences(label, tokens)


def _is_illustration(text: str, heading: str) -> bool:
    """Return whether a mandate is an example, an exception, steps, or what a code means."""
    # "It should look like:" only leads in to examples.
    if text.endswith(("like:", "such as:")):
        return True
    # The numbers of steps that run on in one sentence would be read as quantities.
    if _ENUMERATION.search(text):
        return True
    return bool(_ILLUSTRATION.match(text) or _EXAMPLES_HEADING.match(heading))


def _lists_absences(label: list[Token], tokens: list[Token]) -> bool:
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
        if at > 0 and _leans_on_previous(clause, frame):
            # "Use a queue, no polling" bans polling. "The lightest chart, no proxy" bans nothing.
            is_order = is_order and not frames[at - 1].describes
        elif at > 0 and _continues_description(clauses[at - 1], clause):
            is_order = False
        elif clause.link != "instead":
            is_order = _gives_order(clause.tokens, frame)
        claims = by_clause[at]
        if not is_order:
            claims = [_as_described(claim) for claim in claims]
        if not is_order or not _has_own_verb(clause, frame):
            claims = [replace(claim, terse=True) for claim in claims]
        marked.append(claims)
    return marked


def doubt_scales(claims: list[Claim]) -> list[Claim]:
    """Mark bounds as shaky if they make a scale: "high (max 75%), mid (max 55%), low (max 35%)".

    The grammar does not reliably tell which label each of them goes with.
    """
    limits = [claim for claim in claims if isinstance(claim, Limit)]
    by_unit = Counter(limit.unit for limit in limits)
    scale = [limit for limit in limits if by_unit[limit.unit] >= _SHORTEST_SCALE]
    return [replace(claim, shaky=True) if claim in scale else claim for claim in claims]


def _leans_on_previous(clause: Clause, frame: Frame) -> bool:
    """Return whether a later clause is a ban without a verb: "no polling", "never drafts"."""
    if clause.tokens[0].lower == "never":
        return not frame.has_verb
    return _is_bare_denial(clause.tokens)


def _continues_description(previous: Clause, clause: Clause) -> bool:
    """Return whether a clause is the end of "jobs that are read-only and do not lock rows"."""
    if clause.link != "and" or clause.tokens[0].lower not in ("do not", "don't"):
        return False
    words = pairwise(previous.tokens)
    return any(one.lower in ("that", "which") and other.part == "be" for one, other in words)


def _is_bare_denial(tokens: list[Token]) -> bool:
    return tokens[0].lower == "no" and not has_part(tokens, "must", "may")


def _has_own_verb(clause: Clause, frame: Frame) -> bool:
    """Return whether a clause is more than a noun, with or without a "no" before it."""
    if frame.has_verb or clause.link:
        return True
    return frame.modal and not _is_bare_denial(clause.tokens)


def _gives_order(tokens: list[Token], frame: Frame) -> bool:
    """Return whether a clause, by itself, says what to do."""
    if tokens[0].lower in _WITHOUT_SUBJECT:
        return False
    # "They do not retry" tells of something that was named earlier, and binds nothing else.
    if has_spelling(tokens[:_SUBJECT_WITHIN], ("they",)):
        return False
    if not frame.wanted:
        return _is_whole_ban(tokens, frame)
    # Two negatives cancel, but "never bypass validation with a cast" does not ask for a cast.
    if has_part(tokens, "omit"):
        return not frame.phrases_in("means")
    # "Follow the commit convention" asks for no commit.
    if frame.light_verb == "follow" and has_spelling(tokens, ("convention", "conventions")):
        return False
    if has_spelling(tokens, ("we", "you")):
        return True
    # "Adding a feature" and "Switch expressions" are topics or occasions.
    opens_with_gerund = tokens[0].lower.endswith("ing") and not frame.modal
    if frame.is_bare_noun or opens_with_gerund:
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
    # This is the end of a description: "... and is then not a dependency".
    if tokens[0].lower == "not" and not frame.has_verb:
        return False
    # "Do not log and return an error" bans neither by itself.
    is_joined_by_and = has_part(tokens, "and") and not has_part(tokens, "or")
    bans_only_both = len(frame.verbs) > 1 and is_joined_by_and
    return not bans_only_both


def _as_described(claim: Claim) -> Claim:
    """Doubt a stance. A pick or a bound needs no verb: "snake_case for functions"."""
    if isinstance(claim, Stance):
        return replace(claim, shaky=True)
    return claim
