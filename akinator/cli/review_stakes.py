"""The parts of a review's Markdown that are about the changed code."""

from collections.abc import Sequence

from akinator.cli.inert_markdown import TITLE_LENGTH, capped, code, codes, text
from akinator.model.findings import Finding
from akinator.model.results import command, counted
from akinator.review.review import Review
from akinator.review.stakes import Governing, PastFailure

_FAILURES_LISTED = 10


def findings(found: Sequence[Finding]) -> list[str]:
    """Return an item for each finding, with its place."""
    return capped([f"- {code(f'{each.file}:{each.line}')} {text(each.message)}" for each in found])


def stale(review: Review) -> list[str]:
    """Return the statements made stale, and the command that mends them if there is one."""
    lines = findings(review.stale)
    if any(finding.edit for finding in review.stale):
        patch = command("check", "--since", review.base, "--diff")
        lines.append(f"\nFor a patch, run {code(patch)}.")
    return lines


def scoped(review: Review) -> list[str]:
    """Return an item for each rule or lesson that governs some files only."""
    records = [record for record in review.governing if not record.everywhere]
    # A guide that only imports another has no title and no mandate, and so nothing to say.
    telling = [record for record in records if record.mandates or record.title != record.file]
    return capped([_scoped(record) for record in telling])


def _scoped(record: Governing) -> str:
    lines = [f"{_named(record)} ({_files(record)})"]
    # A rule of one sentence often has that sentence for its title.
    lines += [
        f"  - {_item_text(mandate.text)}"
        for mandate in record.mandates
        if mandate.text.rstrip(".") != record.title.rstrip(".")
    ]
    if unquoted := record.mandate_count - len(record.mandates):
        lines.append(f"  - and {unquoted:,} more in {code(record.file)}")
    lines += [f"  - **Written after** {_failure(failure)}" for failure in record.failures]
    return "\n".join(lines)


def _item_text(words: str) -> str:
    """Return text that may open an item, where `#` would make a heading."""
    inert = text(words, TITLE_LENGTH)
    if inert.startswith(("#", "-", "+")):
        return f"\\{inert}"
    return inert


def _named(record: Governing) -> str:
    if record.title == record.file:
        return f"- {code(record.id)}"
    return f"- {code(record.id)} {text(record.title, TITLE_LENGTH)}"


def _files(record: Governing | PastFailure) -> str:
    if unnamed := record.count - len(record.files):
        return f"{codes(record.files)} and {unnamed:,} more"
    return codes(record.files)


def _failure(failure: PastFailure) -> str:
    return f"{code(failure.id)} {text(failure.title, TITLE_LENGTH)}"


def past_failures(review: Review) -> list[str]:
    """Return an item for each failure in a changed file."""
    return capped([_past_failure(failure) for failure in review.failures], _FAILURES_LISTED)


def _past_failure(failure: PastFailure) -> str:
    when_and_where = ", ".join(filter(None, (text(failure.date), _files(failure))))
    item = f"- {_failure(failure)} ({when_and_where})"
    if failure.symptom and failure.symptom != failure.title:
        item += f"\n  - {_item_text(failure.symptom)}"
    return item


def everywhere(review: Review, *, can_fold: bool) -> list[str]:
    """Return the paragraphs on what applies to every file: a folded list, or only a count."""
    items = [_named(record) for record in review.governing if record.everywhere]
    if not items:
        return []
    count = counted(len(items), "rule or lesson applies", "rules and lessons apply")
    if not can_fold:
        return [f"{count} everywhere, which `--json` lists."]
    listing = "\n".join(capped(items))
    return [f"<details><summary>{count} everywhere</summary>", listing, "</details>"]
