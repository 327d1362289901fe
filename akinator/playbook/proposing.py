"""Writing a proposed rule for each answer that has earned one."""

from itertools import product
from typing import NamedTuple

from msgspec import Struct, structs

from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.playbook import caps, progress, rule_files
from akinator.playbook.book import Book, PromotedRule
from akinator.playbook.cases import PlaybookCase, in_event_order, name_some, why_unverified
from akinator.playbook.conditions import Features
from akinator.playbook.definition import (
    MAX_SOURCES,
    Definition,
    PinnedKind,
    Provenance,
    Recommendation,
    ShadowExit,
)
from akinator.playbook.drafting import draft
from akinator.playbook.evidence import AnswerEvidence, gather, narrow_to, obstacle, why_replace
from akinator.playbook.history import History
from akinator.playbook.replay import cautions, replay
from akinator.playbook.status import PlaybookRuleStatus, rule_status
from akinator.playbook.validation import rule_errors
from akinator.store.context import Context

_DEFAULT_RATE_CAP = 6


class WithheldProposal(Struct, frozen=True):
    """An answer that has verified cases and got no proposal, and why.

    :ivar contradicting: The cases that no condition could shut out.
    """

    answer: str
    reason: str
    contradicting: tuple[str, ...] = ()


class PlaybookProposals(Struct, frozen=True):
    """The rules that were just proposed, and the answers that got none."""

    proposed: list[PlaybookRuleStatus]
    withheld: list[WithheldProposal]
    notes: list[str]


class _RuleBasis(NamedTuple):
    """A new rule's condition, and the cases that it is learned from."""

    when: str
    sources: list[PlaybookCase]


def propose(ctx: Context, *, when: str = "", diagnosis: str = "") -> PlaybookProposals:
    """Write a rule file for each answer that has earned one.

    :param when: An author's condition, in place of a draft.
    :param diagnosis: The only diagnosis to propose for.
    """
    book = Book(ctx)
    book.require_whole()
    history = History(book)
    new_ids = []
    withheld = []
    for evidence in _evidence_to_consider(book, history, when, diagnosis):
        outcome = _consider(book, evidence, when.strip())
        if isinstance(outcome, WithheldProposal):
            withheld.append(outcome)
        elif outcome:
            new_ids.append(outcome)

    notes = []
    # A worker may propose, but may not start or stop a rule.
    if ctx.role != Role.WORKER:
        notes += progress.advance(book, history)
    if not new_ids:
        waiting = [rule for rule in book.rules if rule.status == "proposed"]
        notes += [f"{rule.id} waits for approval." for rule in waiting]
        notes += why_unverified(history.cases)

    book = Book(ctx)
    proposed = [rule_status(book, history, rule) for rule in book.rules if rule.id in new_ids]
    return PlaybookProposals(proposed, withheld, notes)


def _evidence_to_consider(
    book: Book, history: History, when: str, diagnosis: str
) -> list[AnswerEvidence]:
    gathered = gather(book, history)
    if diagnosis:
        if diagnosis not in book.spec.diagnoses:
            remedy = f"Use one of: {', '.join(book.spec.diagnoses)}."
            raise Refusal(f"the spec has no diagnosis {diagnosis!r}", remedy)
        gathered = [evidence for evidence in gathered if evidence.answer.diagnosis == diagnosis]
    if when:
        return narrow_to(book, gathered, when)
    return gathered


def _consider(book: Book, evidence: AnswerEvidence, own_when: str) -> str | WithheldProposal | None:
    """Return the id of a new proposal, or why there is none, or None where a rule suffices."""
    current = evidence.current_rule()
    remarks = []
    if current:
        reason = "It is an author's own condition."
        if not own_when:
            reason = why_replace(book, evidence, current)
        if not reason:
            return None
        remarks.append(f"It replaces `{current.id}` once it is active. {reason}")

    in_the_way = obstacle(book, evidence)
    if in_the_way:
        return WithheldProposal(str(evidence.answer), in_the_way)
    basis = _basis(book, evidence, current, own_when)
    if isinstance(basis, WithheldProposal):
        return basis
    definition = _definition(book, evidence, basis, current)
    if current and _matches_alike(definition, current.definition):
        return None
    errors = list(rule_errors(definition, book.spec))
    if errors:
        return WithheldProposal(str(evidence.answer), "; ".join(errors))
    return _write(book, evidence, definition, basis.sources, remarks)


def _matches_alike(first: Definition, second: Definition) -> bool:
    return first.when == second.when and first.cap == second.cap


def _basis(
    book: Book, evidence: AnswerEvidence, current: PromotedRule | None, own_when: str
) -> _RuleBasis | WithheldProposal:
    """Return the author's condition, or the current one if it still fits, or else a draft."""
    if own_when:
        return _RuleBasis(own_when, evidence.verified)
    every_look = in_event_order(evidence.verified + evidence.misread)
    # Then only the cap has to widen, and the reviewer has less to check.
    if current and _still_fits(book, current.definition, evidence, every_look):
        return _RuleBasis(current.definition.when, every_look)
    return _drafted_basis(book, evidence, every_look)


def _still_fits(
    book: Book, definition: Definition, evidence: AnswerEvidence, wanted: list[PlaybookCase]
) -> bool:
    if replay(definition, evidence.cases, book.spec).disagree:
        return False
    holds = book.condition(definition.when).holds
    return all(map(holds, _readings(wanted)))


def _drafted_basis(
    book: Book, evidence: AnswerEvidence, every_look: list[PlaybookCase]
) -> _RuleBasis | WithheldProposal:
    """Return the best draft that there is, or why there is none."""
    answer = evidence.answer
    contradicting = evidence.contradicting()
    # The best takes in the misread looks and shuts out every other answer. A lesser one may do.
    to_take_in = (every_look, evidence.verified)
    to_shut_out = (evidence.disagreeing(), contradicting)
    for wanted, unwanted in product(to_take_in, to_shut_out):
        drafted = draft(_readings(wanted), _readings(unwanted), book.spec, answer.diagnosis)
        if drafted.when:
            return _RuleBasis(drafted.when, wanted)

    # The last attempt asked the least, so its obstacles are the ones to name.
    stuck = [contradicting[position] for position in drafted.stuck]
    if not stuck:
        reason = "its verified cases have no feature in common; give a condition of your own"
        return WithheldProposal(str(answer), reason)
    reason = f"no condition separates its verified cases from {name_some(stuck)}"
    return WithheldProposal(str(answer), reason, tuple(case.id for case in stuck))


def _readings(cases: list[PlaybookCase]) -> list[Features]:
    return [case.situation.features for case in cases]


def _definition(
    book: Book, evidence: AnswerEvidence, basis: _RuleBasis, current: PromotedRule | None
) -> Definition:
    """Return the new rule. It gets its id when it gets its file."""
    spec = book.spec
    answer = evidence.answer
    checked = book.condition(basis.when)
    numbers = [name for name in {*checked.reads, *spec.context} if not spec.is_flag(name)]
    envelope = caps.envelope_of(_readings(basis.sources), numbers)
    cap = caps.cap_of(envelope, spec.margin)
    if current:
        cap = caps.no_narrower_than(cap, current.definition.cap)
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
        shadow_exit=ShadowExit(spec.shadow_agreeing, disagreeing=0),
        audit_every=book.settings.audit_rate,
        rate_cap_per_hour=book.settings.rate_cap_per_hour or intent_limit or _DEFAULT_RATE_CAP,
        provenance=Provenance(tuple(case.id for case in basis.sources[-MAX_SOURCES:])),
    )


def _write(
    book: Book,
    evidence: AnswerEvidence,
    definition: Definition,
    sources: list[PlaybookCase],
    remarks: list[str],
) -> str:
    """Stage the proposal's file, and return its id."""
    answer = evidence.answer
    wanted_name = answer.diagnosis
    # A preset that is named after the diagnosis is its usual remedy, and needs no mention.
    if answer.preset != answer.diagnosis:
        wanted_name += f" {answer.intent}"
    stem = rule_files.free_stem(book, wanted_name)
    warnings = [f"**Caution:** {caution}." for caution in cautions(evidence.verified)]
    return rule_files.create(
        book,
        stem,
        structs.replace(definition, id=stem),
        status="proposed",
        supersedes=[rule.id for rule in evidence.open_rules()],
        remarks=[*remarks, *warnings],
        sources=sources[-MAX_SOURCES:],
    )
