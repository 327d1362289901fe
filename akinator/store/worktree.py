"""The files that rules talk about: which of them exist, and what they hold.

A file that a sparse checkout leaves out still exists, so it is read from git.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from akinator.model import limits
from akinator.model.errors import Refusal
from akinator.model.hashing import blake2b
from akinator.store.context import Context
from akinator.store.git import Git
from akinator.store.location import Location

_DIGEST_BYTES = 4
_CHUNK_BYTES = 64 * 1024
_MOST_SEARCHED = limits.SEARCHED_FILE_BYTES + 1


def files(ctx: Context) -> list[str]:
    """Return the repository's files, sorted."""
    return ctx.index.lister.repo_files()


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

    Resolving a path costs several times as much as reading a source file, so it is done once for
    each folder.
    """

    @cache
    def is_inside(folder: str) -> bool:
        return ctx.location.holds(Path(os.path.realpath(folder)))

    root = str(ctx.root)
    for path in paths:
        whole = f"{root}/{path}"
        content = None
        with suppress(OSError):
            if is_inside(whole.rpartition("/")[0]):
                content = _start_of_plain_file(whole)
        yield read(ctx, path, _MOST_SEARCHED) if content is None else content


def _start_of_plain_file(file: str) -> bytes | None:
    """Return as much of a file as is searched, or None if it is a link or no file."""
    status = os.lstat(file)
    if not stat.S_ISREG(status.st_mode):
        return None
    with open(file, "rb", buffering=0) as stream:
        if status.st_size < _MOST_SEARCHED:
            return stream.read()
        return stream.read(_MOST_SEARCHED)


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
