"""Cline's rule files."""

from typing import TYPE_CHECKING

from akinator.sources.protocol import Guide, RuleFolder
from akinator.sources.tool import ToolSource
from akinator.sources.tool_traits import Attachment

if TYPE_CHECKING:
    from akinator.formats.reading import Reading

_NOT_RULES = ("workflows", "hooks", "skills")


class Cline(ToolSource):
    """`.clinerules/` and `.cline/rules/`, scoped by `paths`, and the older file `.clinerules`."""

    name = "cline"
    title = "Cline"
    noun = "Cline rule"
    folders = (
        RuleFolder(".clinerules", ".md", leaves_out=_NOT_RULES),
        RuleFolder(".clinerules", ".txt", leaves_out=_NOT_RULES),
        RuleFolder(".cline/rules", ".md"),
        RuleFolder(".cline/rules", ".txt"),
    )
    guides = (Guide(".clinerules", loaded_by=("cline",)),)
    scope_field = "paths"

    def attachment(self, reading: "Reading") -> Attachment:
        paths = reading.node(self.scope_field)
        # `paths: []` is how a rule is switched off.
        if paths is not None and paths.value == []:
            return "on-request"
        return super().attachment(reading)
