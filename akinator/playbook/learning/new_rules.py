"""Turning a plan into proposed rules: their caps and safeguards, and the rules they replace."""

from typing import NamedTuple

from msgspec import structs

from akinator.playbook import bounds, caps, rule_files
from akinator.playbook.book import Book, PromotedRule
from akinator.playbook.cases import count_situations, readings_in
from akinator.playbook.definition import (
    HIGHEST_RATE_CAP,
    MAX_SOURCES,
    Definition,
    PinnedKind,
    Provenance,
    Recommendation,
    ShadowExit,
)
from akinator.playbook.learning.covering import RuleBasis
from akinator.playbook.learning.evidence import AnswerEvidence
from akinator.playbook.learning.planning import AnswerPlan
from akinator.playbook.replay import cautions
from akinator.playbook.terms import may_overlap
from akinator.playbook.validation import rule_errors

_LOWEST_RATE_CAP = 6
# A rate cap is to stop a flood, and a shadow a bad rule. Each allows this many times the usual.
_HEADROOM = 2


class WrittenRules(NamedTuple):
    """The ids of an answer's new proposals, or why it got none."""

    ids: list[str]
    notes: list[str]
    refusal: str = ""


class _NewRule(NamedTuple):
    """A rule that has no id or file yet."""

    definition: Definition
    basis: RuleBasis


def write(book: Book, evidence: AnswerEvidence, plan: AnswerPlan) -> WrittenRules:
    """Stage a file for each rule of a plan that the answer does not have already."""
    if not plan.rules and not plan.kept:
        return WrittenRules([], [], plan.why)
    kept_ids = {rule.id for rule in plan.kept}
    new_rules = []
    for basis in plan.rules:
        definition = _definition(book, evidence, basis)
        errors = list(rule_errors(definition, book.spec))
        if errors:
            return WrittenRules([], [], "; ".join(errors))
        twins = {rule.id for rule in evidence.current_rules() if _matches_alike(rule, definition)}
        kept_ids |= twins
        if not twins:
            new_rules.append(_NewRule(definition, basis))

    outgoing = [rule for rule in evidence.open_rules() if rule.id not in kept_ids]
    # A rule that is given up although no new one takes its place ends with the first of them.
    given_up = {rule.id for rule in evidence.current_rules()}
    for new in new_rules:
        given_up -= {rule.id for rule in outgoing if _overlaps(rule, new.basis)}
    written = WrittenRules([], [])
    for new in new_rules:
        replaced = [
            rule.id for rule in outgoing if rule.id in given_up or _overlaps(rule, new.basis)
        ]
        given_up = set()
        rule_id = _create(book, new, replaced, plan.why)
        written.ids.append(rule_id)
        written.notes.extend(_rate_notes(rule_id, new))
    return written


def _matches_alike(rule: PromotedRule, definition: Definition) -> bool:
    return rule.definition.when == definition.when and rule.definition.cap == definition.cap


def _overlaps(rule: PromotedRule, basis: RuleBasis) -> bool:
    return may_overlap(rule.definition.when, basis.when)


def _definition(book: Book, evidence: AnswerEvidence, basis: RuleBasis) -> Definition:
    """Return the new rule. It gets its id when it gets its file."""
    spec = book.spec
    answer = evidence.answer
    checked = book.condition(basis.when)
    numbers = [name for name in {*checked.reads, *spec.context} if not spec.is_flag(name)]
    envelope = caps.envelope_of(readings_in(basis.covered), numbers)
    cap = caps.cap_of(envelope, spec.margin)
    for rule in evidence.current_rules():
        if _overlaps(rule, basis):
            cap = caps.no_narrower_than(cap, rule.definition.cap)
    intent_limit = spec.intents[answer.intent].rate_limit_per_hour
    return Definition(
        id="draft",
        version=1,
        diagnosis_code=answer.diagnosis,
        when=caps.with_guards(basis.when, checked, cap),
        recommend=Recommendation(answer.intent, answer.preset),
        envelope=envelope,
        cap=cap,
        pinned_kind=PinnedKind(book.kind, evidence.kind_digest or None),
        shadow_exit=_shadow_exit(book, basis),
        audit_every=book.settings.audit_rate,
        rate_cap_per_hour=book.settings.rate_cap_per_hour or intent_limit or _rate_cap(basis),
        provenance=Provenance(tuple(case.id for case in basis.sources[-MAX_SOURCES:])),
    )


def _shadow_exit(book: Book, basis: RuleBasis) -> ShadowExit:
    """Return an exit that allows the more disagreements, the more a rule has to show."""
    agreeing = book.spec.shadow_agreeing
    max_error = book.settings.max_error
    expected = max_error * agreeing
    if basis.bound.within:
        return ShadowExit(agreeing, round(_HEADROOM * expected))
    if bounds.could_be_bounded(count_situations(basis.covered), max_error):
        return ShadowExit(agreeing, round(expected))
    return ShadowExit(agreeing, disagreeing=0)


def _busiest_hour(basis: RuleBasis) -> int:
    return caps.busiest_hour([case.situation.at for case in basis.covered])


def _rate_cap(basis: RuleBasis) -> int:
    return min(max(_LOWEST_RATE_CAP, _HEADROOM * _busiest_hour(basis)), HIGHEST_RATE_CAP)


def _rate_notes(rule_id: str, new: _NewRule) -> list[str]:
    busiest = _busiest_hour(new.basis)
    rate_cap = new.definition.rate_cap_per_hour
    if busiest <= rate_cap:
        return []
    return [
        f"{rule_id} has a rate cap of {rate_cap:,} an hour, and one hour had {busiest:,} of its "
        "cases. Such an hour would suspend it, so raise rateCapPerHour in its file if that is safe."
    ]


def _create(book: Book, new: _NewRule, replaced: list[str], why: str) -> str:
    """Stage a proposal's file, and return its id."""
    answer = new.definition.answer
    wanted_name = answer.diagnosis
    # A preset that is named after the diagnosis is its usual remedy, and needs no mention.
    if answer.preset != answer.diagnosis:
        wanted_name += f" {answer.intent}"
    stem = rule_files.free_stem(book, wanted_name)
    remarks = []
    if replaced:
        names = ", ".join(f"`{rule}`" for rule in replaced)
        remarks.append(f"It replaces {names} once it is active. {why}")
    verified = [case for case in new.basis.covered if case.is_verified]
    remarks += [f"**Caution:** {caution}." for caution in cautions(verified)]
    return rule_files.create(
        book,
        stem,
        structs.replace(new.definition, id=stem),
        status="proposed",
        supersedes=replaced,
        remarks=remarks,
        sources=new.basis.sources[-MAX_SOURCES:],
    )
