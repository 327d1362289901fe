"""What the tools have in common that name, in one field, when a rule is attached."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from akinator.sources.protocol import ScopeFields
from akinator.sources.tool import ToolSource
from akinator.sources.tool_traits import Attachment

if TYPE_CHECKING:
    from akinator.formats.reading import Reading


class TriggeredSource(ToolSource):
    """A tool whose one attachment field holds a word, such as `trigger: glob`."""

    # What each word means, spelled as the tool spells it.
    triggers: Mapping[str, Attachment]
    without_trigger: Attachment

    def attachment(self, reading: "Reading") -> Attachment:
        [field] = self.attachment_fields
        word = reading.word(field).lower()
        has_globs = bool(reading.items(self.scope_field))
        if not word:
            if has_globs:
                self._warn_of_idle_globs(reading)
            return self.without_trigger
        meanings = {name.lower(): meaning for name, meaning in self.triggers.items()}
        if word not in meanings:
            reading.reject(field, f"one of {', '.join(self.triggers)}")
            return self.without_trigger
        if meanings[word] == "by-globs" and not has_globs:
            return "on-request"
        return meanings[word]

    def read_glob(self, glob: str) -> list[str]:
        from akinator.sources.dialects import at_any_depth

        return at_any_depth(glob)

    def fields_for(self, globs: tuple[str, ...]) -> ScopeFields:
        return {self.attachment_fields[0]: self._glob_trigger, self.scope_field: globs}

    @property
    def _glob_trigger(self) -> str:
        return next(name for name, meaning in self.triggers.items() if meaning == "by-globs")

    def _warn_of_idle_globs(self, reading: "Reading") -> None:
        message = (
            f"{self.title} ignores `{self.scope_field}` by itself. "
            f"Add `{self.attachment_fields[0]}: {self._glob_trigger}`."
        )
        reading.report("bad-scope", "warning", reading.line(self.scope_field), message)
