"""Proposing the rules that each answer has earned."""

from collections.abc import Callable
from functools import cache, partial

from msgspec import Struct

from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.playbook import progress
from akinator.playbook.book import Book
from akinator.playbook.cases import why_unverified
from akinator.playbook.history import History
from akinator.playbook.learning import new_rules
from akinator.playbook.learning.case_table import CaseTable
from akinator.playbook.learning.covering import RuleBasis
from akinator.playbook.learning.evidence import AnswerEvidence, gather, narrow_to, obstacle
from akinator.playbook.learning.planning import AnswerPlan, Planner
from akinator.playbook.status import PlaybookRuleStatus, rule_status
from akinator.playbook.terms import may_overlap
from akinator.store.context import Context


class WithheldProposal(Struct, frozen=True):
    """An answer that got no proposal, and why.

    :ivar contradicting: The cases that no condition could shut out.
    """

    answer: str
    reason: str
    contradicting: tuple[str, ...] = ()
    diagnosis: str = ""
    intent: str = ""
    preset: str = ""


class PlaybookProposals(Struct, frozen=True):
    """The rules that were just proposed, and the answers that got none."""

    proposed: list[PlaybookRuleStatus]
    withheld: list[WithheldProposal]
    notes: list[str]


def propose(ctx: Context, *, when: str = "", diagnosis: str = "") -> PlaybookProposals:
    """Write the files of the rules that each answer has earned.

    :param when: An author's condition, in place of a draft.
    :param diagnosis: The only diagnosis to propose for.
    """
    book = Book(ctx)
    book.require_whole()
    history = History(book)
    new_ids = []
    withheld = []
    notes = []

    @cache
    def table_of(kind_digest: str) -> CaseTable:
        return CaseTable(history.with_digest(kind_digest), book.spec)

    for evidence in _evidence_to_consider(book, history, when, diagnosis):
        table = partial(table_of, evidence.kind_digest)
        plan = _plan(book, history, evidence, when.strip(), table)
        if plan is None:
            continue
        written = new_rules.write(book, evidence, plan)
        new_ids += written.ids
        notes += written.notes
        if written.refusal:
            stuck = tuple(case.id for case in plan.stuck)
            answer = evidence.answer
            withheld.append(WithheldProposal(str(answer), written.refusal, stuck, *answer))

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


def _plan(
    book: Book,
    history: History,
    evidence: AnswerEvidence,
    own_when: str,
    table: Callable[[], CaseTable],
) -> AnswerPlan | None:
    """Return an answer's new rules or why it gets none, or None where its rules suffice."""
    planner = Planner(book, history, evidence, table)
    current = evidence.current_rules()
    if current and not own_when and not planner.why_change():
        return None
    in_the_way = obstacle(book, evidence)
    if in_the_way:
        return AnswerPlan([], [], in_the_way)
    if not own_when:
        return planner.plan()
    kept = [rule for rule in current if not may_overlap(rule.definition.when, own_when)]
    basis = RuleBasis(own_when, evidence.verified, evidence.verified)
    return AnswerPlan([basis], kept, "It is an author's own condition.")
