"""Failures, their occurrences, and the rules that caused them.

`orient` and the dashboard only count failures, so what writing one needs is imported on use.
"""

from typing import cast

from msgspec import Struct

from akinator.formats import new_text
from akinator.model import ids
from akinator.model.documents import Failure
from akinator.model.entries import Entry, Role
from akinator.model.results import Recorded, clipped, command
from akinator.store.context import Context
from akinator.store.queries.keys import failures_with
from akinator.store.queries.sightings import failure_sightings
from akinator.store.schema import KeyName

_DETAIL_CHARACTERS = 2000
_FINGERPRINT_DIGITS_IN_NAME = 8
_MOST_ALIKE = 3


class FailureRow(Struct, frozen=True):
    """A failure, how often it was seen, and the rules that caused it or that it introduced."""

    id: str
    title: str
    count: int
    file: str
    caused_by: list[str]
    introduced: list[str]


class _Account(Struct, frozen=True):
    """What someone tells of a failure."""

    title: str
    symptom: str
    trigger: str
    cause: str
    fix: str

    def sections(self) -> dict[str, str]:
        """Return each part that was told, under its heading in a failure's file."""
        parts = {
            "Symptom": self.symptom,
            "Trigger": self.trigger,
            "Root Cause": self.cause,
            "Fix": self.fix,
        }
        return {heading: text for heading, text in parts.items() if text}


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
    """Record a failure, or a further occurrence if its title is that of a known one."""
    account = _Account(
        title=new_text.one_line(title, "the title"),
        symptom=new_text.free_text(symptom, "the symptom"),
        trigger=new_text.free_text(trigger),
        cause=new_text.free_text(cause),
        fix=new_text.free_text(fix),
    )
    problems: tuple[str, ...] = ()
    if problem:
        problems = ctx.records.find_ids([problem], "problem")
    if same := _same_failure(ctx, account.title):
        recorded = _add_occurrence(ctx, same, account, problems)
    else:
        recorded = _add_file(ctx, account, problems)
    if caused_by:
        return Recorded(recorded.id, recorded.notes + _blame(ctx, caused_by, recorded.id).notes)
    return recorded


def _same_failure(ctx: Context, title: str) -> Failure | None:
    """Return the known failure of which this title tells a further occurrence."""
    from akinator.formats.fingerprint import are_alike, fingerprint

    mark = fingerprint(title)
    if same := _with_key(ctx, "title-fingerprint", mark):
        return same[0]
    # The stored fingerprint remembers a title that was since reworded. Where the title is still
    # alike, it has the last word, because the fingerprints that 0.1 stored set more details aside.
    for failure in _with_key(ctx, "fingerprint", mark):
        if not are_alike(failure.title, title):
            return failure
    return None


def _with_key(ctx: Context, name: KeyName, value: str) -> list[Failure]:
    return cast(list[Failure], ctx.docs.with_ids("failure", failures_with(ctx.index, name, value)))


def _add_file(ctx: Context, account: _Account, problems: tuple[str, ...]) -> Recorded:
    """Write a new failure's file, and log that it was seen."""
    from akinator.formats.fingerprint import fingerprint
    from akinator.formats.markdown.escaping import inert
    from akinator.rules.record_text import file_text

    mark = fingerprint(account.title)
    name = _new_name(ctx, account.title, mark)
    alike_notes = _alike_notes(ctx, account.title)
    failure_id = f"failure/{name}"
    file = f"{ctx.config.folders.failures}/{name}.md"
    fields = {"id": name, "fingerprint": mark, "problem": next(iter(problems), "")}
    sections = {heading: inert(text) for heading, text in account.sections().items()}
    ctx.write.create(file, file_text("failure", file, account.title, fields, sections))
    ctx.write.bring(problems)
    detail = _first_detail(account, ctx.role)
    ctx.write.append(
        ctx.entry("observation", kind="failure", key=failure_id, detail=detail, refs=problems)
    )
    return Recorded(failure_id, [f"Wrote {file}.", *alike_notes])


def _first_detail(account: _Account, role: Role) -> str:
    """Return what the log says of a new failure.

    A worker's line tells all of it, since another's file of the same name may be the one merged.
    """
    summary = f"{account.title}: {account.symptom}"
    if role != Role.WORKER:
        return clipped(summary, _DETAIL_CHARACTERS)
    told = account.sections()
    del told["Symptom"]
    parts = [summary, *(f"{heading}: {text}" for heading, text in told.items())]
    return "\n".join(clipped(part, _DETAIL_CHARACTERS) for part in parts)


def _alike_notes(ctx: Context, title: str) -> list[str]:
    """Name the failures whose titles differ from this one only in their numbers."""
    from akinator.formats.fingerprint import outline

    alike = failures_with(ctx.index, "title-outline", outline(title))
    if not alike:
        return []
    named = ", ".join(alike[:_MOST_ALIKE])
    if len(alike) > _MOST_ALIKE:
        named += f" and {len(alike) - _MOST_ALIKE:,} more"
    repeat = command("failure", "seen", ids.short(alike[0]))
    return [f"It is alike to {named}, and was kept apart. A repeat is recorded with: {repeat}"]


def _new_name(ctx: Context, title: str, mark: str) -> str:
    """Return the title's slug, with the fingerprint if another title could have that slug too."""
    slug = ids.slug(title)
    is_taken = ctx.write.exists(f"{ctx.config.folders.failures}/{slug}.md") or bool(
        ctx.docs.with_ids("failure", [f"failure/{slug}"])
    )
    # Another clone cannot be asked, so a slug that lost part of its title is never used alone.
    is_whole = title.isascii() and slug == ids.slug(title, len(title)) and "-" in slug
    if is_whole and not is_taken:
        return slug
    return f"{slug or 'failure'}-{mark[:_FINGERPRINT_DIGITS_IN_NAME]}"


def _add_occurrence(
    ctx: Context, failure: Failure, account: _Account, problems: tuple[str, ...]
) -> Recorded:
    """Log the whole of a second account of a failure, and say what its file lacks."""
    told = account.sections()
    lines = [told.pop("Symptom"), *(f"{heading}: {text}" for heading, text in told.items())]
    if account.title != failure.title:
        lines.append(f"Title: {account.title}")
    notes = [_next_count_note(ctx, failure)]
    occurrence = _occurrence(ctx, failure, "\n".join(lines), problems)
    ctx.write.append(occurrence)
    if news := _new_parts(failure, account):
        notes.append(
            f"The file is unchanged. What is new ({', '.join(news)}) is kept in {occurrence.id}, "
            f"to copy into the file if it holds: {command('show', occurrence.id)}"
        )
    return Recorded(failure.id, notes)


def _new_parts(failure: Failure, account: _Account) -> list[str]:
    """Return the names of the parts of an account that the failure's file does not hold."""
    news = []
    for part in ("symptom", "trigger", "cause", "fix"):
        if getattr(account, part) not in getattr(failure, part):
            news.append(part)
    return news


def seen(ctx: Context, failure: str, *, note: str = "") -> Recorded:
    """Record a further occurrence. It goes to the log, so two branches never edit one file."""
    found = ctx.records.failure(failure)
    count_note = _next_count_note(ctx, found)
    detail = note.strip() or clipped(found.title, _DETAIL_CHARACTERS)
    ctx.write.append(_occurrence(ctx, found, detail, ()))
    return Recorded(found.id, [count_note])


def _occurrence(ctx: Context, failure: Failure, detail: str, refs: tuple[str, ...]) -> Entry:
    return ctx.entry("observation", kind="occurrence", key=failure.id, detail=detail, refs=refs)


def _next_count_note(ctx: Context, failure: Failure) -> str:
    """Say how often a failure will have been seen, once one more occurrence is logged."""
    count = counts(ctx, [failure])[failure.id] + 1
    return f"Seen {times(count)} now: {failure.file}."


def times(number: int) -> str:
    """Return `once`, `twice` or `3 times`."""
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def counts(ctx: Context, failures: list[Failure]) -> dict[str, int]:
    """Return how often each failure was seen: what its file lists, and what the log holds."""
    if not failures:
        return {}
    logged = failure_sightings(ctx.log, [failure.id for failure in failures])
    found = {}
    for failure in failures:
        sightings, is_first_logged = logged.get(failure.id, (0, False))
        found[failure.id] = sightings + len(failure.occurrences)
        if not failure.occurrences and not is_first_logged:
            # A file that was written by hand stands for one occurrence itself.
            found[failure.id] += 1
    return found


def failures(ctx: Context) -> list[FailureRow]:
    """Return every failure, with the rules on either side of it."""
    found = ctx.docs.failures()
    count_of = counts(ctx, found)
    rows = {}
    for failure in found:
        rows[failure.id] = FailureRow(
            failure.id, failure.title, count_of[failure.id], failure.file, [], []
        )
    links = ctx.docs.links("rule", "caused", "introduced_by")
    for bond in sorted(links, key=lambda bond: ids.natural(bond.source)):
        if bond.target not in rows:
            continue
        if bond.field == "caused":
            rows[bond.target].caused_by.append(bond.source)
        else:
            rows[bond.target].introduced.append(bond.source)
    return list(rows.values())


def caused(ctx: Context, rule: str, failure: str, *, undo: bool = False) -> Recorded:
    """Note in a rule's frontmatter that it caused a failure, or take that back."""
    from akinator.rules.links import unlink

    ctx.require_supervisor("say that a rule caused a failure")
    found = ctx.records.rule(rule)
    if not undo:
        return _blame(ctx, rule, ctx.records.failure(failure).id)
    if found.named_line:
        return Recorded(found.id, ["That line is not adopted, so it lists no failure."])
    # An id that names no failure any more can be taken back too.
    failure_id = ids.qualified("failure", failure)
    if failure_id not in found.refs("caused"):
        failure_id = ctx.records.failure(failure).id
    if unlink(ctx, found, "caused", failure_id):
        return Recorded(found.id, [f"{found.file} no longer lists {failure_id}."])
    return Recorded(found.id, [f"{found.file} did not list {failure_id}."])


def _blame(ctx: Context, rule: str, failure_id: str) -> Recorded:
    """Add a failure to a rule's `caused`."""
    from akinator.rules.adoption import adopting
    from akinator.rules.links import link

    ctx.require_supervisor("say that a rule caused a failure")
    [found], notes = adopting(ctx, [rule])
    verb = "now lists" if link(ctx, found, "caused", failure_id) else "already lists"
    brief = command("evolve", ids.short(found.id))
    notes.append(f"{found.file} {verb} {failure_id}. See both sides: {brief}")
    return Recorded(found.id, notes)
