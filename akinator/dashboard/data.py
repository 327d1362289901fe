"""Everything that the dashboard shows, gathered from the other subjects and cut to a bounded size."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import TypeVar

from msgspec import Struct, structs

from akinator.conflicts import report as conflicts
from akinator.conflicts.report import Conflict
from akinator.dashboard import queries as excerpts
from akinator.dashboard.cards import Card, cards
from akinator.dashboard.redaction import without_secrets
from akinator.knowledge.upkeep import KnowledgeRow, knowledge
from akinator.lineage.graph import graph
from akinator.model.debts import HEADINGS
from akinator.model.documents import Document
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.model.results import command
from akinator.model.times import stamp
from akinator.orient.orient import Orientation, orient
from akinator.playbook.entries import CASE, FIRE
from akinator.playbook.status import Status, status
from akinator.rules.failures import FailureRow, failures
from akinator.store.audit import noted
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS, LOG
from akinator.trials.draws import ALL
from akinator.trials.effect import Effect, effect

T = TypeVar("T")

_MOST_FILES = 3000  # of each type
_MOST_LISTED = 500  # of each list from the log, and of conflicts
_MOST_DEBTS = 100  # of each kind
_MOST_WARNINGS = 10


class LeftOut(Struct, frozen=True):
    """A list that was cut short, and the command that gives all of it."""

    what: str
    shown: int
    total: int
    command: str


class Ooda(Struct, frozen=True):
    debt: Orientation
    headings: dict[str, str]  # for each kind of the other debt


class Dashboard(Struct, frozen=True, kw_only=True):
    """Lists of text are ids, which `records` describes. Those from the log come newest first."""

    name: str
    at: str
    ooda: Ooda
    rules: list[str]
    chains: list[list[str]]
    conflicts: list[Conflict]
    failures: list[FailureRow]
    lessons: list[KnowledgeRow]
    effects: list[Effect]
    decisions: list[str]
    problems: list[str]
    starts: list[str]
    playbook: Status | None
    records: dict[str, Card]
    totals: dict[str, int]
    left_out: list[LeftOut]
    warnings: list[str]


class _Cutter:
    """Cuts lists short, and keeps the account of it."""

    def __init__(self) -> None:
        self.totals: dict[str, int] = {}
        self.left_out: list[LeftOut] = []

    def count(self, what: str, shown: int, total: int, *rest: str) -> None:
        self.totals[what] = total
        if shown < total:
            self.left_out.append(LeftOut(what, shown, total, command(*rest)))

    def first(self, most: int, what: str, items: list[T], *rest: str) -> list[T]:
        self.count(what, min(most, len(items)), len(items), *rest)
        return items[:most]


def dashboard(ctx: Context) -> Dashboard:
    """The debt, rules, lessons, latest decisions and playbook, with a card for each record. Secrets are redacted."""
    cut = _Cutter()
    debt = _debt(ctx, cut)
    in_force_first = sorted(ctx.docs.rules(), key=lambda it: not it.in_force)
    rules = cut.first(_MOST_FILES, "rules", in_force_first, "rule", "list", "--all")
    failed = cut.first(
        _MOST_FILES, "failures", sorted(failures(ctx), key=lambda it: -it.count), "failure", "list"
    )
    lessons = cut.first(_MOST_FILES, "lessons", knowledge(ctx), "knowledge", "list")
    report = conflicts.find(ctx)
    clashes = cut.first(_MOST_LISTED, "conflicts", report.conflicts, "conflicts")
    cut.totals["disagreements"] = len(conflicts.grouped(report.conflicts))
    cut.totals["weaker matches"] = report.possible_count
    playbook, warnings = _playbook(ctx)
    kinds = excerpts.kinds(ctx.log)
    decisions, problems, starts = _latest(ctx, kinds, cut)

    kept = {it.id for it in failed} | {it.id for it in lessons}
    documents: list[Document] = [
        *rules,
        *(it for it in ctx.docs.failures() + ctx.docs.knowledge() if it.id in kept),
    ]
    warnings += _troubles(ctx, documents, report.findings)
    records = cards(
        ctx, documents, [*decisions, *problems, *starts, *_named_in(ctx, debt, playbook)]
    )
    logged = sum(sum(counts.values()) for counts in kinds.values())
    cut.count("log records", sum(bool(it.at) for it in records.values()), logged, "log")
    cut.count(
        "whole texts", sum(not it.is_cut for it in records.values()), len(records), "show", "ID"
    )
    warnings = cut.first(_MOST_WARNINGS, "warnings", warnings, "check")
    return without_secrets(
        Dashboard(
            name=ctx.root.name,
            at=stamp(ctx.now()),
            ooda=Ooda(debt, HEADINGS),
            rules=list(dict.fromkeys(it.id for it in rules)),
            chains=[
                held
                for chain in graph(ctx).chains()
                if (held := [it for it in chain if it in records])
            ],
            conflicts=clashes,
            failures=failed,
            lessons=lessons,
            effects=[
                _without_environments(it) for it in effect(ctx) if it.id in records or it.id == ALL
            ],
            decisions=decisions,
            problems=problems,
            starts=starts,
            playbook=playbook,
            records=records,
            totals=cut.totals,
            left_out=cut.left_out,
            warnings=warnings,
        )
    )


def _debt(ctx: Context, cut: _Cutter) -> Orientation:
    whole = orient(ctx)
    signals = cut.first(_MOST_DEBTS, "signals", whole.signals, "orient", "--all")
    incidents = cut.first(_MOST_DEBTS, "incidents", whole.incidents, "orient", "--all")
    other = []
    for kind, debts in groupby(whole.other, key=lambda it: it.kind):
        other += cut.first(_MOST_DEBTS, f"{kind} items", list(debts), "orient", "--all")
    cut.totals["debt"] = len(whole.signals) + len(whole.incidents) + len(whole.other)
    return Orientation(signals, incidents, other)


def _latest(
    ctx: Context, kinds: dict[str, dict[str, int]], cut: _Cutter
) -> tuple[list[str], list[str], list[str]]:
    """Decisions, problems and starts. A playbook's cases and fires would crowd out what people decided."""
    classes = {
        name: count for name, count in kinds.get("decision", {}).items() if name not in (CASE, FIRE)
    }
    statuses = kinds.get("problem", {})
    decisions = excerpts.latest(ctx.log, "decision", classes, _MOST_LISTED)
    problems = excerpts.latest(ctx.log, "problem", statuses.keys() - {"resolved"}, _MOST_LISTED)
    problems += excerpts.latest(ctx.log, "problem", ["resolved"], _MOST_LISTED - len(problems))
    starts = excerpts.latest(ctx.log, "act", ["start"], _MOST_LISTED)
    cut.count("decisions", len(decisions), sum(classes.values()), "log", "--type", "decision")
    cut.count("problems", len(problems), sum(statuses.values()), "log", "--type", "problem")
    cut.count("starts", len(starts), kinds.get("act", {}).get("start", 0), "log", "--type", "act")
    return decisions, problems, starts


def _without_environments(measured: Effect) -> Effect:
    """Each start may have an environment of its own, so the counts by environment grow with the log."""
    return structs.replace(
        measured, association=structs.replace(measured.association, environments={})
    )


def _troubles(ctx: Context, documents: list[Document], findings: list[Finding]) -> Iterator[str]:
    """Why a record may be missing from the page. Where a secret is, is not for a published page to say."""
    unread = [
        it
        for it in noted(ctx.index, *DOCUMENTS, *LOG)
        if it.severity == "error" and it.code != "secret"
    ]
    yield from (
        f"{it.file}:{it.line}: {it.message}"
        for it in sorted({*unread, *findings}, key=structs.astuple)
    )
    for name, count in Counter(it.id for it in documents).items():
        if count > 1:
            yield f"Several files have the id {name}, and one is shown. `akinator check` names them."


def _playbook(ctx: Context) -> tuple[Status | None, list[str]]:
    """A playbook that does not load, as without its extra, is a warning: the rest of the page still stands."""
    if not ctx.config.playbook:
        return None, []
    try:
        whole = status(ctx)
    except Refusal as refusal:
        return None, [f"The playbook is not shown: {refusal}"]
    rules = [
        structs.replace(
            it,
            replay=structs.replace(it.replay, disagreements=it.replay.disagreements[:_MOST_DEBTS]),
        )
        for it in whole.rules
    ]
    return structs.replace(whole, rules=rules), []


def _named_in(ctx: Context, debt: Orientation, playbook: Status | None) -> Iterator[str]:
    """The log records that the debt and the playbook point at."""
    yield from (it for signal in debt.signals for it in signal.ids[-3:])
    yield from (
        it
        for incident in debt.incidents
        for it in (incident.id, incident.decision, incident.outcome)
        if it
    )
    yield from (it.id for it in debt.other)
    if playbook:
        yield from (it.case for rule in playbook.rules for it in rule.replay.disagreements)
        for rule in ctx.docs.with_ids("rule", (it.id for it in playbook.rules)):
            yield from re.findall(r"\bd-[0-9a-z]+", ctx.docs.text(rule))[
                :_MOST_DEBTS
            ]  # its source cases
