"""What the sources of all coding tools have in common."""

from typing import TYPE_CHECKING

from akinator.model.config import Config
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.sources.protocol import ScopeFields
from akinator.sources.tool_traits import ToolTraits

if TYPE_CHECKING:
    from akinator.formats.reading import Reading


class ToolSource(ToolTraits):
    """A coding tool's rule files: Markdown, with globs in one field of the frontmatter."""

    def parse(self, reading: "Reading") -> Rule | None:
        from akinator.sources import tool_files

        return tool_files.parse(self, reading)

    def scope_fields(self, rule: Rule, scope: tuple[str, ...], text: str) -> ScopeFields:
        if self.is_guide(rule.file) or not self.scope_field:
            raise self.fixed_scope(rule.file)
        return self.fields_for(_from_home(rule.file, self.home(rule.file), scope))

    def note_on_ending(self, rule: Rule) -> str:
        return (
            f"Its own tool knows nothing of this, and loads {rule.file} "
            "until you move its mandates out."
        )

    def why_skipped(self, file: str, config: Config) -> str:
        if not file.lower().endswith((".md", ".mdc")):
            return ""
        for folder in self.folders:
            is_inside = file.startswith(f"{folder.path}/")
            if folder.nests and f"/{folder.path}/" in file:
                is_inside = True
            if is_inside and not folder.leaves_out:
                return f"{self.title} takes only {folder.suffix} files as rules"
        return ""

    def loaded_by(self, file: str) -> tuple[str, ...]:
        guide = self.guide_at(file)
        if guide:
            return guide.loaded_by
        return (self.name,)


def _from_home(file: str, home: str, scope: tuple[str, ...]) -> tuple[str, ...]:
    """Return globs from the root as globs from the folder that a nested file speaks for."""
    if not home:
        return scope
    from akinator.formats.scope import globs

    prefix = f"{globs.escape(home)}/"
    for glob in scope:
        if not f"{glob}/".startswith(prefix):
            raise Refusal(
                f"{glob} is outside the folder that it speaks for",
                f"Start each glob with {prefix}, or move the file.",
                file=file,
            )
    return tuple(glob[len(prefix) :] or "**" for glob in scope)
