"""The files that a rule file pulls in with `@path`."""

from akinator.model.errors import Refusal
from akinator.sources.tool import ToolSource

# The tools that follow imports, and through how many files in a row.
HOPS = {"claude": 4, "gemini": 5}
# Code and manifests are imported too, as context. They state no rules.
PROSE_SUFFIXES = (".md", ".mdc", ".mdx", ".markdown", ".txt")


class ImportedFiles(ToolSource):
    """Prose that is a rule only because it is imported. The store gives it its importers' scope."""

    name = "import"
    title = "An agent"
    noun = "imported file"
    is_shared = True

    def loaded_by(self, file: str) -> tuple[str, ...]:
        return ()

    def keeps_fields_at_end(self, file: str) -> bool:
        return True

    def fixed_scope(self, file: str) -> Refusal:
        return Refusal(
            "its scope is that of the files that import it",
            "Move the import, or the mandate.",
            file=file,
        )
