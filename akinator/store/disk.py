"""Writes that survive a crash, and the locks that order them."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from akinator.model.errors import Fault

_IMPATIENT_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.01

_DRAFT_FOLDER = ".akinator-{}.tmp"
_DRAFT = "draft"
_IGNORE = ".gitignore"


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
        other process may be using that name. Without it, the draft lies beside the file, in a
        new folder that git ignores.
    """
    is_new_folder = not path.parent.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    with nullcontext(draft) if draft else _draft_in(path.parent) as waiting:
        try:
            create(waiting, content)
            put_in_place(waiting, path)
        finally:
            with suppress(OSError):
                waiting.unlink()
    flush_folder(path.parent)
    if is_new_folder:
        flush_folder(path.parent.parent)


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a draft to its file, whose permissions it takes over. The folder is not flushed."""
    with suppress(FileNotFoundError):
        draft.chmod(path.stat().st_mode)
    draft.replace(path)


@contextmanager
def _draft_in(parent: Path) -> Iterator[Path]:
    """Give a name for a draft that `git add` cannot see, and remove those of killed commands."""
    for draft in list(parent.glob(f"{_DRAFT_FOLDER.format('*')}/{_DRAFT}")):
        # A draft is written only under its folder's lock, so one that is not locked is abandoned.
        with suppress(OSError):
            if not draft.parent.is_symlink() and not _is_locked(draft.with_name(_IGNORE)):
                _remove_draft_folder(draft.parent)
    folder = parent / _DRAFT_FOLDER.format(os.urandom(6).hex())
    folder.mkdir()
    try:
        (folder / _IGNORE).write_bytes(b"*\n")
        with locked(folder / _IGNORE):
            yield folder / _DRAFT
    finally:
        _remove_draft_folder(folder)


def _remove_draft_folder(folder: Path) -> None:
    with suppress(OSError):
        (folder / _DRAFT).unlink(missing_ok=True)
        (folder / _IGNORE).unlink(missing_ok=True)
        folder.rmdir()


def _is_locked(path: Path) -> bool:
    with path.open("rb") as stream:
        return not _try_lock(stream.fileno(), wait=False)


def create(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Write a new file. A link that has the name is removed, never followed.

    :param durable: When false, the content may not outlive a power cut until `flush_file`.
    """
    path.unlink(missing_ok=True)
    with path.open("xb") as stream:
        stream.write(content)
        if durable:
            stream.flush()
            os.fsync(stream.fileno())


def flush_file(path: Path) -> None:
    """Make what was written to a file outlive a power cut."""
    with path.open("ab", buffering=0) as stream:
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
