"""Which rules an export already gives a tool on this machine, in their present words.

The hook asks this. Importing what renders a rule takes 5 ms, so that waits until there is an
export to compare with.
"""

from functools import cached_property

from akinator.export.checkout import AGENTS_MD, LocalFiles
from akinator.model.documents import Rule
from akinator.sources.protocol import ExportFormat
from akinator.store.context import Context

_IN_EVERY_MARK = "<!-- akinator:"


class CurrentExport:
    """The exported files that one tool loads."""

    def __init__(self, ctx: Context, tool: ExportFormat | None) -> None:
        """Look at the files of a tool, or at `AGENTS.md` alone for one that has no folder."""
        self._tool = tool
        self._files = LocalFiles(ctx)
        self._has_folder = tool is not None and (ctx.root / tool.folder).is_dir()

    def has_file(self, rule: Rule) -> bool:
        """Return whether the tool's folder holds the rule as it now stands."""
        if self._tool is None or not self._has_folder:
            return False
        from akinator.export import rule_files

        present = self._files.text(rule_files.path_for(self._tool, rule))
        if not present:
            return False
        return rule_files.says_the_same(present, rule_files.text_for(self._tool, rule))

    def has_section(self, rule: Rule) -> bool:
        """Return whether the tool loads an `AGENTS.md` with the rule as it now stands."""
        if not self._block:
            return False
        from akinator.export import agents_block

        return agents_block.gives_in_full(self._block, rule)

    @cached_property
    def _block(self) -> str:
        """The block without its layout, or "" if the tool loads none."""
        text = self._files.text(AGENTS_MD)
        if _IN_EVERY_MARK not in text:
            return ""
        from akinator.export import agents_block, loading

        if self._tool and loading.hiding_agents_md(self._tool, self._files):
            return ""
        return agents_block.for_searching(text)
