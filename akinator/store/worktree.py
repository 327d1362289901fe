"""The files that rules talk about: which of them exist, and what they hold.

A file that a sparse checkout leaves out still exists, so it is read from git.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from akinator.model import limits
from akinator.model.errors import Refusal
from akinator.model.hashing import blake2b
from akinator.store.context import Context
from akinator.store.git import Git
from akinator.store.location import Location
from akinator.store.tree_status import PendingFile, TreeStatus

_DIGEST_BYTES = 4
_CHUNK_BYTES = 64 * 1024
_MOST_SEARCHED = limits.SEARCHED_FILE_BYTES + 1
# Only Windows has the second flag, without which it changes line ends.
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class _PlainEntries(NamedTuple):
    """The names of the files and folders in a folder, without its links."""

    files: set[str]
    folders: set[str]


def files(ctx: Context) -> list[str]:
    """Return the repository's files, sorted."""
    return _status(ctx).files or ctx.index.lister.repo_files()


def pending(ctx: Context) -> list[PendingFile]:
    """Return the files that the work tree has added, edited or removed, as far as git can tell."""
    return _status(ctx).pending or []


def is_pending_known(ctx: Context) -> bool:
    """Return False if `pending` is empty only because git could not tell."""
    return _status(ctx).pending is not None


def look_ahead(ctx: Context) -> None:
    """Let git start on what `files` and `pending` need, while the caller does other work."""
    _status(ctx)


def _status(ctx: Context) -> TreeStatus:
    if ctx.index.tree_status is None:
        ctx.index.tree_status = TreeStatus(ctx.location, ctx.git)
    return ctx.index.tree_status


def submodules(ctx: Context) -> list[str]:
    """Return the folders whose files this repository does not list."""
    # Every look-up asks this, and in a sparse checkout `read` would start git to find nothing.
    if not os.path.isfile(ctx.root / ".gitmodules"):
        return []
    folders = []
    for line in read(ctx, ".gitmodules").decode(errors="replace").splitlines():
        name, _, value = line.partition("=")
        if name.strip() == "path":
            folders.append(value.strip())
    return folders


def exists(ctx: Context, path: str) -> bool:
    """Return whether the root holds a file or folder. A link that leaves it does not count."""
    try:
        if os.path.exists(ctx.location.inside(path)):
            return True
    except Refusal:
        return False
    folder = f"{path.rstrip('/')}/"
    return any(file == path or file.startswith(folder) for file in ctx.git.outside_checkout())


def read(ctx: Context, path: str, most_bytes: int = -1) -> bytes:
    """Return a file's content. It is empty for anything but a readable file inside the root."""
    try:
        real = ctx.location.inside(path)
        if real.is_file():
            with real.open("rb") as stream:
                return stream.read(most_bytes)
    except (Refusal, OSError):
        return b""
    return ctx.git.read_outside_checkout(path) or b""


def read_each(ctx: Context, paths: Iterable[str]) -> Iterator[bytes]:
    """Yield what `read` gives for each of many files, but at most a byte past the search limit.

    Resolving a path costs several times as much as reading a source file, and asking for its type
    as much again, so both are done once for each folder.
    """
    root = str(ctx.root)

    @cache
    def entries_of(folder: str) -> _PlainEntries:
        parent, _, name = folder.rpartition("/")
        if folder and name not in entries_of(parent).folders:
            return _PlainEntries(set(), set())
        return _plain_entries(f"{root}/{folder}")

    paths = list(paths)
    left_out = _left_out_among(ctx, paths)
    from_git = ctx.git.each_content([f":./{path}" for path in paths if path in left_out])
    for path in paths:
        folder, _, name = path.rpartition("/")
        if path in left_out:
            yield (next(from_git) or b"")[:_MOST_SEARCHED]
        elif name in entries_of(folder).files:
            yield _searched_part(f"{root}/{path}")
        else:
            yield read(ctx, path, _MOST_SEARCHED)


def _left_out_among(ctx: Context, paths: list[str]) -> set[str]:
    """Return the files that a sparse checkout leaves out, and that one git process can read."""
    outside = ctx.git.outside_checkout()
    if not outside:
        return set()
    # Git reads one path from each line.
    left_out = filter(str.isprintable, set(paths).intersection(outside))
    return {path for path in left_out if not os.path.lexists(f"{ctx.root}/{path}")}


def _plain_entries(folder: str) -> _PlainEntries:
    """Return what a folder holds, as far as it can be listed."""
    plain = _PlainEntries(set(), set())
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                plain.files.add(entry.name)
            elif entry.is_dir(follow_symlinks=False):
                plain.folders.add(entry.name)
    return plain


def _searched_part(file: str) -> bytes:
    """Return as much of a file as is searched, which is nothing if it cannot be read."""
    try:
        # A file object would add 40% to the time that a small file takes.
        descriptor = os.open(file, _READ_BYTES)
        try:
            content = os.read(descriptor, _CHUNK_BYTES)
            if len(content) == _CHUNK_BYTES:
                size = min(os.fstat(descriptor).st_size, _MOST_SEARCHED)
                content += os.read(descriptor, max(size - _CHUNK_BYTES, 0))
            return content
        finally:
            os.close(descriptor)
    except OSError:
        return b""


def is_forbidden(ctx: Context, path: str) -> bool:
    """Return whether permissions keep this user from reading a file, or from looking for it."""
    try:
        real = ctx.location.inside(path)
        if stat.S_ISREG(real.stat().st_mode):
            real.open("rb").close()
    except PermissionError:
        return True
    except (Refusal, OSError):
        return False
    return False


def file_digest(location: Location, file: str) -> str:
    """Return eight hex digits for a file's content, or "" when the root holds no such file.

    Line ends are left out, so that every checkout agrees.
    """
    hashed = blake2b(digest_size=_DIGEST_BYTES)
    try:
        path = location.inside(file.replace("\\", "/"))
        if path.is_file():
            with path.open("rb") as stream:
                while chunk := stream.read(_CHUNK_BYTES):
                    hashed.update(chunk.replace(b"\r", b""))
            return hashed.hexdigest()
    except (OSError, ValueError, Refusal):
        return ""
    content = Git(location).read_outside_checkout(path.relative_to(location.root).as_posix())
    if content is None:
        return ""
    hashed.update(content.replace(b"\r", b""))
    return hashed.hexdigest()


def is_folder(location: Location, path: str) -> bool:
    return os.path.isdir(location.root / path)
