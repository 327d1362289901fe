"""What a comparison finds, and what its score means."""

from typing import Literal

from msgspec import Struct

# "polarity"     one wants a thing and the other forbids it
# "preference"   one wants A rather than B, and the other B rather than A
# "alternative"  they pick different rivals for one job
# "limit"        they bound one quantity differently
# "stated"       their claims in frontmatter differ
ClashKind = Literal["polarity", "preference", "alternative", "limit", "stated"]

# The two ends of the scale.
UNRELATED = 0.0
NO_DOUBT = 1.0

# The thresholds. From this score on, a clash is a weaker match. Below it, it is dropped.
POSSIBLE = 0.25
# From here on it is a conflict.
CERTAIN = 0.7
# From here on it stays one even if the two mandates stand under unrelated headings.
FIRM = 0.9
# From here on it stays one even within one file.
FLAT = 0.99


class Clash(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Why two claims cannot both hold. The stronger of two clashes is the greater."""

    # It ranks clashes, and is not a probability.
    score: float
    kind: ClashKind
    # The terms that it is about. Clashes of one kind and topic are repeats of one disagreement.
    topic: str
    reason: str

    @property
    def certain(self) -> bool:
        """Whether it is a conflict, and not only a weaker match."""
        return self.score >= CERTAIN

    def doubted(self, factor: float, doubt: str) -> "Clash":
        """Return it with its score lowered. A weaker match keeps the one doubt that it names."""
        reason = self.reason
        if self.certain:
            reason += f", though {doubt}"
        return Clash(self.score * factor, self.kind, self.topic, reason)

    def confirmed(self, decision: str) -> "Clash":
        """Return it as the conflict that a decision has made of it."""
        return Clash(CERTAIN, self.kind, self.topic, f"{self.reason} (confirmed in {decision})")


class StanceFit(Struct, frozen=True, gc=False):
    """The answer to one question about two stances: a score, and the doubt that lowered it."""

    score: float
    doubt: str = ""
