"""What the sources of all coding tools have in common."""

from typing import TYPE_CHECKING, Literal

from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.sources.protocol import ScopeFields, Source

if TYPE_CHECKING:
    from akinator.formats.reading import Reading

# When a tool attaches a rule: always, to the files that its globs match, or only when asked to.
Attachment = Literal["always", "by-globs", "on-request"]


class ToolSource(Source):
    """A coding tool's rule files: Markdown, with globs in one field of the frontmatter."""

    # The tool as messages name it.
    title: str
    # The field that holds a rule's globs, as the tool spells it. Empty if it has none.
    scope_field: str = ""
    # The other fields that decide when the tool attaches a rule.
    attachment_fields: tuple[str, ...] = ()

    def attachment(self, reading: "Reading") -> Attachment:
        """Return when the tool attaches a file of one of its rule folders."""
        if reading.items(self.scope_field):
            return "by-globs"
        return "always"

    def read_glob(self, glob: str) -> list[str]:
        """Return globs of akinator's that match what the tool matches with one of its own."""
        return [glob]

    def wider_scope(self, scope: tuple[str, ...]) -> tuple[str, ...]:
        """Return globs for what only some of the tool's programs match besides a scope."""
        return ()

    def excluded_agents(self, reading: "Reading") -> tuple[str, ...]:
        """Return the agents from which a file is kept."""
        return ()

    def fields_for(self, globs: tuple[str, ...]) -> ScopeFields:
        """Return the fields that make the tool attach a rule to these globs."""
        return {self.scope_field: globs}

    def parse(self, reading: "Reading") -> Rule | None:
        from akinator.sources import tool_files

        return tool_files.parse(self, reading)

    def scope_fields(self, rule: Rule, scope: tuple[str, ...], text: str) -> ScopeFields:
        if self.is_guide(rule.file) or not self.scope_field:
            raise self.fixed_scope(rule.file)
        return self.fields_for(_from_home(rule.file, self.home(rule.file), scope))

    def fixed_scope(self, file: str) -> Refusal:
        """Return the reason why no field can change a guide's scope, and what to do instead."""
        return Refusal(
            "its scope is the folder that holds it", "Move the file, or the mandate.", file=file
        )

    def note_on_ending(self, rule: Rule) -> str:
        return (
            f"Its own tool knows nothing of this, and loads {rule.file} "
            "until you move its mandates out."
        )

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
