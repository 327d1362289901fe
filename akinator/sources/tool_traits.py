"""The ways in which one coding tool's rule files differ from another's."""

from typing import TYPE_CHECKING, Literal

from akinator.model.errors import Refusal
from akinator.sources.protocol import ScopeFields, Source

if TYPE_CHECKING:
    from akinator.formats.reading import Reading

# When a tool attaches a rule: always, to the files that its globs match, or only when asked to.
Attachment = Literal["always", "by-globs", "on-request"]


class ToolTraits(Source):
    """What the shared parser asks of a tool. A tool overrides only where it differs."""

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

    def fields_for(self, globs: tuple[str, ...]) -> ScopeFields:
        """Return the fields that make the tool attach a rule to these globs."""
        return {self.scope_field: globs}

    def fixed_scope(self, file: str) -> Refusal:
        """Return the reason why no field can change a guide's scope, and what to do instead."""
        return Refusal(
            "its scope is the folder that holds it", "Move the file, or the mandate.", file=file
        )
