"""What people decide about a promoted rule."""

from akinator.model import ids
from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command, counted
from akinator.playbook import entries, progress
from akinator.playbook.book import OPEN, Book, Promoted
from akinator.playbook.cases import distinct
from akinator.playbook.entries import Ruled, after, as_data
from akinator.playbook.history import History
from akinator.playbook.replay import replay
from akinator.playbook.rulings import Rulings, ruled
from akinator.store.context import Context


def approve(ctx: Context, typed: str, why: str = "") -> Recorded:
    """Move a rule to shadow, as it now stands."""
    ctx.require_supervisor("approve a playbook rule")
    book = Book(ctx)
    rule, history = book.find(typed), History(book)
    if rule.status not in OPEN:
        raise Refusal(
            f"{rule.id} is {rule.status}", "Run `akinator playbook propose` for a new proposal."
        )
    if rule.approval and rule.in_service and not _is_held_in_shadow(book, history, rule):
        return Recorded(rule.approval.id, [f"{rule.id} is already approved, and is {rule.status}."])
    if book.has_other_kind(rule):
        raise Refusal(
            f"{rule.id} is pinned to another kind digest",
            "Record cases of the new kind, then propose.",
        )
    found = replay(rule.definition, history.of_kind(rule), book.spec)
    if found.disagree and not (ctx.role == Role.OWNER and why.strip()):
        first = found.disagreements[0]
        raise Refusal(
            f"{rule.id} disagrees with {counted(found.disagree, 'recorded case')}, such as {first.case} "
            f"({first.entity}, {first.answer}, {first.standing})",
            f"See `{command('playbook', 'replay', ids.short(rule.id))}`. "
            "The owner may approve it all the same, with --why.",
        )
    cases = {case.id for case in history.cases}
    sources = [it for it in rule.definition.provenance.source_episodes if it in cases][-59:]
    data = Ruled(rule.definition.digest, _version(book, rule))
    ctx.write.set_field(rule.document, "status", "shadow")
    notes = [
        f"{rule.id} is in shadow. Replay: {found}.",
        *(f"Caution: {it}." for it in found.cautions),
    ]
    if rule.suspended:
        notes.append("It stays suspended until it is resumed.")
    return Recorded(_rule(book, entries.APPROVAL, "Approve", [rule.id, *sources], why, data), notes)


def reject(ctx: Context, typed: str, why: str = "") -> Recorded:
    """Turn a proposal down. Its key stays closed until it has more verified cases."""
    ctx.require_supervisor("reject a playbook rule")
    book = Book(ctx)
    rule = book.find(typed)
    if rule.status not in ("proposed", "shadow"):
        raise Refusal(
            f"{rule.id} is {rule.status}",
            "Reject a proposed or shadow rule; suspend or retire an active one.",
        )
    cases = History(book).of_kind(rule)
    verified = distinct(
        it for it in cases if it.answer == rule.definition.answer and it.standing == "verified"
    )
    ctx.write.set_field(rule.document, "status", "rejected")
    ruling = _rule(book, entries.REJECTION, "Reject", [rule.id], why, Ruled(verified=verified))
    return Recorded(
        ruling,
        [f"{rule.id} is rejected. Its answer gets no proposal until another case is verified."],
    )


def suspend(ctx: Context, typed: str, why: str = "") -> Recorded:
    """Stop a rule. This needs neither the spec nor a readable rule file."""
    ctx.require_supervisor("suspend a playbook rule")
    rulings = Rulings(ctx)
    named = [
        it
        for it in ctx.docs.rules()
        if it.playbook and it.playbook.get("id") == typed and it.status in OPEN
    ]
    rule = named[0] if len(named) == 1 else ctx.records.rule(typed)
    if rule.playbook is None and not rulings.ever(rule.id):
        raise Refusal(
            f"{rule.id} is not a playbook rule", "List them with `akinator playbook status`."
        )
    if standing := rulings.suspensions(rule.id):
        return Recorded(standing[0].id, [f"{rule.id} is already suspended."])
    at = after(ctx, rulings.ever(rule.id))
    ruling = ctx.ruling(entries.SUSPENSION, f"Suspend {rule.id}", [rule.id], why=why, at=at)
    ctx.write.append(ruling)
    return Recorded(
        ruling.id,
        [f"{rule.id} is suspended. The stream runtime stops it after an export and a restart."],
    )


def resume(ctx: Context, typed: str, why: str = "") -> Recorded:
    """Lift a suspension. What was known against the rule until now does not suspend it again."""
    ctx.require_supervisor("resume a playbook rule")
    book = Book(ctx)
    rule = book.find(typed)
    if not rule.suspended:
        raise Refusal(f"{rule.id} is not suspended", "See `akinator playbook status`.")
    if book.has_other_kind(rule):
        raise Refusal(
            f"{rule.id} is pinned to another kind digest than akinator.toml has",
            "Record cases of the new kind and propose again, or restore kind_digest.",
        )
    lifted = [entry.id for entry in book.rulings.suspensions(rule.id)]
    known = Ruled(cases=progress.case_ids(progress.objections(book, History(book), rule)))
    return Recorded(
        _rule(book, entries.RESUME, "Resume", [rule.id, *lifted], why, known),
        [f"{rule.id} is resumed."],
    )


def _rule(book: Book, cls: str, verb: str, refs: list[str], why: str, data: Ruled) -> str:
    at = after(book.ctx, book.rulings.ever(refs[0]))
    ruling = book.ctx.ruling(cls, f"{verb} {refs[0]}", refs, why=why, at=at, data=as_data(data))
    book.ctx.write.append(ruling)
    return ruling.id


def _is_held_in_shadow(book: Book, history: History, rule: Promoted) -> bool:
    """By a disagreement. Approving it again starts its shadow afresh."""
    seen = progress.shadow(book, history, rule)
    return rule.status == "shadow" and seen.disagreeing > seen.exit.disagreeing


def _version(book: Book, rule: Promoted) -> int:
    """The runtime suspends by id and version, so only a change of meaning may raise the version."""
    approvals = [ruled(it) for it in book.rulings.ever(rule.id) if it.cls == entries.APPROVAL]
    if not approvals:
        return rule.definition.version
    last = approvals[-1]
    return (
        last.version
        if last.digest == rule.definition.digest
        else max(last.version + 1, rule.definition.version)
    )
