"""The files that rules talk about: which of them exist, and what they hold.

A file that a sparse checkout leaves out still exists, so it is read from git.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from functools import cache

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


def files(ctx: Context) -> list[str]:
    """Return the repository's files, sorted."""
    return _status(ctx).files or ctx.index.lister.repo_files()


def pending(ctx: Context) -> list[PendingFile]:
    """Return the files that the work tree has added, edited or removed, as far as git can tell."""
    return _status(ctx).pending or []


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
    plain_files_in = cache(_plain_files_in)
    root = str(ctx.root)
    for path in paths:
        whole = f"{root}/{path}"
        folder, _, name = whole.rpartition("/")
        if name in plain_files_in(folder):
            yield _searched_part(whole)
        else:
            yield read(ctx, path, _MOST_SEARCHED)


def _plain_files_in(folder: str) -> set[str]:
    """Return the names of those files in a folder that have no link on the way to them."""
    if os.path.realpath(folder) != os.path.normpath(folder):
        return set()
    try:
        with os.scandir(folder) as entries:
            return {entry.name for entry in entries if entry.is_file(follow_symlinks=False)}
    except OSError:
        return set()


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
