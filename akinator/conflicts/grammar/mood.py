"""What "never", "must", "prefer" and their like do to a frame. Two negatives cancel: "never skip the lock"."""

from akinator.conflicts.grammar.frames import Frame
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.types import Force

_NEGATIVE = frozenset(("never", "avoid", "banned", "curb", "omit", "optional"))
_MARKING = frozenset(("never", "avoid", "banned", "always", "must", "prefer", "needed", "curb"))
_ABSOLUTE = frozenset(("must", "shall", "never", "must not"))
_FORCES = (
    dict.fromkeys(("always", "needed"), Force.ABSOLUTE)
    | dict.fromkeys(("prefer", "preferred", "hedge", "curb", "sometimes"), Force.SOFT)
    | dict.fromkeys(("may", "allowed", "optional"), Force.ALLOWED)
)


def apply(frame: Frame, token: Token) -> None:
    part = token.part
    if part == "be":
        frame.copula = True
        return
    frame.modal = True
    frame.wanted ^= part in _NEGATIVE
    frame.marked |= part in _MARKING and token.lower != "not"
    frame.mild |= part == "avoid"
    frame.sparing |= part == "curb" and bool(frame.light) and not frame.wanted
    frame.hedged |= part == "sometimes"
    if part in _FORCES and (frame.force != Force.SOFT or _FORCES[part] == Force.ALLOWED):
        frame.force = _FORCES[part]
    elif frame.force == Force.PLAIN and token.lower in _ABSOLUTE:
        frame.force = Force.ABSOLUTE
    if frame.force == Force.ALLOWED and not frame.wanted and part not in ("optional", "omit"):
        frame.force = Force.PLAIN  # "not allowed" forbids, while "may skip" only waives
