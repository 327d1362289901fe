"""The rules that bind people, with the claims and the scope of each of their mandates."""

from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from akinator.conflicts.claims import ClaimEntry, findings_in, read_entries
from akinator.conflicts.comparison import scores
from akinator.conflicts.comparison.clash import FLAT, Clash
from akinator.conflicts.grammar.claims import Claims, Genre
from akinator.conflicts.grammar.parse import Parser
from akinator.conflicts.grammar.signs import spells_out_ban
from akinator.conflicts.languages import narrowed
from akinator.conflicts.search.book import MandateRef
from akinator.conflicts.sides import Confirmed, Dismissed, Side
from akinator.formats.markdown.directives import is_imperative
from akinator.formats.markdown.lead_ins import lead_in
from akinator.formats.scope import globs, overlap
from akinator.model import ids
from akinator.model.documents import Mandate, Rule
from akinator.model.findings import Finding
from akinator.model.paths import is_past_or_future, is_vendored
from akinator.sources.adr import DecisionRecords
from akinator.sources.imported import ImportedFiles
from akinator.sources.registry import source_of
from akinator.store.context import Context


class _MandateSentence(NamedTuple):
    """A mandate without its line, so that it equals its copy in another file."""

    text: str
    heading: str

    @classmethod
    def of(cls, rule: Rule, mandate: Mandate) -> "_MandateSentence":
        return cls(mandate.text, lead_in(rule.title, mandate.heading))


class Rulebook:
    """A ledger's rules, as `search.book.SearchedRules` describes them. Each is parsed on demand.

    A rule is named by its file here, since two files can hold one id. The entries of its `claims:`
    field are numbered after its mandates.
    """

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.rules = {rule.file: _as_stated(rule) for rule in ctx.docs.rules() if rule.binds_people}
        self._entries: dict[str, list[ClaimEntry]] = {}
        self._prefixes: dict[str, set[str]] = {}
        self._sentences: dict[str, set[_MandateSentence]] = {}
        self._scopes: dict[MandateRef, tuple[str, ...]] = {}

    @cached_property
    def dismissed(self) -> Dismissed:
        return Dismissed(self._ctx)

    @cached_property
    def confirmed(self) -> Confirmed:
        return Confirmed(self._ctx)

    @cached_property
    def parser(self) -> Parser:
        return Parser(self._ctx.config.vocabulary)

    @cached_property
    def _genres(self) -> dict[str, Genre]:
        return {file: _genre(rule) for file, rule in self.rules.items()}

    def count(self, rule: str) -> int:
        return len(self.rules[rule].mandates) + len(self.rules[rule].claims)

    def claims(self, mandate: MandateRef) -> Claims:
        """Return what a mandate claims, as it reads under its heading."""
        rule = self.rules[mandate.rule]
        if mandate.number >= len(rule.mandates):
            return self._entries_of(rule)[mandate.number - len(rule.mandates)].claims
        written = rule.mandates[mandate.number]
        genre = self._genres[rule.file]
        # A record is about one subject throughout, while a guide has a section for each.
        in_section = genre == "guide" and bool(lead_in(rule.title, written.heading))
        # A cell such as "Timeout: 5 s" describes its own row, and would clash with the next one's.
        demand = written.orders or written.text
        if genre != "rule" and self._is_remedy(rule, mandate.number):
            return self.parser.claims(demand, genre=genre)
        return self.parser.claims(demand, written.heading, narrows=in_section, genre=genre)

    def mandates(self, file: str) -> tuple[Mandate, ...]:
        """Return a rule's mandates, with the entries of its `claims:` field."""
        rule = self.rules[file]
        if not rule.claims:
            return rule.mandates
        return rule.mandates + tuple(entry.mandate for entry in self._entries_of(rule))

    def side(self, mandate: MandateRef) -> Side:
        return Side.of(self.rules[mandate.rule], self.mandates(mandate.rule)[mandate.number])

    def scope(self, rule: str) -> tuple[str, ...]:
        return self.rules[rule].scope

    def mandate_scope(self, mandate: MandateRef) -> tuple[str, ...]:
        """Return its rule's scope, narrowed to the files of the languages that it names."""
        scope = self._scopes.get(mandate)
        if scope is None:
            scope = narrowed(self.scope(mandate.rule), self.claims(mandate), self.parser.words)
            self._scopes[mandate] = scope
        return scope

    def prefixes(self, rule: str) -> set[str]:
        if rule not in self._prefixes:
            self._prefixes[rule] = globs.prefixes(self.scope(rule))
        return self._prefixes[rule]

    def overlap(self, one: MandateRef, other: MandateRef) -> bool:
        """Return whether there is a file that both govern. An empty scope governs all."""
        ours = self.mandate_scope(one)
        theirs = self.mandate_scope(other)
        return not ours or not theirs or overlap.example(ours, theirs) is not None

    def stands_for_others(self, one: MandateRef, other: MandateRef) -> bool:
        """Return whether a pair will be reported as firmly as any other of this mandate could."""
        ours = self.rules[one.rule]
        theirs = self.rules[other.rule]
        if ours is theirs:
            return False
        # A file that applies only on request is set aside against every opponent alike.
        if not ours.on_request and _why_set_aside(ours, theirs):
            return False
        if ours.id not in self.dismissed.by_rule:
            return True
        return not self.dismissed.covers(self.side(one), self.side(other))

    def weighed(self, clash: Clash, one: MandateRef, other: MandateRef) -> Clash | None:
        """Return a clash in the light of its files and confirmations, or None if it falls away."""
        weighed = self._weighed_by_files(clash, one, other)
        if weighed is None or weighed.certain or not self.confirmed.by_rule:
            return weighed
        decision = self.confirmed.decision_on(self.side(one), self.side(other))
        return weighed.confirmed(decision) if decision else weighed

    def _weighed_by_files(self, clash: Clash, one: MandateRef, other: MandateRef) -> Clash | None:
        """Return a clash, lowered if its files set each other aside, or None if it falls away."""
        if not clash.certain:
            if self._stated_in(one) == self._stated_in(other):
                return None
            return clash
        sentences = {self._sentence(one), self._sentence(other)}
        if len(sentences) == 1:
            # A sentence does not conflict with its own copy.
            return None
        ours = self.rules[one.rule]
        theirs = self.rules[other.rule]
        if self._is_rule_and_exception(clash, sentences, ours, theirs):
            doubt = "one may be an exception to the other, as they share a file"
        else:
            doubt = _why_set_aside(ours, theirs)
        if doubt:
            return clash.doubted(scores.SET_ASIDE_BY_ITS_FILE, doubt)
        return clash

    def findings(self) -> list[Finding]:
        """Return a finding for each entry of a `claims:` field that cannot be read."""
        found = []
        for rule in self.rules.values():
            if rule.claims:
                found += findings_in(self._entries_of(rule))
        return found

    def _is_remedy(self, rule: Rule, number: int) -> bool:
        """Return whether a sentence under "Do NOT" only follows a ban, to say what to do."""
        written = rule.mandates[number]
        if number == 0 or not self.parser.forbids(written.heading):
            return False
        previous = rule.mandates[number - 1]
        if previous.heading != written.heading or not is_imperative(written.text):
            return False
        return previous.line == written.line or spells_out_ban(previous.text)

    def _is_rule_and_exception(
        self, clash: Clash, sentences: set[_MandateSentence], ours: Rule, theirs: Rule
    ) -> bool:
        """Return whether a clash is within a file, or a file and its copy, and probably meant."""
        if not (sentences <= self._sentences_of(ours) and sentences <= self._sentences_of(theirs)):
            return False
        # Bounds in one list are those of different things: "Functions: ...", "Files: ...".
        if clash.kind == "limit" and _are_labelled_siblings(sentences):
            return True
        # A guide grows by many hands and can flatly contradict itself. A record is written whole.
        is_within_one_record = ours is theirs and source_of(ours).is_record
        return clash.score < FLAT or is_within_one_record

    def _stated_in(self, mandate: MandateRef) -> str:
        """Return the file in which agents read a mandate, which may have been adopted from it."""
        rule = self.rules[mandate.rule]
        return rule.stated_in[0].file if rule.stated_in else rule.file

    def _sentence(self, mandate: MandateRef) -> _MandateSentence:
        written = self.mandates(mandate.rule)[mandate.number]
        return _MandateSentence.of(self.rules[mandate.rule], written)

    def _sentences_of(self, rule: Rule) -> set[_MandateSentence]:
        if rule.file not in self._sentences:
            written = [*self.mandates(rule.file), *(taken.mandate for taken in rule.given_up)]
            sentences = {_MandateSentence.of(rule, mandate) for mandate in written}
            # An adopted line still shares a file with the lines around it.
            for statement in rule.stated_in:
                if guide := self.rules.get(statement.file):
                    sentences |= self._sentences_of(guide)
            self._sentences[rule.file] = sentences
        return self._sentences[rule.file]

    def _entries_of(self, rule: Rule) -> list[ClaimEntry]:
        if rule.file not in self._entries:
            self._entries[rule.file] = read_entries(self._ctx, rule, self.parser)
        return self._entries[rule.file]


def _as_stated(rule: Rule) -> Rule:
    """Return an adopted line as a rule of its tool's, so that adopting it changes no verdict."""
    if rule.origin and rule.stated_in:
        return structs.replace(rule, source=rule.stated_in[0].source)
    return rule


def _are_labelled_siblings(sentences: set[_MandateSentence]) -> bool:
    """Return whether two sentences stand under one heading, each with a label of its own."""
    one, other = sentences
    if one.heading != other.heading or ": " not in one.text or ": " not in other.text:
        return False
    return one.text.partition(": ")[0] != other.text.partition(": ")[0]


def _genre(rule: Rule) -> Genre:
    """Return what kind of text a rule is, which decides how far it is taken at its word."""
    if not source_of(rule).is_record:
        return "guide"
    if rule.source == DecisionRecords.name:
        return "decision"
    # Some projects keep guides for their agents in rules/. Those have no mark of a record.
    is_numbered = ids.short(rule.id).isdigit()
    if is_numbered or rule.scope or rule.claims:
        return "rule"
    has_sections = len({mandate.heading for mandate in rule.mandates}) > 1
    return "guide" if has_sections else "rule"


def _tells_of_other_times(rule: Rule) -> bool:
    """Return whether a file is a changelog or the like, which a guide imports as background."""
    return rule.source == ImportedFiles.name and is_past_or_future(rule.file)


def _why_set_aside(one: Rule, other: Rule) -> str:
    """Return why two files never bind the same work at once, or the empty text."""
    if _tells_of_other_times(one) or _tells_of_other_times(other):
        return "a changelog or a plan tells of other times"
    if is_vendored(one.file) or is_vendored(other.file):
        return "a vendored file speaks for another project"
    if one is other:
        return ""
    if one.on_request or other.on_request:
        return "one of the files applies only on request"
    if one.scope != other.scope and source_of(one).is_shared and source_of(other).is_shared:
        return "the nearer file wins for agents"
    return ""
