"""The files around an export: where their links lead, and which of them other clones have."""

import os
import posixpath
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath

from akinator.model import limits
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.git import split_names

AGENTS_MD = "AGENTS.md"

_LINK_MODE = "120000"
_MOST_LINKS = 40  # where Linux, too, takes a chain of links for a loop
# A generated file can be somewhat longer than the rule that it was made from.
_LARGEST_READ = 2 * limits.MARKDOWN_BYTES


class LocalFiles:
    """The files as a tool on this machine finds them. Nothing here starts git."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    def real(self, file: str) -> str:
        """Return the path from the root that a file's links lead to. It may begin with `..`."""
        root = self._ctx.root
        return os.path.relpath(os.path.realpath(root / file), root).replace(os.sep, "/")

    def has(self, file: str) -> bool:
        return os.path.isfile(self._ctx.root / self.real(file))

    def text(self, file: str) -> str:
        """Return a file's text with `\\n` line ends, or "" if it is missing or outside the root."""
        path = (self._ctx.root / self.real(file)).resolve()
        if not self._ctx.location.holds(path) or not path.is_file():
            return ""
        if path.stat().st_size > _LARGEST_READ:
            return ""
        return path.read_text(encoding="utf-8-sig", errors="replace")

    def folders_above(self) -> list[str]:
        """Return `..`, `../..` and so on, up to the repository's top."""
        top = self._ctx.location.top or self._ctx.root
        depth = len(self._ctx.root.relative_to(top).parts)
        return ["/".join([".."] * steps) for steps in range(1, depth + 1)]


class SharedFiles(LocalFiles):
    """The files as every clone has them, so that every clone exports the same bytes.

    A file that git ignores is not there. A link counts as one even where git checked it out as
    a text file that holds the target's name, as it does on Windows.
    """

    def real(self, file: str) -> str:
        for _ in range(_MOST_LINKS):
            file = super().real(file)
            link = next((path for path in _steps_to(file) if path in self._tracked_links), None)
            if link is None:
                return file
            target = self._tracked_links[link]
            file = posixpath.join(posixpath.dirname(link), target) + file.removeprefix(link)
        raise Refusal("its links form a loop", "Point one of them at a file.", file=file)

    def has(self, file: str) -> bool:
        return super().has(file) and not self.personal([file])

    def personal(self, files: Iterable[str]) -> set[str]:
        """Return those files that git ignores, or that it ignores the target of."""
        ways = {file: {self._up_to_first_link(file), self.real(file)} for file in files}
        ignored = self._ignored({path for paths in ways.values() for path in paths})
        return {file for file, paths in ways.items() if paths & ignored}

    def _ignored(self, paths: set[str]) -> set[str]:
        untracked = set(filter(self._is_in_repository, paths - self._tracked.keys()))
        # A folder that git tracks as one entry is a submodule, with ignore files of its own.
        in_submodules = {path for path in untracked if self._tracked.keys() & _steps_to(path)}
        ignored = set(filter(self._ctx.git.ignore_line, in_submodules))
        return ignored | self._matching_an_ignore_line(untracked - in_submodules)

    def _is_in_repository(self, path: str) -> bool:
        top = self._ctx.location.top
        return top is not None and Path(os.path.normpath(self._ctx.root / path)).is_relative_to(top)

    def _matching_an_ignore_line(self, paths: set[str]) -> set[str]:
        """Ask git once for all paths, also those in a personal clone that it would not list."""
        if not paths:
            return set()
        matching = self._ctx.git.would_ignore(paths)
        if self._ctx.git.was_not_found:
            cause = "git is not installed, so personal rules cannot be told from shared ones"
            raise Refusal(cause, "Install git, or put it on the PATH.")
        return matching

    def _up_to_first_link(self, file: str) -> str:
        """Return as much of a path as git can be asked about: it does not look through links."""
        links = (path for path in _steps_to(file) if os.path.islink(self._ctx.root / path))
        return next(links, file)

    @cached_property
    def _tracked(self) -> dict[str, str]:
        """Git's mode for each tracked file."""
        listed = self._ctx.git.run("ls-files", "--stage", "-z", ":/") or b""
        modes = {}
        for entry in split_names(listed):
            facts, _, path = entry.partition("\t")
            modes[path] = facts.split()[0]
        return modes

    @cached_property
    def _tracked_links(self) -> dict[str, str]:
        """The target of each link that is checked out as text."""
        targets = {}
        for file, mode in self._tracked.items():
            if mode != _LINK_MODE:
                continue
            path = self._ctx.root / file
            if path.is_symlink() or not path.is_file():
                continue
            target = os.fsdecode(path.read_bytes()).strip()
            # Several lines are a file that someone has put in the link's place.
            if target and not {"\n", "\0"} & set(target):
                targets[file] = target
        return targets


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _steps_to(file: str) -> list[str]:
    """Return `a`, `a/b` and `a/b/c` for `a/b/c`."""
    parts = PurePosixPath(file).parts
    return ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]
