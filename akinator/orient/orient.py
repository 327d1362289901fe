"""Orientation debt: everything that the ledger has seen and that nobody has dealt with."""

import shlex

from msgspec import Struct

from akinator.conflicts import dismissals
from akinator.model.debts import HEADINGS, Debt
from akinator.model.results import command, counted
from akinator.orient.incidents import Incident, incidents
from akinator.orient.knowledge_debts import debts as lesson_debts
from akinator.orient.signals import Signal, signals
from akinator.rules.evolution import awaiting
from akinator.store import syncing
from akinator.store.context import Context


class Orientation(Struct, frozen=True):
    signals: list[Signal]
    incidents: list[Incident]
    other: list[Debt]  # in the order of HEADINGS


def orient(ctx: Context) -> Orientation:
    """Recurring signals, incidents that owe a lesson, and the other debt, each with commands that would settle it."""
    other = [
        *awaiting(ctx),
        *_candidates(ctx),
        *lesson_debts(ctx),
        *_dismissed(ctx),
        *_uncommitted(ctx),
    ]
    order = list(HEADINGS)
    return Orientation(
        signals(ctx), incidents(ctx), sorted(other, key=lambda debt: order.index(debt.kind))
    )


def _candidates(ctx: Context) -> list[Debt]:
    found = [
        Debt(
            "candidate",
            it.id,
            it.title,
            [command("knowledge", verb, it.id) for verb in ("accept", "retire")],
        )
        for it in ctx.docs.knowledge("candidate")
    ]
    for rule in ctx.docs.rules("draft"):
        accept, reject = ("set", rule.id, "--accept"), ("retire", rule.id, "--why", "Not wanted")
        found.append(
            Debt(
                "candidate",
                rule.id,
                rule.title,
                [command("rule", *accept), command("rule", *reject)],
            )
        )
    return found


def _dismissed(ctx: Context) -> list[Debt]:
    return [
        Debt(
            "dismissed",
            it.decisions[-1],
            f"dismissed {len(it.decisions)} times: {it.reason}. {it.advice}",
            [command("show", decision) for decision in it.decisions[-2:]],
        )
        for it in dismissals.repeated(ctx)
    ]


def _uncommitted(ctx: Context) -> list[Debt]:
    folder = ctx.config.folders.log
    found = []
    if files := [file for file in ctx.git.uncommitted(folder) if file.endswith(".jsonl")]:
        text = f"{counted(len(files), 'log file')} not yet committed"
        found.append(
            Debt("uncommitted", f"{folder}/", text, [shlex.join(("git", "add", "--", folder))])
        )
    return [*found, *_unsynced(ctx)]


def _unsynced(ctx: Context) -> list[Debt]:
    unsynced = syncing.unsynced(ctx)
    texts = []
    if unsynced.lines:
        texts.append(f"{counted(unsynced.lines, 'line')} that this tree lacks")
    if unsynced.proposals:
        texts.append(f"{counted(unsynced.proposals, 'proposed file')} that this tree lacks")
    if unsynced.has_moved:
        texts.append("records from before this ledger was moved")
    if not texts:
        return []
    return [Debt("uncommitted", "outbox", ", and ".join(texts), [command("sync")])]
