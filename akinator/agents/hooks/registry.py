"""The list of coding agents. No other module knows an agent's hooks by name."""

from akinator.agents.hooks.claude import ClaudeCodeHooks
from akinator.agents.hooks.codex import CodexHooks
from akinator.agents.hooks.copilot import CopilotHooks
from akinator.agents.hooks.cursor import CursorHooks
from akinator.agents.hooks.gemini import GeminiHooks
from akinator.agents.hooks.protocol import CodingAgent
from akinator.model.errors import Refusal

# The first to recognise an event answers it. Other agents also run the hooks in Claude Code's
# settings, and copy the shape of its events, so it stays last.
AGENTS: tuple[CodingAgent, ...] = (
    CursorHooks(),
    CodexHooks(),
    GeminiHooks(),
    CopilotHooks(),
    ClaudeCodeHooks(),
)

BY_NAME = {agent.name: agent for agent in AGENTS}
DEFAULT = BY_NAME["claude"]


def agent_named(name: str) -> CodingAgent:
    """Return a coding agent, or raise Refusal if none has this name."""
    if name not in BY_NAME:
        raise Refusal(f"no agent is named {name!r}", f"Use one of: {', '.join(sorted(BY_NAME))}.")
    return BY_NAME[name]
