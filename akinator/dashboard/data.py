"""Everything that the dashboard shows, gathered from the other features and cut to size."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct, structs

from akinator.conflicts.report import Conflict, find, grouped
from akinator.dashboard import queries, standing
from akinator.dashboard.cards import Card, cards
from akinator.dashboard.cuts import Cuts, LeftOut
from akinator.dashboard.redaction import without_secrets
from akinator.dashboard.remedies import Remedy, remedies
from akinator.dashboard.selection import select
from akinator.knowledge.listing import KnowledgeRow, knowledge
from akinator.lineage.graph import graph
from akinator.model.debts import HEADINGS
from akinator.model.documents import Document
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.model.times import stamp
from akinator.orient.orient import Orientation, orient
from akinator.playbook.entries import CASE, FIRE
from akinator.playbook.status import PlaybookStatus, status
from akinator.rules.failures.listing import FailureRow, failures
from akinator.store.audit import noted
from akinator.store.context import Context
from akinator.store.gaps import describe_gaps, find_gaps
from akinator.store.index import DOCUMENTS, LOG
from akinator.trials.draws import ALL
from akinator.trials.effect import Effect, effect

# The rules on the dashboard, and also its failures and its lessons.
_MOST_FILES = 3000
# The decisions that the dashboard lists, and also its problems, starts and conflicts.
_MOST_LISTED = 500
# The debts of each kind on the dashboard.
_MOST_DEBTS = 100
# The source cases of a playbook rule on the dashboard, and also its disagreements.
_MOST_CASES = 100
_MOST_WARNINGS = 10
_SIGHTINGS_OF_A_SIGNAL = 3
_DECISION_ID = re.compile(r"\bd-[0-9a-z]+")


class Ooda(Struct, frozen=True):
    """What `orient` finds."""

    debt: Orientation
    headings: dict[str, str]  # for each kind of the other debt


class Dashboard(Struct, frozen=True, kw_only=True):
    """What the page shows. The lists from the log have the newest first."""

    # The name of the ledger's folder.
    name: str
    # When the data was gathered.
    at: str
    # Under `debt`, the `signals`, `incidents` and `other` debts that `orient` finds.
    ooda: Ooda
    # The ids of the rules, with those in force first.
    rules: list[str]
    # The ids of each group of connected rules and failures.
    chains: list[list[str]]
    # The rows of `conflicts`.
    conflicts: list[Conflict]
    # For each conflict's `match`, the `name` and `command` of each way to settle it.
    remedies: dict[str, list[Remedy]]
    # The rows of `failure list`, with the most frequent and then the latest first.
    failures: list[FailureRow]
    # The rows of `knowledge list`.
    lessons: list[KnowledgeRow]
    # The rows of `effect`, without the counts by environment.
    effects: list[Effect]
    # The ids of the latest decisions, leaving out a playbook's cases and fires.
    decisions: list[str]
    # The ids of the latest problems.
    problems: list[str]
    # The ids of the latest starts.
    starts: list[str]
    # The `rules` of `playbook status` and the `cases` by standing, or null without a playbook.
    playbook: PlaybookStatus | None
    # For each id, its `graph` node with its `text` or `fields`, its `result`, the `standing` that
    # overrides its status, and `sections` of what it cites.
    records: dict[str, Card]
    # How many there are of everything.
    totals: dict[str, int]
    # For each list that was cut: `what`, `shown`, `total`, and the `command` that prints it all.
    left_out: list[LeftOut]
    # What could not be read.
    warnings: list[str]


class _LogLists(NamedTuple):
    decisions: list[str]
    problems: list[str]
    starts: list[str]


def dashboard(ctx: Context) -> Dashboard:
    """Return the debt, rules, lessons, latest log records and playbook, with secrets redacted."""
    ctx.index.need_everything()
    cuts = Cuts()
    debt = _debt(ctx, cuts)

    # Each list is sorted so that a cut loses what matters least.
    all_rules = sorted(ctx.docs.rules(), key=lambda rule: not rule.in_force)
    all_failures = sorted(failures(ctx), key=attrgetter("count", "date"), reverse=True)
    all_lessons = knowledge(ctx)
    rules = cuts.first(_MOST_FILES, "rules", all_rules, rest="rule list --all")
    failure_rows = cuts.first(_MOST_FILES, "failures", all_failures, rest="failure list")
    lessons = cuts.first(_MOST_FILES, "lessons", all_lessons, rest="knowledge list")
    documents = [*rules, *_files_of(ctx, failure_rows, lessons)]

    report = find(ctx)
    conflicts = cuts.first(_MOST_LISTED, "conflicts", report.conflicts, rest="conflicts")
    warnings: list[str] = []
    playbook = _playbook(ctx, warnings)
    warnings += _unread(ctx, report.findings)
    warnings += _shared_ids(documents)
    logged = queries.count_by_kind(ctx.log)
    latest = _latest(ctx, logged, cuts)

    standings = standing.standings(all_rules, all_lessons, playbook)
    listed = [*latest.decisions, *latest.problems, *latest.starts]
    listed += _named_in_debt(debt)
    listed += _named_in_playbook(ctx, playbook)
    records = cards(ctx, select(ctx, documents, listed), standings)
    _note_what_cards_lack(records, logged, cuts)
    warnings = cuts.first(_MOST_WARNINGS, "warnings", warnings, rest="check")

    effects = effect(ctx)
    in_use = standing.lessons_in_use(all_lessons)
    unresolved = logged["problem"].total() - logged["problem"]["resolved"]
    counts = {
        "disagreements": len(grouped(report.conflicts)),
        "weaker matches": report.possible_count,
        "rules in force": standing.count_rules_in_force(all_rules, standings),
        "lessons in use": len(in_use),
        "shown to help": standing.count_helping(effects, in_use),
        "open problems": standing.count_open_problems(ctx, unresolved),
        "promoted rules": standing.count_promoted(playbook),
    }
    whole = Dashboard(
        name=ctx.root.name,
        at=stamp(ctx.now()),
        ooda=Ooda(debt, HEADINGS),
        rules=list(dict.fromkeys(rule.id for rule in rules)),
        chains=_chains(ctx, records),
        conflicts=conflicts,
        remedies=remedies(report, conflicts),
        failures=failure_rows,
        lessons=lessons,
        effects=_effects_shown(effects, records),
        decisions=latest.decisions,
        problems=latest.problems,
        starts=latest.starts,
        playbook=playbook,
        records=records,
        totals=cuts.totals | counts,
        left_out=cuts.left_out,
        warnings=warnings,
    )
    return without_secrets(whole)


def _debt(ctx: Context, cuts: Cuts) -> Orientation:
    whole = orient(ctx)
    signals = cuts.first(_MOST_DEBTS, "signals", whole.signals, rest="orient --all")
    incidents = cuts.first(_MOST_DEBTS, "incidents", whole.incidents, rest="orient --all")
    other = []
    for kind, debts in groupby(whole.other, key=lambda debt: debt.kind):
        other += cuts.first(_MOST_DEBTS, f"{kind} items", list(debts), rest="orient --all")
    cuts.totals["debt"] = len(whole.signals) + len(whole.incidents) + len(whole.other)
    return Orientation(signals, incidents, other)


def _files_of(
    ctx: Context, failure_rows: list[FailureRow], lessons: list[KnowledgeRow]
) -> list[Document]:
    kept = {row.id for row in failure_rows} | {row.id for row in lessons}
    return [file for file in ctx.docs.failures() + ctx.docs.knowledge() if file.id in kept]


def _latest(ctx: Context, logged: Mapping[str, Counter[str]], cuts: Cuts) -> _LogLists:
    """Return the newest decisions, problems and starts, with unresolved problems first."""
    # A playbook's cases and fires would crowd out what people decided.
    classes = logged["decision"].keys() - {CASE, FIRE}
    decisions = queries.latest(ctx.log, "decision", classes, _MOST_LISTED)
    decided = sum(logged["decision"][name] for name in classes)
    cuts.note("decisions", shown=len(decisions), total=decided, rest="log --type decision")

    statuses = logged["problem"]
    problems = queries.latest(ctx.log, "problem", statuses.keys() - {"resolved"}, _MOST_LISTED)
    problems += queries.latest(ctx.log, "problem", ["resolved"], _MOST_LISTED - len(problems))
    cuts.note("problems", shown=len(problems), total=statuses.total(), rest="log --type problem")

    starts = queries.latest(ctx.log, "act", ["start"], _MOST_LISTED)
    cuts.note("starts", shown=len(starts), total=logged["act"]["start"], rest="log --type act")
    return _LogLists(decisions, problems, starts)


def _note_what_cards_lack(
    records: dict[str, Card], logged: Mapping[str, Counter[str]], cuts: Cuts
) -> None:
    held = sum(bool(card.at) for card in records.values())
    in_log = sum(kinds.total() for kinds in logged.values())
    cuts.note("log records", shown=held, total=in_log, rest="log")
    whole = sum(not card.is_cut for card in records.values())
    cuts.note("whole texts", shown=whole, total=len(records), rest="show ID")


def _chains(ctx: Context, records: dict[str, Card]) -> list[list[str]]:
    chains = []
    for chain in graph(ctx).chains():
        held = [record_id for record_id in chain if record_id in records]
        if held:
            chains.append(held)
    return chains


def _effects_shown(effects: list[Effect], records: dict[str, Card]) -> list[Effect]:
    shown = []
    for measured in effects:
        if measured.id in records or measured.id == ALL:
            # Each start may have an environment of its own, so these counts grow with the log.
            association = structs.replace(measured.association, environments={})
            shown.append(structs.replace(measured, association=association))
    return shown


def _unread(ctx: Context, from_conflicts: list[Finding]) -> Iterator[str]:
    """Yield a warning for each folder, file or line that could not be read."""
    findings = set(from_conflicts)
    for finding in noted(ctx.index, *DOCUMENTS, *LOG):
        # Where a secret is, is not for a published page to say.
        if finding.severity == "error" and finding.code != "secret":
            findings.add(finding)
    for finding in sorted(findings, key=structs.astuple):
        yield f"{finding.file}:{finding.line}: {finding.message}"
    named = {finding.file for finding in findings}
    gaps = find_gaps(ctx, (*DOCUMENTS, *LOG))
    yield from describe_gaps([gap for gap in gaps if gap.file not in named])


def _shared_ids(documents: list[Document]) -> Iterator[str]:
    for name, count in Counter(document.id for document in documents).items():
        if count > 1:
            yield (
                f"Several files have the id {name}, and one is shown. `akinator check` names them."
            )


def _playbook(ctx: Context, warnings: list[str]) -> PlaybookStatus | None:
    """Return the playbook's status. One that does not load only adds to the warnings."""
    if not ctx.config.playbook:
        return None
    try:
        whole = status(ctx)
    except Refusal as refusal:
        warnings.append(f"The playbook is not shown: {refusal}")
        return None
    rules = []
    for rule in whole.rules:
        replay = structs.replace(rule.replay, disagreements=rule.replay.disagreements[:_MOST_CASES])
        rules.append(structs.replace(rule, replay=replay))
    return structs.replace(whole, rules=rules)


def _named_in_debt(debt: Orientation) -> Iterator[str]:
    for signal in debt.signals:
        yield from signal.ids[-_SIGHTINGS_OF_A_SIGNAL:]
    for incident in debt.incidents:
        yield from filter(None, (incident.id, incident.decision, incident.outcome))
    for item in debt.other:
        yield item.id


def _named_in_playbook(ctx: Context, playbook: PlaybookStatus | None) -> Iterator[str]:
    """Yield the cases that its rules disagree with, and those that their files name."""
    if playbook is None:
        return
    for rule in playbook.rules:
        for disagreement in rule.replay.disagreements:
            yield disagreement.case
    for file in ctx.docs.with_ids("rule", (rule.id for rule in playbook.rules)):
        yield from _DECISION_ID.findall(ctx.docs.text(file))[:_MOST_CASES]
