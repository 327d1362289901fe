"""Adding knowledge."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from akinator.formats import new_text
from akinator.formats.markdown import code, editing, escaping, steps
from akinator.formats.order import read_order
from akinator.knowledge import environment
from akinator.knowledge.environment import Env
from akinator.knowledge.evidence import lost_steps
from akinator.knowledge.origins import EvidenceTrail
from akinator.model import ids, limits
from akinator.model.documents import KNOWLEDGE_KINDS, Knowledge
from akinator.model.entries import Entry, Role, is_ruling
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, clipped, command
from akinator.model.times import parse_time, stamp
from akinator.rules import scope_slips
from akinator.search.likeness import near_duplicate
from akinator.store.context import Context
from akinator.store.queries.keys import last_created_before
from akinator.store.worktree import file_digest

_SLUG_LENGTH = 40
_QUOTE_LENGTH = 100


def add(
    ctx: Context,
    statement: str,
    *,
    kind: str = "lesson",
    how: str = "",
    scope: Sequence[str] = (),
    category: str = "",
    env: Mapping[str, str] = {},
    evidence: Sequence[str] = (),
    expires: str = "",
    anchors: Sequence[str] = (),
    supersedes: Sequence[str] = (),
    order: Sequence[str] = (),
    grants: str = "",
    accept: bool = False,
) -> Recorded:
    """Add knowledge, as a candidate unless it is accepted at once.

    `Ledger.add_knowledge` describes the parameters.
    """
    if accept:
        ctx.require_supervisor("accept knowledge")
    lines = steps.typed_lines(new_text.free_text(statement, "the statement"))
    statement = code.single_spaced("\n".join(lines))
    how = new_text.free_text(how)
    kind = new_text.choice(kind, KNOWLEDGE_KINDS, "kind")
    scope = new_text.scope(scope)
    record_id = ids.new_id("knowledge")
    cited = ctx.records.find_all(evidence)
    cited_ids = [record.id for record in cited]
    replaced_ids = ctx.records.find_ids(supersedes, "knowledge")
    notes = _duplicate_notes(ctx, statement, replaced_ids)

    if lost := lost_steps(ctx, f"{statement} {how}", cited):
        how = f"{how}\n\n{lost}".strip()
        notes.append(
            "The evidence holds a step that this dropped. "
            f"It is now in How, which briefings carry. {lost}"
        )

    here = environment.current(ctx)
    learned_in = EvidenceTrail(ctx, cited_ids).environments(cited_ids)
    only_in = environment.checked(env)
    if kind == "fact" and not only_in:
        only_in = environment.shared(learned_in or [here])
        if only_in:
            where = environment.spelled(only_in)
            notes.append(f"As a fact, it is given only where this holds: {where}.")

    fields = {
        "id": record_id,
        "kind": kind,
        "status": "accepted" if accept else "candidate",
        "created": _created(ctx),
        "scope": scope,
        "category": " ".join(new_text.exact_text(category, "the category").split()),
        "env": only_in,
        "evidence": cited_ids,
        "supersedes": replaced_ids,
        "expires": stamp(parse_time(expires)) if expires else "",
        "anchors": _anchors(ctx, anchors),
        "order": [_checked_order(typed) for typed in order],
    }
    slug = ids.name_for(statement, _SLUG_LENGTH) or kind
    file = f"{ctx.config.folders.knowledge}/{slug}-{record_id}.md"
    ctx.write.create(file, _file_text(fields, steps.written(lines), how))
    ctx.write.bring(cited_ids)
    notes += scope_slips.notes(ctx, record_id, scope)

    if accept:
        what = f"Set {record_id} to accepted"
        ctx.write.append(ctx.ruling("status", what, [record_id], data={"status": "accepted"}))
    else:
        accepting = command("knowledge", "accept", record_id)
        notes.append(f"It is a candidate until a supervisor runs: {accepting}")
    if grants:
        ctx.write.append(_grant(ctx, record_id, statement, grants.strip().casefold()))
    if here and not learned_in and not only_in:
        ctx.write.append(_learned_here(ctx, record_id, here))
    if expires and parse_time(expires) <= ctx.now():
        notes.append("It has already expired, so no briefing will give it.")
    return Recorded(record_id, notes)


def _duplicate_notes(ctx: Context, statement: str, replaced_ids: Sequence[str]) -> list[str]:
    """Return a note if knowledge that stays in use already says nearly the same."""

    def stays_in_use(record: Knowledge) -> bool:
        return record.status in ("accepted", "candidate") and record.id not in replaced_ids

    nearest = near_duplicate(ctx, statement, stays_in_use)
    if nearest is None:
        return []
    return [
        f'It is a near-duplicate of {nearest.id}, "{clipped(nearest.statement, _QUOTE_LENGTH)}". '
        f"To keep only the new one: {command('knowledge', 'retire', nearest.id)}"
    ]


def _created(ctx: Context) -> str:
    """Return now, or just after the last record of this second, so "newest first" has no tie."""
    now = ctx.now()
    horizon = stamp(now + timedelta(seconds=1))
    latest = last_created_before(ctx.index, horizon)
    if latest < stamp(now):
        return stamp(now)
    return stamp(parse_time(latest) + timedelta(milliseconds=1))


def _anchors(ctx: Context, typed_files: Sequence[str]) -> dict[str, str]:
    """Return the digest of each file, by its path from the root."""
    anchors = {}
    for typed in typed_files:
        file = ctx.location.relative(new_text.exact_text(typed, "the anchor"))
        anchors[file] = file_digest(ctx.location, file)
        if not anchors[file]:
            raise Refusal(
                f"the anchor {typed} is not a file inside the root",
                "Name a file that this knowledge rests on.",
            )
    return anchors


def _checked_order(typed: str) -> str:
    """Return an order on one line, or raise Refusal if it cannot be read."""
    read_order(new_text.exact_text(typed, "the order"))
    return " ".join(typed.split())


def _file_text(fields: dict[str, Any], statement: str, how: str) -> str:
    """Return the new file's text, or raise Refusal if it could not be read back."""
    body = escaping.inert(statement)
    if how:
        body += f"\n\n## How\n\n{escaping.inert(how)}"
    text = editing.compose(fields, body)
    frontmatter = text.partition("\n---\n")[0]
    if len(frontmatter.encode()) > limits.FRONTMATTER_BYTES:
        raise Refusal(
            "the frontmatter would be over the limit of 64 KiB",
            "Give fewer scopes, anchors or orders.",
        )
    return text


def _learned_here(ctx: Context, record_id: str, here: Env) -> Entry:
    """Return the line that says where a record was learned, when its evidence does not."""
    detail = f"{record_id} was learned in {environment.spelled(here)}"
    return ctx.entry("observation", kind="environment", detail=detail, refs=(record_id,), env=here)


def _grant(ctx: Context, record_id: str, statement: str, decision_class: str) -> Entry:
    """Return the ruling that lets a record, as it is worded now, approve a class of decisions."""
    if ctx.role != Role.OWNER:
        raise Refusal("only the owner may grant a class of decisions", "Ask the owner to run this.")
    if not decision_class or is_ruling(decision_class):
        raise Refusal(
            f"{decision_class!r} is not a class that `decide` takes", "Name one, such as deploy."
        )
    new_text.exact_text(decision_class, "the class")
    return ctx.ruling(
        "grant",
        f"Granted {decision_class} decisions under {record_id}",
        [record_id],
        grants=decision_class,
        digests={record_id: ids.digest(statement)},
    )
