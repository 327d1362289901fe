"""What a page said before a commit, which shows whether a line was once true."""

import posixpath

from akinator.model.findings import Commit
from akinator.stale.blame import blame
from akinator.stale.history import UNCOMMITTED, GitHistory

# Many a guide has changed its name from one of these to the other.
_GUIDES = ("AGENTS.md", "CLAUDE.md")


class EarlierPages:
    """Reads old versions of pages, each once."""

    def __init__(self, history: GitHistory) -> None:
        self._history = history
        self._texts: dict[tuple[str, Commit], str] = {}
        self._paths: dict[str, set[str]] = {}

    def text_before(self, commit: Commit, file: str) -> str:
        """Return a page as it was just before a commit, or "" if it was written since."""
        if (file, commit) not in self._texts:
            self._texts[file, commit] = self._read(commit, file)
        return self._texts[file, commit]

    def _read(self, commit: Commit, file: str) -> str:
        parent = "HEAD" if commit == UNCOMMITTED else f"{commit.id}^"
        folder, name = posixpath.split(file)
        names = _GUIDES if name in _GUIDES else (name,)
        in_place = [f"{parent}:./{posixpath.join(folder, each)}" for each in names]
        if text := "".join(self._history.contents(in_place)):
            return text
        moved = [f"{parent}:{path}" for path in self._former_paths(file)]
        return "".join(self._history.contents(moved))

    def _former_paths(self, file: str) -> set[str]:
        """Return where a page has been, from git's top."""
        if file not in self._paths:
            paths = {writing.former_path for writing in blame(self._history, file)}
            self._paths[file] = paths - {""}
        return self._paths[file]
