"""A frame is one clause, read: who does what to which thing, where, how and when, and whether that is wanted."""

from msgspec import Struct, field

from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.types import Force

Noun = list[Token]


class Phrase(Struct, gc=False):
    """Nouns in one role. Several nouns are a list: "in tests and scripts"."""

    role: str  # thing, actor, means, place, purpose, when, which, unless, without or outside
    nouns: list[Noun]
    word: str = ""  # the preposition
    only: bool = False


class Frame(Struct, gc=False):
    phrases: list[Phrase] = field(default_factory=list)
    verbs: list[Token] = field(default_factory=list)
    light: str = ""  # a verb such as "use", which is not among `verbs`
    wanted: bool = True
    force: Force = Force.PLAIN
    copula: bool = False  # "is", "be"
    describes: bool = False  # a subject and no modal verb
    excess: bool = False  # "needless"
    hedged: bool = False  # "when needed"
    marked: bool = (
        False  # it says itself whether the thing is wanted, so a heading cannot turn it round
    )
    mild: bool = False  # "avoid"
    modal: bool = False  # "must", "should", "is required"
    refers_back: bool = False  # "it", "them"
    says_only: bool = False
    shaky: bool = False
    sparing: bool = False  # "use it sparingly"
    sweeping: bool = False  # "all", "every"

    @property
    def has_verb(self) -> bool:
        return bool(self.verbs or self.light)

    def nouns(self, role: str) -> list[Noun]:
        return [noun for phrase in self.phrases if phrase.role == role for noun in phrase.nouns]
