"""Writes that survive a crash, and the lock that orders them."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from akinator.model.errors import Fault


def replace(path: Path, content: bytes) -> None:
    """Make the file wholly new, or leave it wholly old. The caller holds the lock, so one draft name is enough."""
    is_new_folder = not path.parent.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".akinator.tmp")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    _flush_folder(path.parent)
    if is_new_folder:
        _flush_folder(path.parent.parent)


def append(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Add all of the content, or none of it. Unless `durable`, it outlives the process but maybe not a power cut."""
    with path.open("ab", buffering=0) as stream:
        size = stream.tell()
        try:
            rest = memoryview(content)
            while rest:
                rest = rest[stream.write(rest) :]
            if durable:
                os.fsync(stream.fileno())
        except BaseException:
            stream.truncate(size)
            raise


def stamp(path: str | Path) -> tuple[int, ...]:
    """What changes whenever a file does: its size, its two times and its inode. Empty where there is no file."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _flush_folder(folder: Path) -> None:
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def locked(path: Path, *, patient: bool = True) -> Iterator[None]:
    """Hold an OS lock, which dies with its process. An impatient caller gives up after a second."""
    path.parent.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + 1
    with path.open("ab") as stream:
        while not _lock(stream.fileno(), wait=patient):
            if not patient and time.monotonic() > deadline:
                raise Fault(
                    "another akinator command is writing", "Try again when it has finished."
                )
            time.sleep(0.01)
        yield


def _lock(descriptor: int, *, wait: bool) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
