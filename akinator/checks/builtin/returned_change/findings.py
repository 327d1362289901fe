"""The findings on lines that a revert took out, and that are back."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from akinator.checks.builtin.returned_change.code import RETURNED_CHANGE
from akinator.checks.waivers import waived
from akinator.formats.commits import prose
from akinator.formats.commits.reverts import read_revert
from akinator.formats.secrets import redact
from akinator.model.documents import Failure
from akinator.model.findings import Commit, Finding
from akinator.model.paths import is_test_file
from akinator.model.results import clipped
from akinator.reverts import history, lines
from akinator.reverts.history import PastRevert
from akinator.reverts.matching import Matcher, Place
from akinator.stale.history import SHORT_ID_LENGTH
from akinator.store import worktree
from akinator.store.commits import changed_paths, commit_named
from akinator.store.context import Context

if TYPE_CHECKING:
    from akinator.checks.changes import Changes

_SUBJECT_LENGTH = 120
_REASON_LENGTH = 400


def returned_changes(changes: "Changes") -> Iterator[Finding]:
    """Yield one finding for each revert that the change undoes, unless it was waived."""
    ctx = changes.ctx
    if not changes.files:
        return
    base = changes.past.base.commit
    reverts = history.reverts_before(ctx, base)
    if not reverts:
        return
    yield from _not_compared(changes, [revert for revert in reverts if revert.files is None])

    # The ledger's own files quote code, and come and go with the commits that they describe.
    diffs = [diff for diff in changes.diffs if changes.is_outside_ledger(diff.path)]
    for returned in Matcher(ctx.git, base, diffs).returns(reverts):
        # A test is the least telling place to point at.
        places = sorted(returned.places, key=lambda place: is_test_file(place.file))
        findings = _findings(ctx, returned.revert, places)
        # A waiver on any of the lines counts, since the first of them changes as a branch grows.
        if not any(waived(ctx, findings)):
            yield findings[0]


def at_line(ctx: Context, file: str, line: int) -> list[Finding]:
    """Return a finding for each revert that took out this line, whatever the base of a change."""
    texts = worktree.read(ctx, file).decode("utf-8-sig", errors="replace").split("\n")
    if ctx.location.top is None or not 1 <= line <= len(texts):
        return []
    head = commit_named(ctx, "HEAD")
    if not head:
        return []
    mark = lines.fingerprint(file, texts[line - 1])
    findings = []
    for revert in history.reverts_before(ctx, head):
        paths = [reverted.path for reverted in revert.files or () if mark in reverted.lines]
        # A file that is gone may have been renamed to this one.
        if any(path == file or not worktree.exists(ctx, path) for path in paths):
            findings += _findings(ctx, revert, [Place(file, line)])
    return findings


def _findings(ctx: Context, revert: PastRevert, places: Sequence[Place]) -> list[Finding]:
    """Return the same finding for each place."""
    commit = _as_commit(revert)
    sentences = [f"This brings back what {commit.id} reverted on {commit.date} ({commit.subject})."]
    stated = read_revert(revert.message)
    if stated and stated.reason:
        sentences.append(f'The reason given: "{clipped(redact(stated.reason), _REASON_LENGTH)}"')
    failures = sorted(
        {ctx.docs.merges.survivor_of(each).id for each in _failures_behind(ctx, revert)}
    )
    if failures:
        sentences.append(f"See {', '.join(failures)}.")
    sentences.append("If the cause is gone, waive this line.")
    found = replace(
        RETURNED_CHANGE.finding("", 0, " ".join(sentences)),
        name=commit.id,
        commit=commit,
        failure=next(iter(failures), ""),
    )
    return [replace(found, file=place.file, line=place.line) for place in places]


def _as_commit(revert: PastRevert) -> Commit:
    subject, _ = prose.split(revert.message)
    short_id = revert.id[:SHORT_ID_LENGTH]
    return Commit(short_id, revert.date, clipped(redact(subject), _SUBJECT_LENGTH))


def _failures_behind(ctx: Context, revert: PastRevert) -> Iterator[Failure]:
    """Yield the failures that name the revert as their fix, or what it undid as their cause."""
    stated = read_revert(revert.message)
    undone = stated.commits if stated else ()
    for failure in ctx.docs.failures():
        is_fixed_by_it = _is_same_commit(failure.commits.fix, revert.id)
        if is_fixed_by_it or any(_is_same_commit(failure.commits.cause, each) for each in undone):
            yield failure


def _is_same_commit(first: str, second: str) -> bool:
    """Return whether two ids, of which either may be short or empty, name one commit."""
    return bool(first and second) and (first.startswith(second) or second.startswith(first))


def _not_compared(changes: "Changes", unread: Sequence[PastRevert]) -> Iterator[Finding]:
    """Yield a possible finding for each revert of a changed file whose content git lacks."""
    if not unread:
        return
    changed = {path for path in changes.files if not lines.is_routine(path)}
    paths = changed_paths(changes.ctx, [revert.id for revert in unread])
    for revert in unread:
        if shared := changed.intersection(paths[revert.id]):
            commit = _as_commit(revert)
            message = (
                f"{commit.id} reverted a change to this file, and this clone lacks the content "
                f"to tell whether it is back. To fetch it: git show {commit.id}"
            )
            finding = RETURNED_CHANGE.finding(min(shared), 1, message)
            yield replace(finding, commit=commit, possible=True)
