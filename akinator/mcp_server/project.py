"""Finding the project for a server that its client may have started anywhere."""

import os

from msgspec import structs

from akinator.model.config import Folders
from akinator.model.errors import Refusal
from akinator.store import finding

# Clients name the project to a server, or to all that they start, in these.
_PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR", "GEMINI_PROJECT_DIR")


def project_root() -> str:
    """Return the root of the ledger that the client means, or raise Refusal if there is none."""
    if named := os.environ.get("AKINATOR_ROOT"):
        return named
    folder = os.path.realpath(".")
    projects = filter(os.path.isdir, (os.environ.get(name, "") for name in _PROJECT_VARIABLES))
    project = next(map(os.path.realpath, projects), "")
    if project and project not in finding.upwards(folder):
        folder = project
    found = finding.find_ledger(folder)
    # A home folder may be a repository, of its owner's settings.
    is_repository = found.top not in ("", os.path.realpath(os.path.expanduser("~")))
    if project or is_repository or _holds_a_ledger(found.root):
        return found.root
    raise Refusal(
        f"the server was started in {folder}, which is in no project",
        "Ask the user to start it in the project, or to set AKINATOR_ROOT in its settings.",
    )


def _holds_a_ledger(root: str) -> bool:
    folders = (os.path.join(root, name) for name in structs.astuple(Folders()) if name != "log")
    return finding.has_settings(root) or any(map(os.path.isdir, folders))
