"""`failure add`: a new failure's file, or a further occurrence of a known one."""

import re
from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from akinator.formats import new_text
from akinator.formats.fingerprint import are_alike, fingerprint
from akinator.model import ids, limits
from akinator.model.documents import Failure
from akinator.model.entries import Role
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, clipped, command
from akinator.rules.failures import leads, occurrences
from akinator.rules.failures.blaming import blame
from akinator.rules.failures.files import git_fields, sections_of, text_of
from akinator.store import commits
from akinator.store.context import Context
from akinator.store.queries.keys import failures_with
from akinator.store.schema import KeyName

_FINGERPRINT_DIGITS_IN_NAME = 8
_PULL_REQUEST = r"#[0-9]+"
_COMMIT_ID = r"[0-9a-f]{7,64}"


def add(
    ctx: Context,
    title: str = "",
    *,
    symptom: str = "",
    trigger: str = "",
    cause: str = "",
    fix: str = "",
    caused_by: str = "",
    problem: str = "",
    commit: str = "",
    paths: Sequence[str] = (),
) -> Recorded:
    """Record a failure, or a further occurrence if its title is that of a known one."""
    from_git = _from_git(ctx, commit)
    if not symptom.strip() and not from_git.symptom:
        raise Refusal(
            "a failure needs a symptom",
            "Say what was seen, such as the error's own words, or name the commit that fixed it.",
            parameters=("symptom", "commit"),
        )
    typed_paths = [ctx.location.relative(path) for path in paths]
    all_paths = list(dict.fromkeys([*typed_paths, *from_git.paths]))
    account = replace(
        from_git,
        title=new_text.one_line(title or from_git.title, "the title"),
        symptom=new_text.free_text(symptom.strip() or from_git.symptom),
        trigger=new_text.free_text(trigger or from_git.trigger),
        cause=new_text.free_text(cause),
        fix=new_text.free_text(fix or from_git.fix),
        paths=tuple(all_paths[: limits.FAILURE_PATHS]),
    )
    problems: tuple[str, ...] = ()
    if problem:
        problems = ctx.records.find_ids([problem], "problem")
    recorded = _record(ctx, account, problems, has_own_title=bool(title))
    if caused_by:
        notes = blame(ctx, caused_by, recorded.id).notes
    else:
        notes = leads.suspect_notes(ctx, recorded.id, all_paths)
    return Recorded(recorded.id, recorded.notes + notes)


def named_or_recorded(ctx: Context, name: str) -> Recorded:
    """Return the failure that a name means. The id of a commit that no failure names records one.

    Most fixes state no cause, so no import finds them, and a rule may still come from one.
    """
    if re.fullmatch(_PULL_REQUEST, name):
        raise Refusal(
            f"{name} is the number of an issue or a pull request",
            "Give the id of the commit that fixed it.",
        )
    if _is_unrecorded_commit(ctx, name):
        account = _from_git(ctx, name)
        return _record(ctx, account, (), has_own_title=False)
    return Recorded(ctx.records.failure(name).id, [])


def _is_unrecorded_commit(ctx: Context, name: str) -> bool:
    if not re.fullmatch(_COMMIT_ID, name) or ctx.location.top is None:
        return False
    return not ctx.docs.matching("failure", name) and bool(commits.commit_named(ctx, name))


def _from_git(ctx: Context, commit: str) -> Failure:
    """Return what a commit tells of the failure, which without one is nothing."""
    if not commit:
        return Failure(id="", file="", title="")
    # Imported on use, for its many patterns.
    from akinator.rules.failures.from_commits import from_commit

    # Someone chose to record this one, so listings treat it as written by hand.
    return replace(from_commit(ctx, commit), imported="")


def _record(
    ctx: Context, account: Failure, problems: tuple[str, ...], *, has_own_title: bool
) -> Recorded:
    """Write an account down, as far as it is new."""
    for known in _with_key(ctx, "commit", account.commits.fix):
        # One commit can fix two failures, which only a title of their own tells apart.
        is_same = not has_own_title or fingerprint(known.title) == fingerprint(account.title)
        if is_same and known.commits.fix == account.commits.fix:
            return _already_recorded(ctx, known, account, problems)
    if not has_own_title:
        return _add_file(ctx, account, problems)
    if same := _same_failure(ctx, account.title):
        return _add_occurrence(ctx, same, account, problems)
    name = _new_name(ctx, account.title)
    file = f"{ctx.config.folders.failures}/{name}.md"
    return _add_file(ctx, replace(account, id=f"failure/{name}", file=file), problems)


def _already_recorded(
    ctx: Context, known: Failure, account: Failure, problems: tuple[str, ...]
) -> Recorded:
    """Answer a second account of one commit. That is no second occurrence, so it is not logged."""
    if problems or _new_parts(known, account):
        cause = f"{known.id} records that commit already, and this would not change it"
        raise Refusal(
            cause, "Edit the file, or give this failure a title of its own.", file=known.file
        )
    survivor = ctx.docs.merges.survivor_of(known)
    return Recorded(survivor.id, [f"{known.file} records that commit already."])


def _same_failure(ctx: Context, title: str) -> Failure | None:
    """Return the known failure of which this title tells a further occurrence."""
    mark = fingerprint(title)
    if same := _with_key(ctx, "title-fingerprint", mark):
        return ctx.docs.merges.survivor_of(same[0])
    # The stored fingerprint remembers a title that was since reworded. Where the title is still
    # alike, it has the last word, because the fingerprints that 0.1 stored set more details aside.
    for failure in _with_key(ctx, "fingerprint", mark):
        if not are_alike(failure.title, title):
            return ctx.docs.merges.survivor_of(failure)
    return None


def _with_key(ctx: Context, name: KeyName, value: str) -> list[Failure]:
    return cast(list[Failure], ctx.docs.with_ids("failure", failures_with(ctx.index, name, value)))


def _add_file(ctx: Context, new: Failure, problems: tuple[str, ...]) -> Recorded:
    """Write a new failure's file, and log that it was seen."""
    alike_notes = leads.alike_notes(ctx, new)
    marked = replace(new, fingerprint=fingerprint(new.title))
    ctx.write.create(new.file, text_of(marked, problem=next(iter(problems), "")))
    ctx.write.bring(problems)
    detail = _first_detail(new, ctx.role)
    ctx.write.append(
        ctx.entry("observation", kind="failure", key=new.id, detail=detail, refs=problems)
    )
    return Recorded(new.id, [f"Wrote {new.file}.", *alike_notes])


def _first_detail(account: Failure, role: Role) -> str:
    """Return what the log says of a new failure.

    A worker's line tells all of it, since another's file of the same name may be the one merged.
    """
    summary = account.title
    # A commit with no body has its subject for both.
    if account.symptom != account.title:
        summary += f": {account.symptom}"
    if role != Role.WORKER:
        return clipped(summary, occurrences.DETAIL_CHARACTERS)
    told = sections_of(account)
    del told["Symptom"]
    parts = [summary, *(f"{heading}: {text}" for heading, text in told.items())]
    return "\n".join(clipped(part, occurrences.DETAIL_CHARACTERS) for part in parts)


def _new_name(ctx: Context, title: str) -> str:
    """Return the title's slug, with the fingerprint if another title could have that slug too."""
    slug = ids.name_for(title)
    is_taken = ctx.write.exists(f"{ctx.config.folders.failures}/{slug}.md") or bool(
        ctx.docs.with_ids("failure", [f"failure/{slug}"])
    )
    # Another clone cannot be asked, so a slug that lost part of its title is never used alone.
    is_whole = title.isascii() and slug == ids.name_for(title, len(title)) and "-" in slug
    if is_whole and not is_taken:
        return slug
    return f"{slug or 'failure'}-{fingerprint(title)[:_FINGERPRINT_DIGITS_IN_NAME]}"


def _add_occurrence(
    ctx: Context, failure: Failure, account: Failure, problems: tuple[str, ...]
) -> Recorded:
    """Log the whole of a second account of a failure, and say what its file lacks."""
    told = sections_of(account)
    lines = [told.pop("Symptom"), *(f"{heading}: {text}" for heading, text in told.items())]
    if account.title != failure.title:
        lines.append(f"Title: {account.title}")
    if account.commits.fix:
        lines.append(f"Commit: {account.commits.fix}")
    if account.paths:
        lines.append(f"Paths: {', '.join(account.paths)}")
    notes = [occurrences.next_count_note(ctx, failure)]
    occurrence = occurrences.occurrence(ctx, failure, "\n".join(lines), problems)
    ctx.write.append(occurrence)
    filled = _fill_in(ctx, failure, account)
    if filled:
        notes.append(f"The file gained the fields {', '.join(filled)}.")
    if news := _new_parts(failure, account):
        unchanged = "Its prose is unchanged" if filled else "The file is unchanged"
        notes.append(
            f"{unchanged}. What is new ({', '.join(news)}) is kept in {occurrence.id}, "
            f"to copy into the file if it holds: {command('show', occurrence.id)}"
        )
    return Recorded(failure.id, notes)


def _fill_in(ctx: Context, failure: Failure, account: Failure) -> list[str]:
    """Give a file that names no commit what git knows, and return the names of those fields."""
    # A worker's edit of a shared file would reach agents with nobody's review.
    if not account.commits.fix or failure.commits.fix or ctx.role == Role.WORKER:
        return []
    present = git_fields(failure)
    lacking = {name: value for name, value in git_fields(account).items() if name not in present}
    for name, value in lacking.items():
        ctx.write.set_field(failure, name, value)
    return list(lacking)


def _new_parts(failure: Failure, account: Failure) -> list[str]:
    """Return the names of the parts of an account that the failure's file does not hold."""
    news = []
    for part in ("symptom", "trigger", "cause", "fix"):
        if getattr(account, part) not in getattr(failure, part):
            news.append(part)
    return news
