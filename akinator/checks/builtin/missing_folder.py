"""A folder that the settings name and the repository lacks."""

from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.config import CONFIG_FILE
from akinator.model.findings import Finding
from akinator.store import gaps
from akinator.store.index import DOCUMENTS

MISSING_FOLDER = Code(
    name="missing-folder",
    severity="warning",
    summary="A folder named in akinator.toml does not exist",
    help="`adrs`, `lessons` or `[folders]` names a folder that does not exist, so nothing is read "
    "from it. Correct the name, or create the folder with a `.gitkeep` in it.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding, on its line of the settings, for each missing folder."""
    for gap in gaps.missing_folders(inspection.ctx, (*DOCUMENTS, "log")):
        message = (
            f"The folder {gap.file} does not exist, so nothing is read from it. "
            "Correct the name, or create the folder."
        )
        line = _line_of(gap.file, inspection.read(CONFIG_FILE))
        yield MISSING_FOLDER.finding(CONFIG_FILE, line, message)


def _line_of(folder: str, settings: str) -> int:
    for number, line in enumerate(settings.split("\n"), 1):
        if folder in line.partition("#")[0]:
            return number
    return 1


# It limits what the other checks can see, so it is reported even when it is old.
CHECK = Check(find, [MISSING_FOLDER], knows_what_is_new=True)
