"""Where each promoted rule stands, and what to do next."""

from collections import Counter

from msgspec import Struct

from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.playbook import bounds, exporting, progress
from akinator.playbook.book import OPEN, SERVING, Book, BrokenRule, PromotedRule
from akinator.playbook.bounds import ErrorBound
from akinator.playbook.cases import PlaybookCase
from akinator.playbook.fleet.counts import fires_of
from akinator.playbook.history import History
from akinator.playbook.progress import ShadowScore
from akinator.playbook.replay import RuleReplay, replay
from akinator.store.context import Context

_EXPORT_ADVICE = (
    "An export is due, and then a restart of the runtime: run `akinator playbook export FILE`."
)


class PlaybookRuleStatus(Struct, frozen=True, kw_only=True):
    """Where one promoted rule stands.

    :ivar status: What its file says, or `broken` if that does not load.
    :ivar acts: Whether a router would let it answer.
    :ivar suspended: Why it is suspended, if it is.
    :ivar shadow: In shadow, its `agreeing` and `disagreeing` situations and how many are `needed`.
    :ivar fires: How many situations a router has let it answer.
    :ivar note: What keeps it from acting.
    """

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
    error_bound: ErrorBound = ErrorBound()


class PlaybookStatus(Struct, frozen=True):
    """Where the whole playbook stands. `cases` counts the cases by standing."""

    rules: list[PlaybookRuleStatus] = []
    cases: dict[str, int] = {}
    export_due: bool = False
    advice: str = ""


def status(ctx: Context) -> PlaybookStatus:
    """Return every promoted rule with its replay, the cases, and whether an export is due."""
    book = Book(ctx)
    history = History(book)
    rules = [rule_status(book, history, rule) for rule in book.rules]
    rules += map(_broken_status, book.broken)
    is_export_due = exporting.is_export_due(book)
    return PlaybookStatus(
        rules=rules,
        cases=dict(Counter(case.standing for case in history.cases)),
        export_due=is_export_due,
        advice=_EXPORT_ADVICE if is_export_due else "",
    )


def cases(ctx: Context) -> list[PlaybookCase]:
    """Return every case with its standing, in event order."""
    return History(Book(ctx)).cases


def replay_of(ctx: Context, typed: str) -> PlaybookRuleStatus:
    """Return where one rule stands, with its run over all the recorded cases."""
    book = Book(ctx)
    return rule_status(book, History(book), book.find(typed))


def findings(ctx: Context) -> list[Finding]:
    """Return the rules that do not load, and those that look in force but are not approved."""
    book = Book(ctx)
    found = []
    for document, refusal in book.broken:
        message = f"{refusal.cause}. {refusal.remedy}"
        found.append(Finding("playbook", "error", document.file, 1, message))
    for rule in book.rules:
        if rule.status in SERVING and not rule.approval:
            why = _why_unapproved(rule)
            message = f"This rule does not act: {why}. Run `akinator playbook approve` on it."
            found.append(Finding("playbook-unapproved", "warning", rule.document.file, 1, message))
    return found


def rule_status(book: Book, history: History, rule: PromotedRule) -> PlaybookRuleStatus:
    """Return where a rule that loads stands."""
    definition = rule.definition
    score = None
    if rule.in_service and rule.status == "shadow":
        score = progress.shadow_score(book, history, rule)
    return PlaybookRuleStatus(
        id=rule.id,
        status=rule.status,
        diagnosis=definition.diagnosis_code,
        intent=definition.recommend.intent,
        preset=definition.recommend.preset,
        when=definition.when.strip(),
        version=rule.version,
        file=rule.document.file,
        acts=rule.status == "active" and book.may_serve(rule),
        suspended=rule.suspended,
        edited=rule.edited,
        shadow=_shadow_counts(score),
        fires=fires_of(book.ctx, rule.id),
        note=_note(book, history, rule) or _shadow_note(score),
        replay=_replay(book, history, rule),
        error_bound=_bound(book, history, rule),
    )


def _broken_status(broken: BrokenRule) -> PlaybookRuleStatus:
    document, refusal = broken
    return PlaybookRuleStatus(
        id=document.id, status="broken", file=document.file, note=str(refusal)
    )


def _note(book: Book, history: History, rule: PromotedRule) -> str:
    """Return what keeps a rule from acting, other than its shadow."""
    if rule.status not in OPEN:
        successors = ", ".join(rule.document.successors)
        return f"replaced by {successors}" if successors else ""
    if rule.suspended:
        return f"suspended: {rule.suspended}"
    if rule.status == "proposed":
        return "waits for approval"
    if not rule.approval:
        return _why_unapproved(rule)
    grounds = progress.grounds_to_suspend(book, history, rule)
    if grounds:
        return f"due to be suspended: {grounds}"
    return ""


def _shadow_note(score: ShadowScore | None) -> str:
    if score is None:
        return ""
    if score.exit is None:
        return "stays in shadow, since it has no shadowExit"
    if score.is_held:
        return "held in shadow by a disagreement"
    return f"{score.agreeing} of {score.exit.agreeing} agreeing situations"


def _shadow_counts(score: ShadowScore | None) -> dict[str, int]:
    if score is None:
        return {}
    counts = {"agreeing": score.agreeing, "disagreeing": score.disagreeing}
    if score.exit:
        counts["needed"] = score.exit.agreeing
    return counts


def _replay(book: Book, history: History, rule: PromotedRule) -> RuleReplay:
    try:
        return replay(rule.definition, history.of_kind(rule), book.spec)
    except Refusal:
        # A closed rule may read a feature that the spec has since dropped.
        return RuleReplay()


def _bound(book: Book, history: History, rule: PromotedRule) -> ErrorBound:
    try:
        return bounds.bound_of(book, history, rule)
    except Refusal:
        return ErrorBound()


def _why_unapproved(rule: PromotedRule) -> str:
    if rule.edited:
        return "edited since it was approved"
    return "it has no approval"
