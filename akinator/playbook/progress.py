"""What new evidence does to approved rules, with no one asking: it ends their shadow, or it suspends them."""

from collections.abc import Sequence
from typing import NamedTuple

from akinator.model import ids
from akinator.model.results import command
from akinator.playbook import entries
from akinator.playbook.book import FIRST_KIND_ID, OPEN, Book, Promoted
from akinator.playbook.cases import PlaybookCase, distinct
from akinator.playbook.definition import ShadowExit
from akinator.playbook.entries import Ruled, as_data
from akinator.playbook.history import History
from akinator.playbook.replay import stance, stances
from akinator.playbook.rulings import ruled
from akinator.playbook.suspension import suspend_automatically

_MAX_CASES = 3000  # as many ids as fit a log line


class Shadow(NamedTuple):
    """Distinct situations since the approval, and what it takes to leave shadow."""

    agreeing: int
    disagreeing: int
    exit: ShadowExit

    @property
    def is_done(self) -> bool:
        return self.agreeing >= self.exit.agreeing and self.disagreeing <= self.exit.disagreeing


def advance(book: Book, history: History) -> list[str]:
    """Log what has become true. The caller holds the lock. Gives a line for each rule that changed."""
    ctx, notes = book.ctx, []
    ctx.write.append(*history.outcomes_due())
    if book.first_kind and not ctx.log.get(FIRST_KIND_ID):
        what = f"Records with no kind digest are of {book.first_kind}"
        data = {"digest": book.first_kind}
        ctx.write.append(
            ctx.entry("decision", id=FIRST_KIND_ID, cls=entries.FIRST_KIND, what=what, data=data)
        )
    for rule in book.rules:
        if not rule.in_service or rule.suspended:
            continue
        if cause := cause_to_suspend(book, history, rule):
            title, detail, cases = cause
            failure = suspend_automatically(ctx, rule.id, title, detail, case_ids(cases))
            notes.append(
                f"Suspended {rule.id}: {title} ({detail}). See `{command('show', ids.short(failure))}`."
            )
        elif rule.status == "shadow" and (seen := shadow(book, history, rule)).is_done:
            why = f"{seen.agreeing} situations agreed with it in shadow"
            activate(book, rule, why, objections(book, history, rule))
            notes.append(f"{rule.id} is now active: {why}.")
    return notes


def shadow(book: Book, history: History, rule: Promoted) -> Shadow:
    definition = rule.definition
    sources = {
        case.occasion for case in history.cases if case.id in definition.provenance.source_episodes
    }
    found = stances(_watched(history, rule), definition.answer)
    agreeing = [
        it
        for it in found["agree"]
        if it.occasion not in sources and not definition.outside(it.situation.features)
    ]
    exit = definition.shadow_exit or ShadowExit(book.spec.shadow_agreeing, 0)
    return Shadow(distinct(agreeing), distinct(found["disagree"]), exit)


def activate(book: Book, rule: Promoted, why: str, tolerated: Sequence[PlaybookCase] = ()) -> None:
    ctx = book.ctx
    ctx.write.set_field(rule.document, "status", "active")
    for old in book.rules:
        if old.id in rule.document.refs("supersedes") and old.document.status in OPEN:
            retire_for(book, old, rule.id)
    at = entries.after(ctx, book.rulings.ever(rule.id))
    data = as_data(Ruled(cases=case_ids(tolerated)))
    what = f"Activate {rule.id}"
    ctx.write.append(
        ctx.entry(
            "decision",
            cls=entries.ACTIVATION,
            what=what,
            why=why,
            refs=(rule.id,),
            at=at,
            data=data,
        )
    )


def retire_for(book: Book, old: Promoted, successor: str) -> None:
    """Said in the old rule's own file, so that it does not come back if its successor returns to shadow."""
    book.ctx.write.set_field(old.document, "status", "superseded")
    book.ctx.write.set_field(old.document, "superseded_by", ids.short(successor))


def cause_to_suspend(
    book: Book, history: History, rule: Promoted
) -> tuple[str, str, list[PlaybookCase]] | None:
    if book.has_other_kind(rule):
        return "changed kind digest", f"akinator.toml now has {book.settings.kind_digest}", []
    if rule.status == "active" and (cases := objections(book, history, rule)):
        first = cases[0]
        if first.answer == rule.definition.answer:
            return (
                "action without effect",
                f"{first.id} on {first.situation.entity}: {first.reason}",
                cases,
            )
        return (
            "audit disagreement",
            f"{first.id} on {first.situation.entity} was answered {first.answer}",
            cases,
        )
    return None


def objections(book: Book, history: History, rule: Promoted) -> list[PlaybookCase]:
    """Cases against the rule, where it answered or would have, that no ruling has dealt with yet."""
    dealt_with = {case for ruling in book.rulings.ever(rule.id) for case in ruled(ruling).cases}
    rivals = {
        it.approval.id
        for it in book.rules
        if it.approval and it.status == "active" and not it.suspended
    }
    rivals.discard(rule.approval.id if rule.approval else "")
    answer = rule.definition.answer

    def objects(case: PlaybookCase) -> bool:
        if rule.id in case.fires:
            return case.answer != answer or case.standing == "failed"
        would_fire = not rule.definition.outside(case.situation.features) and rivals.isdisjoint(
            case.watched
        )
        return would_fire and stance(case, answer) == "disagree"

    return [case for case in _watched(history, rule) if case.id not in dealt_with and objects(case)]


def case_ids(cases: Sequence[PlaybookCase]) -> tuple[str, ...]:
    return tuple(case.id for case in cases[:_MAX_CASES])


def named(cases: Sequence[PlaybookCase], most: int = 5) -> str:
    return ", ".join(case.label for case in cases[:most]) + (
        f" and {len(cases) - most} more" * (len(cases) > most)
    )


def _watched(history: History, rule: Promoted) -> list[PlaybookCase]:
    return [case for case in history.cases if rule.approval and rule.approval.id in case.watched]
