"""Two files that have one id."""

from collections import defaultdict
from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding

DUPLICATE_ID = Code(
    name="duplicate-id",
    severity="error",
    summary="Two records have one id",
    help="Two files have one id, as when two branches each add `07-….md`. Give one of them "
    "another id. It is a warning for two different log lines that create one record.",
)

_OTHERS_NAMED = 3


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding in each of the files that share an id."""
    files_by_id = defaultdict(list)
    for document in inspection.documents:
        files_by_id[document.id].append(document.file)
    for record_id, files in files_by_id.items():
        if len(files) == 1:
            continue
        for file in files:
            others = [other for other in files[: _OTHERS_NAMED + 1] if other != file]
            message = (
                f"{record_id} is also the id of {', '.join(others[:_OTHERS_NAMED])}, so it cannot "
                "be cited. Give one of them another id."
            )
            yield DUPLICATE_ID.finding(file, 1, message)


CHECK = Check(find, [DUPLICATE_ID])
