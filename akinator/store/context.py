"""One open ledger, with who is using it and when. Every operation takes this as its first argument."""

import os
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from akinator.formats.new_text import fresh_entry
from akinator.model import ids
from akinator.model.entries import FORMAT_VERSION, Entry, Role
from akinator.model.errors import Refusal
from akinator.model.times import parse_time, stamp
from akinator.store.documents import Documents
from akinator.store.git import Git
from akinator.store.index import ATTEMPTS, FAILURES, Index, index_fault
from akinator.store.listing import Lister
from akinator.store.location import Place, locate
from akinator.store.log import Log
from akinator.store.records import Records
from akinator.store.refresh import Progress
from akinator.store.settings import read_config

if TYPE_CHECKING:
    from akinator.store.writer import Writer

T = TypeVar("T")


class Context:
    def __init__(
        self,
        root: str | Path | Place | None = None,
        *,
        role: str | None = None,
        now: str | datetime | None = None,
        patient: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.place = root if isinstance(root, Place) else locate(root)
        self.root = self.place.root
        self.role = _role(role or os.environ.get("AKINATOR_ROLE") or Role.SUPERVISOR)
        moment = now or os.environ.get("AKINATOR_NOW")
        self.fixed_time = parse_time(str(moment)) if moment else None
        self.config = read_config(self.place)
        self.git = Git(self.place)
        self.index = Index(
            self.place,
            Lister(self.place, self.config, self.git),
            patient=patient,
            progress=progress,
        )
        self.docs = Documents(self.index)
        self.log = Log(self.index)
        self.records = Records(self.docs, self.log)
        self._writer: Writer | None = None

    def reload(self) -> None:
        """Forget what was known of the files and the user, as each operation does before it begins."""
        self.index.expire()
        self.__dict__.pop("by", None)
        if (config := read_config(self.place)) != self.config:
            self.config = config
            self.index.lister = Lister(self.place, config, self.git)
            if self._writer:  # it is kept, since it may hold the lock and staged writes
                self._writer._config = config

    def retrying(self, call: Callable[[], T]) -> T:
        """Outlive a broken index by calling again, unless the call has already written something."""
        for _ in range(ATTEMPTS):
            writes_before = self._writes_made()
            try:
                return call()
            except FAILURES as error:
                trouble = error
                if not self.index.recover(error) or self._writes_made() > writes_before:
                    break
        raise index_fault(trouble) from trouble

    @property
    def write(self) -> "Writer":
        if self._writer is None:
            from akinator.store.writer import Writer

            self._writer = Writer(self.place, self.config, self.git, self.index, self.now)
        return self._writer

    def _writes_made(self) -> int:
        return self._writer.count if self._writer else 0

    @cached_property
    def by(self) -> str:
        """Who is writing."""
        env = os.environ.get
        return (
            env("AKINATOR_BY")
            or env("GIT_AUTHOR_NAME")
            or self.git.user()
            or env("USER")
            or env("USERNAME")
            or "?"
        )

    def now(self) -> datetime:
        return self.fixed_time or datetime.now(UTC)

    def entry(self, record_type: str, **fields: Any) -> Entry:
        """A new log line, stamped, with its free text redacted. `id` and `at` may be given."""
        stamps = {"op": "new", "id": ids.new_id(record_type), "at": stamp(self.now())}
        given: dict[str, Any] = stamps | {name: value for name, value in fields.items() if value}
        return fresh_entry(
            Entry(v=FORMAT_VERSION, type=record_type, by=self.by, role=self.role.value, **given)
        )

    def amendment(self, entry: Entry, **fields: Any) -> Entry:
        """A line that changes a record's fields."""
        return self.entry(
            entry.type, op="set", id=entry.id, seq=self.log.next_seq(entry.id), **fields
        )

    def ruling(
        self, decision_class: str, what: str, targets: Sequence[str], **fields: Any
    ) -> Entry:
        """A decision of the ledger's own about its records, such as a change of status."""
        self.require_supervisor(f"record this {decision_class} decision")
        if decision_class in self.config.guarded and self.role != Role.OWNER:
            raise Refusal(
                f"akinator.toml guards {decision_class} decisions", "Ask the owner to run this."
            )
        return self.entry("decision", cls=decision_class, what=what, refs=tuple(targets), **fields)

    def require_supervisor(self, action: str) -> None:
        if self.role == Role.WORKER:
            raise Refusal(
                f"a worker may not {action}",
                "A worker reads, observes, starts work, reports and proposes; ask a supervisor for the rest.",
            )


def _role(name: str) -> Role:
    try:
        return Role(name.strip().lower())
    except ValueError:
        raise Refusal(f"there is no role {name!r}", "Use owner, supervisor or worker.") from None
