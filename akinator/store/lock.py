"""The one lock that every writer of a clone holds, whether or not it may write under `.git`."""

import errno
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from akinator.store import disk
from akinator.store.location import Location

_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


@contextmanager
def clone_lock(location: Location, *, patient: bool) -> Iterator[bool]:
    """Hold the lock, and yield whether the folders of untracked state can be written.

    Some agents' sandboxes let a command write the work tree, and only read `.git`.
    """
    lock_file = location.shared / "lock"
    with ExitStack() as held:
        if not lock_file.exists():
            # A writer that cannot create the file has only this folder to lock, so one that can
            # must wait for it too. Windows and NFS lock no folder, and go on without.
            with suppress(OSError):
                folder = location.common_git_dir or location.root
                held.enter_context(disk.locked_read_only(folder, patient=patient))
        try:
            held.enter_context(disk.locked(lock_file, patient=patient))
            is_state_writable = True
        except OSError as error:
            if error.errno not in _READ_ONLY:
                raise
            is_state_writable = False
        if not is_state_writable and lock_file.exists():
            held.enter_context(disk.locked_read_only(lock_file, patient=patient))
        yield is_state_writable
