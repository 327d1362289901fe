"""Writes that survive a crash, and the locks that order them."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from akinator.model.errors import Fault

_IMPATIENT_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.01


class FileStamp(NamedTuple):
    """What changes whenever a file does."""

    size: int
    modified: int
    changed: int
    inode: int


def stamp(path: str | Path) -> FileStamp | None:
    """Return a file's stamp, or None where there is no file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return FileStamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def read(path: Path) -> bytes | None:
    """Return a file's content, or None where there is no regular file."""
    return path.read_bytes() if path.is_file() else None


def replace(path: Path, content: bytes, *, draft: Path | None = None) -> None:
    """Make a file wholly new, or leave it wholly old.

    :param draft: Where the content waits until it is whole, on the file's own file system. No
        other process may be using that name. Without it, a new name beside the file is used,
        which needs no lock.
    """
    is_new_folder = not path.parent.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft or path.with_name(f".akinator-{os.urandom(6).hex()}.tmp")
    try:
        create(draft, content)
        with suppress(FileNotFoundError):
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    flush_folder(path.parent)
    if is_new_folder:
        flush_folder(path.parent.parent)


def create(path: Path, content: bytes) -> None:
    """Write a new file and flush it. A link that has the name is removed, never followed."""
    path.unlink(missing_ok=True)
    with path.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def append(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Add all of the content to a file, or none of it.

    :param durable: When false, the content outlives the process but maybe not a power cut.
    """
    with path.open("ab", buffering=0) as stream:
        size = stream.tell()
        try:
            unwritten = memoryview(content)
            while unwritten:
                written = stream.write(unwritten)
                unwritten = unwritten[written:]
            if durable:
                os.fsync(stream.fileno())
        except BaseException:
            stream.truncate(size)
            raise


def flush_folder(folder: Path) -> None:
    """Make the names in a folder outlive a power cut. Windows has no call for it."""
    if sys.platform == "win32":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: Path, *, patient: bool = True) -> Iterator[None]:
    """Hold an OS lock on a file, which is created if need be. The lock dies with its process.

    :param patient: When false, raise `Fault` after a second instead of waiting on.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as stream:
        _acquire(stream.fileno(), patient)
        yield


@contextmanager
def locked_read_only(path: Path, *, patient: bool = True) -> Iterator[None]:
    """Hold the same lock on an existing file or folder, without needing the right to write it."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        _acquire(descriptor, patient)
        yield
    finally:
        os.close(descriptor)


def _acquire(descriptor: int, patient: bool) -> None:
    deadline = time.monotonic() + _IMPATIENT_WAIT_SECONDS
    while not _try_lock(descriptor, wait=patient):
        if not patient and time.monotonic() > deadline:
            raise Fault("another akinator command is writing", "Try again when it has finished.")
        time.sleep(_POLL_SECONDS)


def _try_lock(descriptor: int, *, wait: bool) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            # Its blocking mode gives up after ten seconds, so the caller polls instead.
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
