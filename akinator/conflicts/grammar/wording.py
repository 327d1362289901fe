"""A net under the grammar: a sentence and its plain negation conflict, however oddly it reads."""

from akinator.conflicts.grammar.claims import Force, Stance
from akinator.conflicts.grammar.parts import SUBORDINATE
from akinator.conflicts.grammar.tokens import Token, text_of

# Starts the one term that stands for a whole wording, so that it meets no word's term.
_MARK = "="

# The parts in which a sentence may differ from its negation.
_DROPPED = frozenset(["never", "always", "must", "ensure", "the", "stop"])
# The grammar can be trusted with a sentence that has only these parts.
_PLAIN = _DROPPED | set("word use all be place for means order when of filler".split())


def whole_stance(tokens: list[Token], *, has_claims: bool) -> Stance | None:
    """Return a stance whose thing is the whole wording, if the sentence needs one.

    :param has_claims: Whether the grammar found any claim in the sentence.
    """
    parts = [token.part for token in tokens]
    moods = [at for at, part in enumerate(parts) if part in ("never", "always", "must")]
    if len(moods) != 1 or (has_claims and _PLAIN.issuperset(parts)):
        return None
    # In "retry when it is not cached", the "not" belongs to the condition.
    if not SUBORDINATE.isdisjoint(parts[: moods[0]]):
        return None
    kept = [token for token in tokens if token.part not in _DROPPED]
    if not kept:
        return None
    term = _MARK + "_".join([token.term for token in kept]).replace(" ", "_")
    whole = frozenset([term])
    return Stance(
        says=text_of(kept),
        force=Force.ABSOLUTE,
        wanted="never" not in parts,
        action="",
        thing=whole,
        head=term,
        terms=whole,
        heads=whole,
    )


def is_whole(stance: Stance) -> bool:
    """Return whether a stance is one that `whole_stance` made."""
    return stance.head.startswith(_MARK)
