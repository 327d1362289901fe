"""One open ledger, with who is using it and when. Every operation takes it as first argument."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from akinator.formats.new_text import redacted_entry
from akinator.model import ids
from akinator.model.entries import FORMAT_VERSION, Entry, Role
from akinator.model.errors import Fault, Refusal
from akinator.model.times import parse_time, stamp
from akinator.store.areas import Area
from akinator.store.connection import ATTEMPTS, FAILURES, index_fault
from akinator.store.documents import Documents
from akinator.store.git import Git
from akinator.store.index import Index
from akinator.store.listing import Lister
from akinator.store.location import Location, locate
from akinator.store.log import Log
from akinator.store.records import Records
from akinator.store.refresh import Progress
from akinator.store.roles import default_role
from akinator.store.settings import read_config

if TYPE_CHECKING:
    from akinator.store.writer import Writer

T = TypeVar("T")


class Context:
    """Read through `docs`, `log` and `records`, and write through `write`."""

    def __init__(
        self,
        root: str | Path | Location | None = None,
        *,
        role: str | None = None,
        now: str | datetime | None = None,
        patient: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.location = root if isinstance(root, Location) else locate(root)
        self.root = self.location.root
        self.role = _role(role or default_role(self.location))
        moment = now or os.environ.get("AKINATOR_NOW")
        self.fixed_time = parse_time(str(moment)) if moment else None
        self.config = read_config(self.location)
        self.git = Git(self.location)
        lister = Lister(self.location, self.config, self.git)
        self.index = Index(self.location, lister, patient=patient, progress=progress)
        self.docs = Documents(self.index)
        self.log = Log(self.index)
        self.records = Records(self.docs, self.log, self.location)
        self._writer: Writer | None = None
        self._by = ""

    def reload(self, *, keep: Collection[Area] = ()) -> None:
        """Forget what was known of the files and the user, as each operation does first.

        :param keep: Areas whose last check is to stand, unless the settings have changed.
        """
        self._reload_config()
        self.git.lacked_history = False
        # No other writer can run during a batch. Listing the files again for each of its calls
        # would make a large one quadratic.
        if self._writer and self._writer.is_batch:
            return
        self.index.expire(keep=keep)
        self._by = ""
        if self.location.has_unfinished_batch():
            # Taking the lock waits for that batch, or takes back one that was killed. A reader
            # that cannot do so still gets its answer.
            with suppress(OSError, Fault), self.write.change():
                pass

    def _reload_config(self) -> None:
        config = read_config(self.location)
        if config != self.config:
            self.config = config
            self.index.lister = Lister(self.location, config, self.git)
            self.index.expire()

    def retrying(self, call: Callable[[], T]) -> T:
        """Outlive a broken index by calling again, unless the call has already written."""
        for _ in range(ATTEMPTS):
            landings_before = self._landings()
            try:
                return call()
            except FAILURES as error:
                trouble = error
                if not self.index.recover(error) or self._landings() > landings_before:
                    break
        raise index_fault(trouble) from trouble

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Make all operations in the block one change."""
        self.reload()
        with self.write.batch():
            yield
            # Landing reads the index, and the block cannot be run again if that fails.
            self.retrying(self.write.check)
        # A batch has no result to carry these.
        for note in self.write.notes:
            import logging

            logging.getLogger("akinator").warning(note)

    @property
    def write(self) -> "Writer":
        """The writer, which commands that only read never import."""
        if self._writer is None:
            from akinator.store.writer import Writer

            self._writer = Writer(
                self.location,
                self.git,
                self.index,
                role=self.role,
                config=lambda: self.config,
                reload_config=self._reload_config,
                now=self.now,
            )
        return self._writer

    def _landings(self) -> int:
        return self._writer.landings if self._writer else 0

    @property
    def by(self) -> str:
        """Who is writing."""
        self._by = (
            self._by
            or os.environ.get("AKINATOR_BY")
            or os.environ.get("GIT_AUTHOR_NAME")
            or self.git.user()
            or os.environ.get("USER")
            or os.environ.get("USERNAME")
            or "?"
        )
        return self._by

    @by.setter
    def by(self, name: str) -> None:
        self._by = name

    def now(self) -> datetime:
        """Return the time that the ledger was told to act at, or else the clock's."""
        return self.fixed_time or datetime.now(UTC)

    def entry(self, record_type: str, **fields: Any) -> Entry:
        """Return a new log line, stamped, with its free text redacted.

        Empty fields are left out. `op`, `id` and `at` may be given.
        """
        defaults = {"op": "new", "id": ids.new_id(record_type), "at": stamp(self.now())}
        given = {name: value for name, value in fields.items() if value}
        values: dict[str, Any] = defaults | given
        entry = Entry(
            v=FORMAT_VERSION, type=record_type, by=self.by, role=self.role.value, **values
        )
        return redacted_entry(entry)

    def amendment(self, entry: Entry, **fields: Any) -> Entry:
        """Return a line that changes a record's fields."""
        seq = self.log.next_seq(entry.id)
        return self.entry(entry.type, op="set", id=entry.id, seq=seq, **fields)

    def ruling(
        self, decision_class: str, what: str, targets: Sequence[str], **fields: Any
    ) -> Entry:
        """Return a decision about the ledger's own records, such as a change of status."""
        self.require_supervisor(f"record this {decision_class} decision")
        if decision_class in self.config.guarded and self.role != Role.OWNER:
            raise Refusal(
                f"akinator.toml guards {decision_class} decisions", "Ask the owner to run this."
            )
        return self.entry("decision", cls=decision_class, what=what, refs=tuple(targets), **fields)

    def require_supervisor(self, action: str) -> None:
        """Raise Refusal if the role is worker. `action` completes "a worker may not"."""
        if self.role == Role.WORKER:
            raise Refusal(
                f"a worker may not {action}",
                "A worker reads, observes, starts work, reports and proposes; "
                "ask a supervisor for the rest.",
            )


def _role(name: str) -> Role:
    try:
        return Role(name.strip().lower())
    except ValueError:
        raise Refusal(f"there is no role {name!r}", "Use owner, supervisor or worker.") from None
