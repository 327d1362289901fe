"""From a mandate to its claims."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from akinator.conflicts.grammar import asides, clauses, headings, links, quantities, reader, wording
from akinator.conflicts.grammar.choices import OPEN, choices
from akinator.conflicts.grammar.clauses import Clause
from akinator.conflicts.grammar.frames import Frame, Noun
from akinator.conflicts.grammar.stances import exceptions, readings, unfold
from akinator.conflicts.grammar.tokens import Token, Tokenizer
from akinator.conflicts.grammar.types import NONE, Choice, Claim, Stance, Terms
from akinator.conflicts.grammar.vocabulary import Vocabulary

_MOST_CHARACTERS = 2000
_MOST_CLAIMS = 64


class Parser:
    """Reads mandates with the packaged vocabulary and a project's additions to it."""

    def __init__(self, project: Mapping[str, Any] | None = None) -> None:
        self.words = Vocabulary(project)
        self._tokenize = Tokenizer(self.words)
        self._headings: dict[str, headings.Heading] = {}
        self._parsed: dict[tuple[str, str, bool], tuple[Claim, ...]] = {}

    def claims(self, text: str, heading: str = "", *, narrows: bool = True) -> tuple[Claim, ...]:
        """`narrows` says that the heading's topic may limit the mandate, as that of a section in a long guide does."""
        if (known := self._parsed.get(key := (text, heading, narrows))) is None:
            known = self._parsed[key] = tuple(dict.fromkeys(self._parse(*key)))
        return known

    def _parse(self, text: str, heading: str, narrows: bool) -> list[Claim]:
        words = self.words
        if (above := self._headings.get(heading)) is None:
            above = self._headings[heading] = headings.read(self._tokenize(heading), words)
        tokens = self._tokenize(text[:_MOST_CHARACTERS])
        label, rest = asides.strip(tokens, words)
        parts = clauses.split(rest, words)
        forbidden = above.forbids or (len(label) == 1 and headings.read(label, words).forbids)
        claims = self._of_clauses(parts, [it for it in label if it.part == "word"], forbidden)
        if len(claims) > 1:
            claims = _reconcile(claims[:_MOST_CLAIMS])
        if len(parts) == 1 and (whole := wording.stance(tokens, is_read=bool(claims))):
            claims.append(whole)
        settings = above.settings | headings.settings(label, words) if label else above.settings
        under = above.topic if narrows else NONE
        if settings or under:
            return [replace(it, settings=it.settings | settings, under=under) for it in claims]
        return claims

    def _of_clauses(self, parts: list[Clause], label: list[Token], forbidden: bool) -> list[Claim]:
        read = [reader.read(it.tokens, self.words) for it in parts]
        # Under "Pitfalls", the words after a label are often the remedy: "Blocking calls: use async".
        if forbidden and read and not read[0].marked and not (len(label) > 1 and read[0].has_verb):
            read[0].wanted = not read[0].wanted
        pairs = links.complete(parts, read, label)
        topic = frozenset([it.term for it in label])
        found: list[list[Claim]] = []
        for clause, frame in zip(parts, read, strict=True):
            limits = self._limits(clause, frame, topic)
            rest = self._stances(frame, NONE if found else topic, counts=bool(limits))
            if clause.examples and not frame.wanted:
                rest += [
                    it
                    for each in links.instances(clause, frame, self.words)
                    for it in self._stances(each, NONE, counts=False)
                ]
            is_replacement = bool(found) and parts[len(found) - 1].link == "ahead"
            if (found and not is_replacement and _only_describes(clause, frame)) or _is_unfinished(
                clause
            ):
                limits, rest = _shaken(limits) if frame.describes else limits, _shaken(rest)
            found.append(limits + rest)
            topic = frozenset([it.term for noun in frame.nouns("thing") for it in noun]) or topic
        for kept, rejected in pairs:
            found[kept], found[rejected] = (
                _rivals(found[kept], found[rejected]),
                _rivals(found[rejected], found[kept]),
            )
        return [claim for group in found for claim in group]

    def _limits(self, clause: Clause, frame: Frame, topic: Terms) -> list[Claim]:
        if clause.link == "instead" or not quantities.has_quantity(clause.tokens):
            return []
        wanted = frame.wanted or any(it.part == "curb" for it in clause.tokens)
        unless = exceptions(frame, self.words)
        return [
            replace(limit, settings=limit.subject.intersection(self.words.settings), unless=unless)
            for limit in quantities.limits(clause.tokens, wanted, topic, self.words)
        ]

    def _stances(self, frame: Frame, label: Terms, *, counts: bool) -> list[Claim]:
        """A clause that `counts` says little else: "keep functions under 20 lines" does not ask for functions."""
        claims: list[Claim] = []
        for each in unfold(frame) if frame.wanted or not counts else ():
            for stance, roles in readings(each, self.words):
                if stance.action or not counts or _is_asked_for(roles.get("thing", []), frame):
                    claims.append(stance)
                if stance.wanted:
                    picks = choices(stance, roles, each, label, self.words)
                    claims += [it for it in picks if not counts or it.among not in OPEN]
        return claims


def _only_describes(clause: Clause, frame: Frame) -> bool:
    """After the demand, a plain statement or a bare noun is more likely its reason: "…; it is slow"."""
    if clause.link or any(it.part == "resume" for it in clause.tokens):
        return False
    return frame.describes or not (frame.has_verb or frame.modal)


def _is_unfinished(clause: Clause) -> bool:
    """A lead-in such as "Create migration guides when:" says little without its list."""
    ending = [it.part for it in clause.tokens[-2:]]
    if ending[-1] != ":":
        return ending[-1] == "when"
    return ending[0] != "word" or any(it.lower in ("following", "these") for it in clause.tokens)


def _is_asked_for(thing: Noun, frame: Frame) -> bool:
    """Whether the thing is wanted apart from the quantity, as in "use Redis with a timeout of 5 s"."""
    return frame.light not in ("", "keep", "set") and not any(it.part == "number" for it in thing)


def _shaken(claims: list[Claim]) -> list[Claim]:
    return [replace(it, shaky=True) for it in claims]


def _rivals(claims: list[Claim], others: list[Claim]) -> list[Claim]:
    own = NONE.union(*[it.terms for it in claims if isinstance(it, Stance)])
    rival = NONE.union(*[it.terms for it in others if isinstance(it, Stance)]) - own
    return [replace(it, rival=rival) if isinstance(it, Stance) else it for it in claims]


def _reconcile(claims: list[Claim]) -> list[Claim]:
    """A mandate does not contradict itself: where it wants and forbids one thing, each half excepts the other."""
    stances = [it for it in claims if isinstance(it, Stance)]
    picks = [it for it in claims if isinstance(it, Choice)]
    result: list[Claim] = []
    for claim in claims:
        if isinstance(claim, Stance):
            for other in stances:
                if (
                    other.wanted != claim.wanted
                    and other.head == claim.head
                    and other.terms > claim.terms
                ):
                    claim = replace(
                        claim,
                        unless=claim.unless
                        | (other.thing | other.means | other.case) - claim.terms,
                    )
        elif isinstance(claim, Choice):
            for pick in picks:  # "use Jest or Vitest" is one choice with two picks
                alike = pick.among == claim.among and pick.role == claim.role
                if alike and pick.subject - claim.picked == claim.subject - pick.picked:
                    claim = replace(
                        claim,
                        picked=claim.picked | pick.picked,
                        subject=claim.subject - pick.picked,
                    )
        result.append(claim)
    return result
