"""The four kinds of claim that a mandate can make.

A term is the one spelling that the vocabulary gives to all the words of one meaning.
"""

from enum import IntEnum
from typing import Literal

from msgspec import Struct

Terms = frozenset[str]
NO_TERMS: Terms = frozenset()

# The exception in "unless necessary", which names no case.
UNNAMED_EXCEPTION: Terms = frozenset(["…"])
# Stands among the conditions of a ban that has a relative clause: "no tests that sleep".
RELATIVE_CLAUSE = "which"

# What `Choice.among` holds when the vocabulary does not list the pick among any rivals.
ANY_WAY = "way"
ANY_ACTOR = "actor"
UNLISTED = (ANY_WAY, ANY_ACTOR)
# The pick in "query the database directly".
DIRECT = "direct"

Relation = Literal["is", "not", "min", "max"]
# What a mandate stands in. A "rule" is the ledger's own. The other two are *prose*, which mixes
# orders with much else: a "guide" is another tool's file, and a "decision" is an ADR.
Genre = Literal["rule", "guide", "decision"]


class Force(IntEnum):
    """How hard a mandate presses."""

    ALLOWED = 0  # may, optional
    SOFT = 1  # prefer, sparingly, where possible
    PLAIN = 2  # a bare imperative
    ABSOLUTE = 3  # always, must, every


class ValueRange(Struct, frozen=True, gc=False):
    """The values from `low` to `high`, both included. None leaves that end open."""

    low: float | None
    high: float | None

    def lies_below(self, other: "ValueRange") -> bool:
        """Return whether it ends before the other starts."""
        if self.high is None or other.low is None:
            return False
        return self.high < other.low

    def excludes(self, other: "ValueRange") -> bool:
        """Return whether no value lies in both."""
        return self.lies_below(other) or other.lies_below(self)


class _Claim(Struct, frozen=True, kw_only=True, gc=False):
    """What all kinds of claim have."""

    # The gist in the author's words, which a report quotes.
    says: str
    force: Force = Force.PLAIN
    # Its conditions and its exceptions.
    when: Terms = NO_TERMS
    unless: Terms = NO_TERMS
    # The languages and environments that it names.
    settings: Terms = NO_TERMS
    # The topic of its heading, which may narrow it without saying so.
    section: Terms = NO_TERMS
    # The sentence may have been misread, or may only describe.
    shaky: bool = False
    genre: Genre = "rule"
    # It is prose with no verb that orders, so it takes much of its sense from its heading.
    terse: bool = False


class Stance(_Claim, frozen=True, kw_only=True):
    """Something is wanted (a demand) or is not (a ban): "never take the row lock in backfills"."""

    wanted: bool
    # The verb. It is empty for verbs such as "use", which add nothing.
    action: str
    thing: Terms
    # The noun in `thing` that the other words describe: "lock" in "row lock".
    head: str
    actor: Terms = NO_TERMS
    means: Terms = NO_TERMS  # with, through
    place: Terms = NO_TERMS  # in, to, from
    purpose: Terms = NO_TERMS  # for
    # The circumstances that it is limited to: actor, place, purpose and conditions.
    case: Terms = NO_TERMS
    # All of the above, with the broader kinds of each: "password" brings "secret".
    terms: Terms = NO_TERMS
    # The verb and the heads of thing, means and place, also with their broader kinds.
    heads: Terms = NO_TERMS
    # The other half of "this rather than that".
    rival: Terms = NO_TERMS
    # It is about degree: "avoid needless copies", "use it only when needed".
    excess: bool = False
    # It says "avoid", which leaves room that "never" does not.
    mild: bool = False
    # It says "all" or "every".
    sweeping: bool = False
    # Its thing is one of several: "labels" in "no loops, labels or jumps".
    listed: bool = False
    # The terms that are written as names.
    names: Terms = NO_TERMS
    # The head as it is spelled, if it is in backticks.
    code: str = ""


class Choice(_Claim, frozen=True, kw_only=True):
    """One of several rival ways is picked for a subject: "name files in kebab-case"."""

    # The name of a rivalry in the vocabulary, or one of UNLISTED.
    among: str
    picked: Terms
    subject: Terms
    # It says "only".
    exclusive: bool = False
    # The pick is a name or a path.
    named: bool = False
    action: str = ""
    # The role of the phrase that holds the pick, or "route" after "through" and "via".
    role: str = ""


class Limit(_Claim, frozen=True, kw_only=True):
    """A quantity is bounded: "functions have at most 20 lines". An exact value has both bounds."""

    subject: Terms
    # The kind of unit, such as "time". The bounds are in the smallest unit of that kind.
    unit: str
    low: float | None
    high: float | None
    # The size of the unit that the author wrote: 1,000 for seconds.
    scale: float = 1
    # What a number without a unit counts: "parameters".
    counted: str = ""
    # A single bound that is given as a range: "at most 80 to 100".
    leeway: ValueRange | None = None


class Stated(_Claim, frozen=True, kw_only=True):
    """A claim written out in frontmatter, which is compared exactly."""

    subject: str
    relation: Relation
    values: Terms = NO_TERMS
    low: float | None = None
    high: float | None = None
    unit: str = ""


Claim = Stance | Choice | Limit | Stated
Claims = tuple[Claim, ...]
