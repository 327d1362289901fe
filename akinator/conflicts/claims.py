"""The rules that bind people, as the claim engine sees them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from akinator.conflicts.grammar import stated
from akinator.conflicts.grammar.pairing import Place
from akinator.conflicts.grammar.parse import Parser
from akinator.conflicts.grammar.types import CERTAIN, FLAT, Claim, Verdict
from akinator.conflicts.languages import narrowed
from akinator.conflicts.sides import Dismissed, Side
from akinator.formats.reading import INVALID
from akinator.formats.scope import globs, overlap
from akinator.model.documents import Mandate, Rule
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.store.context import Context


class _Stated(NamedTuple):
    mandate: Mandate
    claims: tuple[Claim, ...]
    finding: Finding | None = None


class RuleClaims:
    """Rules go by their file here, since two files can hold one id. Claims in frontmatter count as further mandates."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        every = ctx.docs.rules()
        self.rules = {rule.file: rule for rule in every if rule.binds_people}
        self.readable = {rule.file for rule in every if rule.status != INVALID}
        self._prefixes: dict[str, set[str]] = {}
        self._reach: dict[Place, tuple[str, ...]] = {}
        self._said: dict[str, set[tuple[str, str]]] = {}
        self._read: dict[str, list[_Stated]] = {}

    @cached_property
    def dismissed(self) -> Dismissed:
        return Dismissed(self._ctx)

    @cached_property
    def parser(self) -> Parser:
        return Parser(self._ctx.config.vocabulary)

    def count(self, rule: str) -> int:
        return len(self.rules[rule].mandates) + len(self.rules[rule].claims)

    def claims(self, rule: str, number: int) -> tuple[Claim, ...]:
        own = self.rules[rule]
        if number >= len(own.mandates):
            return self._stated(rule)[number - len(own.mandates)].claims
        mandate = own.mandates[number]
        is_section = own.source not in ("ledger", "adr") and mandate.heading != own.title
        return self.parser.claims(mandate.text, mandate.heading, narrows=is_section)

    def mandates(self, rule: str) -> tuple[Mandate, ...]:
        own = self.rules[rule]
        return (
            own.mandates + tuple(it.mandate for it in self._stated(rule))
            if own.claims
            else own.mandates
        )

    def side(self, rule: str, number: int) -> Side:
        return Side.of(self.rules[rule], self.mandates(rule)[number])

    def weighed(self, verdict: Verdict, one: Place, other: Place) -> Verdict | None:
        """The verdict on two mandates, in the light of the files that they stand in."""
        if not verdict.certain:
            return verdict if one[0] != other[0] else None
        ours, theirs = self.rules[one[0]], self.rules[other[0]]
        said = {
            (it.text, it.heading)
            for it in (self.mandates(one[0])[one[1]], self.mandates(other[0])[other[1]])
        }
        if len(said) == 1:
            return None
        doubt = _set_aside(ours, theirs) if ours is not theirs else ""
        # Within a file, or a file and its copy, a clash is nearly always a rule and its exception.
        together = said <= self._sentences(one[0]) and said <= self._sentences(other[0])
        if together and (
            verdict.score < FLAT or (ours is theirs and ours.source in ("ledger", "adr"))
        ):
            doubt = "one may be an exception to the other, as they share a file"
        score = verdict.score * (CERTAIN - 0.005)
        return (
            Verdict(score, verdict.kind, verdict.topic, f"{verdict.reason}, though {doubt}")
            if doubt
            else verdict
        )

    def _sentences(self, rule: str) -> set[tuple[str, str]]:
        if rule not in self._said:
            self._said[rule] = {(it.text, it.heading) for it in self.mandates(rule)}
        return self._said[rule]

    def stands_for_others(self, one: Place, other: Place) -> bool:
        ours, theirs = self.rules[one[0]], self.rules[other[0]]
        if ours is theirs or (not ours.on_request and _set_aside(ours, theirs)):
            return False
        return not (
            ours.id in self.dismissed.rules
            and self.dismissed.covers(self.side(*one), self.side(*other))
        )

    def scope(self, rule: str) -> tuple[str, ...]:
        return self.rules[rule].scope

    def prefixes(self, rule: str) -> set[str]:
        if rule not in self._prefixes:
            self._prefixes[rule] = globs.prefixes(self.rules[rule].scope)
        return self._prefixes[rule]

    def overlap(self, one: Place, other: Place) -> bool:
        ours, theirs = self.reach(one), self.reach(other)
        return not (ours and theirs) or overlap.example(ours, theirs) is not None

    def reach(self, place: Place) -> tuple[str, ...]:
        """A mandate's scope: that of its rule, narrowed to the files of the languages that it names."""
        if (known := self._reach.get(place)) is None:
            known = self._reach[place] = narrowed(
                self.scope(place[0]), self.claims(*place), self.parser.words
            )
        return known

    def findings(self) -> list[Finding]:
        """The claims in frontmatter that cannot be read."""
        return [
            it.finding
            for file, rule in self.rules.items()
            if rule.claims
            for it in self._stated(file)
            if it.finding
        ]

    def _stated(self, rule: str) -> list[_Stated]:
        if rule not in self._read:
            own = self.rules[rule]
            lines = _lines(self._ctx.docs.text(own), own.claims)
            self._read[rule] = [
                self._entry(fields, rule, line)
                for fields, line in zip(own.claims, lines, strict=True)
            ]
        return self._read[rule]

    def _entry(self, fields: dict[str, Any], file: str, line: int) -> _Stated:
        words = self.parser.words
        if fields.keys() == {"text"} and isinstance(sentence := fields["text"], str):
            return _Stated(Mandate(sentence, line), self.parser.claims(sentence))
        try:
            claims = stated.read(fields, words)
        except Refusal as refusal:
            return _Stated(
                Mandate("", line), (), Finding("bad-claim", "error", file, line, str(refusal))
            )
        return _Stated(Mandate(stated.sentence(claims), line), claims)


def _set_aside(one: Rule, other: Rule) -> str:
    """Why two files never bind the same work at once, if so."""
    if one.on_request or other.on_request:
        return "one of the files applies only on request"
    return (
        "the nearer file wins for agents"
        if one.source == other.source == "agents" and one.scope != other.scope
        else ""
    )


def _lines(text: str, entries: Iterable[dict[str, Any]]) -> Iterator[int]:
    """The line of each entry under `claims:`, found by its subject. Failing that, the line of the one before."""
    lines = text.split("\n")
    line = after = next((at for at, it in enumerate(lines) if it.lower().startswith("claims")), 0)
    for fields in entries:
        sought = str(fields.get("subject") or next(iter(fields.values()), ""))
        line = next((at for at in range(after, len(lines)) if sought in lines[at]), line)
        after = line if lines[line].lower().startswith("claims") else line + 1
        yield line + 1


def findings(ctx: Context) -> list[Finding]:
    """For `check`: what is wrong with the project's vocabulary, or else with its stated claims."""
    book = RuleClaims(ctx)
    try:
        if ctx.config.vocabulary:
            book.parser.claims("")
    except Refusal as refusal:
        return [
            Finding(
                "bad-vocabulary", "error", refusal.file, 1, f"{refusal.cause}. {refusal.remedy}"
            )
        ]
    return book.findings()
