"""`AGENTS.md`, and the other guides that more than one tool reads."""

from akinator.sources.protocol import Guide
from akinator.sources.tool import ToolSource


class SharedGuides(ToolSource):
    """Plain Markdown files that govern the folder that holds them."""

    name = "agents"
    title = "An agent"
    noun = "agent guide"
    is_shared = True
    guides = (
        Guide("AGENTS.md", loaded_by=("claude", "codex", "copilot", "cursor"), nests=True),
        Guide("CLAUDE.md", loaded_by=("claude", "copilot"), nests=True),
        Guide("GEMINI.md", loaded_by=("gemini",), nests=True),
        Guide("AGENTS.override.md", loaded_by=("codex",), nests=True),
        Guide(".claude/AGENTS.md", loaded_by=("claude",), nests=True),
        Guide(".claude/CLAUDE.md", loaded_by=("claude", "copilot"), nests=True),
        Guide(".github/copilot-instructions.md", loaded_by=("copilot",)),
    )
