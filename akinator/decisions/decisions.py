"""Decisions, the acts that carry them out, and corrections."""

from collections.abc import Iterable, Sequence

from akinator.decisions.authority import authorise
from akinator.decisions.cited_lines import citable
from akinator.formats.new_text import exact_text, free_text, require_utf8
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry, Role, is_ruling
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command
from akinator.store.context import Context
from akinator.store.records import Record

GENERAL_CLASS = "general"
_TYPES_TO_REST_ON = ("knowledge", "rule", "problem", "failure")
_RULINGS_IN_FRONTMATTER = ("status", "supersession", "rescope")


def decide(
    ctx: Context,
    text: str,
    *,
    on: Sequence[str] = (),
    refs: Sequence[str] = (),
    cls: str = GENERAL_CLASS,
    approved_by: str = "",
    why: str = "",
) -> Recorded:
    """Record a decision. `on` is what it rests on, and `refs` is what it is about."""
    cls = _decision_class(cls)
    standing_rule = authorise(ctx, cls, approved_by)
    on, notes = citable(ctx, on, _TYPES_TO_REST_ON)
    basis = ctx.records.find_all(on, *_TYPES_TO_REST_ON)
    for record in basis:
        if refusal := cannot_rest_on(record):
            raise refusal
    about = ctx.records.find_ids(refs)
    for record in basis:
        if record.id in about:
            raise Refusal(
                f"{record.id} is both what the decision rests on and what it is about",
                "Keep it as one of the two.",
                parameters=("on", "refs"),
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
    return Recorded(decision.id, notes)


def _decision_class(typed: str) -> str:
    """Return a typed class in lower case, or raise Refusal if it is one of akinator's own."""
    name = exact_text(typed, "the class").strip().casefold() or GENERAL_CLASS
    # With such a class, anyone could forge a grant or a correction.
    if is_ruling(name) or name in ("start", "outcome"):
        raise Refusal(
            f"the class {name} belongs to one of akinator's own commands", "Choose another class."
        )
    return name


def cannot_rest_on(record: Record) -> Refusal | None:
    """Return why a decision could not rest on a record today, or None if it could."""
    if isinstance(record, Entry) and record.type != "problem":
        return Refusal(
            f"{record.id} is not knowledge, a rule, a problem or a failure",
            "Name it among the refs, as what the decision is about.",
            parameters=("refs",),
        )
    if not isinstance(record, Rule | Knowledge) or record.in_force:
        return None
    if record.successors:
        return Refusal(
            f"{record.id} is superseded by {', '.join(record.successors)}",
            f"Cite its successor. To read it: {command('show', record.successors[0])}",
        )
    if record.status == "candidate":
        accept = command("knowledge", "accept", record.id)
        return Refusal(
            f"{record.id} is a candidate, which nothing may rest on", f"Accept it first: {accept}"
        )
    return Refusal(
        f"{record.id} is {record.status}, so nothing may rest on it",
        "Cite one in force, or name it among the refs.",
        parameters=("refs",),
    )


def digests(records: Iterable[Record]) -> dict[str, str]:
    """Return the digest of each cited file by its id, so that a later rewording shows."""
    return {
        record.id: record.digest
        for record in records
        if not isinstance(record, Entry) and record.digest
    }


def act(ctx: Context, text: str, *, decision: str = "", refs: Sequence[str] = ()) -> Recorded:
    """Record something done. With a decision, it may touch only what that decision names."""
    ctx.require_supervisor("act")
    about = ctx.records.find_ids(refs)
    cls = GENERAL_CLASS
    decision_id = ""
    if decision:
        decided = ctx.records.entry(decision, "decision")
        _require_cover(ctx, decided, about)
        cls = decided.cls
        decision_id = decided.id
    what = free_text(text, "the act")
    done = ctx.entry("act", cls=cls, what=what, refs=about, decision=decision_id)
    ctx.write.append(done)
    return Recorded(done.id)


def _require_cover(ctx: Context, decision: Entry, about: Sequence[str]) -> None:
    """Raise Refusal unless a decision still stands, and names all that an act is about."""
    if not ctx.log.live([decision]):
        raise Refusal(
            f"{decision.id} was corrected, so it cannot be acted on", "Record a new decision first."
        )
    if outside := [record_id for record_id in about if record_id not in decision.refs]:
        covered = ", ".join(decision.refs) or "it has none"
        raise Refusal(
            f"{', '.join(outside)} is outside the refs of {decision.id} ({covered})",
            "Leave it out, or record a decision that covers it.",
        )


def correct(ctx: Context, record: str, *, why: str) -> Recorded:
    """Withdraw a log record.

    One whose line was removed, as a scrubbed secret's is, may still be named while git has it.
    """
    # The other decisions start sooner without it.
    from akinator.store import scrubbing

    ctx.require_supervisor("correct a record")
    target = record
    notes = []
    if not _was_removed(ctx, record):
        wrong = ctx.records.entry(record)
        _require_right_to_correct(ctx, wrong)
        target = wrong.id
        if wrong.cls in _RULINGS_IN_FRONTMATTER:
            notes.append("The file is unchanged: frontmatter changes only through its own command.")
    if earlier := ctx.log.rulings("correction", target):
        scrubbing.scrub_if_edited(ctx, target)
        return Recorded(earlier[0].id, [f"{target} was already corrected."])
    why = free_text(why, "the reason")
    correction = ctx.ruling("correction", f"Corrected {target}", [target], why=why)
    ctx.write.append(correction)
    scrubbing.scrub_if_edited(ctx, target)
    return Recorded(correction.id, notes)


def _was_removed(ctx: Context, record_id: str) -> bool:
    """Tell whether the log lacks a record that it held in some commit."""
    if ctx.log.get(require_utf8(record_id)):
        return False
    return ctx.git.ever_held(f'"id":"{record_id}"', ctx.config.folders.log)


def _require_right_to_correct(ctx: Context, wrong: Entry) -> None:
    # Correcting a correction brings back what it withdrew, which could be a grant.
    if wrong.cls == "correction" and wrong.role == Role.OWNER and ctx.role != Role.OWNER:
        raise Refusal(
            f"{wrong.id} is the owner's correction",
            "Only the owner can bring back what the owner withdrew.",
        )
