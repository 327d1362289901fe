"""The file of events through which standalone routers share their caps, and outlive a restart."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec

from akinator.playbook.fleet.events import FleetEvent
from akinator.store import disk

_encode_lines = msgspec.json.Encoder().encode_lines


class Journal:
    """One router's place in the file. Every other method is to be called within a `turn`.

    :ivar lines_read: How many lines it has read or written.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock_file = path.with_name(f"{path.name}.lock")
        self.lines_read = 0
        self._inode = 0
        self._offset = 0
        self._is_mid_line = False

    def turn(self) -> AbstractContextManager[None]:
        """Return the lock under which a router reads the others' events, and adds its own."""
        return disk.locked(self._lock_file)

    def was_replaced(self) -> bool:
        """Return whether the file no longer holds what was read from it."""
        if not self._offset:
            return False
        now = disk.stamp(self.path)
        return now is None or now.inode != self._inode or now.size < self._offset

    def new_lines(self) -> Iterator[bytes]:
        """Yield the lines that the file has gained, without the empty ones."""
        now = disk.stamp(self.path)
        if now is None or now.size == self._offset:
            return
        self._inode = now.inode
        with self.path.open("rb") as stream:
            stream.seek(self._offset)
            for line in stream:
                self._offset += len(line)
                self._is_mid_line = not line.endswith(b"\n")
                self.lines_read += not self._is_mid_line
                if line.strip():
                    yield line

    def append(self, events: Sequence[FleetEvent]) -> None:
        """Write all of the events, or none."""
        content = _encode_lines(events)
        # A writer that was killed may have left half a line, which must not spoil the next.
        if self._is_mid_line:
            content = b"\n" + content
        disk.append(self.path, content, durable=False)
        self._inode = self.path.stat().st_ino
        self._offset += len(content)
        self._is_mid_line = False
        self.lines_read += content.count(b"\n")
