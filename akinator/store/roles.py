"""The role that a command acts in when none is named."""

import os
from pathlib import Path

from akinator.model.entries import Role
from akinator.store.location import Location

# These coding agents have no setting for their shell's environment, but each marks that shell
# with a variable. The file is where `init` puts that agent's hook.
_AGENT_SHELLS = {
    "GEMINI_CLI": ".gemini/settings.json",
    "CURSOR_AGENT": ".cursor/hooks.json",
    "COPILOT_CLI": ".github/hooks/akinator.json",
    "COPILOT_AGENT": ".github/hooks/akinator.json",
}


def default_role(location: Location) -> str:
    """Return `AKINATOR_ROLE`, else worker in the shell of an agent that has the hook."""
    if named := os.environ.get("AKINATOR_ROLE"):
        return named
    for variable, settings in _AGENT_SHELLS.items():
        # The agent is set up where it starts, and its shell may have gone into a nested ledger.
        files = (folder / settings for folder in (location.root, location.top) if folder)
        if os.environ.get(variable) and any(map(_names_akinator, files)):
            return Role.WORKER
    return Role.SUPERVISOR


def _names_akinator(file: Path) -> bool:
    return file.is_file() and b"akinator" in file.read_bytes()
