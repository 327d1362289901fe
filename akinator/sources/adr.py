"""Architecture decision records, in the folders that the settings name."""

import posixpath
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from akinator.model.config import Config
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.sources.protocol import RuleFolder, ScopeFields, Source

if TYPE_CHECKING:
    from akinator.formats.reading import Reading

# `0009-queue.md`, `ADR-9.md` or `ui-adr-9-css.md`. A date is no serial number, and `0009a` and
# `0009.1` are meant to stand beside `0009`.
_NUMBERED_NAME = (
    r"(?:(?P<series>[a-z-]*?)adr[-_ ]?)?"
    r"(?!\d{4}[-_.]\d\d?[-_.]\d)(?P<number>\d{1,5})(?:[-_ ]|\.md$)"
)


class DecisionRecords(Source):
    """ADRs in the MADR and Nygard styles, and the many that are in neither."""

    name = "adr"
    noun = "ADR"
    when_no_rule = "a template or an index"
    is_record = True
    links_are_prose = True
    accepted_status = "accepted"
    retired_status = "deprecated"

    def rule_folders(self, config: Config) -> Sequence[RuleFolder]:
        return [RuleFolder(folder, for_people=True) for folder in config.named_adrs]

    def parse(self, reading: "Reading") -> Rule | None:
        from akinator.formats.adr import record

        return record.parse(reading, self.name)

    def scope_fields(self, rule: Rule, scope: tuple[str, ...], text: str) -> ScopeFields:
        from akinator.formats.markdown.editing import get_list

        if not rule.scope and get_list(text, "scope"):
            raise Refusal(
                "its `scope` field holds something other than globs",
                "Rename that field first.",
                file=rule.file,
            )
        if len(scope) == 1 and not re.search("[*/]", scope[0]):
            # A lone word would read as a label, such as `scope: org`.
            return {"scope": (f"./{scope[0]}",)}
        return {"scope": scope}

    def keeps_fields_at_end(self, file: str) -> bool:
        # adr-tools reads the title from line 1.
        return True

    def aliases(self, rule: Rule) -> set[str]:
        """Return the number without zeros, as `adr-9` and as `docs/adr/9`."""
        folder, name = posixpath.split(rule.file)
        number = re.match(r"(?:adr[-_]?)?0*(\d+)", name.lower())
        if not number:
            return set()
        return {f"{folder}/{number[1]}", f"adr-{number[1]}"}

    def serial_number(self, rule: Rule) -> str:
        """Return the folder, any series such as `ui-`, and the number without zeros."""
        folder, name = posixpath.split(rule.file)
        numbered = re.match(_NUMBERED_NAME, name.lower())
        if not numbered:
            return ""
        return f"{folder}/{numbered['series'] or ''}{int(numbered['number'])}"

    def note_on_ending(self, rule: Rule) -> str:
        return (
            f"The prose of {rule.file} is unchanged. "
            "If it states a status, bring that up to date for its readers."
        )
