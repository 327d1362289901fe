"""Fill in what one clause leaves to another: "Use tabs, not spaces"; "Pin and review them"."""

from typing import NamedTuple

from akinator.conflicts.grammar.claims import Force
from akinator.conflicts.grammar.clauses import Clause
from akinator.conflicts.grammar.frames import Frame, NounRole, Phrase
from akinator.conflicts.grammar.tokens import Token, terms_of

# The roles that hold for both halves of a preference, whichever half names them.
_SHARED: tuple[NounRole, ...] = ("purpose", "when", "unless")


class Preference(NamedTuple):
    """The positions of the two clauses in "this rather than that"."""

    kept: int
    rejected: int


def complete(clauses: list[Clause], frames: list[Frame], label: list[Token]) -> list[Preference]:
    """Complete the frame of each clause in place, and return the preferences among them."""
    preferences = []
    for at, clause in enumerate(clauses):
        frame = frames[at]
        if clause.link == "ahead":
            if at + 1 < len(frames):
                _reject_ahead(frame, kept=frames[at + 1])
                preferences.append(Preference(kept=at + 1, rejected=at))
        elif at == 0:
            _borrow_label(frame, label)
        else:
            previous = frames[at - 1]
            if clause.link == "instead":
                _contrast(kept=previous, rejected=frame)
                preferences.append(Preference(kept=at - 1, rejected=at))
            elif not frame.explicit and _is_alternative(clauses, at):
                _share_mood(previous, frame)
            _borrow_from_previous(clause, frame, previous)
    return preferences


def _reject_ahead(rejected: Frame, kept: Frame) -> None:
    rejected.wanted = not kept.wanted
    if not kept.has_verb:
        # "Replace A with B" is no flat ban on A.
        rejected.force = Force.SOFT


def _is_alternative(clauses: list[Clause], at: int) -> bool:
    """Return whether a clause is in a list that ends with "or".

    In "never A, B, or C" the "never" reaches each item, which in "never A, use B" it does not.
    """
    for clause in clauses[at:]:
        if clause.link != ",":
            return clause.link == "or"
    return False


def _share_mood(previous: Frame, frame: Frame) -> None:
    """Pass the mood on to the next alternative, and its exceptions back."""
    previous.phrases += frame.phrases_in("without", "unless")
    frame.wanted = previous.wanted
    frame.force = previous.force
    frame.shaky |= previous.shaky


def _borrow_label(frame: Frame, label: list[Token]) -> None:
    """Read "Globals: avoid them" as "avoid globals"."""
    if label and not frame.nouns("thing") and (frame.refers_back or not frame.verbs):
        frame.phrases.append(Phrase("thing", [label]))


def _borrow_from_previous(clause: Clause, frame: Frame, previous: Frame) -> None:
    """Give a frame the thing, the verb or the actor that only the clause before it names."""
    # In "never use fixtures; create and delete rows", nobody is told to create fixtures.
    is_remedy = frame.wanted and frame.has_verb and not previous.wanted
    if is_remedy and not frame.refers_back and not frame.nouns("thing"):
        return
    needs_thing = frame.refers_back or not frame.verbs or not frame.wanted
    if needs_thing and not frame.nouns("thing"):
        if things := previous.nouns("thing"):
            frame.phrases.append(Phrase("thing", things))
        if not frame.has_verb:
            frame.verbs = previous.verbs
    elif clause.link in ("and", ",") and not frame.nouns("actor"):
        frame.phrases += previous.phrases_in("actor")


def _contrast(kept: Frame, rejected: Frame) -> None:
    """Complete "store it in A rather than B": the second half is the first with B in A's place."""
    rejected.wanted = not kept.wanted
    rejected.force = kept.force
    _resolve_ones(kept, rejected)
    if not rejected.has_verb:
        rejected.verbs = kept.verbs
        if _rejects_a_way(kept, rejected):
            rejected.phrases[0].role = kept.phrases[-1].role
            _inherit(kept, rejected, own_roles={kept.phrases[-1].role})
            return
    _inherit(kept, rejected, own_roles={phrase.role for phrase in rejected.phrases})


def _resolve_ones(kept: Frame, rejected: Frame) -> None:
    """Read "named exports over default ones" as "... over default exports"."""
    things = kept.nouns("thing")
    if len(things) != 1 or len(things[0]) < 2:
        return
    for noun in rejected.nouns("thing"):
        for at, token in enumerate(noun):
            if token.lower == "ones":
                noun[at] = things[0][-1]


def _rejects_a_way(kept: Frame, rejected: Frame) -> bool:
    """Return whether the rejected noun is set against the kept place or means, not its thing."""
    if not kept.phrases or {phrase.role for phrase in rejected.phrases} != {"thing"}:
        return False
    last = kept.phrases[-1].role
    ends_with_way = last == "place" or (last == "means" and bool(kept.verbs))
    return ends_with_way and not _things_are_alike(kept, rejected)


def _things_are_alike(kept: Frame, rejected: Frame) -> bool:
    """Return whether the two things look like a pair: the first is a name, or they share a word."""
    kept_words = kept.tokens("thing")
    if not kept.verbs and any(token.named for token in kept_words):
        return True
    return bool(terms_of(kept_words) & terms_of(rejected.tokens("thing")))


def _inherit(kept: Frame, rejected: Frame, own_roles: set[NounRole]) -> None:
    """Give each half the circumstances that only the other names."""
    if "thing" in own_roles:
        # In "prefer A over B for jobs", the jobs are A's too.
        trailing = list(_SHARED)
        if not rejected.has_verb:
            trailing.append("place")
        kept.phrases += [
            phrase for phrase in rejected.phrases_in(*trailing) if not kept.nouns(phrase.role)
        ]
    inherited: set[NounRole] = {"actor", *_SHARED}
    if not rejected.has_verb:
        inherited.add("thing")
    rejected.phrases += kept.phrases_in(*inherited - own_roles)
