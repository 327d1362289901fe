"""Reading a fleet's files of events, and keeping only what the ledger wants of them."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from akinator.model.errors import Refusal
from akinator.model.results import counted
from akinator.playbook.fleet.events import AuditEvent, CountEvent, SuspensionEvent, read_event
from akinator.playbook.situations import name_of, time_of

_LONGEST_LINE = 1024 * 1024


class FleetReports:
    """The audits, the routers' own suspensions, and the highest total of each series."""

    def __init__(self) -> None:
        self.audits: list[AuditEvent] = []
        self.suspensions: list[SuspensionEvent] = []
        self.counts: dict[tuple[str, int, str], CountEvent] = {}
        self._events = 0
        self._bad_lines = 0
        self._first_refusal: Refusal | None = None

    def read(self, stream: BinaryIO, file: str) -> None:
        """Take in a file's events. A bad line must not keep a suspension from the ledger."""
        lines = iter(partial(stream.readline, _LONGEST_LINE), b"")
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                self._take(line)
                self._events += 1
            except Refusal as refusal:
                refusal.file = file
                refusal.line = number
                self._first_refusal = self._first_refusal or refusal
                self._bad_lines += 1

    def require_events(self) -> None:
        """Raise Refusal if every line was bad, as in a file of another kind."""
        if self._first_refusal and not self._events:
            raise self._first_refusal

    def notes(self) -> Iterator[str]:
        if first := self._first_refusal:
            skipped = counted(self._bad_lines, "line")
            yield f"Skipped {skipped}, such as {first.file}:{first.line}: {first.cause}."

    def _take(self, line: bytes) -> None:
        event = read_event(line)
        if isinstance(event, CountEvent):
            self._take_count(event)
        if isinstance(event, AuditEvent):
            # These go into the log as they are, so they are checked as a situation's would be.
            name_of(event.entity, "entity")
            name_of(event.situation_id, "situation_id")
            time_of(event.at, "at")
            self.audits.append(event)
        # One without a term is a person's, who suspends the ledger's rule with a command.
        elif isinstance(event, SuspensionEvent) and event.term:
            self.suspensions.append(event)

    def _take_count(self, count: CountEvent) -> None:
        if count.audits > count.fires:
            raise Refusal("`audits` is more than `fires`", "Correct the line.")
        key = (count.rule, count.version, name_of(count.series, "series"))
        if key not in self.counts or count.fires > self.counts[key].fires:
            self.counts[key] = count


def read_reports(sources: Iterable[str | Path | BinaryIO]) -> FleetReports:
    """Return what these files, folders and streams report, or raise Refusal."""
    reports = FleetReports()
    for source in sources:
        if not isinstance(source, str | Path):
            reports.read(source, "stdin")
            continue
        for path in _files_in(Path(source)):
            with path.open("rb") as stream:
                reports.read(stream, str(path))
    reports.require_events()
    return reports


def _files_in(path: Path) -> list[Path]:
    if not path.exists():
        raise Refusal("there is no such file or folder", "Check the path.", file=str(path))
    if not path.is_dir():
        return [path]
    # Flink hides a file until its checkpoint completes, and a restart may yet take it back.
    return sorted(file for file in path.rglob("[!.]*") if file.is_file())
