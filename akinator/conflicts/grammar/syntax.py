"""Tells verbs from nouns. There is no tagger: position, endings and the lists of verbs decide."""

from akinator.conflicts.grammar.tokens import END, Token
from akinator.conflicts.grammar.vocabulary import Vocabulary

JOINS = frozenset((",", "and", "or"))
SUBORDINATE = frozenset(("when", "unless", "that", "order"))
DETERMINERS = frozenset(("the", "all", "it"))

_FINITE = frozenset(
    ("must", "be", "never", "may", "always", "banned", "needed", "allowed", "optional", "avoid")
)
_PREPOSITIONS = SUBORDINATE | {"for", "per", "place", "means", "without", "outside"}
_NOUN_ENDINGS = ("ation", "action", "ption", "yment", "ance", "ence")
_LONGEST_SUBJECT = 10


def predicate(tokens: list[Token], words: Vocabulary) -> int:
    """Where the subject ends, or -1 in an imperative, which has none."""
    parts = [it.part for it in tokens]
    start = parts.index("resume") + 1 if "resume" in parts else 0
    seen = False
    for at in range(start, len(parts)):
        part, lower = parts[at], tokens[at].lower
        if not seen:
            is_noun = (
                lower.endswith(("s", "ing"))
                or parts[at + 1 : at + 2] == ["of"]
                or "all" in parts[start:at]
            )
            if (part == "use" and not is_noun) or part in ("avoid", "prefer"):
                return -1
            if part == "never" and lower not in ("no", "none"):
                return -1
            seen = part in ("word", "use") or lower in ("you", "we")
        elif part in _FINITE and lower != "no":
            return at
        elif part in SUBORDINATE:
            if part == "unless" or "must" not in parts[at:]:
                break
            return parts.index("must", at)  # "jobs that write must…"
    return _plain_predicate(tokens, start, words) if start < len(tokens) else -1


def _plain_predicate(tokens: list[Token], start: int, words: Vocabulary) -> int:
    """In "every write takes the lock" and "services share a database", a verb that agrees ends the subject."""
    first, noun = tokens[start], None
    if first.part not in ("word", "all", "the", "only", "never", "ensure"):
        return -1
    if first.part == "word" and first.term in words.verbs and not (first.plural or _is_noun(first)):
        ahead = tokens[start + 1 : start + 4]  # only "test names start with…" is no imperative
        if (
            first.term in words.plain_verbs
            or len(ahead) < 3
            or not ahead[0].plural
            or ahead[1].part not in ("word", "use")
        ):
            return -1
    for at in range(start, min(len(tokens) - 1, start + _LONGEST_SUBJECT)):
        token, after = tokens[at], tokens[at + 1]
        if token.part not in ("word", "use"):
            if token.part in _PREPOSITIONS and first.part == "word":
                break
            continue
        could_be = token.part == "use" or (
            token.term in words.verbs and not token.code and not _is_noun(token)
        )
        agrees = (
            noun
            and (noun.code or noun.plural != token.plural)
            and not token.lower.endswith(("ing", "ed"))
        )
        if could_be and agrees and after.part not in JOINS | {"use", "of"}:
            sure = token.part == "use" or token.term in words.plain_verbs or not token.plural
            if sure or after.part in DETERMINERS:
                return at
        noun = token
    return -1


def is_verb(tokens: list[Token], at: int, predicate: int, copula: bool, words: Vocabulary) -> bool:
    """Whether a word is the verb of a clause that has none so far."""
    token, before, after = tokens[at], tokens[at - 1] if at else END, following(tokens, at)
    known, lower = token.term in words.verbs, token.lower
    if token.code or before.part in ("the", "all") or _is_noun(token):
        return False
    if token.part == "use":
        return True
    if copula:
        return lower.endswith("ed") or (known and not lower.endswith(("s", "ing", "e")))
    if lower.endswith("ly") and not known:
        return False
    has_object = after is not END and (known or after.part in DETERMINERS)
    if before.part in ("avoid", "prefer", "curb", "omit") or before.lower == "no":
        return lower.endswith("ing") and has_object
    if at == predicate or (before.part in ("must", "never", "always") and not token.plural):
        return known or not (token.named or (after is END and before.part == "always"))
    if (lower.endswith("ed") and not lower.endswith(("eed", "embed", "shred"))) or token.plural:
        return known and 0 <= predicate < at
    return has_object


def following(tokens: list[Token], at: int) -> Token:
    return tokens[at + 1] if at + 1 < len(tokens) else END


def _is_noun(token: Token) -> bool:
    """A noun can share its term with a verb: "validation", "deployment"."""
    return token.lower.endswith(_NOUN_ENDINGS) and token.lower != "reference"
