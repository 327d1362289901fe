"""Which rules an export already gives a tool on this machine, in their present words."""

from functools import cached_property

from akinator.export import agents_block, loading, rule_files, rule_text
from akinator.export.checkout import LocalFiles
from akinator.formats.markdown.marks import BLOCK_BEGIN, BLOCK_END
from akinator.model.documents import Rule
from akinator.store.context import Context

_AFTER_A_SECTION = (" ### ", f" {BLOCK_END}")


class CurrentExport:
    """The exported files that one tool loads."""

    def __init__(self, ctx: Context, tool_name: str) -> None:
        self._tool = loading.TOOLS[tool_name]
        self._files = LocalFiles(ctx)

    def has_file(self, rule: Rule) -> bool:
        """Return whether the tool's folder holds the rule as it now stands."""
        present = self._files.text(rule_files.path_for(self._tool, rule))
        if not present:
            return False
        return rule_files.says_the_same(present, rule_files.text_for(self._tool, rule))

    def has_section(self, rule: Rule) -> bool:
        """Return whether the tool loads an `AGENTS.md` with the rule as it now stands."""
        if not self._block:
            return False
        section = rule_text.without_layout(agents_block.section(rule))
        _, found, rest = self._block.partition(section)
        # Anything but another rule or the block's end would be a mandate that has since gone.
        rest = rest.removeprefix(f" {rule_text.KEEP_AS_TYPED}")
        return bool(found) and rest.startswith(_AFTER_A_SECTION)

    @cached_property
    def _block(self) -> str:
        """The text from the block's opening mark on, or "" if the tool does not load one."""
        text = self._files.text(agents_block.FILE)
        if BLOCK_BEGIN not in text or loading.hiding_agents_md(self._tool, self._files):
            return ""
        return rule_text.without_layout(text[text.index(BLOCK_BEGIN) :])
