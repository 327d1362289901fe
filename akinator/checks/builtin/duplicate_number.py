"""Two decision records that have one number."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.documents import Rule
from akinator.model.findings import Finding
from akinator.sources.registry import source_of

DUPLICATE_NUMBER = Code(
    name="duplicate-number",
    severity="warning",
    summary="Two decision records have one number",
    help="Two ADRs of one folder have the same number, as when two branches each add the next "
    "one. Renumber the later one.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield one finding for each number that files share, in the last of them by name."""
    # `9-queue.fr.md` is a translation of `9-queue.md`, so a name counts up to its first dot.
    by_number: dict[str, dict[str, str]] = defaultdict(dict)
    for rule in inspection.documents:
        if isinstance(rule, Rule):
            name = posixpath.basename(rule.file).partition(".")[0]
            files = by_number[source_of(rule).serial_number(rule)]
            files[name] = min(files.get(name, rule.file), rule.file, key=len)
    for number, files in by_number.items():
        if not number or len(files) == 1:
            continue
        *others, last = sorted(files.values())
        message = (
            f"This record shares its number with {' and '.join(others)}, so that number alone "
            "names no record. Renumber the later one."
        )
        yield DUPLICATE_NUMBER.finding(last, 1, message)


CHECK = Check(find, [DUPLICATE_NUMBER])
