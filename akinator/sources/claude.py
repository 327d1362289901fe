"""Claude Code's rule files."""

from akinator.model.documents import Rule
from akinator.sources.protocol import ExportFormat, RuleFolder
from akinator.sources.tool import ToolSource


def _exported_frontmatter(rule: Rule) -> list[str]:
    from akinator.sources.dialects import portable, quoted

    if not rule.scope:
        return []
    return ["paths:", *(f"  - {quoted(glob)}" for glob in portable(rule.scope))]


class ClaudeCode(ToolSource):
    """`.claude/rules/**/*.md`, scoped by `paths`."""

    name = "claude"
    title = "Claude Code"
    noun = "Claude Code rule"
    folders = (RuleFolder(".claude/rules", ".md", nests=True),)
    scope_field = "paths"
    export_format = ExportFormat(
        ".claude/rules/akinator",
        ".md",
        _exported_frontmatter,
        prefers_to_agents_md=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    )

    def read_glob(self, glob: str) -> list[str]:
        from akinator.sources.dialects import at_any_depth

        # Its manual says that `*.md` matches in the root only, but it matches at any depth
        # (anthropics/claude-code#95526).
        return at_any_depth(glob)
