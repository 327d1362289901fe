"""Finding a ledger's root and its state folders.

The hook asks this before it knows whether it has work. So paths are strings here: pathlib and
msgspec together take twice as long to import as Python takes to start.
"""

import os
from collections.abc import Iterator
from typing import NamedTuple

STATE_FOLDER = "akinator"
_SETTINGS_FILE = "akinator.toml"  # as `CONFIG_FILE`, whose module imports msgspec


class LedgerFolders(NamedTuple):
    """The fields of a `Location`, as strings. `top` is empty without git."""

    root: str
    top: str
    state: str
    shared: str


def find_ledger(folder: str, *, is_root: bool = False) -> LedgerFolders:
    """Return the ledger around a real path, or the one that has it as its root."""
    top = next(filter(git_dir_of, upwards(folder)), "")
    root = folder if is_root else _nearest_root(folder, top)
    if not top:
        state = os.path.join(_cache_folder(), STATE_FOLDER, _folder_name(root))
        return LedgerFolders(root, "", state, state)
    git_dir = git_dir_of(top)
    name = state_name(os.path.relpath(root, top).replace(os.sep, "/"))
    shared = os.path.join(common_dir(git_dir), name)
    return LedgerFolders(root, top, os.path.join(git_dir, name), shared)


def upwards(folder: str) -> Iterator[str]:
    """Yield an absolute folder, and then each folder above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        folder = parent
        yield folder


def entries_of(folder: str | os.PathLike[str]) -> Iterator[os.DirEntry[str]]:
    """Yield a folder's entries, through a descriptor if possible: `stat` then walks no path."""
    if os.scandir not in os.supports_fd:
        yield from os.scandir(folder)
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield from os.scandir(descriptor)
    finally:
        os.close(descriptor)


def has_settings(folder: str) -> bool:
    """Return whether a folder holds a ledger's settings file."""
    return os.path.isfile(os.path.join(folder, _SETTINGS_FILE))


def git_dir_of(folder: str) -> str:
    """Return the git folder of a work tree's top level, or "" for any other folder."""
    marker = os.path.join(folder, ".git")
    if os.path.isfile(marker):
        marker = os.path.join(folder, _read_pointer(marker))
    if not os.path.isfile(os.path.join(marker, "HEAD")):
        return ""
    return os.path.realpath(marker)


def common_dir(git_dir: str) -> str:
    """Return the git folder that a work tree shares with the others of its clone."""
    pointer = os.path.join(git_dir, "commondir")
    if not os.path.isfile(pointer):
        return git_dir
    return os.path.realpath(os.path.join(git_dir, _read_pointer(pointer)))


def state_name(root_from_top: str) -> str:
    """Return where, inside a git folder, the ledger with this root keeps its state."""
    if root_from_top == ".":
        return STATE_FOLDER
    return os.path.join(STATE_FOLDER, _folder_name(root_from_top))


def _nearest_root(start: str, top: str) -> str:
    """Return the nearest folder with a settings file, looking no higher than the git top level."""
    for folder in upwards(start):
        if folder == top or has_settings(folder):
            return folder
    return start


def _read_pointer(file: str) -> str:
    with open(file, "rb") as stream:
        return os.fsdecode(stream.read().removeprefix(b"gitdir:").strip())


def _cache_folder() -> str:
    named = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return named or os.path.expanduser("~/.cache")


def _folder_name(ledger: str) -> str:
    from akinator.model.ids import derived_name

    return f"ledger-{derived_name(ledger)}"
