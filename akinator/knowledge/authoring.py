"""Adding knowledge."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from akinator.formats import new_text as fresh
from akinator.formats.markdown import editing
from akinator.formats.markdown import sections as markdown
from akinator.formats.order import read_order
from akinator.knowledge import environment, steps, wording
from akinator.model import ids, limits
from akinator.model.documents import KNOWLEDGE_KINDS, Failure, Knowledge
from akinator.model.entries import Entry, Role, is_ruling
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, clipped, command
from akinator.model.times import parse_time, stamp
from akinator.rules import scope_slips
from akinator.store.context import Context
from akinator.store.queries.starts import Starts
from akinator.store.records import Record
from akinator.store.worktree import file_digest

_WORTH_POINTING_OUT = 0.6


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
    staged: Sequence[Entry] = (),
) -> Recorded:
    """Add knowledge, as a candidate unless accepted at once. `staged` is evidence that this same change writes."""
    if accept:
        ctx.require_supervisor("accept knowledge")
    statement, how = fresh.one_line(statement, "the statement"), fresh.free_text(how)
    kind = fresh.choice(kind, KNOWLEDGE_KINDS, "kind")
    record_id, known = ids.new_id("knowledge"), ctx.docs.knowledge()
    cited = _evidence(ctx, evidence, staged)
    replaced = ctx.records.find_ids(supersedes, "knowledge")
    notes = _near_duplicates(statement, [it for it in known if it.id not in replaced])

    if lost := _lost_steps(ctx, f"{statement} {how}", cited):
        how = f"{how}\n\n{lost}".strip()
        notes.append(
            f"The evidence holds a step that this dropped. It is now in How, which briefings carry. {lost}"
        )

    here, bound_to = environment.current(ctx), environment.checked(env)
    seen = environment.Trail(ctx, (it.id for it in cited), staged).environments(
        it.id for it in cited
    )
    if kind == "fact" and not bound_to and (bound_to := environment.shared(seen) if seen else here):
        notes.append(
            f"As a fact, it is given only where this holds: {environment.spelled(bound_to)}."
        )

    fields = {
        "id": record_id,
        "kind": kind,
        "status": "accepted" if accept else "candidate",
        "created": _created(ctx, known),
        "scope": fresh.scope(scope),
        "category": " ".join(fresh.exact_text(category, "the category").split()),
        "env": bound_to,
        "evidence": [it.id for it in cited],
        "supersedes": replaced,
        "expires": expires and stamp(parse_time(expires)),
        "anchors": dict(_anchor(ctx, typed) for typed in anchors),
        "order": [_order(text) for text in order],
    }
    body = markdown.inert(statement) + (how and f"\n\n## How\n\n{markdown.inert(how)}")
    file = f"{ctx.config.folders.knowledge}/{ids.slug(statement, 40) or kind}-{record_id}.md"
    ctx.write.create(file, _readable(editing.compose(fields, body)))
    ctx.write.bring(it.id for it in cited)
    notes += scope_slips.notes(ctx, record_id, fresh.scope(scope))

    if accept:
        ctx.write.append(
            ctx.ruling(
                "status", f"Set {record_id} to accepted", [record_id], data={"status": "accepted"}
            )
        )
    else:
        notes.append(
            f"It is a candidate until a supervisor runs: {command('knowledge', 'accept', record_id)}"
        )
    if grants:
        ctx.write.append(_grant(ctx, record_id, statement, grants.strip().casefold()))
    if here and not (seen or bound_to):
        detail = f"{record_id} was learned in {environment.spelled(here)}"
        ctx.write.append(
            ctx.entry("observation", kind="environment", detail=detail, refs=(record_id,), env=here)
        )
    if expires and parse_time(expires) <= ctx.now():
        notes.append("It has already expired, so no briefing will give it.")
    return Recorded(record_id, notes)


def _evidence(ctx: Context, typed: Sequence[str], staged: Sequence[Entry]) -> list[Record]:
    unwritten = {entry.id: entry for entry in staged if entry.op == "new"}
    cited = [*ctx.records.find_all(it for it in typed if it not in unwritten), *unwritten.values()]
    if len(cited) > limits.CITATIONS:
        raise Refusal(
            f"a list may cite at most {limits.CITATIONS} ids", "Keep those that matter most."
        )
    return cited


def _lost_steps(ctx: Context, lesson: str, cited: Sequence[Record]) -> str:
    """The steps that a lesson dropped from its evidence, or from what fixed a problem or a start in it.

    Those of a failed attempt are marked, so that nobody takes them for advice.
    """
    worked_on = [
        it.id for it in cited if isinstance(it, Entry) and (it.is_start or it.type == "problem")
    ]
    about = Starts(ctx.index).citing(worked_on, "decision", "observation") if worked_on else []
    fixes = [
        it
        for it in about
        if it.result == "confirmed" or (it.type == "decision" and not is_ruling(it.cls))
    ]
    failed = [it for it in cited if isinstance(it, Entry) and it.result == "failed"]
    done = steps.dropped(lesson, (_words(it) for it in (*cited, *fixes) if it not in failed))
    tried = steps.dropped(" ".join((lesson, *done)), map(_words, failed))
    parts = {"From the evidence": done, "From a failed attempt": tried}
    listed = (
        f"{label}: {', '.join(f'`{step}`' for step in found)}."
        for label, found in parts.items()
        if found
    )
    return fresh.free_text(" ".join(listed))


def _words(record: Record) -> str:
    """The part of a piece of evidence that may hold a step."""
    if isinstance(record, Failure):
        return record.fix
    if isinstance(record, Knowledge):
        return f"{record.statement}\n{record.how}"
    if isinstance(record, Entry) and not record.is_start:
        return "\n".join((record.title, record.what, record.why, record.detail))
    return ""


def _near_duplicates(statement: str, known: Sequence[Knowledge]) -> list[str]:
    alike = [
        (wording.likeness(statement, it.statement), it)
        for it in known
        if it.status in ("accepted", "candidate")
    ]
    likeness, nearest = max(alike, key=lambda pair: pair[0], default=(0.0, None))
    if nearest is None or likeness < _WORTH_POINTING_OUT:
        return []
    return [
        f'It is a near-duplicate of {nearest.id}, "{clipped(nearest.statement, 100)}". '
        f"To keep only the new one: {command('knowledge', 'retire', nearest.id)}"
    ]


def _created(ctx: Context, known: Sequence[Knowledge]) -> str:
    """Now, or just after the last record of this same second, so that "newest first" never rests on a tie."""
    now = ctx.now()
    horizon = stamp(now + timedelta(seconds=1))
    latest = max((it.created for it in known if it.created < horizon), default="")
    return stamp(parse_time(latest) + timedelta(milliseconds=1) if latest >= stamp(now) else now)


def _anchor(ctx: Context, typed: str) -> tuple[str, str]:
    file = ctx.place.relative(fresh.exact_text(typed, "the anchor"))
    if not (digest := file_digest(ctx.place, file)):
        raise Refusal(
            f"the anchor {typed} is not a file inside the root",
            "Name a file that this knowledge rests on.",
        )
    return file, digest


def _order(typed: str) -> str:
    read_order(fresh.exact_text(typed, "the order"))
    return " ".join(typed.split())


def _readable(text: str) -> str:
    if len(text.partition("\n---\n")[0].encode()) > limits.FRONTMATTER_BYTES:
        raise Refusal(
            "the frontmatter would be over the limit of 64 KiB",
            "Give fewer scopes, anchors or orders.",
        )
    return text


def _grant(ctx: Context, record_id: str, statement: str, decision_class: str) -> Entry:
    if ctx.role != Role.OWNER:
        raise Refusal("only the owner may grant a class of decisions", "Ask the owner to run this.")
    if not decision_class or is_ruling(decision_class):
        raise Refusal(
            f"{decision_class!r} is not a class that `decide` takes", "Name one, such as deploy."
        )
    what = f"Granted {fresh.exact_text(decision_class, 'the class')} decisions under {record_id}"
    return ctx.ruling(
        "grant",
        what,
        [record_id],
        grants=decision_class,
        digests={record_id: ids.digest(statement)},
    )
