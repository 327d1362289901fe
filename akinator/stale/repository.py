"""The repository as it is now: its files, what git ignores, and its submodules."""

import os
import posixpath
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from akinator.stale.history import GitHistory
from akinator.stale.pathset import PathSet
from akinator.store import worktree
from akinator.store.context import Context
from akinator.store.git import split_names

_BORROWED_FOLDER = re.compile(r"/(?:node_modules|vendor|vendored|third[_-]?party|dist|\.yarn)/")
_BUILT_ENDINGS = (".min.js", "-min.js", ".bundle.js", "-bundle.js")
_NOT_CODE = ("*.md", "*.mdc", "*.mdx", "*.txt", "*lock*", ".*rules", ".*ignore", "docs", "specs")


class Repository:
    """What statements are compared with. Paths are relative to the ledger's root."""

    def __init__(self, ctx: Context, history: GitHistory | None = None) -> None:
        self._ctx = ctx
        self.history = history or GitHistory(ctx)
        self.index = ctx.index
        # The manifests that were needed and could not be parsed, each with the parser's error.
        self.unparsed: dict[str, Exception] = {}
        # What was consulted of the files' content, which tells whether an edit matters.
        self.files_read: set[str] = set()
        self.words_sought: dict[str, bool] = {}
        self._named: dict[str, list[str]] = {}
        self._plain_folders: dict[str, bool] = {}

    @cached_property
    def files(self) -> list[str]:
        """The files that git does not ignore, sorted."""
        return worktree.files(self._ctx)

    @cached_property
    def folders(self) -> set[str]:
        """The folders that hold those files, at any depth."""
        return folders_of(self.files)

    @cached_property
    def paths(self) -> PathSet:
        """The files, and after them the folders."""
        return PathSet([*self.files, *sorted(self.folders)])

    def named(self, name: str) -> list[str]:
        """Return the files of this name, in whichever folder."""
        if name not in self._named:
            paths = [path for path in self.paths.namesakes(name) if path not in self.folders]
            self._named[name] = [path for path in paths if posixpath.basename(path) == name]
        return self._named[name]

    def has(self, path: str) -> bool:
        """Return whether git sees a file or folder, spelled just so."""
        return path in self.paths

    def read(self, path: str) -> str:
        """Return a file's text, which is empty if there is no such file."""
        self.files_read.add(path)
        # Resolving every path took 40% of the time to read 1,000 rules, and few files need it.
        if self._is_plain_folder(posixpath.dirname(path)):
            whole = f"{self._ctx.root}/{path}"
            with suppress(OSError, ValueError):
                if stat.S_ISREG(os.lstat(whole).st_mode):
                    with open(whole, "rb", buffering=0) as file:
                        return file.read().decode(errors="replace")
        if self.is_link(path):
            self.files_read.add(self.target_of(path))
        return worktree.read(self._ctx, path).decode(errors="replace")

    def _is_plain_folder(self, folder: str) -> bool:
        """Return whether a folder lies in the root, with no link on the way to it."""
        if folder not in self._plain_folders:
            whole = str(self._ctx.root / folder)
            is_listed = not folder or folder in self.folders
            self._plain_folders[folder] = is_listed and os.path.realpath(whole) == whole
        return self._plain_folders[folder]

    def is_link(self, path: str) -> bool:
        return os.path.islink(f"{self._ctx.root}/{path}")

    def target_of(self, link: str) -> str:
        """Return the path that a link leads to."""
        target = os.path.relpath(os.path.realpath(self._ctx.root / link), self._ctx.root)
        return target.replace(os.sep, "/")

    def has_word(self, word: str) -> bool:
        """Return whether a script, a hook or the code has a word, in any letter case."""
        if word not in self.words_sought:
            excluded = [f":(exclude){glob}" for glob in _NOT_CODE]
            found = self.history.ask_of_work_tree("grep", "-Iilw", word, "--", *excluded)
            self.words_sought[word] = bool(found)
        return self.words_sought[word]

    def read_each(self, paths: Sequence[str]) -> Iterator[bytes]:
        """Yield the bytes of each of many files."""
        return worktree.read_each(self._ctx, paths)

    @cached_property
    def submodules(self) -> list[str]:
        return worktree.submodules(self._ctx)

    def is_elsewhere(self, path: str) -> bool:
        """Return whether a path leads into a submodule or through a link."""
        folder = posixpath.dirname(path)
        while folder and folder not in self.folders:
            if folder in self.submodules or self.has(folder):
                return True
            folder = posixpath.dirname(folder)
        return path in self.submodules

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those of these paths that git would ignore, as a file or as a folder."""
        # Git refuses the whole question if one path is in a submodule or behind a link.
        asked = {path for path in paths if not self.is_elsewhere(f"{path}/")}
        linked = {path for path in asked if self._passes_a_link(path)}
        asked -= linked
        lines = "".join(f"./{path}\0./{path}/\0" for path in asked)
        if not lines:
            return linked
        answer = self.history.ask_of_work_tree(
            "check-ignore", "--no-index", "-z", "--stdin", stdin=lines
        )
        return linked | {posixpath.normpath(path) for path in split_names(os.fsencode(answer))}

    def _passes_a_link(self, path: str) -> bool:
        """Return whether a path leads through a link. One that git does not list is ignored."""
        whole = os.path.normpath(self._ctx.root / path)
        return "\0" in path or os.path.realpath(whole) != whole


def is_borrowed(path: str) -> bool:
    """Return whether a path holds code that others wrote, or that a tool built."""
    # A pattern that starts with a plain slash is five times as quick as one with `^` beside it.
    return path.endswith(_BUILT_ENDINGS) or bool(_BORROWED_FOLDER.search(f"/{path}"))


def folders_of(files: Iterable[str]) -> set[str]:
    """Return every folder on the way to these files."""
    folders: set[str] = set()
    for file in files:
        folder = file.rpartition("/")[0]
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders
