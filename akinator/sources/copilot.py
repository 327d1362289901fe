"""Copilot's instruction files, which VS Code reads too."""

from typing import TYPE_CHECKING

from akinator.model.documents import Rule
from akinator.sources.protocol import ExportFormat, RuleFolder, ScopeFields
from akinator.sources.tool import ToolSource
from akinator.sources.tool_traits import Attachment

if TYPE_CHECKING:
    from akinator.formats.reading import Reading

_SUFFIX = ".instructions.md"


def _exported_frontmatter(rule: Rule) -> list[str]:
    from akinator.sources.dialects import comma_separated, quoted

    globs = comma_separated(rule.scope, unsafe=",") or "**"
    return [f"applyTo: {quoted(globs)}"]


class Copilot(ToolSource):
    """`.github/instructions/**/*.instructions.md`, scoped by `applyTo`."""

    name = "copilot"
    title = "Copilot"
    noun = "Copilot rule"
    folders = (RuleFolder(".github/instructions", _SUFFIX),)
    scope_field = "applyTo"
    export_format = ExportFormat(
        ".github/instructions/akinator",
        _SUFFIX,
        _exported_frontmatter,
        also_loads=("claude",),  # in VS Code
    )

    def attachment(self, reading: "Reading") -> Attachment:
        if reading.items(self.scope_field):
            return "by-globs"
        return "on-request"

    def read_glob(self, glob: str) -> list[str]:
        from akinator.sources.dialects import at_any_depth

        return at_any_depth(glob)

    def wider_scope(self, scope: tuple[str, ...]) -> tuple[str, ...]:
        from akinator.sources.dialects import portable

        # VS Code puts `**/` before every relative glob, where Copilot on GitHub starts it at the
        # root. Taken as the scope, that would make `web/**` overlap `api/**` in `web/api/`.
        return tuple(f"**/{glob}" for glob in portable(scope) if not glob.startswith("**"))

    def fields_for(self, globs: tuple[str, ...]) -> ScopeFields:
        from akinator.sources.dialects import as_field

        return {self.scope_field: as_field(globs)}
