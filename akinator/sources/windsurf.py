"""Windsurf's rule files."""

from collections.abc import Mapping

from akinator.sources.protocol import Guide, RuleFolder, ScopeFields
from akinator.sources.tool_traits import Attachment
from akinator.sources.triggered import TriggeredSource

_TRIGGERS: Mapping[str, Attachment] = {
    "always_on": "always",
    "glob": "by-globs",
    "model_decision": "on-request",
    "manual": "on-request",
}


class Windsurf(TriggeredSource):
    """`.windsurf/rules/**/*.md`, under its newer name `.devin` too, and `.windsurfrules`."""

    name = "windsurf"
    title = "Windsurf"
    noun = "Windsurf rule"
    folders = (RuleFolder(".windsurf/rules", nests=True), RuleFolder(".devin/rules", nests=True))
    guides = (Guide(".windsurfrules", loaded_by=("windsurf",)),)
    scope_field = "globs"
    attachment_fields = ("trigger",)
    triggers = _TRIGGERS
    without_trigger = "on-request"

    def fields_for(self, globs: tuple[str, ...]) -> ScopeFields:
        from akinator.sources.dialects import as_field

        return super().fields_for(globs) | {self.scope_field: as_field(globs)}
