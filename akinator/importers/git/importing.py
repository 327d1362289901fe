"""`import git`: one file for each failure that a commit states, written once.

Nothing goes to the log. A line there would carry the time and the name of whoever imported, and
two clones would then count one failure twice.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from akinator.formats.commits.prose import without_request
from akinator.importers.git.came_back import came_back
from akinator.importers.git.finding import CommitRange, Testimony
from akinator.model.documents import Commits, Failure
from akinator.model.results import counted
from akinator.rules.failures import marks
from akinator.rules.failures.from_commits import as_failure
from akinator.store import commits
from akinator.store.context import Context


class ImportedFailure(Struct, frozen=True):
    """A failure from git's history. `quote` holds the words of its commit's author.

    `trigger` has the subject of the commit that caused it, unless the title quotes that.
    """

    id: str
    title: str
    file: str
    kind: str
    quote: str
    trigger: str
    date: str
    paths: list[str]
    commits: Commits
    came_back: bool


class GitImport(Struct, frozen=True):
    """What an import added, oldest first, or what it would add if it is a dry run."""

    failures: list[ImportedFailure]
    # The failures that were recorded before, and are now marked as having come back.
    marked: list[str]
    # The commits that revert or blame another, and name no fault.
    left_out: list[str]
    commits_read: int
    already_recorded: int
    dry_run: bool
    notes: list[str] = []


class _Likeness(NamedTuple):
    """What a cherry-pick, a rebase or a squash keeps of a failure, though it changes the id."""

    title: str
    cause_or_date: str


def import_git(ctx: Context, *, since: str = "", dry_run: bool = False) -> GitImport:
    """Record the failures that the history states and the ledger lacks."""
    if not dry_run:
        ctx.require_supervisor("import failures from git")
    recorded = ctx.docs.failures()
    fixes = [failure.commits.fix for failure in recorded]
    history = CommitRange(ctx, since, fixes)
    found = list(_drafts(ctx, list(history.testimonies())))
    unrecorded = list(_without_repeats(ctx, found, recorded))
    # Git would never commit such a file, so every clone would import it anew.
    ignored = _ignored_files(ctx, unrecorded)
    new = [failure for failure in unrecorded if failure.file not in ignored]

    reverted = [failure for failure in [*recorded, *new] if _may_come_back(ctx, failure)]
    returned = came_back(ctx, history, reverted)
    if not dry_run:
        _write(ctx, new, [failure for failure in reverted if failure.id in returned])
    return GitImport(
        failures=[_reported(failure, has_returned=failure.id in returned) for failure in new],
        marked=[failure.id for failure in recorded if failure.id in returned],
        left_out=_concerning_ledger(ctx, history.faultless),
        commits_read=len(history.commits),
        already_recorded=len(history.ancestry.full_ids(fixes)),
        dry_run=dry_run,
        notes=list(_notes(history, ignored)),
    )


def _drafts(ctx: Context, testimonies: Sequence[Testimony]) -> Iterator[Failure]:
    """Yield a failure for each testimony that concerns this ledger."""
    changed = commits.changed_paths(ctx, [testimony.fix.id for testimony in testimonies])
    is_in_subfolder = ctx.root != ctx.location.top
    for fix, statement, cause in testimonies:
        paths = changed[fix.id]
        if is_in_subfolder and not paths:
            continue
        if statement.kind == "revert" and _is_about_a_module_called_revert(fix.subject, paths):
            continue
        yield as_failure(ctx, fix, statement, cause, paths)


def _concerning_ledger(ctx: Context, commit_ids: list[str]) -> list[str]:
    """Return the commits, less those that leave a ledger's subfolder alone."""
    if ctx.root == ctx.location.top:
        return commit_ids
    return [commit for commit, paths in commits.changed_paths(ctx, commit_ids).items() if paths]


def _is_about_a_module_called_revert(subject: str, paths: Sequence[str]) -> bool:
    """Return whether `revert:` names the part of the code, as other subjects start with `net:`."""
    return subject.startswith("revert: ") and any("revert" in path.lower() for path in paths)


def _without_repeats(
    ctx: Context, found: Sequence[Failure], recorded: Sequence[Failure]
) -> Iterator[Failure]:
    """Yield the failures that repeat no recorded or dismissed one, and no earlier one of these."""
    dismissed = tuple(marks.dismissed_commits(ctx))
    seen = {_likeness(failure) for failure in recorded if failure.commits.fix}
    seen |= {_likeness(failure) for failure in found if failure.commits.fix.startswith(dismissed)}
    taken = {failure.id for failure in recorded}
    for failure in found:
        likeness = _likeness(failure)
        # A file whose fields were removed or cannot be read is still its author's.
        if likeness in seen or failure.id in taken or ctx.write.exists(failure.file):
            continue
        seen.add(likeness)
        yield failure


def _ignored_files(ctx: Context, failures: Sequence[Failure]) -> set[str]:
    """Return those of the failures' files that git would ignore."""
    folder = ctx.config.folders.failures
    # Git answers nothing about a path that leads through a link.
    real = ctx.location.inside(folder).relative_to(ctx.root).as_posix()
    files = {real + failure.file.removeprefix(folder): failure.file for failure in failures}
    return {files[path] for path in ctx.git.would_ignore(files)}


def _likeness(failure: Failure) -> _Likeness:
    return _Likeness(without_request(failure.title), failure.commits.cause or failure.date)


def _may_come_back(ctx: Context, failure: Failure) -> bool:
    return failure.imported == "revert" and not marks.has_come_back(ctx, failure)


def _write(ctx: Context, new: Sequence[Failure], returned: Sequence[Failure]) -> None:
    for failure in returned:
        marks.mark_came_back(ctx, failure)
    if not new:
        return
    # Imported on use: most runs after the first have nothing to write.
    from akinator.rules.failures.files import imported_text_of

    for failure in new:
        # `create` would ask git about each file, at 3 ms a time. All were asked about at once.
        ctx.write.put(failure.file, imported_text_of(failure))


def _reported(failure: Failure, *, has_returned: bool) -> ImportedFailure:
    return ImportedFailure(
        id=failure.id,
        title=failure.title,
        file=failure.file,
        kind=failure.imported,
        quote=failure.symptom,
        trigger=failure.trigger,
        date=failure.date,
        paths=list(failure.paths),
        commits=failure.commits,
        came_back=has_returned,
    )


def _notes(history: CommitRange, ignored: set[str]) -> Iterator[str]:
    """Yield what the import could not see or do."""
    if history.is_shallow:
        waiting = ""
        if history.out_of_reach:
            waiting = f", nor was {counted(history.out_of_reach, 'statement')} that needs them"
        yield (
            f"This clone is shallow, so its older commits were not read{waiting}. "
            "Run `git fetch --unshallow`, and import again."
        )
    if ignored:
        yield (
            f"Left out {counted(len(ignored), 'failure')} whose file git would ignore, such as "
            f"{min(ignored)}. Change the ignore file, and import again."
        )
