"""What `orient` lists about knowledge and starts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from akinator.briefing.cautions import stuck_on, suspects
from akinator.knowledge.validity import Validity
from akinator.model.debts import Debt
from akinator.model.documents import Knowledge
from akinator.model.results import clipped, command, counted
from akinator.orient.undermined import undermined
from akinator.store.context import Context
from akinator.store.queries.starts import Start, Starts
from akinator.trials.checkpoint import has_draws, tally
from akinator.trials.draws import ALL, running
from akinator.trials.verdicts import verdicts

RECENT_STARTS = 2000


def debts(ctx: Context) -> list[Debt]:
    knowledge, recent = ctx.docs.knowledge(), Starts(ctx.index).latest(RECENT_STARTS)
    return [
        *_stale(ctx, knowledge),
        *_harmful(ctx, knowledge),
        *_undermined(ctx, knowledge),
        *_unattended(ctx, knowledge, [*_suspect(recent), *_stuck(recent)]),
    ]


def _stale(ctx: Context, knowledge: Sequence[Knowledge]) -> Iterator[Debt]:
    validity = Validity(ctx)
    for it in knowledge:
        state, reason = validity.of(it) if it.in_force else ("", "")
        if reason:
            commands = [command("knowledge", verb, it.id) for verb in ("confirm", "retire")]
            label = f"stale: {reason}" if state == "stale" else f"expired {reason}"
            yield Debt("stale", it.id, f"{clipped(it.statement, 80)} ({label})", commands)


def _harmful(ctx: Context, knowledge: Sequence[Knowledge]) -> Iterator[Debt]:
    trials = tally(ctx).current({it.id: it.digest for it in knowledge}) if has_draws(ctx) else {}
    harming = {lesson for lesson, (verdict, _) in verdicts(trials).items() if verdict == "harms"}

    def loss(lesson: str) -> str:
        return f"{-trials[lesson].effect * 100:.0f} points less work is confirmed, over {trials[lesson].counted:,} starts"

    for it in knowledge:
        if it.id in harming and it.in_force:
            retire = command("knowledge", "retire", it.id, "--why", "Its trial shows that it harms")
            yield Debt(
                "harmful", it.id, f"{clipped(it.statement, 80)} (with it, {loss(it.id)})", [retire]
            )
    if ALL in harming and ALL in running(ctx):
        text = f"With the briefing's lessons, {loss(ALL)}. Try them one by one."
        yield Debt("harmful", ALL, text, [command("trial", ALL, "--stop")])


def _undermined(ctx: Context, knowledge: Sequence[Knowledge]) -> Iterator[Debt]:
    latest, earlier = undermined(ctx, {it.id: it for it in knowledge})
    for decision, changes in latest:
        commands = [
            command("decide", f"{decision.id} still stands", "--refs", decision.id),
            command("correct", decision.id, "--why", "What it rested on no longer holds"),
        ]
        yield Debt(
            "undermined",
            decision.id,
            f"{clipped(decision.what, 80)} (rests on {'; '.join(changes)})",
            commands,
        )
    if earlier:
        text = f"{counted(earlier, 'more decision')}, listed as those above are settled"
        yield Debt("undermined", "earlier", text, [command("log", "--type", "decision")])


def _suspect(recent: Sequence[Start]) -> Iterator[Debt]:
    for success, since in suspects(recent):
        work = clipped(success.what, 80)
        text = f"After {work} succeeded, the next {len(since)} {success.category} starts failed. A suspect, not a cause."
        commands = [
            command("problem", "add", f"Did {work} break later work?", "--refs", success.id),
            command("decide", f"Cleared {work} of the failures after it", "--refs", success.id),
        ]
        yield Debt("suspect", success.id, text, commands)


def _stuck(recent: Sequence[Start]) -> Iterator[Debt]:
    by_work: defaultdict[str, list[Start]] = defaultdict(list)
    for start in recent:
        by_work[start.what].append(start)
    for work, attempts in by_work.items():
        if text := stuck_on(attempts):
            last = next(
                it
                for it in reversed(attempts)
                if any(own.result == "failed" for own in it.outcomes)
            )
            commands = [
                command("decide", f"Stop {clipped(work, 80)}", "--refs", last.id),
                command("problem", "add", f"Stuck on {clipped(work, 80)}", "--refs", last.id),
            ]
            yield Debt("stuck", last.id, text, commands)


def _unattended(ctx: Context, knowledge: Sequence[Knowledge], found: list[Debt]) -> list[Debt]:
    """A start is attended to once a decision or a problem is about it, or knowledge has it as evidence."""
    if not found:
        return []
    attended = {
        ref
        for it in Starts(ctx.index).citing((it.id for it in found), "decision", "problem")
        for ref in it.refs
    }
    attended |= {ref for it in knowledge if it.status != "retired" for ref in it.refs("evidence")}
    return [it for it in found if it.id not in attended]
