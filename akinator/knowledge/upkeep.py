"""Accepting, confirming and retiring knowledge."""

from collections.abc import Mapping, Sequence

from akinator.knowledge import environment
from akinator.knowledge.validity import Validity
from akinator.model.documents import Knowledge
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command
from akinator.model.times import date_of, parse_time, stamp
from akinator.rules.status import change_status
from akinator.store.context import Context


def named(ctx: Context, typed: Sequence[str]) -> list[Knowledge]:
    """Return the knowledge that typed ids name, each once. At least one must be given."""
    if not typed:
        raise Refusal(
            "no knowledge is named", "Give at least one id; `akinator knowledge list` shows them."
        )
    by_id = {record.id: record for record in map(ctx.records.knowledge, typed)}
    return list(by_id.values())


def accept(ctx: Context, records: Sequence[str], *, why: str = "") -> Recorded:
    """Put candidates, or retired knowledge, in force."""
    ctx.require_supervisor("accept knowledge")
    chosen = named(ctx, records)
    for record in chosen:
        if record.successors:
            raise Refusal(
                f"{record.id} is superseded by {', '.join(record.successors)}",
                "Retire its successor first.",
            )
        if record.status == "invalid":
            raise Refusal(
                f"{record.id} cannot be read in full",
                "Mend what `akinator check` reports.",
                file=record.file,
            )
    notes = [_set_status(ctx, record, "accepted", why) for record in chosen]
    return Recorded(chosen[0].id, notes)


def retire(ctx: Context, records: Sequence[str], *, why: str = "") -> Recorded:
    """End knowledge. Its file stays, and so does all that cites it."""
    ctx.require_supervisor("retire knowledge")
    chosen = named(ctx, records)
    revived = _superseded_only_by(ctx, {record.id for record in chosen})
    notes = [_set_status(ctx, record, "retired", why) for record in chosen]
    for record_id in revived:
        notes.append(
            f"{record_id} is no longer superseded, so it is in force again. "
            f"To end it too: {command('knowledge', 'retire', record_id)}"
        )
    return Recorded(chosen[0].id, notes)


def _superseded_only_by(ctx: Context, ending: set[str]) -> list[str]:
    """Return the ids of the knowledge that comes back in force when these records end."""
    successors = ctx.docs.successors("knowledge")
    freed = {old for old in successors if ending.issuperset(successors[old])}
    return [
        record.id
        for record in ctx.docs.with_ids("knowledge", freed - ending)
        if isinstance(record, Knowledge) and record.status == "superseded"
    ]


def _set_status(ctx: Context, record: Knowledge, status: str, why: str) -> str:
    """Change a record's status, and return the note that says so."""
    change_status(ctx, record, status, why)
    if record.status == status:
        return f"{record.id} was already {status}."
    return f"{record.id} is now {status}."


def confirm(
    ctx: Context,
    records: Sequence[str],
    *,
    env: Mapping[str, str] = {},
    expires: str = "",
    why: str = "",
) -> Recorded:
    """Record that knowledge is true in this environment, with its anchors as they are now."""
    ctx.require_supervisor("confirm knowledge")
    if expires and parse_time(expires) <= ctx.now():
        raise Refusal(
            f"the expiry {expires} has passed", "Give a later date.", parameters=("expires",)
        )
    chosen = named(ctx, records)
    here = environment.current(ctx, env)
    where = f" in {environment.spelled(here)}" if here else ""
    validity = Validity(ctx)

    notes = []
    for record in chosen:
        if record.status not in ("accepted", "candidate"):
            raise Refusal(
                f"{record.id} is {record.status}, so there is nothing to confirm",
                "Name knowledge that is in use.",
            )
        notes.append(f"{record.id} is confirmed{where}.")
        if record.anchors:
            notes += _renew_anchors(ctx, record, validity)
        if expires or validity.has_expired(record):
            notes.append(_set_expiry(ctx, record, expires))
        what = f"Confirmed {record.id}"
        ctx.write.append(ctx.ruling("confirmation", what, [record.id], why=why, env=here))
    return Recorded(chosen[0].id, notes)


def _renew_anchors(ctx: Context, record: Knowledge, validity: Validity) -> list[str]:
    """Take the anchored files as they are now. Return a note for each that is gone."""
    anchors = {}
    notes = []
    for file in record.anchors:
        if digest := validity.digest(file):
            anchors[file] = digest
        else:
            notes.append(f"{file} is gone, so it is no longer an anchor.")
    ctx.write.set_field(record, "anchors", anchors or None)
    return notes


def _set_expiry(ctx: Context, record: Knowledge, expires: str) -> str:
    """Set the expiry, or remove it if none is given. Return the note that says so."""
    if not expires:
        ctx.write.set_field(record, "expires", None)
        return "It no longer expires. To set a date, confirm it again with an expiry."
    until = stamp(parse_time(expires))
    ctx.write.set_field(record, "expires", until)
    return f"It now expires on {date_of(until)}."
