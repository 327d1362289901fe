"""What people decide about a promoted rule: approve, reject, suspend and resume."""

from akinator.model import ids, limits
from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command, counted
from akinator.playbook import bounds, entries, progress
from akinator.playbook.book import OPEN, Book, PromotedRule, find_document
from akinator.playbook.cases import count_verified
from akinator.playbook.entries import RulingData, as_data
from akinator.playbook.history import History
from akinator.playbook.objections import objections
from akinator.playbook.overlaps import RuleOverlap, overlaps_of
from akinator.playbook.replay import RuleReplay, replay
from akinator.playbook.rulings import Rulings
from akinator.store.context import Context

_VERBS = {
    entries.APPROVAL: "Approve",
    entries.REJECTION: "Reject",
    entries.SUSPENSION: "Suspend",
    entries.RESUME: "Resume",
}
# An approval cites the rule too.
_MAX_CITED_SOURCES = limits.CITATIONS - 1


def approve(ctx: Context, typed: str, why: str = "") -> Recorded:
    """Move a rule to shadow, as it now stands."""
    ctx.require_supervisor("approve a playbook rule")
    book = Book(ctx)
    rule = book.find(typed)
    history = History(book)
    if rule.status not in OPEN:
        remedy = "Run `akinator playbook propose` for a new proposal."
        raise Refusal(f"{rule.id} is {rule.status}", remedy)
    # Approving a rule that is held in shadow starts its shadow afresh.
    if rule.approval and rule.in_service and not progress.is_held_in_shadow(book, history, rule):
        return Recorded(rule.approval.id, [f"{rule.id} is already approved, and is {rule.status}."])
    if book.has_other_kind(rule):
        remedy = "Record cases of the new kind, then propose."
        raise Refusal(f"{rule.id} is pinned to another kind digest", remedy)
    replayed = replay(rule.definition, history.of_kind(rule), book.spec)
    may_overrule = ctx.role == Role.OWNER and bool(why.strip())
    bound = bounds.bound_of(book, history, rule)
    if replayed.disagree and not bound.within and not may_overrule:
        raise _disagreement(rule, replayed)
    overlaps = list(overlaps_of(book, history, rule))
    for overlap in overlaps:
        if overlap.is_same_answer and not may_overrule:
            raise _overlapping(rule, overlap)

    ctx.write.set_field(rule.document, "status", "shadow")
    progress.end_held_predecessors(book, history, rule)
    refs = [rule.id, *_recorded_sources(rule, history)]
    data = RulingData(rule.definition.digest, _version_to_approve(book, rule))
    approval = _log(ctx, book.rulings, entries.APPROVAL, refs, why, data)
    notes = [f"{rule.id} is in shadow. Replay: {replayed}."]
    if bound.situations:
        notes.append(f"Error bound: {bound.text}.")
    notes += [f"Caution: {caution}." for caution in replayed.cautions]
    notes += [f"Caution: it {overlap}." for overlap in overlaps]
    if rule.suspended:
        notes.append("It stays suspended until it is resumed.")
    return Recorded(approval, notes)


def reject(ctx: Context, typed: str, why: str = "") -> Recorded:
    """Turn a proposal down. Its answer gets no other until it has more verified cases."""
    ctx.require_supervisor("reject a playbook rule")
    book = Book(ctx)
    rule = book.find(typed)
    if rule.status not in ("proposed", "shadow"):
        remedy = "Reject a proposed or shadow rule; suspend or retire an active one."
        raise Refusal(f"{rule.id} is {rule.status}", remedy)
    verified = count_verified(History(book).of_kind(rule), rule.definition.answer)
    ctx.write.set_field(rule.document, "status", "rejected")
    data = RulingData(verified=verified)
    rejection = _log(ctx, book.rulings, entries.REJECTION, [rule.id], why, data)
    note = f"{rule.id} is rejected. Its answer gets no proposal until another case is verified."
    return Recorded(rejection, [note])


def suspend(ctx: Context, typed: str, why: str = "") -> Recorded:
    """Stop a rule. This loads no `Book`, so it works when the spec or the rule file is broken."""
    ctx.require_supervisor("suspend a playbook rule")
    rulings = Rulings(ctx)
    rule = find_document(ctx, rulings, typed)
    in_force = rulings.suspensions(rule.id)
    if in_force:
        return Recorded(in_force[0].id, [f"{rule.id} is already suspended."])
    suspension = _log(ctx, rulings, entries.SUSPENSION, [rule.id], why, RulingData())
    note = f"{rule.id} is suspended. The stream runtime stops it after an export and a restart."
    return Recorded(suspension, [note])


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
    lifted = [suspension.id for suspension in book.rulings.suspensions(rule.id)]
    known = objections(book, History(book), rule)
    data = RulingData(cases=progress.ids_to_log(known))
    resumption = _log(ctx, book.rulings, entries.RESUME, [rule.id, *lifted], why, data)
    return Recorded(resumption, [f"{rule.id} is resumed."])


def _log(
    ctx: Context, rulings: Rulings, ruling_class: str, refs: list[str], why: str, data: RulingData
) -> str:
    """Log a ruling on the rule that `refs` begins with, and return its id."""
    rule = refs[0]
    what = f"{_VERBS[ruling_class]} {rule}"
    at = rulings.next_time(rule)
    ruling = ctx.ruling(ruling_class, what, refs, why=why, at=at, data=as_data(data))
    ctx.write.append(ruling)
    return ruling.id


def _disagreement(rule: PromotedRule, replayed: RuleReplay) -> Refusal:
    first = replayed.disagreements[0]
    example = f"{first.case} ({first.entity}, {first.answer}, {first.standing})"
    cases = counted(replayed.disagree, "recorded case")
    see = command("playbook", "replay", ids.short(rule.id))
    return Refusal(
        f"{rule.id} disagrees with {cases}, such as {example}",
        f"See `{see}`. The owner may approve it all the same, by giving a reason.",
        parameters=("why",),
    )


def _overlapping(rule: PromotedRule, overlap: RuleOverlap) -> Refusal:
    return Refusal(
        f"{rule.id} {overlap}",
        f"Narrow its condition, or add {ids.short(overlap.other.id)} to its `supersedes`. "
        "The owner may approve it all the same, by giving a reason.",
        parameters=("why",),
    )


def _recorded_sources(rule: PromotedRule, history: History) -> list[str]:
    """Return the latest source cases that this ledger has. An imported rule's are the runtime's."""
    recorded = {case.id for case in history.cases}
    sources = [name for name in rule.definition.provenance.source_episodes if name in recorded]
    return sources[-_MAX_CITED_SOURCES:]


def _version_to_approve(book: Book, rule: PromotedRule) -> int:
    """Return the rule's version, raised only if its meaning has changed.

    The runtime suspends by id and version, so a needless rise would lift a suspension there.
    """
    approved = book.rulings.ever_approved(rule.id)
    if not approved:
        return rule.definition.version
    last = approved[-1]
    if last.digest == rule.definition.digest:
        return last.version
    return max(last.version + 1, rule.definition.version)
