"""Splits a mandate into clauses that each make one demand."""

from itertools import takewhile

from msgspec import Struct

from akinator.conflicts.grammar.syntax import DETERMINERS, JOINS, following
from akinator.conflicts.grammar.tokens import END, Token
from akinator.conflicts.grammar.vocabulary import Vocabulary

OPENERS = frozenset(("never", "avoid", "always", "prefer", "ensure", "curb", "omit"))
LEADS = frozenset(
    ("when", "unless", "for", "place", "order", "means", "without", "outside", "instead", "because")
)
AMOUNTS = frozenset(("most", "least", "less", "more", "number"))
_ENTAILING = frozenset(("takes", "holds", "acquires", "uses"))


class Clause(Struct, gc=False):
    """`link` ties it to the clause before: a comma, "and" or "or", or "instead" for the rejected half of a preference.

    A rejected half that comes first, as in "instead of X, use Y", is "ahead".
    """

    tokens: list[Token]
    link: str = ""
    examples: list[Token] = []  # what follows "such as"


def split(tokens: list[Token], words: Vocabulary) -> list[Clause]:
    clauses = [Clause([])]
    leading = False  # inside "When X, …", which belongs to the clause that follows
    muted = ""  # inside a reason or a list of examples, which demand nothing
    for at, token in enumerate(tokens):
        part, clause = token.part, clauses[-1]
        current = clause.tokens
        if part == "word":
            if muted != "because":
                (clause.examples if muted else current).append(token)
            continue
        if muted == "example":
            clause.examples.append(token)
        before, ahead = current[-1] if current else END, following(tokens, at)
        joins = (
            part in JOINS
            and not leading
            and before is not END
            and (muted != "because" or part == ",")
        )
        if token.lower == "with" and len(current) > 1 and current[0].lower == "replace":
            clauses[-1:] = [Clause(current[1:], "ahead"), Clause([])]
            muted = ""
        elif token.lower == "which" and before.part == "," and ahead.lower in _ENTAILING:
            clauses.append(
                Clause([], "and")
            )  # "go through `f`, which takes the lock" takes the lock
        elif part == "," and ahead.lower == "ever":
            continue
        elif part == "stop" or (
            part == ":" and not leading and _starts_demand(tokens, at + 1, words)
        ):
            clauses.append(Clause([]))
            leading, muted = False, ""
        elif joins and _starts_demand(tokens, at + 1, words, after=before):
            clauses.append(Clause([], part))
            muted = ""
        elif joins and _repeats_for(current, tokens[at + 1 : at + 6]):
            clauses.append(Clause([], "or"))
            muted = ""
        elif leading and part in (",", ":") and _ends_lead(tokens, at + 1, words):
            leading, muted = False, ""
            if current and current[0].part == "instead":
                clauses[-1] = Clause(current[1:], "ahead")
                clauses.append(Clause([]))
            elif current:
                current.append(Token("resume", "", ",", ","))
        elif muted and (
            muted == "because" or part not in ("for", "when", "unless", "instead", "must", "be")
        ):
            continue
        elif not current and not clause.link and part in LEADS:
            leading, muted = True, part if part == "because" else ""
            current += [] if muted else [token]
        elif part in ("because", "example"):
            muted = part
        elif part == ":" and len(current) > 1 and _lists_examples(before, ahead):
            muted = "because"
        elif current and not leading and _contrasts(token, current, ahead):
            clauses.append(Clause([], "instead"))
            muted = ""
        else:
            opens = part in ("always", "prefer", "avoid") or token.lower in ("use", "never")
            if (
                leading
                and opens
                and len(current) > 1
                and before.part not in ("must", "filler", "place")
            ):
                current.append(Token("resume", "", ",", ","))
                leading = False
            muted = ""
            current.append(token)
    return [it for it in clauses if it.tokens]


def _lists_examples(before: Token, ahead: Token) -> bool:
    """After a whole demand, a colon brings examples: "Use kebab-case: `a-b.ts`"."""
    return (
        before.part == "word"
        and before.lower != "following"
        and ahead is not END
        and ahead.part not in AMOUNTS
    )


def _repeats_for(clause: list[Token], ahead: list[Token]) -> bool:
    """Whether a second pair follows, as in "camelCase for variables and PascalCase for classes"."""
    size = len(list(takewhile(lambda it: it.part in ("word", "the", "filler"), ahead)))
    return (
        0 < size < len(ahead)
        and ahead[size].lower == "for"
        and any(it.lower == "for" for it in clause[1:])
    )


def _ends_lead(tokens: list[Token], at: int, words: Vocabulary) -> bool:
    """A comma ends "When X" unless it only parts the items of a list there."""
    ahead = [it.part for it in tokens[at : at + 2]]
    return _starts_demand(tokens, at, words) or JOINS.isdisjoint(ahead)


def _starts_demand(
    tokens: list[Token], at: int, words: Vocabulary, after: Token | None = None
) -> bool:
    """Whether a new demand opens here, rather than the next item of a list that came `after` a word."""
    if at + 1 >= len(tokens):
        return False
    token, ahead = tokens[at], tokens[at + 1]
    if token.part == "filler":
        return _starts_demand(tokens[at : at + 3], 1, words)
    if token.lower == "never" and (ahead.part in LEADS or ahead.plural or ahead.code):
        return False  # "in UTC, never in local time" is a contrast
    if token.part in OPENERS:
        return token.lower not in ("not", "minimal", "limits") and not token.lower.endswith(
            ("ed", "ing")
        )
    if token.part in ("must", "may"):
        return True
    if token.lower.endswith(("ing", "ed")) or token.plural:
        return False
    if (
        after is not None
        and after.term in words.verbs
        and (at < 3 or tokens[at - 3].part in (*OPENERS, "must", ","))
    ):
        return False  # "never log or print secrets" has two verbs and one object
    if token.part == "use":
        return ahead.part not in JOINS and ahead.part not in ("stop", "of")
    if token.part != "word" or token.code:
        return False
    if after is not None and not (after.plural or after.named) and tokens[at - 1].part == "or":
        return (
            token.term in words.verbs and ahead.part in DETERMINERS
        )  # not "dead or duplicate code"
    if token.term in words.plain_verbs:
        return ahead.part in ("the", "it", "all", "word", "only")
    return token.term in words.verbs and ahead.part in DETERMINERS


def _contrasts(token: Token, clause: list[Token], ahead: Token) -> bool:
    """Whether the token opens the rejected half of "this rather than that"."""
    if token.part == "instead":
        return True
    if ahead is END:
        return False
    if token.lower == "never" and clause[-1].part in (",", "and"):
        return True
    if token.lower == "not":
        return clause[-1].part in (",", "and") or (
            clause[-1].part == "word" and clause[0].part in ("use", "always")
        )
    if token.lower == "over" and ahead.part != "number" and clause[-1].part not in OPENERS:
        return (
            any(it.part in ("prefer", "preferred") for it in clause)
            or clause[0].lower == "use"
            or len(clause) == 1
        )
    if token.lower == "to" and clause[0].lower == "prefer":
        return (
            1 < len(clause) < 5
            and all(it.part == "word" for it in clause[1:])
            and ahead.part != "use"
        )
    return False
