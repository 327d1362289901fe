"""Failures, their occurrences, and the rules that caused them."""

from msgspec import Struct

from akinator.formats import new_text as fresh
from akinator.model import ids
from akinator.model.documents import Failure
from akinator.model.results import Recorded, clipped, command
from akinator.store.context import Context
from akinator.store.queries.sightings import failure_sightings


class FailureRow(Struct, frozen=True):
    id: str
    title: str
    count: int
    file: str
    caused_by: list[str]
    introduced: list[str]


def add(
    ctx: Context,
    title: str,
    *,
    symptom: str,
    trigger: str = "",
    cause: str = "",
    fix: str = "",
    caused_by: str = "",
    problem: str = "",
) -> Recorded:
    """Record a failure. One whose title has a known fingerprint is a further occurrence of the first."""
    from akinator.formats.fingerprint import fingerprint
    from akinator.formats.markdown.sections import inert
    from akinator.rules.authoring import titled

    title = fresh.one_line(title, "the title")
    symptom = fresh.free_text(symptom, "--symptom")
    problems = ctx.records.find_ids([problem] if problem else [], "problem")
    mark = fingerprint(title)
    known = ctx.docs.failures()
    parts = {
        "Trigger": fresh.free_text(trigger),
        "Root Cause": fresh.free_text(cause),
        "Fix": fresh.free_text(fix),
    }
    if first := next((it for it in known if it.fingerprint == mark or it.title == title), None):
        told = "\n".join(
            [symptom, *(f"{heading}: {text}" for heading, text in parts.items() if text)]
        )
        failure_id, notes = first.id, _occur(ctx, first, told, problems)
    else:
        name = _new_name(ctx, title, mark, known)
        failure_id, file = f"failure/{name}", f"{ctx.config.folders.failures}/{name}.md"
        sections = {
            heading: inert(text) for heading, text in ({"Symptom": symptom} | parts).items()
        }
        fields = {"id": name, "fingerprint": mark, "problem": problems[0] if problems else ""}
        ctx.write.create(file, titled("failure", file, title, fields, sections))
        ctx.write.bring(problems)
        detail = clipped(f"{title}: {symptom}", 2000)
        ctx.write.append(
            ctx.entry("observation", kind="failure", key=failure_id, detail=detail, refs=problems)
        )
        notes = [f"Wrote {file}."]
    return Recorded(failure_id, notes + (_blame(ctx, caused_by, failure_id) if caused_by else []))


def _new_name(ctx: Context, title: str, mark: str, known: list[Failure]) -> str:
    """The title's slug, with the fingerprint where the slug alone might be another failure's on some clone."""
    slug = ids.slug(title)
    is_whole = title.isascii() and slug == ids.slug(title, len(title)) and "-" in slug
    taken = {ids.short(it.id) for it in known} | {
        name[:-3] for name in ctx.write.names_in(ctx.config.folders.failures)
    }
    return slug if is_whole and slug not in taken else f"{slug or 'failure'}-{mark[:8]}"


def seen(ctx: Context, failure: str, *, note: str = "") -> Recorded:
    """Record a further occurrence. It goes to the log, so two branches never edit one file."""
    found = ctx.records.failure(failure)
    return Recorded(found.id, _occur(ctx, found, note, ()))


def _occur(ctx: Context, failure: Failure, note: str, refs: tuple[str, ...]) -> list[str]:
    detail = note.strip() or clipped(failure.title, 2000)
    ctx.write.append(
        ctx.entry("observation", kind="occurrence", key=failure.id, detail=detail, refs=refs)
    )
    return [f"Seen {times(counts(ctx, [failure])[failure.id] + 1)} now: {failure.file}."]


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def counts(ctx: Context, failures: list[Failure]) -> dict[str, int]:
    """How often each was seen: what its file lists, what the log holds, and once for a file that has neither origin."""
    logged = failure_sightings(ctx.log, [it.id for it in failures]) if failures else {}
    found = {}
    for failure in failures:
        sightings, has_origin = logged.get(failure.id, (0, False))
        found[failure.id] = sightings + (len(failure.occurrences) or (0 if has_origin else 1))
    return found


def failures(ctx: Context) -> list[FailureRow]:
    """Every failure, with the rules on either side of it."""
    found = ctx.docs.failures()
    tally = counts(ctx, found)
    rows = {it.id: FailureRow(it.id, it.title, tally[it.id], it.file, [], []) for it in found}
    for bond in sorted(
        ctx.docs.bonds("rule", "caused", "introduced_by"), key=lambda it: ids.natural(it.source)
    ):
        if row := rows.get(bond.target or ""):
            (row.caused_by if bond.field == "caused" else row.introduced).append(bond.source)
    return list(rows.values())


def caused(ctx: Context, rule: str, failure: str, *, undo: bool = False) -> Recorded:
    """Note in a rule's frontmatter that it caused a failure, or take that back."""
    from akinator.rules.links import unlink

    ctx.require_supervisor("say that a rule caused a failure")
    found, failure_id = ctx.records.rule(rule), ids.qualified("failure", failure)
    if not (undo and failure_id in found.refs("caused")):  # a dangling one can be taken back too
        failure_id = ctx.records.failure(failure).id
    if not undo:
        return Recorded(found.id, _blame(ctx, found.id, failure_id))
    verb = "no longer lists" if unlink(ctx, found, "caused", failure_id) else "did not list"
    return Recorded(found.id, [f"{found.file} {verb} {failure_id}."])


def _blame(ctx: Context, rule: str, failure_id: str) -> list[str]:
    from akinator.rules.links import link

    ctx.require_supervisor("say that a rule caused a failure")
    found = ctx.records.rule(rule)
    verb = "now lists" if link(ctx, found, "caused", failure_id) else "already lists"
    return [
        f"{found.file} {verb} {failure_id}. See both sides: {command('evolve', ids.short(found.id))}"
    ]
