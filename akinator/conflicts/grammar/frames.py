"""A frame is one clause, read: who does what to which thing, and whether that is wanted."""

from typing import Literal

from msgspec import Struct, field

from akinator.conflicts.grammar.claims import Force
from akinator.conflicts.grammar.tokens import Token

# A noun with the words that describe it: "row lock".
Noun = list[Token]

# What a noun is to the clause. "which" is a relative clause. No phrase has the role "verb": it is
# for `stances`, which keeps the verb beside the nouns.
NounRole = Literal[
    "verb",
    "thing",
    "actor",
    "means",
    "place",
    "purpose",
    "when",
    "which",
    "unless",
    "without",
    "outside",
]


class Phrase(Struct, gc=False):
    """Nouns in one role. Several nouns are a list: "in tests and scripts"."""

    role: NounRole
    nouns: list[Noun]
    preposition: str = ""
    # The word "only" restricts it.
    only: bool = False


class Frame(Struct, gc=False):
    """The phrases and verbs of a clause, and what its function words said about them."""

    phrases: list[Phrase] = field(default_factory=list)
    verbs: list[Token] = field(default_factory=list)
    # A verb such as "use", which says no more than "have this", and is not among `verbs`.
    light_verb: str = ""
    wanted: bool = True
    force: Force = Force.PLAIN
    # It has a subject and no modal verb, so it may be no demand at all.
    describes: bool = False
    # It says itself whether the thing is wanted, so a heading cannot turn it round.
    explicit: bool = False
    # It may have been misread.
    shaky: bool = False

    # Each of these is set by the words beside it.
    copula: bool = False  # is, be
    excess: bool = False  # needless
    hedged: bool = False  # when needed
    mild: bool = False  # avoid
    modal: bool = False  # must, should, is required
    refers_back: bool = False  # it, them
    says_only: bool = False  # only
    sparing: bool = False  # use it sparingly
    sweeping: bool = False  # all, every

    @property
    def has_verb(self) -> bool:
        return bool(self.verbs or self.light_verb)

    @property
    def is_bare_noun(self) -> bool:
        """Whether it only names things, as the item "Small functions" does."""
        return not (self.verbs or self.light_verb or self.modal)

    @property
    def says_write(self) -> bool:
        """Whether its light verb is a form of "write"."""
        return self.light_verb.startswith("writ")

    def phrases_in(self, *roles: NounRole) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.role in roles]

    def phrases_except(self, role: NounRole) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.role != role]

    def nouns(self, role: NounRole) -> list[Noun]:
        """Return the nouns of all the phrases in a role."""
        nouns = []
        for phrase in self.phrases:
            if phrase.role == role:
                nouns += phrase.nouns
        return nouns

    def tokens(self, role: NounRole) -> list[Token]:
        """Return the words of all the nouns in a role."""
        tokens = []
        for noun in self.nouns(role):
            tokens += noun
        return tokens

    def has_preposition(self, *prepositions: str) -> bool:
        return any(phrase.preposition in prepositions for phrase in self.phrases)
