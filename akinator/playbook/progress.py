"""What new cases do to approved rules, with no one asking: end their shadow, or suspend them."""

from collections.abc import Sequence
from typing import NamedTuple

from akinator.model import ids
from akinator.model.results import command
from akinator.playbook import entries
from akinator.playbook.book import OPEN, Book, PromotedRule
from akinator.playbook.cases import PlaybookCase, count_situations
from akinator.playbook.definition import ShadowExit
from akinator.playbook.entries import RulingData, as_data, ruling_data
from akinator.playbook.grounds import Grounds, changed_kind_in_settings
from akinator.playbook.history import History
from akinator.playbook.replay import stance, with_stance
from akinator.playbook.suspension import suspend_automatically

# As many ids as fit in one log line.
_MAX_CASES = 3000


class ShadowScore(NamedTuple):
    """The distinct situations since a rule's approval, and what it takes to leave shadow.

    :ivar agreeing: Only the verified ones.
    :ivar exit: None for a rule that stays in shadow.
    """

    agreeing: int
    disagreeing: int
    exit: ShadowExit | None

    @property
    def is_held(self) -> bool:
        """Whether disagreements keep the rule in shadow, however many more agree."""
        return self.exit is not None and self.disagreeing > self.exit.disagreeing

    @property
    def is_done(self) -> bool:
        if self.exit is None or self.is_held:
            return False
        return self.agreeing >= self.exit.agreeing


def advance(book: Book, history: History) -> list[str]:
    """Log what has become true, and return a line for each rule that changed."""
    book.ctx.write.append(*history.outcomes_due())
    _log_first_kind(book)
    notes = []
    for rule in book.rules:
        if not rule.in_service or rule.suspended:
            continue
        grounds = grounds_to_suspend(book, history, rule)
        if grounds:
            failure = suspend_automatically(book.ctx, rule.id, grounds)
            see = command("show", ids.short(failure))
            notes.append(f"Suspended {rule.id}: {grounds}. See `{see}`.")
        elif rule.status == "shadow":
            score = shadow_score(book, history, rule)
            if score.is_done:
                why = f"{score.agreeing} situations agreed with it in shadow"
                activate(book, rule, why, tolerated=objections(book, history, rule))
                notes.append(f"{rule.id} is now active: {why}.")
    return notes


def shadow_score(book: Book, history: History, rule: PromotedRule) -> ShadowScore:
    """Return how a rule has done on the cases that were recorded since its approval."""
    definition = rule.definition
    source_ids = set(definition.provenance.source_episodes)
    sources = {case.occasion for case in history.cases if case.id in source_ids}
    watched = history.watched_by(rule)

    # A second look at a source is no new evidence, and outside its cap the rule would not answer.
    agreeing = [
        case
        for case in with_stance(watched, definition.answer, "agree")
        if case.is_verified
        and case.occasion not in sources
        and not definition.feature_outside_cap(case.situation.features)
    ]
    return ShadowScore(
        agreeing=count_situations(agreeing),
        disagreeing=count_situations(with_stance(watched, definition.answer, "disagree")),
        exit=definition.shadow_exit,
    )


def activate(
    book: Book, rule: PromotedRule, why: str, tolerated: Sequence[PlaybookCase] = ()
) -> None:
    """Take a rule out of shadow, and end the rules that it supersedes.

    :param tolerated: Objections that its shadow exit allowed, which must not suspend it now.
    """
    ctx = book.ctx
    ctx.write.set_field(rule.document, "status", "active")
    for old in book.rules:
        if old.id in rule.document.refs("supersedes") and old.document.status in OPEN:
            supersede(book, old, rule.id)
    activation = ctx.entry(
        "decision",
        cls=entries.ACTIVATION,
        what=f"Activate {rule.id}",
        why=why,
        refs=(rule.id,),
        at=book.rulings.next_time(rule.id),
        data=as_data(RulingData(cases=ids_to_log(tolerated))),
    )
    ctx.write.append(activation)


def supersede(book: Book, old: PromotedRule, successor: str) -> None:
    """End a rule in its own file, so that it stays ended if its successor returns to shadow."""
    book.ctx.write.set_field(old.document, "status", "superseded")
    book.ctx.write.set_field(old.document, "superseded_by", ids.short(successor))


def grounds_to_suspend(book: Book, history: History, rule: PromotedRule) -> Grounds | None:
    """Return why a rule in service must stop, if it must."""
    if book.has_other_kind(rule):
        return changed_kind_in_settings(book.settings.kind_digest)
    if rule.status != "active":
        return None
    against = objections(book, history, rule)
    if not against:
        return None
    first = against[0]
    where = f"{first.id} on {first.situation.entity}"
    case_ids = ids_to_log(against)
    if first.answer == rule.definition.answer:
        return Grounds("action without effect", f"{where}: {first.reason}", case_ids)
    return Grounds("audit disagreement", f"{where} was answered {first.answer}", case_ids)


def objections(book: Book, history: History, rule: PromotedRule) -> list[PlaybookCase]:
    """Return the cases against a rule that no ruling has dealt with yet."""
    dealt_with: set[str] = set()
    for ruling in book.rulings.ever(rule.id):
        dealt_with.update(ruling_data(ruling).cases)
    rivals = _approvals_of_rivals(book, rule)
    new_cases = [case for case in history.watched_by(rule) if case.id not in dealt_with]
    return [case for case in new_cases if _objects(case, rule, rivals)]


def ids_to_log(cases: Sequence[PlaybookCase]) -> tuple[str, ...]:
    """Return the ids of these cases, or of as many as a ruling can hold."""
    return tuple(case.id for case in cases[:_MAX_CASES])


def _objects(case: PlaybookCase, rule: PromotedRule, rivals: set[str]) -> bool:
    """Return whether a case speaks against a rule that answered there, or would have."""
    answer = rule.definition.answer
    if rule.id in case.fires:
        return case.answer != answer or case.standing == "failed"
    if rule.definition.feature_outside_cap(case.situation.features):
        return False
    # Where two rules match, neither answers.
    if not rivals.isdisjoint(case.watched):
        return False
    return stance(case, answer) == "disagree"


def _approvals_of_rivals(book: Book, rule: PromotedRule) -> set[str]:
    """Return the approvals of the other rules that may answer."""
    active = [other for other in book.rules if other.status == "active" and not other.suspended]
    return {other.approval.id for other in active if other.approval and other.id != rule.id}


def _log_first_kind(book: Book) -> None:
    """Pin the records that name no kind digest, before the settings can come to name another."""
    ctx = book.ctx
    if not book.first_kind or ctx.log.get(entries.FIRST_KIND_ID):
        return
    pin = ctx.entry(
        "decision",
        id=entries.FIRST_KIND_ID,
        cls=entries.FIRST_KIND,
        what=f"Records with no kind digest are of {book.first_kind}",
        data={"digest": book.first_kind},
    )
    ctx.write.append(pin)
