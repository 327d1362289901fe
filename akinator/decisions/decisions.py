"""Decisions, the acts that carry them out, and corrections."""

from collections.abc import Iterable, Sequence

from akinator.decisions.authority import authorise
from akinator.formats.new_text import exact_text, free_text, require_utf8
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry, Role, is_ruling
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command
from akinator.store.context import Context
from akinator.store.records import Record

_BASES = ("knowledge", "rule", "problem", "failure")


def decide(
    ctx: Context,
    text: str,
    *,
    on: Sequence[str] = (),
    refs: Sequence[str] = (),
    cls: str = "general",
    approved_by: str = "",
    why: str = "",
) -> Recorded:
    """Record a decision. `on` is what it rests on; `refs` is what it is about."""
    cls = exact_text(cls, "the class").strip().casefold() or "general"
    if is_ruling(cls) or cls in ("start", "outcome"):
        raise Refusal(
            f"the class {cls} belongs to one of akinator's own commands", "Choose another class."
        )
    standing_rule = authorise(ctx, cls, approved_by)
    basis = ctx.records.find_all(on, *_BASES)
    for record in basis:
        if refusal := cannot_rest_on(record):
            raise refusal
    about = ctx.records.find_ids(refs)
    if both := [record.id for record in basis if record.id in about]:
        raise Refusal(
            f"{both[0]} is in both --on and --refs",
            "A decision rests on a record or is about it: keep one.",
        )
    decision = ctx.entry(
        "decision",
        cls=cls,
        what=free_text(text, "the decision"),
        why=why,
        refs=about,
        knowledge=tuple(record.id for record in basis),
        digests=digests(basis),
        approved_by=standing_rule,
    )
    ctx.write.append(decision)
    return Recorded(decision.id)


def cannot_rest_on(record: Record) -> Refusal | None:
    """Why `--on` would not take a record today, if it would not."""
    if isinstance(record, Entry) and record.type != "problem":
        return Refusal(
            f"{record.id} is not knowledge, a rule, a problem or a failure", "Put it in --refs."
        )
    if not isinstance(record, Rule | Knowledge) or record.in_force:
        return None
    if record.successors:
        return Refusal(
            f"{record.id} is superseded by {', '.join(record.successors)}", "Cite its successor."
        )
    if record.status == "candidate":
        accept = command("knowledge", "accept", record.id)
        return Refusal(
            f"{record.id} is a candidate, which nothing may rest on", f"Accept it first: {accept}"
        )
    return Refusal(
        f"{record.id} is {record.status}, so nothing may rest on it",
        "Cite one in force, or use --refs.",
    )


def digests(records: Iterable[Record]) -> dict[str, str]:
    """What each cited file said when it was cited."""
    return {
        record.id: record.digest
        for record in records
        if not isinstance(record, Entry) and record.digest
    }


def act(ctx: Context, text: str, *, decision: str = "", refs: Sequence[str] = ()) -> Recorded:
    """Record something done. With a decision, it may touch only what that decision names."""
    ctx.require_supervisor("act")
    about = ctx.records.find_ids(refs)
    decided = ctx.records.entry(decision, "decision") if decision else None
    if decided and not ctx.log.live([decided]):
        raise Refusal(
            f"{decided.id} was corrected, so it cannot be acted on", "Record a new decision first."
        )
    if decided and (outside := [it for it in about if it not in decided.refs]):
        raise Refusal(
            f"{', '.join(outside)} is outside the refs of {decided.id} ({', '.join(decided.refs) or 'it has none'})",
            "Leave it out, or record a decision that covers it.",
        )
    done = ctx.entry(
        "act",
        cls=decided.cls if decided else "general",
        what=free_text(text, "the act"),
        refs=about,
        decision=decided.id if decided else "",
    )
    ctx.write.append(done)
    return Recorded(done.id)


def correct(ctx: Context, record: str, *, why: str) -> Recorded:
    """Withdraw a log record. One that was removed, as a scrubbed secret is, may still be named while git has it."""
    from akinator.store import scrubbing  # the other decisions start sooner without it

    ctx.require_supervisor("correct a record")
    is_removed = not ctx.log.get(require_utf8(record)) and ctx.git.ever_held(
        f'"id":"{record}"', ctx.config.folders.log
    )
    wrong = None if is_removed else ctx.records.entry(record)
    target = wrong.id if wrong else record
    if wrong and wrong.cls == "correction" and wrong.role == Role.OWNER and ctx.role != Role.OWNER:
        raise Refusal(
            f"{target} is the owner's correction",
            "Only the owner can bring back what the owner withdrew.",
        )
    if earlier := ctx.log.rulings("correction", target):
        scrubbing.scrub_if_edited(ctx, target)
        return Recorded(earlier[0].id, [f"{target} was already corrected."])
    correction = ctx.ruling(
        "correction", f"Corrected {target}", [target], why=free_text(why, "--why")
    )
    ctx.write.append(correction)
    scrubbing.scrub_if_edited(ctx, target)
    is_in_frontmatter = wrong and wrong.cls in ("status", "supersession", "rescope")
    notes = (
        ["The file is unchanged: frontmatter changes only through its own command."]
        if is_in_frontmatter
        else []
    )
    return Recorded(correction.id, notes)
