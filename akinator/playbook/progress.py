"""What new cases do to approved rules, with no one asking: end their shadow, or suspend them."""

from collections.abc import Sequence
from typing import NamedTuple

from akinator.model import ids
from akinator.model.results import command
from akinator.playbook import entries
from akinator.playbook.book import OPEN, Book, PromotedRule
from akinator.playbook.cases import PlaybookCase, count_situations
from akinator.playbook.definition import ShadowExit
from akinator.playbook.entries import RulingData, as_data
from akinator.playbook.grounds import Grounds, changed_kind_in_settings
from akinator.playbook.history import History
from akinator.playbook.objections import are_outweighed, objections
from akinator.playbook.replay import with_stance
from akinator.playbook.suspension import suspend_automatically

# As many ids as fit in one log line.
_MAX_CASES = 3000


class ShadowScore(NamedTuple):
    """The distinct situations since a rule's approval, and what it takes to leave shadow.

    :ivar agreeing: Only the verified ones.
    :ivar exit: None for a rule that stays in shadow.
    :ivar is_held: Whether disagreements keep the rule in shadow, however many more agree.
    """

    agreeing: int
    disagreeing: int
    exit: ShadowExit | None
    is_held: bool

    @property
    def is_done(self) -> bool:
        if self.exit is None or self.is_held:
            return False
        return self.agreeing >= self.exit.agreeing


class _ReadyRule(NamedTuple):
    """A rule that has passed its shadow, and how many situations agreed with it."""

    rule: PromotedRule
    agreeing: int


def advance(book: Book, history: History) -> list[str]:
    """Log what has become true, and return a line for each rule that changed."""
    book.ctx.write.append(*history.outcomes_due())
    _log_first_kind(book)
    notes = []
    ready: list[_ReadyRule] = []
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
                ready.append(_ReadyRule(rule, score.agreeing))

    # A rule whose successor is ready as well ends now, and never answers.
    replaced = {old for rule, _ in ready for old in rule.document.refs("supersedes")}
    for rule, agreeing in ready:
        if rule.id not in replaced:
            why = f"{agreeing} situations agreed with it in shadow"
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
    disagreeing = with_stance(watched, definition.answer, "disagree")
    return ShadowScore(
        agreeing=count_situations(agreeing),
        disagreeing=count_situations(disagreeing),
        exit=definition.shadow_exit,
        is_held=_is_held(book, history, rule, agreeing, disagreeing),
    )


def is_held_in_shadow(book: Book, history: History, rule: PromotedRule) -> bool:
    return rule.status == "shadow" and shadow_score(book, history, rule).is_held


def _is_held(
    book: Book,
    history: History,
    rule: PromotedRule,
    agreeing: list[PlaybookCase],
    disagreeing: list[PlaybookCase],
) -> bool:
    """Return whether disagreements keep a rule in shadow.

    A large file of cases must do what they would have done one by one: end the shadow on the way,
    and leave the rest to be weighed as they are for an active rule.
    """
    shadow_exit = rule.definition.shadow_exit
    if shadow_exit is None or count_situations(disagreeing) <= shadow_exit.disagreeing:
        return False
    too_many_at = _first_times(disagreeing)[shadow_exit.disagreeing]
    agreed_by_then = sum(at < too_many_at for at in _first_times(agreeing))
    if agreed_by_then < shadow_exit.agreeing:
        return True
    return not are_outweighed(book, history, rule, objections(book, history, rule))


def _first_times(cases: list[PlaybookCase]) -> list[int]:
    """Return when each situation of these cases was first answered, in order."""
    times: dict[str, int] = {}
    for case in cases:
        times.setdefault(case.occasion, case.situation.at)
    return list(times.values())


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
            _void_claims(book, old, carried_over=rule.document.refs("supersedes"))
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


def end_held_predecessors(book: Book, history: History, rule: PromotedRule) -> None:
    """End the rules that this one replaces and that can never leave shadow.

    They would otherwise pile up in every export, until the runtime's limit refused it.
    """
    for old in book.rules:
        if old.id in rule.document.refs("supersedes") and is_held_in_shadow(book, history, old):
            supersede(book, old, rule.id)
            _void_claims(book, old, carried_over=())


def _void_claims(book: Book, ended: PromotedRule, carried_over: Sequence[str]) -> None:
    """Keep a rule that never answered from ending, as it ends, the rules that it was to replace.

    :param carried_over: The rules that end all the same.
    """
    claimed = ended.document.refs("supersedes")
    standing = [ids.short(old) for old in claimed if old in carried_over]
    if ended.document.status != "active" and len(standing) < len(claimed):
        book.ctx.write.set_field(ended.document, "supersedes", standing)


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
    if not against or are_outweighed(book, history, rule, against):
        return None
    latest = against[-1]
    where = f"{latest.id} on {latest.situation.entity}"
    case_ids = ids_to_log(against)
    if latest.answer == rule.definition.answer:
        return Grounds("action without effect", f"{where}: {latest.reason}", case_ids)
    return Grounds("audit disagreement", f"{where} was answered {latest.answer}", case_ids)


def ids_to_log(cases: Sequence[PlaybookCase]) -> tuple[str, ...]:
    """Return the ids of these cases, or of as many as a ruling can hold."""
    return tuple(case.id for case in cases[:_MAX_CASES])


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
