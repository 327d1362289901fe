"""Cursor's rule files."""

from typing import TYPE_CHECKING

from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.sources.protocol import ExportFormat, Guide, RuleFolder, ScopeFields
from akinator.sources.tool import ToolSource
from akinator.sources.tool_traits import Attachment

if TYPE_CHECKING:
    from akinator.formats.reading import Reading


def _exported_frontmatter(rule: Rule) -> list[str]:
    from akinator.sources.dialects import comma_separated, quoted

    description = f"description: {quoted(rule.title)}"
    if not rule.scope:
        return [description, "globs:", "alwaysApply: true"]
    # Cursor takes quotes as part of a glob, so they are written bare.
    globs = comma_separated(rule.scope, unsafe=r",\s")
    return [description, f"globs: {globs}", "alwaysApply: false"]


class Cursor(ToolSource):
    """`.cursor/rules/**/*.mdc`, scoped by `globs`, and the older `.cursorrules`."""

    name = "cursor"
    title = "Cursor"
    noun = "Cursor rule"
    folders = (RuleFolder(".cursor/rules", ".mdc", nests=True),)
    guides = (Guide(".cursorrules", loaded_by=("cursor",)),)
    scope_field = "globs"
    attachment_fields = ("alwaysApply",)
    export_format = ExportFormat(".cursor/rules/akinator", ".mdc", _exported_frontmatter)

    def attachment(self, reading: "Reading") -> Attachment:
        always = reading.word("alwaysApply").lower()
        if always == "true":
            return "always"
        if always not in ("", "false"):
            reading.reject("alwaysApply", "true or false")
        if reading.items(self.scope_field):
            return "by-globs"
        return "on-request"

    def fields_for(self, globs: tuple[str, ...]) -> ScopeFields:
        from akinator.sources.dialects import as_field

        return {self.scope_field: as_field(globs), "alwaysApply": False}

    def fixed_scope(self, file: str) -> Refusal:
        return Refusal(
            "Cursor applies this file everywhere", "Move it to .cursor/rules/, as .mdc.", file=file
        )
