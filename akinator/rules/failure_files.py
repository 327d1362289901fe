"""The text of a new failure's file."""

from typing import Any

from msgspec.structs import asdict

from akinator.formats.markdown.escaping import inert
from akinator.model.documents import Failure
from akinator.rules.record_text import file_text


def text_of(failure: Failure, problem: str = "") -> str:
    """Return the file for a failure whose prose is already redacted."""
    fields = {
        "id": failure.id.removeprefix("failure/"),
        "fingerprint": failure.fingerprint,
        "problem": problem,
        "imported": failure.imported,
        **git_fields(failure),
    }
    if failure.came_back:
        fields["came_back"] = True
    sections = {heading: inert(text) for heading, text in sections_of(failure).items()}
    return file_text("failure", failure.file, failure.title, fields, sections)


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
