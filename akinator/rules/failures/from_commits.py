"""The failure that one commit tells of. `import git` and `failure add` both start from it.

All of it follows from the commit and its ancestors, so every clone writes the same file.
"""

import re
from collections.abc import Sequence

from akinator.formats import new_text
from akinator.formats.commits import prose
from akinator.formats.commits.headings import without_headings
from akinator.formats.commits.reverts import read_revert
from akinator.formats.commits.statements import Blamed, StatedFailure, blamed_by, stated_failures
from akinator.model import ids, limits
from akinator.model.documents import Commits, Failure
from akinator.model.results import clipped
from akinator.rules.failures.marks import ID_DIGITS_IN_NAME
from akinator.store import commits
from akinator.store.ancestry import Ancestry
from akinator.store.commits import LoggedCommit
from akinator.store.context import Context

_TITLE_CHARACTERS = 160
_QUOTE_CHARACTERS = 2000
_SLUG_CHARACTERS = 30
_FULL_ID_LENGTH = 40
_ID_DIGITS_IN_TEXT = 12


def from_commit(ctx: Context, name: str) -> Failure:
    """Return all that git knows of the failure which a commit fixed or reverted."""
    [fix] = commits.logged(ctx, "-1", commits.require_commit(ctx, name))
    ancestry = Ancestry(ctx, [fix], before=f"{fix.id}^@" if fix.has_parent else "")
    statement = _statement_in(fix)
    paths: list[str] = []
    # Where a shallow clone ends, a commit seems to add every file.
    if fix.has_parent or not commits.is_shallow(ctx):
        paths = commits.changed_paths(ctx, [fix.id])[fix.id]
    return as_failure(ctx, fix, statement, ancestry.find(statement.blamed, fix), paths)


def _statement_in(fix: LoggedCommit) -> StatedFailure:
    """Return what a commit states. Someone vouches for this one, so it need give no reason."""
    for statement in stated_failures(fix.message):
        return statement
    if revert := read_revert(fix.message):
        return StatedFailure("revert", blamed_by(revert), revert.reason)
    return StatedFailure("fixes", Blamed(), prose.own_words(prose.split(fix.message)[1]))


def as_failure(
    ctx: Context,
    fix: LoggedCommit,
    statement: StatedFailure,
    cause: LoggedCommit | None,
    paths: Sequence[str],
) -> Failure:
    """Return the record for a statement, with its secrets redacted. Nothing is written."""
    title = _title(statement.subject or fix.subject, fix.id)
    name = _name(title, fix.id)
    verb = "Reverted" if statement.kind == "revert" else "Fixed"
    quote = _quote(statement, statement.subject or fix.subject)
    trigger = ""
    if cause and not title_names_cause(statement, fix):
        trigger = f"Commit {cause.id[:_ID_DIGITS_IN_TEXT]}: {_title(cause.subject, cause.id)}"
    return Failure(
        id=ids.qualified("failure", name),
        file=f"{ctx.config.folders.failures}/{name}.md",
        title=title,
        symptom=without_headings(quote) or title,
        trigger=trigger,
        fix=f"{verb} in commit {fix.id[:_ID_DIGITS_IN_TEXT]}.",
        commits=Commits(cause=cause_id(statement, cause), fix=fix.id),
        date=fix.date,
        paths=tuple(paths[: limits.FAILURE_PATHS]),
        imported=statement.kind,
    )


def title_names_cause(statement: StatedFailure, fix: LoggedCommit) -> bool:
    """Return whether a revert quotes the subject of what it undoes in its own."""
    return statement.kind == "revert" and f'"{statement.blamed.subject}"' in fix.subject


def _title(subject: str, commit: str) -> str:
    title = new_text.one_line(subject) or f"Commit {commit[:_ID_DIGITS_IN_TEXT]}"
    return clipped(title, _TITLE_CHARACTERS)


def _name(title: str, commit: str) -> str:
    """Return the first telling words of a title, and the start of the commit's id."""
    telling = re.sub(r"(?i)^(?:revert|fix)\b", "", prose.without_request(title))
    return f"{ids.name_for(telling, _SLUG_CHARACTERS) or 'commit'}-{commit[:ID_DIGITS_IN_NAME]}"


def cause_id(statement: StatedFailure, cause: LoggedCommit | None) -> str:
    """Return the full id of the blamed commit. Git's own revert gives it even if it is absent."""
    if cause:
        return cause.id
    named = statement.blamed.commits
    if named and len(named[0]) >= _FULL_ID_LENGTH:
        return named[0]
    return ""


def _quote(statement: StatedFailure, subject: str) -> str:
    """Return the author's words. Of a long message, the start and the statement."""
    words = statement.words
    if len(words) <= _QUOTE_CHARACTERS:
        return new_text.free_text(words.removeprefix(subject))
    # A cut could part a secret from the name that gives it away, so redaction comes first.
    lines_before = words.count("\n", 0, statement.position)
    redacted = new_text.free_text(words)
    position = sum(len(line) + 1 for line in redacted.split("\n")[:lines_before])
    return prose.excerpt(redacted, position, _QUOTE_CHARACTERS).removeprefix(subject).strip()
