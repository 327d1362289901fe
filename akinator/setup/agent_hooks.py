"""`init --hooks`: choosing the coding agents, and adding the hook to each one's settings."""

import os
from collections.abc import Sequence

from akinator.agents.hooks.protocol import CodingAgent
from akinator.agents.hooks.registry import BY_NAME, DEFAULT, agent_named
from akinator.store.context import Context


def install(ctx: Context, names: Sequence[str]) -> list[str]:
    """Set up the named agents, or else those that the repository shows signs of."""
    agents = [agent_named(name) for name in dict.fromkeys(names)] or _with_signs(ctx)
    notes = [note for agent in agents or [DEFAULT] for note in agent.install(ctx)]
    if not agents:
        others = ", ".join(sorted(BY_NAME.keys() - {DEFAULT.name}))
        notes.append(f"No agent's own settings were found. To set up another, name it: {others}.")
    return notes


def _with_signs(ctx: Context) -> list[CodingAgent]:
    return [
        agent
        for _, agent in sorted(BY_NAME.items())
        if any(os.path.exists(ctx.root / sign) for sign in agent.signs)
    ]
