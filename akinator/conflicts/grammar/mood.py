"""Apply "never", "must", "prefer" and their like to a frame."""

from akinator.conflicts.grammar.claims import Force
from akinator.conflicts.grammar.frames import Frame
from akinator.conflicts.grammar.parts import Part
from akinator.conflicts.grammar.tokens import Token

_NEGATIVE = frozenset(["never", "avoid", "banned", "curb", "omit", "optional"])
_EXPLICIT = frozenset(["never", "avoid", "banned", "always", "must", "prefer", "needed", "curb"])
# These go by spelling, since the milder "should" and "do not" have the same parts.
_ABSOLUTE_WORDS = frozenset(["must", "shall", "never", "must not"])
_FORCES: dict[Part, Force] = {
    "always": Force.ABSOLUTE,
    "needed": Force.ABSOLUTE,
    "prefer": Force.SOFT,
    "preferred": Force.SOFT,
    "hedge": Force.SOFT,
    "curb": Force.SOFT,
    "sometimes": Force.SOFT,
    "may": Force.ALLOWED,
    "allowed": Force.ALLOWED,
    "optional": Force.ALLOWED,
}


def apply(frame: Frame, token: Token) -> None:
    """Change the frame as the word says."""
    part = token.part
    if part == "be":
        frame.copula = True
        return
    frame.modal = True
    if part in _NEGATIVE:
        # Two negatives cancel: "never skip the lock".
        frame.wanted = not frame.wanted
    if part in _EXPLICIT and token.lower != "not":
        frame.explicit = True
    if part == "avoid":
        frame.mild = True
    elif part == "sometimes":
        frame.hedged = True
    elif part == "curb" and frame.light_verb and not frame.wanted:
        frame.sparing = True

    frame.force = _force_after(frame.force, token)
    # "Not allowed" forbids, while "may skip" only waives.
    if frame.force == Force.ALLOWED and not frame.wanted and part not in ("optional", "omit"):
        frame.force = Force.PLAIN


def _force_after(force: Force, token: Token) -> Force:
    """Return a frame's force once it has taken in the word."""
    own = _FORCES.get(token.part)
    if own is None:
        if force == Force.PLAIN and token.lower in _ABSOLUTE_WORDS:
            return Force.ABSOLUTE
        return force
    # A hedge is never taken back: "where possible, always ..." stays soft.
    if force == Force.SOFT:
        return min(force, own)
    return own
