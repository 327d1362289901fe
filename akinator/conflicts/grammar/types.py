"""What a mandate can claim, and what comparing two claims can find."""

from enum import IntEnum

from msgspec import Struct

Terms = frozenset[str]
NONE: Terms = frozenset()


class Force(IntEnum):
    """How hard a mandate presses."""

    ALLOWED = 0  # may, optional
    SOFT = 1  # prefer, sparingly, where possible
    PLAIN = 2  # a bare imperative
    ABSOLUTE = 3  # always, must, every


class _Claim(Struct, frozen=True, kw_only=True, array_like=True, gc=False):
    says: str  # the gist in the author's words, for reasons
    force: Force = Force.PLAIN
    when: Terms = NONE
    unless: Terms = NONE
    settings: Terms = NONE  # the languages and environments that it names
    under: Terms = NONE  # the topic of its heading, which may narrow it without saying so
    shaky: bool = False  # the sentence may have been misread, or may only describe


class Stance(_Claim, frozen=True, kw_only=True, tag=0):
    """Something is wanted, or is not: "never take the row lock in backfills"."""

    wanted: bool
    action: str  # empty for verbs such as "use", which add nothing
    thing: Terms
    head: str  # the noun in `thing` that the rest describes
    actor: Terms = NONE
    means: Terms = NONE  # with, through
    place: Terms = NONE  # in, to, from
    purpose: Terms = NONE  # for
    case: Terms = (
        NONE  # the circumstances that it is limited to: actor, place, purpose and conditions
    )
    terms: Terms = NONE  # all of the above
    heads: Terms = NONE  # what it asks to be used or done, with the broader kinds of each
    rival: Terms = NONE  # the other half of "this rather than that"
    excess: bool = False  # "avoid needless X" is about degree
    mild: bool = False  # "avoid" leaves room that "never" does not
    sweeping: bool = False  # it says "all" or "every"
    names: Terms = NONE  # the terms that are written as names
    code: bool = False  # the head is in backticks


class Choice(_Claim, frozen=True, kw_only=True, tag=1):
    """One of several ways that exclude each other is picked for a subject: "name files in kebab-case"."""

    among: str  # a line of the vocabulary, or "way" or "actor" for picks that it does not know
    picked: Terms
    subject: Terms
    sole: bool = False  # it says "only"
    named: bool = False  # what it picks is a name or a path
    action: str = ""
    role: str = ""  # the part of the sentence that holds the pick; "route" after "through"


class Limit(_Claim, frozen=True, kw_only=True, tag=2):
    """A quantity is bounded: "functions have at most 20 lines". An exact value has both bounds."""

    subject: Terms
    unit: str
    low: float | None
    high: float | None
    scale: float = 1  # the unit as written, in the smallest of its kind
    counted: str = ""
    leeway: tuple[float, float] | None = (
        None  # a bound that is given as a range: "at most 80 to 100"
    )


class Stated(_Claim, frozen=True, kw_only=True, tag=3):
    """A claim written out in frontmatter, which is compared exactly."""

    subject: str
    relation: str
    values: Terms = NONE
    low: float | None = None
    high: float | None = None
    unit: str = ""


Claim = Stance | Choice | Limit | Stated

# What a verdict's score means. Below FLOOR it is dropped, and below CERTAIN it is only possible.
FLOOR = 0.25
CERTAIN = 0.7
FIRM = 0.9  # it stands even if the two mandates are under unrelated headings
FLAT = 0.99  # it stands even within one file


class Verdict(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Why two claims clash. Verdicts with the same `kind` and `topic` are repeats of one disagreement."""

    score: float  # ranks verdicts; it is not a probability
    kind: str
    topic: str
    reason: str

    @property
    def certain(self) -> bool:
        return self.score >= CERTAIN
