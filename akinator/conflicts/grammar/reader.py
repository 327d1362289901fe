"""Reads one clause into a frame, in one pass from left to right."""

from msgspec.structs import replace

from akinator.conflicts.grammar import mood, syntax
from akinator.conflicts.grammar.frames import Frame, Noun, Phrase
from akinator.conflicts.grammar.normalize import tidy
from akinator.conflicts.grammar.syntax import JOINS, SUBORDINATE, following
from akinator.conflicts.grammar.tokens import END, Token
from akinator.conflicts.grammar.types import Force
from akinator.conflicts.grammar.vocabulary import Vocabulary

_ROLES = {"for": "purpose", "per": "purpose", "order": "when", "that": "which"} | {
    it: it for it in ("place", "means", "when", "unless", "without", "outside")
}
_SKIPPED = frozenset(("the", "filler", "most", "least", "less", "more", ":", ")"))
_ALSO_NOUNS = frozenset(("write", "writes", "set", "sets"))
_MANNERS = frozenset(
    ("together", "early", "late", "open", "alone", "forever", "repeatedly", "silently", "blindly")
)
_INSTRUMENTAL = frozenset(("use", "utilize", "leverage", "employ", "implement"))


def read(tokens: list[Token], words: Vocabulary) -> Frame:
    reader = _Reader(tokens, words)
    for at, token in enumerate(tokens):
        if at == reader.predicate:
            reader.end_subject()
        if token.part in ("word", "use"):
            reader.word(at, token)
        else:
            reader.function_word(at, token)
    reader.frame.describes = reader.predicate >= 0 and not reader.frame.modal
    return tidy(reader.frame, words)


class _Reader:
    def __init__(self, tokens: list[Token], words: Vocabulary) -> None:
        self.tokens, self.words, self.frame = tokens, words, Frame()
        self.predicate = syntax.predicate(tokens, words)
        self.only = False  # an "only" waits for the phrase that it restricts
        self.subordinate = False  # inside "when…" or "that…", whose own grammar is not followed
        self._open("thing")

    def _open(self, role: str, word: str = "") -> None:
        self.noun: Noun = []
        self.phrase = Phrase(role, [self.noun], word, self.only)
        self.frame.phrases.append(self.phrase)
        self.only = False
        self.insert = -1  # after "of", where the next word goes so that the head stays last

    def _add(self, token: Token) -> None:
        if self.only and not self.noun:
            self.phrase.only, self.only = True, False
        if self.insert < 0:
            self.noun.append(token)
        else:
            self.noun.insert(self.insert, token)
            self.insert += 1

    def _next_item(self) -> None:
        if self.noun:  # in "the size of classes and methods", both are sizes
            self.noun, self.insert = (self.noun[self.insert :], 0) if self.insert > 0 else ([], -1)
            self.phrase.nouns.append(self.noun)

    def end_subject(self) -> None:
        self.subordinate = False
        for phrase in self.frame.phrases:
            if phrase.role == "thing":
                phrase.role = "actor"
        self._open("thing")

    def word(self, at: int, token: Token) -> None:
        if (
            not self.noun
            and self.phrase.role == "thing"
            and at >= self.predicate
            and self._is_verb(at, token)
        ):
            if at == 0 and token.lower in ("block", "deny"):
                mood.apply(self.frame, replace(token, part="avoid"))
            elif token.part == "use":
                self.frame.light = token.lower
            else:
                self.frame.verbs.append(token)
            return
        if (
            self.noun
            and self.noun[-1].plural
            and token.lower.endswith(("ing", "ed"))
            and at > self.predicate
        ):
            after = following(self.tokens, at)
            if after is not END and after.part not in JOINS:  # "comments explaining why"
                self.subordinate = True
                self._open("which")
        elif self.noun and token.lower in _MANNERS and following(self.tokens, at) is END:
            self._open("which")  # "never take both locks together" leaves each lock alone
        if token.part == "word" or token.lower in _ALSO_NOUNS:
            self._add(token)

    def _is_verb(self, at: int, token: Token) -> bool:
        if not self.frame.has_verb:
            if (
                len(self.phrase.nouns) > 1
                and not token.lower.endswith("ing")
                and token.part != "use"
            ):
                return False  # the next item in "avoid macros and type prefixes"
            return syntax.is_verb(self.tokens, at, self.predicate, self.frame.copula, self.words)
        second = (
            self.tokens[at - 1].part in JOINS and len(self.phrase.nouns) == 1
        )  # "never log or print secrets"
        return second and token.term in self.words.verbs and not token.code

    def function_word(self, at: int, token: Token) -> None:
        part, frame, after = token.part, self.frame, following(self.tokens, at)
        if (
            token.lower in ("needed", "necessary", "required")
            and not frame.wanted
            and not self.subordinate
        ):
            frame.force = (
                Force.ALLOWED if after.part in ("end", "filler") else frame.force
            )  # "no lock is needed"
        elif (
            token.lower in ("necessary", "needed")
            and after.part == "word"
            and self.phrase.role == "thing"
        ):
            frame.shaky = True  # "create any necessary classes" may be none
        elif part == "excess" or (
            token.lower == "over" and at and self.tokens[at - 1].part in ("avoid", "never")
        ):
            frame.excess = True
        elif token.lower in ("optional", "off") and after.part == "word":
            self._add(token)
        elif part in _SKIPPED:
            pass
        elif part in JOINS:
            self._next_item()
        elif part in _ROLES:
            self._preposition(at, token, after)
        elif part == "resume":
            self.subordinate = False
            self._open("thing")
        elif part == "of":
            self.insert = 0 if self.noun else -1
        elif part == "only":
            closes = (
                after is END
                or after.part in (",", "and")
                or (token.lower == "exclusively" and after.part == "for")
            )
            self.phrase.only |= closes
            self.only, frame.says_only = not closes, True
        elif token.lower == "twice":
            self._open("which")
            self._add(token)
        elif part == "number" or (
            token.lower == "any" and (after is END or after.part in (",", "place", "or"))
        ):
            self._add(token)
        elif part == "all":
            frame.sweeping |= token.lower != "any" and (
                not self.subordinate or self.phrase.word in ("before", "after")
            )
        elif part == "it":
            frame.refers_back |= not self.subordinate
        elif part == "harm":
            frame.shaky = True
        else:
            self._mood(token)

    def _preposition(self, at: int, token: Token, after: Token) -> None:
        role, frame = _ROLES[token.part], self.frame
        if token.lower == "as" and at < self.predicate:
            return
        if token.lower == "using" and not (frame.has_verb or self.phrase.nouns[0]):
            frame.light = token.lower  # "avoid using"
            return
        if token.lower == "to" and self._is_infinitive(after):
            if not (frame.has_verb or self.noun):
                return
            if not frame.verbs or after.term in self.words.plain_verbs:
                role = "purpose"
        if role not in ("which", "unless") and (
            self.subordinate or self.phrase.role in ("unless", "without")
        ):
            return
        self.subordinate = token.part in SUBORDINATE
        self._open(role, token.lower)
        if token.part == "order":
            self._add(token)

    def _is_infinitive(self, token: Token) -> bool:
        unlisted = self.frame.light in _INSTRUMENTAL and token.part == "word" and not token.named
        return not token.plural and (
            token.part == "use" or token.term in self.words.verbs or unlisted
        )

    def _mood(self, token: Token) -> None:
        part, frame = token.part, self.frame
        in_noun = bool(self.noun) or self.phrase.role != "thing"
        if self.subordinate and part not in ("hedge", "sometimes", "always"):
            if part == "never":
                self._add(Token("word", "not", token.text, token.lower))
        elif (
            in_noun and part == "omit" and token.lower.endswith(("ed", "off", "false"))
        ):  # "keep it disabled"
            frame.wanted = not frame.wanted
        elif in_noun and (
            part in ("omit", "avoid", "prefer", "may", "ensure") or token.lower.startswith("limit")
        ):
            self._add(token)  # "the size limit"
        elif token.lower in ("nor", "no") and not frame.wanted and (self.noun or frame.has_verb):
            self._next_item()
        else:
            frame.sweeping |= token.lower == "no" and self.predicate > 0
            frame.shaky |= (
                part == "curb" and len(self.phrase.nouns) > 1
            )  # it may hold for one item only
            mood.apply(frame, token)
