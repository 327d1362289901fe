"""Read one clause into a frame, in one pass from left to right."""

from msgspec.structs import replace

from akinator.conflicts.grammar import mood, syntax
from akinator.conflicts.grammar.claims import Force
from akinator.conflicts.grammar.frames import Frame, Noun, NounRole, Phrase
from akinator.conflicts.grammar.normalize import normalize
from akinator.conflicts.grammar.parts import JOINS, SUBORDINATE, Part
from akinator.conflicts.grammar.tokens import END, Token, following, preceding
from akinator.conflicts.grammar.vocabulary import Vocabulary

# The role of the phrase that each part opens.
_ROLES: dict[Part, NounRole] = {
    "for": "purpose",
    "per": "purpose",
    "order": "when",
    "that": "which",
    "place": "place",
    "means": "means",
    "when": "when",
    "unless": "unless",
    "without": "without",
    "outside": "outside",
}
_SKIPPED = frozenset(["the", "filler", "most", "least", "less", "more", ":", ")"])
# Light verbs that are nouns too: "quota writes".
_ALSO_NOUNS = frozenset(["write", "writes", "set", "sets"])
_MANNERS = frozenset("together early late open alone forever repeatedly silently blindly".split())
# Light verbs after which "to" brings a purpose: "use a queue to decouple jobs".
_INSTRUMENTAL = frozenset(["use", "utilize", "leverage", "employ", "implement"])


def read(tokens: list[Token], words: Vocabulary) -> Frame:
    """Return the frame of a clause."""
    frame = _ClauseReader(tokens, words).read()
    normalize(frame, words)
    return frame


class _ClauseReader:
    """Adds each word to the noun that is open. Function words open phrases or set the mood."""

    def __init__(self, tokens: list[Token], words: Vocabulary) -> None:
        self._tokens = tokens
        self._words = words
        self._frame = Frame()
        self._predicate = syntax.predicate_start(tokens, words)
        # An "only" waits for the phrase that it restricts.
        self._only_pending = False
        # Inside "when ..." or "that ...", whose own grammar is not followed.
        self._subordinate = False
        self._open_phrase("thing")

    def read(self) -> Frame:
        for at, token in enumerate(self._tokens):
            if at == self._predicate:
                self._end_subject()
            if token.part in ("word", "use"):
                self._take_word(at, token)
            elif not self._take_qualifier(at, token):
                self._take_function_word(at, token)
        self._frame.describes = self._predicate != syntax.IMPERATIVE and not self._frame.modal
        return self._frame

    def _open_phrase(self, role: NounRole, preposition: str = "") -> None:
        self._noun: Noun = []
        self._phrase = Phrase(role, [self._noun], preposition, self._only_pending)
        self._frame.phrases.append(self._phrase)
        self._only_pending = False
        # After "of", words go in here to keep the head last: "size of files" is "files size".
        self._insert_at: int | None = None

    def _add_to_noun(self, token: Token) -> None:
        if self._only_pending and not self._noun:
            self._phrase.only = True
            self._only_pending = False
        if self._insert_at is None:
            self._noun.append(token)
        else:
            self._noun.insert(self._insert_at, token)
            self._insert_at += 1

    def _open_next_noun(self) -> None:
        if not self._noun:
            return
        if self._insert_at:
            # In "the size of classes and methods", both are sizes.
            self._noun = self._noun[self._insert_at :]
            self._insert_at = 0
        else:
            self._noun = []
            self._insert_at = None
        self._phrase.nouns.append(self._noun)

    def _resume_main_clause(self) -> None:
        self._subordinate = False
        self._open_phrase("thing")

    def _end_subject(self) -> None:
        """Make the actor of what was read as the thing so far."""
        for phrase in self._frame.phrases_in("thing"):
            phrase.role = "actor"
        self._resume_main_clause()

    def _take_word(self, at: int, token: Token) -> None:
        if self._noun:
            self._end_noun_before(at, token)
        elif self._is_verb(at, token):
            self._take_verb(at, token)
            return
        if token.part == "word" or token.lower in _ALSO_NOUNS:
            self._add_to_noun(token)

    def _end_noun_before(self, at: int, token: Token) -> None:
        """Open a relative clause if the word narrows the noun before it, and is no part of it."""
        is_participle = token.lower.endswith(("ing", "ed"))
        if is_participle and self._noun[-1].plural and at > self._predicate:
            # "Comments explaining why"
            after = following(self._tokens, at)
            if after is not END and after.part not in JOINS:
                self._subordinate = True
                self._open_phrase("which")
        elif token.lower in _MANNERS and following(self._tokens, at) is END:
            # "Never take both locks together" leaves each lock alone.
            self._open_phrase("which")

    def _is_verb(self, at: int, token: Token) -> bool:
        if self._phrase.role != "thing" or at < self._predicate:
            return False
        in_list = len(self._phrase.nouns) > 1
        if self._frame.has_verb:
            # The second verb of "never log or print secrets".
            follows_join = self._tokens[at - 1].part in JOINS and not in_list
            return follows_join and token.term in self._words.verbs and not token.code
        if in_list and token.part != "use" and not token.lower.endswith("ing"):
            # The next item of "avoid macros and type prefixes".
            return False
        return syntax.is_verb(
            self._tokens,
            at,
            self._words,
            predicate=self._predicate,
            after_copula=self._frame.copula,
        )

    def _take_verb(self, at: int, token: Token) -> None:
        if at == 0 and token.lower in ("block", "deny"):
            mood.apply(self._frame, replace(token, part="avoid"))
        elif token.part == "use":
            self._frame.light_verb = token.lower
        else:
            self._frame.verbs.append(token)

    def _take_qualifier(self, at: int, token: Token) -> bool:
        """Take a word whose neighbours give it another sense. Return whether it was one."""
        if token.lower in ("needed", "necessary", "required"):
            return self._take_need(token, following(self._tokens, at))
        if token.lower == "over" and preceding(self._tokens, at).part in ("avoid", "never"):
            # "Avoid over-engineering"
            self._frame.excess = True
            return True
        if token.lower in ("optional", "off") and following(self._tokens, at).part == "word":
            # "Optional chaining"
            self._add_to_noun(token)
            return True
        if token.lower == "any" and following(self._tokens, at).part in ("end", ",", "place", "or"):
            # With no noun after it, this is the type: "never use any".
            self._add_to_noun(token)
            return True
        return False

    def _take_need(self, token: Token, after: Token) -> bool:
        """Take "needed" and its like where they demand nothing. Return whether that is so here."""
        if not self._frame.wanted and not self._subordinate:
            # "No lock is needed" waives the lock, and does not forbid it.
            if after.part in ("end", "filler"):
                self._frame.force = Force.ALLOWED
            return True
        if token.lower != "required" and after.part == "word" and self._phrase.role == "thing":
            # "Create any necessary classes" may mean none.
            self._frame.shaky = True
            return True
        return False

    def _take_function_word(self, at: int, token: Token) -> None:
        part = token.part
        if part in _SKIPPED:
            return
        if part in JOINS:
            self._open_next_noun()
        elif part in _ROLES:
            self._take_preposition(at, token)
        elif part == "resume":
            self._resume_main_clause()
        elif part == "of":
            self._insert_at = 0 if self._noun else None
        elif part == "only":
            self._take_only(token, following(self._tokens, at))
        elif part == "number":
            self._take_number(token)
        elif part == "all":
            self._take_all(token)
        elif part == "it":
            self._frame.refers_back |= not self._subordinate
        elif part == "excess":
            self._frame.excess = True
        elif part == "harm":
            self._frame.shaky = True
        else:
            self._take_mood(token)

    def _take_only(self, token: Token, after: Token) -> None:
        """Restrict the phrase before it, as in "use HTTPS only", or else the phrase after it."""
        self._frame.says_only = True
        is_exclusively_for = token.lower == "exclusively" and after.part == "for"
        looks_back = after.part in ("end", ",", "and") or is_exclusively_for
        self._phrase.only |= looks_back
        self._only_pending = not looks_back

    def _take_number(self, token: Token) -> None:
        if token.lower == "twice":
            # "Never send a message twice" leaves messages alone.
            self._open_phrase("which")
        self._add_to_noun(token)

    def _take_all(self, token: Token) -> None:
        if token.lower == "any":
            return
        # In a condition it widens the demand only as in "before every commit".
        if not self._subordinate or self._phrase.preposition in ("before", "after"):
            self._frame.sweeping = True

    def _take_preposition(self, at: int, token: Token) -> None:
        frame = self._frame
        role = _ROLES[token.part]
        if token.lower == "as" and at < self._predicate:
            return
        if token.lower == "using" and not (frame.has_verb or self._phrase.nouns[0]):
            # "Avoid using"
            frame.light_verb = token.lower
            return
        after = following(self._tokens, at)
        if token.lower == "to" and self._is_infinitive(after):
            # In "it is forbidden to log", the verb is still to come.
            if not (frame.has_verb or self._noun):
                return
            if not frame.verbs or after.term in self._words.plain_verbs:
                role = "purpose"
        # A condition or an exception stays one phrase, whatever prepositions it holds.
        is_inside = self._subordinate or self._phrase.role in ("unless", "without")
        if is_inside and role not in ("which", "unless"):
            return
        self._subordinate = token.part in SUBORDINATE
        self._open_phrase(role, token.lower)
        if token.part == "order":
            # "Before" and "after" are opposites, so the word itself is part of the claim.
            self._add_to_noun(token)

    def _is_infinitive(self, token: Token) -> bool:
        """Return whether a word after "to" is a verb."""
        if token.plural:
            return False
        if token.part == "use" or token.term in self._words.verbs:
            return True
        return self._frame.light_verb in _INSTRUMENTAL and token.part == "word" and not token.named

    def _take_mood(self, token: Token) -> None:
        """Apply a word such as "never" to the frame, unless it belongs to a condition or a noun."""
        frame = self._frame
        if self._subordinate and token.part not in ("hedge", "sometimes", "always"):
            if token.part == "never":
                self._add_to_noun(Token("word", "not", token.text, token.lower))
            return
        if self._noun or self._phrase.role != "thing":
            if token.part == "omit" and token.lower.endswith(("ed", "off", "false")):
                # "Keep the cache disabled"
                frame.wanted = not frame.wanted
                return
            if _can_end_noun(token):
                self._add_to_noun(token)
                return
        if token.lower in ("nor", "no") and not frame.wanted and (self._noun or frame.has_verb):
            # "No globals, no singletons" lists two bans, which do not cancel.
            self._open_next_noun()
            return
        if token.lower == "no" and self._predicate > 0:
            frame.sweeping = True
        if token.part == "curb" and len(self._phrase.nouns) > 1:
            # At the end of a list, "sparingly" may hold for the last item only.
            frame.shaky = True
        mood.apply(frame, token)


def _can_end_noun(token: Token) -> bool:
    """Return whether a word of mood is also a noun: "the size limit", "a cache bypass"."""
    if token.part in ("omit", "avoid", "prefer", "may", "ensure"):
        return True
    return token.lower.startswith("limit")
