"""Keys of `akinator.toml` that are misspelled, or are in the wrong table."""

import re
from collections.abc import Iterator

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model.config import CONFIG_FILE, Config, StraySetting
from akinator.model.findings import Finding
from akinator.store.settings import describe_stray

UNKNOWN_SETTING = Code(
    name="unknown-setting",
    severity="warning",
    summary="akinator.toml has an unknown or misplaced key",
    help="`akinator.toml` has a key that this version does not know, or one in the wrong table. "
    "A line added at the end of the file belongs to the last table, so move it up.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding for each key that has no effect where it stands."""
    config = inspection.ctx.config
    for stray in (*config.strays, *_unknown_in_playbook(config)):
        line = _line_of(stray, inspection.read(CONFIG_FILE))
        yield UNKNOWN_SETTING.finding(CONFIG_FILE, line, describe_stray(stray))


def _unknown_in_playbook(config: Config) -> list[StraySetting]:
    if not config.playbook:
        return []
    from akinator.playbook.settings import Settings

    reported = {stray.key for stray in config.strays if stray.table == "playbook"}
    unknown = config.playbook.keys() - Settings.__struct_fields__ - reported
    return [StraySetting("playbook", key) for key in sorted(unknown)]


def _line_of(stray: StraySetting, settings: str) -> int:
    """Return the line that sets a key. The TOML reader keeps no lines, so it is searched for."""
    starts_with_key = re.compile(rf"\W*{re.escape(stray.key)}(?![\w-])", re.IGNORECASE)
    lines = [
        number
        for number, line in enumerate(settings.split("\n"), 1)
        if starts_with_key.match(line) and not line.lstrip().startswith("#")
    ]
    if not lines:
        return 1
    # A key may be set at the top level too, and that comes before every table.
    return lines[-1] if stray.table else lines[0]


CHECK = Check(find, [UNKNOWN_SETTING])
