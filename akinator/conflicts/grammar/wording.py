"""A net under the grammar: a sentence and its plain negation conflict, however oddly the rest of it reads."""

from akinator.conflicts.grammar.syntax import SUBORDINATE
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.types import Force, Stance

WHOLE = "="  # starts the term that stands for a whole wording

_DROPPED = frozenset(("never", "always", "must", "ensure", "the", "stop"))
_PLAIN = _DROPPED | {
    "word",
    "use",
    "all",
    "be",
    "place",
    "for",
    "means",
    "order",
    "when",
    "of",
    "filler",
}


def stance(tokens: list[Token], *, is_read: bool) -> Stance | None:
    """The whole wording as one thing. A plain sentence that `is_read` already needs none."""
    parts = [it.part for it in tokens]
    marks = [at for at, part in enumerate(parts) if part in ("never", "always", "must")]
    if len(marks) != 1 or (is_read and _PLAIN.issuperset(parts)):
        return None
    if not SUBORDINATE.isdisjoint(parts[: marks[0]]):
        return None  # in "retry when it is not cached", the "not" belongs to the condition
    kept = [it for it in tokens if it.part not in _DROPPED]
    if not kept:
        return None
    term = WHOLE + "_".join([it.term for it in kept]).replace(" ", "_")
    whole = frozenset((term,))
    return Stance(
        says=" ".join([it.text for it in kept]),
        force=Force.ABSOLUTE,
        wanted="never" not in parts,
        action="",
        thing=whole,
        head=term,
        terms=whole,
        heads=whole,
    )
