"""Orientation debt: everything that the ledger has seen and that nobody has dealt with."""

import shlex
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from akinator.conflicts import dismissals
from akinator.model.config import CONFIG_FILE, Folders
from akinator.model.debts import HEADINGS, Debt
from akinator.model.findings import Finding
from akinator.model.results import command, counted
from akinator.orient.conflict_debts import open_conflicts
from akinator.orient.incidents import Incident, incidents
from akinator.orient.knowledge_debts import harmful, stale
from akinator.orient.missing_outcomes import missing_outcomes
from akinator.orient.signals import Signal, signals
from akinator.orient.stale_debts import standing_statements, untrue_statements
from akinator.orient.unanswered_audits import unanswered_audits
from akinator.orient.undermined import undermined
from akinator.orient.work_debts import troubled_work
from akinator.rules.awaiting import awaiting
from akinator.store import syncing
from akinator.store.context import Context

_DISMISSALS_SHOWN = 2


class Orientation(Struct, frozen=True):
    """What needs attention. Each item has commands that would settle it."""

    signals: list[Signal]
    incidents: list[Incident]
    other: list[Debt]  # in the order of HEADINGS

    def by_heading(self) -> dict[str, list[Debt]]:
        """Return the signals, the incidents and the other debt in one shape, by heading."""
        groups: defaultdict[str, list[Debt]] = defaultdict(list)
        for signal in self.signals:
            text = f"seen {signal.count} times: {signal.text}"
            groups["Recurring signals"].append(Debt("signal", signal.key, text, signal.commands))
        for incident in self.incidents:
            debt = Debt("incident", incident.id, incident.title, incident.commands)
            groups["Fixed incidents that taught nothing"].append(debt)
        for debt in self.other:
            groups[HEADINGS[debt.kind]].append(debt)
        return dict(groups)


def orient(ctx: Context) -> Orientation:
    """Return the recurring signals, the incidents that owe a lesson, and the other debt."""
    ctx.index.need_everything()
    return orient_with(ctx, standing_statements(ctx))


def orient_with(ctx: Context, statements: list[Finding]) -> Orientation:
    """Return what `orient` does, for a caller that has the stale statements already."""
    knowledge = ctx.docs.knowledge()
    other = [
        *untrue_statements(statements),
        *open_conflicts(ctx),
        *awaiting(ctx),
        *_candidates(ctx),
        *stale(ctx, knowledge),
        *harmful(ctx, knowledge),
        *undermined(ctx, knowledge),
        *troubled_work(ctx, knowledge),
        *missing_outcomes(ctx),
        *unanswered_audits(ctx),
        *_dismissed_again(ctx),
        *_uncommitted(ctx),
        *_unsynced(ctx),
    ]
    kinds = list(HEADINGS)
    other.sort(key=lambda debt: kinds.index(debt.kind))
    return Orientation(signals(ctx), incidents(ctx), other)


def _candidates(ctx: Context) -> Iterator[Debt]:
    for lesson in ctx.docs.knowledge("candidate"):
        accept = command("knowledge", "accept", lesson.id)
        reject = command("knowledge", "retire", lesson.id)
        yield Debt("candidate", lesson.id, lesson.title, [accept, reject])
    for rule in ctx.docs.rules("draft"):
        accept = command("rule", "set", rule.id, "--accept")
        reject = command("rule", "retire", rule.id, "--why", "Not wanted")
        yield Debt("candidate", rule.id, rule.title, [accept, reject])


def _dismissed_again(ctx: Context) -> Iterator[Debt]:
    for repeated in dismissals.repeated(ctx):
        decisions = repeated.decisions
        text = f"dismissed {len(decisions)} times: {repeated.reason}. {repeated.advice}"
        commands = [command("show", decision) for decision in decisions[-_DISMISSALS_SHOWN:]]
        yield Debt("dismissed", decisions[-1], text, commands)


def _uncommitted(ctx: Context) -> Iterator[Debt]:
    folder = ctx.config.folders.log
    files = [file for file in ctx.git.uncommitted(folder) if file.endswith(".jsonl")]
    if not files:
        return
    paths = [folder]
    # Other clones find a log in another folder only through the settings.
    if folder != Folders().log and ctx.git.uncommitted(CONFIG_FILE):
        paths.append(CONFIG_FILE)
    text = f"{counted(len(files), 'log file')} not yet committed"
    yield Debt("uncommitted", f"{folder}/", text, [shlex.join(("git", "add", "--", *paths))])


def _unsynced(ctx: Context) -> Iterator[Debt]:
    unsynced = syncing.unsynced(ctx)
    texts = []
    if unsynced.lines:
        texts.append(f"{counted(unsynced.lines, 'log line')} not yet copied into this work tree")
    if unsynced.proposals:
        texts.append(
            f"{counted(unsynced.proposals, 'proposed file')} not yet copied into this work tree"
        )
    if unsynced.has_moved:
        texts.append("records from before this ledger was moved")
    if texts:
        yield Debt("uncommitted", "outbox", ", and ".join(texts), [command("sync")])
