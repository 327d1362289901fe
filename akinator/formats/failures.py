"""Failure records.

:field id: The failure's id. By default it is the file's name.
:field title: The title. By default it is the first heading.
:field description: The title, if there is no other.
:field fingerprint: What a repeat is known by. By default it is derived from the title, without
    incidental details such as line numbers, times, hashes and temporary paths.
:field problem: The problem that tracks it.
:field occurrences: A list of the times that it happened. Those in the log are added to these.
:field commits: The commit that brought it and the one that ended it, as `{cause: ID, fix: ID}`.
    Either may be left out.
:field date: The day of the fix.
:field paths: The files in which it happened.
:field imported: How a commit stated it, if `import git` wrote the file: `revert`, `fixes` or
    `regression`.
:field merged_into: The failure that now stands for this one. Remove it to part them again.
"""

import re

from akinator.formats.markdown.sections import first_of
from akinator.formats.reading import Reading
from akinator.formats.rules import as_failure
from akinator.model import ids
from akinator.model.documents import Commits, Failure

_COMMIT_ID = r"[0-9a-f]{4,64}"


def parse(reading: Reading) -> Failure:
    """Return the failure that a file records."""
    # Rules and knowledge are read far more often, and need not import this.
    from akinator.formats.fingerprint import fingerprint

    heading = reading.page.title
    title = reading.title(heading.text if heading else "")
    sections = reading.page.sections()
    symptom = first_of(sections, "symptom", "symptoms")
    return Failure(
        id=ids.qualified("failure", reading.word("id") or reading.stem),
        file=reading.file,
        title=title,
        links=(*reading.links("problem"), *reading.links("merged_into", as_failure)),
        digest=ids.digest(title, symptom),
        symptom=symptom,
        trigger=first_of(sections, "trigger"),
        cause=first_of(sections, "root cause", "root-cause", "cause"),
        fix=first_of(sections, "fix"),
        fingerprint=reading.word("fingerprint") or fingerprint(title),
        occurrences=tuple(" ".join(item.typed.split()) for item in reading.items("occurrences")),
        commits=_commits(reading),
        date=reading.text("date"),
        paths=tuple(item.typed for item in reading.items("paths")),
        imported=reading.word("imported").lower(),
    )


def _commits(reading: Reading) -> Commits:
    """Return the `commits` field. Its values are handed to git, so only commit ids pass."""
    wanted = "commit ids, as in {cause: 1a2b3c4, fix: 5d6e7f8}"
    written = reading.mapping("commits", wanted)
    named = {role.lower(): commit.lower() for role, commit in written.items() if commit}
    are_ids = all(re.fullmatch(_COMMIT_ID, commit) for commit in named.values())
    if not are_ids or not named.keys() <= {"cause", "fix"}:
        reading.reject("commits", wanted)
        return Commits()
    return Commits(**named)
