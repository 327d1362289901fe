"""Tell verbs from nouns. There is no tagger: position, endings and the lists of verbs decide."""

from akinator.conflicts.grammar.parts import DETERMINERS, JOINS, SUBORDINATE
from akinator.conflicts.grammar.tokens import END, Token, following, has_part, preceding
from akinator.conflicts.grammar.vocabulary import Vocabulary

# Where the predicate of an imperative starts. It has no subject, so this is before every token.
IMPERATIVE = -1

# The parts that start a predicate when they follow a noun: "tests must", "locks are".
_AUXILIARIES = frozenset("must be never may always banned needed allowed optional avoid".split())
_PREPOSITIONS = SUBORDINATE | {"for", "per", "place", "means", "without", "outside"}
_NOUN_ENDINGS = ("ation", "action", "ption", "yment", "ance", "ence")
_LONGEST_SUBJECT = 10


def predicate_start(tokens: list[Token], words: Vocabulary) -> int:
    """Return the position at which a clause's subject has ended, or IMPERATIVE."""
    parts = [token.part for token in tokens]
    start = parts.index("resume") + 1 if "resume" in parts else 0
    in_subject = False
    for at in range(start, len(tokens)):
        token = tokens[at]
        if not in_subject:
            if _opens_imperative(tokens, start, at):
                return IMPERATIVE
            in_subject = token.part in ("word", "use") or token.lower in ("you", "we")
        elif token.part in _AUXILIARIES and token.lower != "no":
            return at
        elif token.part in SUBORDINATE:
            # The subject goes on in "jobs that write must ...".
            if token.part != "unless" and "must" in parts[at:]:
                return parts.index("must", at)
            break
    if start == len(tokens) or not _may_open_subject(tokens, start, words):
        return IMPERATIVE
    return _agreeing_verb(tokens, start, words)


def _opens_imperative(tokens: list[Token], start: int, at: int) -> bool:
    """Return whether a word that no noun precedes shows the clause to have no subject."""
    token = tokens[at]
    if token.part == "never":
        # "No job may ..." has a subject.
        return token.lower not in ("no", "none")
    if token.part != "use":
        return token.part in ("avoid", "prefer")
    # A light verb is a noun in "writes must ...", "use of ..." and "every write ...".
    if token.lower.endswith(("s", "ing")) or following(tokens, at).part == "of":
        return False
    return not has_part(tokens[start:at], "all")


def _may_open_subject(tokens: list[Token], start: int, words: Vocabulary) -> bool:
    """Return whether the first word of a clause can be part of a subject."""
    first = tokens[start]
    if first.part != "word":
        return first.part in ("all", "the", "only", "never", "ensure")
    if first.term not in words.verbs or first.plural or _has_noun_ending(first):
        return True
    if first.term in words.plain_verbs:
        return False
    # A word that is both verb and noun opens a subject only as in "test names start with ...".
    ahead = tokens[start + 1 : start + 4]
    return len(ahead) == 3 and ahead[0].plural and ahead[1].part in ("word", "use")


def _agreeing_verb(tokens: list[Token], start: int, words: Vocabulary) -> int:
    """Return the position of the verb in "every write takes the lock", or IMPERATIVE."""
    noun = None
    for at in range(start, min(len(tokens) - 1, start + _LONGEST_SUBJECT)):
        token = tokens[at]
        if token.part in ("word", "use"):
            if noun and _is_verb_of(noun, token, tokens[at + 1], words):
                return at
            noun = token
        elif token.part in _PREPOSITIONS and tokens[start].part == "word":
            break
    return IMPERATIVE


def _is_verb_of(noun: Token, token: Token, after: Token, words: Vocabulary) -> bool:
    """Return whether the token is a verb in the present tense, with the noun as its subject."""
    is_light = token.part == "use"
    if not is_light and (token.term not in words.verbs or token.code or _has_noun_ending(token)):
        return False
    # Just one of the two ends in "s": "services share", "a service shares". Code has no number.
    if noun.plural == token.plural and not noun.code:
        return False
    if token.lower.endswith(("ing", "ed")) or after.part in JOINS or after.part in ("use", "of"):
        return False
    if is_light or token.term in words.plain_verbs or not token.plural:
        return True
    # "Audit logs" is a noun, unless an object follows.
    return after.part in DETERMINERS


def is_verb(
    tokens: list[Token], at: int, words: Vocabulary, *, predicate: int, after_copula: bool
) -> bool:
    """Return whether a word is the verb of a clause that has none so far."""
    token = tokens[at]
    before = preceding(tokens, at)
    if token.code or before.part in ("the", "all") or _has_noun_ending(token):
        return False
    if token.part == "use":
        return True
    is_listed = token.term in words.verbs
    if after_copula:
        return _is_participle(token, is_listed=is_listed)
    if token.lower.endswith("ly") and not is_listed:
        return False

    after = following(tokens, at)
    has_object = after is not END and (is_listed or after.part in DETERMINERS)
    if before.part in ("avoid", "prefer", "curb", "omit") or before.lower == "no":
        # "Avoid logging secrets" has a verb, and "avoid logging" has a thing.
        return token.lower.endswith("ing") and has_object
    if at == predicate or (before.part in ("must", "never", "always") and not token.plural):
        # Only a verb fits here, so an unlisted word is one too, except in "always HTTPS".
        stands_alone = after is END and before.part == "always"
        return is_listed or not (token.named or stands_alone)
    if _is_past(token) or token.plural:
        # An inflected verb needs a subject before it.
        return is_listed and IMPERATIVE < predicate < at
    return has_object


def _is_participle(token: Token, *, is_listed: bool) -> bool:
    """Return whether a word after "is" is a verb: "is logged", "is kept"."""
    if token.lower.endswith("ed"):
        return True
    return is_listed and not token.lower.endswith(("s", "ing", "e"))


def _is_past(token: Token) -> bool:
    return token.lower.endswith("ed") and not token.lower.endswith(("eed", "embed", "shred"))


def _has_noun_ending(token: Token) -> bool:
    """Return whether it is spelled as a noun, though it may share a verb's term: "validation"."""
    return token.lower.endswith(_NOUN_ENDINGS) and token.lower != "reference"
