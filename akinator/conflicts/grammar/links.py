"""Fills in what one clause leaves to another: "Use tabs, not spaces"; "Pin versions and review them"."""

from collections.abc import Iterator
from copy import copy
from itertools import groupby, takewhile

from akinator.conflicts.grammar.clauses import Clause
from akinator.conflicts.grammar.frames import Frame, Phrase
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.types import Force
from akinator.conflicts.grammar.vocabulary import Vocabulary

_SHARED = ("purpose", "when", "unless")


def complete(parts: list[Clause], read: list[Frame], label: list[Token]) -> list[tuple[int, int]]:
    """Complete each frame in place. Returns the pairs of a preferred and a rejected clause."""
    pairs = []
    for at, (clause, frame) in enumerate(zip(parts, read, strict=True)):
        before = read[at - 1] if at else None
        if clause.link == "instead" and before:
            _contrast(before, frame)
            pairs.append((at - 1, at))
        elif clause.link == "ahead" and at + 1 < len(read):
            frame.wanted = not read[at + 1].wanted
            frame.force = frame.force if read[at + 1].has_verb else Force.SOFT  # "replace X with Y"
            pairs.append((at + 1, at))
        elif before and not frame.marked and _is_alternative(parts, at):
            before.phrases += [it for it in frame.phrases if it.role in ("without", "unless")]
            frame.wanted, frame.force = before.wanted, before.force
            frame.shaky |= before.shaky
        if clause.link == "ahead":
            continue
        if not frame.nouns("thing") and (
            frame.refers_back or not frame.verbs or (before and not frame.wanted)
        ):
            things = before.nouns("thing") if before else [label] if label else []
            if things:
                frame.phrases.append(Phrase("thing", things))
            if before and not frame.has_verb:
                frame.verbs = before.verbs
        elif before and clause.link in ("and", ",") and not frame.nouns("actor"):
            frame.phrases += [it for it in before.phrases if it.role == "actor"]
    return pairs


def instances(clause: Clause, ban: Frame, words: Vocabulary) -> Iterator[Frame]:
    """A ban covers its examples: "avoid helper libraries such as lodash" bans lodash."""
    if [it.role for it in ban.phrases] != ["thing"] or ban.excess:
        return
    if not any(noun[-1].term in words.sorts for noun in ban.nouns("thing")):
        return  # the examples of "vague names" are not things to use
    tokens = list(
        takewhile(lambda it: it.part in ("word", "the", ",", "or", "and"), clause.examples)
    )
    nouns = [list(run) for is_word, run in groupby(tokens, lambda it: it.part == "word") if is_word]
    if nouns := [noun for noun in nouns if any(it.term not in words.common for it in noun)]:
        frame = copy(ban)
        frame.phrases = [Phrase("thing", nouns)]
        yield frame


def _is_alternative(parts: list[Clause], at: int) -> bool:
    """In "never A, B, or C" the "never" reaches each, which in "never A, use B" it does not."""
    return next((it.link for it in parts[at:] if it.link != ","), "") == "or"


def _alike(kept: Frame, rejected: Frame) -> bool:
    """Whether the two things look like a pair: both are names, or they share a word."""
    ours, theirs = (
        [token for noun in it.nouns("thing") for token in noun] for it in (kept, rejected)
    )
    if not kept.verbs and any(it.named for it in ours):
        return True
    return not {it.term for it in ours}.isdisjoint(it.term for it in theirs)


def _contrast(kept: Frame, rejected: Frame) -> None:
    """In "store it in A rather than B", the second half is the first with B in the place of A."""
    rejected.wanted, rejected.force = not kept.wanted, kept.force
    if len(things := kept.nouns("thing")) == 1 and len(things[0]) > 1:  # "named over default ones"
        for noun in rejected.nouns("thing"):
            noun[:] = [things[0][-1] if it.lower == "ones" else it for it in noun]
    own = {it.role for it in rejected.phrases}
    if not rejected.has_verb:
        rejected.verbs = kept.verbs
        last = kept.phrases[-1].role if kept.phrases else ""
        ends_with_way = last == "place" or (last == "means" and kept.verbs)
        if ends_with_way and own == {"thing"} and not _alike(kept, rejected):
            rejected.phrases[0].role = last
            own = {last}
    if "thing" in own:
        trailing = _SHARED if rejected.has_verb else (*_SHARED, "place")  # "prefer A over B for Z"
        kept.phrases += [
            it for it in rejected.phrases if it.role in trailing and not kept.nouns(it.role)
        ]
    inherited = {"actor", *_SHARED, *(() if rejected.has_verb else ("thing",))} - own
    rejected.phrases += [it for it in kept.phrases if it.role in inherited]
