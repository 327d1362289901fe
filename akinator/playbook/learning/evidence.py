"""The cases for and against each answer, and whether they have earned it a new rule."""

from collections import defaultdict
from typing import NamedTuple

from akinator.model.errors import Refusal
from akinator.playbook import entries
from akinator.playbook.book import OPEN, Book, PromotedRule
from akinator.playbook.cases import PlaybookCase, count_situations, count_verified
from akinator.playbook.definition import UNKNOWN_DIAGNOSIS, PlaybookAnswer
from akinator.playbook.entries import ruling_data
from akinator.playbook.history import History
from akinator.playbook.replay import with_stance
from akinator.playbook.validation import answer_errors

# The verified situations that earn a rule, or a successor to one.
ENOUGH = 3


class AnswerEvidence(NamedTuple):
    """What is known about one answer, on entities with one kind digest.

    :ivar cases: All the cases of that kind, whatever their answer.
    :ivar verified: Those in which this answer was verified, and that a rule can be learned from.
    :ivar misread: Earlier looks at those situations, which the model took for something else.
    :ivar rules: The rules, of any status, that give this answer.
    """

    answer: PlaybookAnswer
    kind_digest: str
    cases: list[PlaybookCase]
    verified: list[PlaybookCase]
    misread: list[PlaybookCase]
    rules: list[PromotedRule]

    def open_rules(self) -> list[PromotedRule]:
        return [rule for rule in self.rules if rule.status in OPEN]

    def current_rules(self) -> list[PromotedRule]:
        """Return the open rules that no other is to replace."""
        rules = self.open_rules()
        older = {ref for rule in rules for ref in rule.document.refs("supersedes")}
        return [rule for rule in rules if rule.id not in older]

    def disagreeing(self) -> list[PlaybookCase]:
        """Return the cases in which this answer failed, or another stands."""
        return with_stance(self.cases, self.answer, "disagree")

    def contradicting(self) -> list[PlaybookCase]:
        """Return the disagreeing cases that make a claim, and whose outcome is known."""
        return [
            case
            for case in self.disagreeing()
            if case.is_settled and case.answer.diagnosis != UNKNOWN_DIAGNOSIS
        ]


class _AnswerOfKind(NamedTuple):
    """What one rule is learned for."""

    answer: PlaybookAnswer
    kind_digest: str


def gather(book: Book, history: History) -> list[AnswerEvidence]:
    """Return the evidence for each action that was answered with the present probes."""
    by_kind = defaultdict(list)
    verified: dict[_AnswerOfKind, list[PlaybookCase]] = {}
    for case in history.cases:
        kind_digest = case.situation.kind_digest
        by_kind[kind_digest].append(case)
        if case.answer.intent and book.settings.kind_digest in ("", kind_digest):
            of_answer = verified.setdefault(_AnswerOfKind(case.answer, kind_digest), [])
            if case.is_verified:
                of_answer.append(case)
    return [
        _evidence(book, key, by_kind[key.kind_digest], verified[key]) for key in sorted(verified)
    ]


def narrow_to(book: Book, gathered: list[AnswerEvidence], when: str) -> list[AnswerEvidence]:
    """Return the answers that an author's condition is about, with the cases that it holds on."""
    holds = book.condition(when).holds
    narrowed = []
    for evidence in gathered:
        matched = [case for case in evidence.verified if holds(case.situation.features)]
        if count_situations(matched) >= ENOUGH:
            narrowed.append(evidence._replace(verified=matched))
    if not narrowed:
        cause = f"the condition holds on fewer than {ENOUGH} verified cases of any one answer"
        raise Refusal(cause, "Widen it, or record more.")
    return narrowed


def obstacle(book: Book, evidence: AnswerEvidence) -> str:
    """Return what keeps an answer from getting a proposal, if anything does."""
    verified = count_verified(evidence.cases, evidence.answer)
    usable = count_situations(evidence.verified)
    if usable < ENOUGH:
        too_few = f"it has {usable} of the {ENOUGH} verified situations that a rule needs"
        if verified > usable:
            too_few += f", and {verified - usable} more without the reading of its recovery check"
        return too_few
    errors = list(answer_errors(evidence.answer, book.spec))
    if errors:
        return "; ".join(errors)
    for rule in evidence.rules:
        if verified <= _verified_when_turned_down(book, rule):
            return f"{rule.id} was {rule.status}, and no further case has been verified since"
    return ""


def _evidence(
    book: Book, key: _AnswerOfKind, cases: list[PlaybookCase], verified: list[PlaybookCase]
) -> AnswerEvidence:
    answer = key.answer
    not_misread = (answer.diagnosis, UNKNOWN_DIAGNOSIS)
    misread = [
        case for case in cases if case.needed == answer and case.answer.diagnosis not in not_misread
    ]
    # One source without the trouble's own reading would force the draft to do without it.
    reading = book.spec.recovery_reading(answer.diagnosis)
    if _having(reading, verified):
        verified = _having(reading, verified)
        misread = _having(reading, misread)
    rules = [
        rule
        for rule in book.rules
        if _AnswerOfKind(rule.definition.answer, rule.kind_digest) == key
    ]
    return AnswerEvidence(answer, key.kind_digest, cases, verified, misread, rules)


def _having(feature: str, cases: list[PlaybookCase]) -> list[PlaybookCase]:
    return [case for case in cases if feature in case.situation.features]


def _verified_when_turned_down(book: Book, rule: PromotedRule) -> int:
    """Return how many verified situations were not enough for a rule, or 0 if it stands."""
    was_rejected = any(ruling.cls == entries.REJECTION for ruling in book.rulings.ever(rule.id))
    if rule.status in ("rejected", "retired") and not was_rejected:
        # It was ended in its file, so the log has no count.
        return len(rule.definition.provenance.source_episodes)
    rejections = book.rulings.live(rule.id, entries.REJECTION)
    return max((ruling_data(rejection).verified for rejection in rejections), default=0)
