"""Where each promoted rule stands, and what to do next."""

from collections import Counter

from msgspec import Struct

from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.playbook import exchange, progress
from akinator.playbook.book import OPEN, Book, Promoted
from akinator.playbook.cases import PlaybookCase
from akinator.playbook.entries import FIRE
from akinator.playbook.history import History
from akinator.playbook.replay import RuleReplay, replay
from akinator.store.context import Context


class PlaybookRuleStatus(Struct, frozen=True, kw_only=True):
    """`status` is what the file says. `acts` is whether a router would let the rule answer, and `note` says why not."""

    id: str
    status: str
    diagnosis: str = ""
    intent: str = ""
    preset: str = ""
    when: str = ""
    version: int = 0
    file: str
    acts: bool = False
    suspended: str = ""
    edited: bool = False
    shadow: dict[str, int] = {}
    fires: int = 0
    note: str = ""
    replay: RuleReplay = RuleReplay()


class PlaybookStatus(Struct, frozen=True):
    rules: list[PlaybookRuleStatus] = []
    cases: dict[str, int] = {}  # by standing
    export_due: bool = False
    advice: str = ""


def status(ctx: Context) -> PlaybookStatus:
    """Every promoted rule with its replay, the cases by standing, and whether an export is due."""
    book = Book(ctx)
    history = History(book)
    rules = [rule_status(book, history, rule) for rule in book.rules]
    rules += [
        PlaybookRuleStatus(id=it.id, status="broken", file=it.file, note=str(refusal))
        for it, refusal in book.broken
    ]
    due = exchange.is_export_due(book)
    advice = (
        "An export is due, and then a restart of the runtime: run `akinator playbook export FILE`."
        if due
        else ""
    )
    return PlaybookStatus(
        rules, dict(Counter(case.standing for case in history.cases)), due, advice
    )


def cases(ctx: Context) -> list[PlaybookCase]:
    """Every case with its standing, in event order."""
    return History(Book(ctx)).cases


def replay_of(ctx: Context, typed: str) -> PlaybookRuleStatus:
    """One rule, run over all the recorded cases."""
    book = Book(ctx)
    return rule_status(book, History(book), book.find(typed))


def findings(ctx: Context) -> list[Finding]:
    """For `check`: rules that do not load, and rules that look in force but are not approved as they stand."""
    book = Book(ctx)
    found = [
        Finding("playbook", "error", it.file, 1, f"{why.cause}. {why.remedy}")
        for it, why in book.broken
    ]
    for rule in book.rules:
        if rule.status in ("shadow", "active") and not rule.approval:
            message = f"This rule does not act: {_unapproved(rule)}. Run `akinator playbook approve` on it."
            found.append(Finding("playbook-unapproved", "warning", rule.document.file, 1, message))
    return found


def rule_status(book: Book, history: History, rule: Promoted) -> PlaybookRuleStatus:
    definition = rule.definition
    seen = (
        progress.shadow(book, history, rule)
        if rule.in_service and rule.status == "shadow"
        else None
    )
    due = progress.cause_to_suspend(book, history, rule) if rule.in_service else None
    if rule.status not in OPEN:
        note = (
            f"replaced by {', '.join(rule.document.successors)}" if rule.document.successors else ""
        )
    elif rule.suspended:
        note = f"suspended: {rule.suspended}"
    elif not rule.in_service:
        note = "waits for approval" if rule.status == "proposed" else _unapproved(rule)
    elif due:
        note = f"due to be suspended: {due[0]} ({due[1]})"
    elif seen and seen.disagreeing > seen.exit.disagreeing:
        note = "held in shadow by a disagreement"
    else:
        note = f"{seen.agreeing} of {seen.exit.agreeing} agreeing situations" if seen else ""
    return PlaybookRuleStatus(
        id=rule.id,
        status=rule.status,
        diagnosis=definition.diagnosis_code,
        intent=definition.recommend.intent,
        preset=definition.recommend.preset,
        when=definition.when.strip(),
        version=rule.version,
        file=rule.document.file,
        acts=rule.in_service
        and rule.status == "active"
        and not rule.suspended
        and not book.has_other_kind(rule),
        suspended=rule.suspended,
        edited=rule.edited,
        shadow={
            "agreeing": seen.agreeing,
            "disagreeing": seen.disagreeing,
            "needed": seen.exit.agreeing,
        }
        if seen
        else {},
        fires=book.ctx.log.count_resting_on(rule.id, FIRE),
        note=note,
        replay=_replay(book, history, rule),
    )


def _replay(book: Book, history: History, rule: Promoted) -> RuleReplay:
    try:
        return replay(rule.definition, history.of_kind(rule), book.spec)
    except Refusal:  # an ended rule may read a feature that the spec has since dropped
        return RuleReplay()


def _unapproved(rule: Promoted) -> str:
    return "edited since it was approved" if rule.edited else "it has no approval"
