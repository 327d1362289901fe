"""Accepting, confirming, retiring and listing knowledge."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from akinator.formats.new_text import choice
from akinator.knowledge import environment
from akinator.knowledge.validity import Validity
from akinator.model.documents import KNOWLEDGE_KINDS, KNOWLEDGE_STATUSES, Knowledge
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command
from akinator.model.times import parse_time, stamp
from akinator.rules.status import change_status
from akinator.store.context import Context


class KnowledgeRow(Struct, frozen=True):
    id: str
    kind: str
    status: str
    statement: str
    how: str
    validity: str  # valid, stale or expired
    reason: str  # why it is not valid
    scope: tuple[str, ...]
    category: str
    env: dict[str, str]
    evidence: list[str]
    superseded_by: tuple[str, ...]
    created: str
    expires: str
    file: str


def knowledge(ctx: Context, *, status: str = "", kind: str = "") -> list[KnowledgeRow]:
    """Knowledge, newest first, with today's status and validity."""
    status = status and choice(status, (*KNOWLEDGE_STATUSES, "superseded"), "status")
    kind = kind and choice(kind, KNOWLEDGE_KINDS, "kind")
    validity = Validity(ctx)
    found = [
        it for it in ctx.docs.knowledge() if status in ("", it.status) and kind in ("", it.kind)
    ]
    return [
        _row(it, *validity.of(it)) for it in sorted(found, key=lambda it: it.created, reverse=True)
    ]


def _row(it: Knowledge, validity: str, reason: str) -> KnowledgeRow:
    what = (it.id, it.kind, it.status, it.statement, it.how, validity, reason)
    where = (it.scope, it.category, it.env)
    return KnowledgeRow(
        *what, *where, it.refs("evidence"), it.successors, it.created, it.expires, it.file
    )


def named(ctx: Context, typed: Sequence[str]) -> list[Knowledge]:
    if not typed:
        raise Refusal(
            "no knowledge is named", "Give at least one id; `akinator knowledge list` shows them."
        )
    return list({it.id: it for it in map(ctx.records.knowledge, typed)}.values())


def accept(ctx: Context, records: Sequence[str], *, why: str = "") -> Recorded:
    """Put candidates, or retired knowledge, in force."""
    ctx.require_supervisor("accept knowledge")
    chosen = named(ctx, records)
    for it in chosen:
        if it.successors:
            raise Refusal(
                f"{it.id} is superseded by {', '.join(it.successors)}",
                "Retire its successor first.",
            )
        if it.status == "invalid":
            raise Refusal(
                f"{it.id} cannot be read in full",
                "Mend what `akinator check` reports.",
                file=it.file,
            )
    return Recorded(chosen[0].id, [_set_status(ctx, it, "accepted", why) for it in chosen])


def retire(ctx: Context, records: Sequence[str], *, why: str = "") -> Recorded:
    """End knowledge. Its file stays, and so does all that cites it."""
    ctx.require_supervisor("retire knowledge")
    chosen = named(ctx, records)
    notes = [_set_status(ctx, it, "retired", why) for it in chosen]
    ending = {it.id for it in chosen}
    revived = [
        old
        for old, successors in ctx.docs.successors("knowledge").items()
        if ending.issuperset(successors)
    ]
    for it in ctx.docs.with_ids("knowledge", set(revived) - ending):
        if isinstance(it, Knowledge) and it.status == "superseded":
            remedy = command("knowledge", "retire", it.id)
            notes.append(
                f"{it.id} is no longer superseded, so it is in force again. To end it too: {remedy}"
            )
    return Recorded(chosen[0].id, notes)


def _set_status(ctx: Context, it: Knowledge, status: str, why: str) -> str:
    change_status(ctx, it, status, why)
    return f"{it.id} {'was already' if it.status == status else 'is now'} {status}."


def confirm(
    ctx: Context,
    records: Sequence[str],
    *,
    env: Mapping[str, str] = {},
    expires: str = "",
    why: str = "",
) -> Recorded:
    """Say that knowledge is true here and now: with its anchors as they are, and in this environment."""
    ctx.require_supervisor("confirm knowledge")
    if expires and parse_time(expires) <= ctx.now():
        raise Refusal(f"--expires {expires} has passed", "Give a later date.")
    chosen, here, validity = named(ctx, records), environment.current(ctx, env), Validity(ctx)
    notes = []
    for it in chosen:
        if it.status not in ("accepted", "candidate"):
            raise Refusal(
                f"{it.id} is {it.status}, so there is nothing to confirm",
                "Name knowledge that is in use.",
            )
        notes.append(f"{it.id} is confirmed{f' in {environment.spelled(here)}' if here else ''}.")
        if it.anchors:
            anchors = {file: digest for file in it.anchors if (digest := validity.digest(file))}
            ctx.write.set_field(it, "anchors", anchors or None)
            notes += [
                f"{file} is gone, so it is no longer an anchor."
                for file in it.anchors
                if file not in anchors
            ]
        if expires or validity.has_expired(it):
            until = stamp(parse_time(expires)) if expires else None
            ctx.write.set_field(it, "expires", until)
            notes.append(
                f"It now expires on {until[:10]}."
                if until
                else "It no longer expires; --expires sets a date."
            )
        ruling = ctx.ruling("confirmation", f"Confirmed {it.id}", [it.id], why=why, env=here)
        ctx.write.append(ruling)
    return Recorded(chosen[0].id, notes)
