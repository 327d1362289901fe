"""Roo Code's rule files."""

from typing import TYPE_CHECKING

from akinator.model.config import Config
from akinator.model.errors import Refusal
from akinator.sources.protocol import Guide, RuleFolder
from akinator.sources.tool import ToolSource
from akinator.sources.tool_traits import Attachment

if TYPE_CHECKING:
    from akinator.formats.reading import Reading

_MODE_FOLDER = ".roo/rules-"
_MODE_FILE = ".roorules-"


class RooCode(ToolSource):
    """`.roo/rules/` and the older `.roorules`, and the same with `-MODE` for each of its modes."""

    name = "roo"
    title = "Roo Code"
    noun = "Roo Code rule"
    folders = (RuleFolder(".roo/rules", ".md"), RuleFolder(".roo/rules", ".txt"))
    guides = (Guide(".roorules", loaded_by=("roo",)),)
    search_globs = (f"{_MODE_FOLDER}*", f"{_MODE_FILE}*")

    def finds(self, file: str) -> bool:
        if file.startswith(_MODE_FOLDER):
            return file.lower().endswith((".md", ".txt"))
        return file.startswith(_MODE_FILE) and "/" not in file

    def why_skipped(self, file: str, config: Config) -> str:
        # It loads a file of any format, and XML is common.
        if file.startswith((".roo/rules/", _MODE_FOLDER)):
            return "only the .md and .txt rules of Roo Code are read"
        return ""

    def attachment(self, reading: "Reading") -> Attachment:
        # A mode's rules hold only while someone has chosen that mode.
        if self.finds(reading.file):
            return "on-request"
        return "always"

    def keeps_fields_at_end(self, file: str) -> bool:
        # It knows no frontmatter, and would read that as instructions.
        return True

    def fixed_scope(self, file: str) -> Refusal:
        return Refusal(
            "Roo Code applies its rules to every file", "Move the mandate to a rule.", file=file
        )
