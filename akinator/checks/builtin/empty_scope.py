"""A scope that matches no file, as when the code that it governed has moved."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.formats.scope import globs
from akinator.model.documents import Knowledge, Rule
from akinator.model.findings import Finding
from akinator.model.results import command
from akinator.sources.registry import source_of

EMPTY_SCOPE = Code(
    name="empty-scope",
    severity="warning",
    summary="A scope matches no file",
    help="A glob of a rule in force, or of accepted knowledge, matches no file. Change it to "
    "where the files are now. In another tool's file it is reported only when none of the globs "
    "matches.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each glob, of a record in force, that matches no file."""
    records: list[Rule | Knowledge] = [*inspection.rules, *inspection.knowledge]
    scoped = [record for record in records if record.in_force and record.scope]
    if not scoped:
        return
    every_glob = {glob for record in scoped for glob in record.matched_scope}
    judged = {glob for glob in every_glob if not inspection.is_in_submodule(glob)}
    # A guide lies in its own scope, which can spare the listing: 1.2 s for 200,000 files.
    guides = sorted(record.file for record in scoped if _is_another_tools(record))
    unmatched = globs.unmatched(judged, guides)
    if unmatched:
        unmatched = globs.unmatched(unmatched, inspection.files)
    for record in scoped:
        empty = [glob for glob in record.scope if glob in unmatched]
        if not _is_another_tools(record):
            for glob in empty:
                yield _finding(record, glob)
        elif all(glob in unmatched for glob in record.matched_scope):
            # These list every extension that a project might have, so only the whole counts.
            yield _finding(record, ", ".join(empty))


def _is_another_tools(record: Rule | Knowledge) -> bool:
    return isinstance(record, Rule) and not source_of(record).is_own


def _finding(record: Rule | Knowledge, glob: str) -> Finding:
    message = f"The scope {glob} matches no file. {_remedy(record, glob)}"
    return EMPTY_SCOPE.finding(record.file, record.scope_line, message)


def _remedy(record: Rule | Knowledge, glob: str) -> str:
    is_own = not _is_another_tools(record)
    if is_own and glob.startswith("*."):
        return f"`*` stays in the top folder; for every folder write **/{glob}."
    if is_own and isinstance(record, Rule):
        return f"If its files moved, run: {command('rule', 'set', record.id, '--scope', 'GLOB')}"
    return "If its files moved, change it to where they are now."


CHECK = Check(find, [EMPTY_SCOPE])
