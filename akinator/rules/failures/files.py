"""The text of a new failure's file."""

import re
from typing import Any

from msgspec.structs import asdict

from akinator.formats.markdown.escaping import inert
from akinator.formats.yaml import writing
from akinator.model.documents import Failure

# A heading could lose something to Markdown only if it holds one of these.
_MARKUP = r"[*\\\[<&~]|(?<!\w)_|#$|^\W+$|[\0-\x1f]"


def text_of(failure: Failure, problem: str = "") -> str:
    """Return the file for a failure whose prose is already redacted."""
    # Imported on use, since an import of history has no need of it.
    from akinator.rules.record_text import file_text

    fields = _fields(failure, problem)
    return file_text("failure", failure.file, failure.title, fields, _inert_sections(failure))


def imported_text_of(failure: Failure) -> str:
    """Return the file for an imported failure.

    `text_of` goes through ruamel.yaml and reads each file back, at 5 ms a file. For the hundred
    failures in 10,000 commits, that is four times what git takes to read them all.
    """
    fields = _fields(failure, problem="")
    if re.search(_MARKUP, failure.title):
        fields = {"title": failure.title, **fields}
    lines = [line for name, value in fields.items() for line in writing.lines(name, value)]
    sections = [f"## {heading}\n\n{text}" for heading, text in _inert_sections(failure).items()]
    return "\n\n".join(["\n".join(["---", *lines, "---"]), f"# {failure.title}", *sections]) + "\n"


def _fields(failure: Failure, problem: str) -> dict[str, Any]:
    """Return the frontmatter, without the fields that are empty."""
    fields = {
        "id": failure.id.removeprefix("failure/"),
        "fingerprint": failure.fingerprint,
        "problem": problem,
        "imported": failure.imported,
        **git_fields(failure),
    }
    return {name: value for name, value in fields.items() if value}


def git_fields(failure: Failure) -> dict[str, Any]:
    """Return the fields that say when and where a failure was, as far as they are known."""
    commits = {role: commit for role, commit in asdict(failure.commits).items() if commit}
    fields = {"date": failure.date, "commits": commits, "paths": list(failure.paths)}
    return {name: value for name, value in fields.items() if value}


def sections_of(failure: Failure) -> dict[str, str]:
    """Return each part that was told, under its heading in a failure's file."""
    parts = {
        "Symptom": failure.symptom,
        "Trigger": failure.trigger,
        "Root Cause": failure.cause,
        "Fix": failure.fix,
    }
    return {heading: text for heading, text in parts.items() if text}


def _inert_sections(failure: Failure) -> dict[str, str]:
    return {heading: inert(text) for heading, text in sections_of(failure).items()}
