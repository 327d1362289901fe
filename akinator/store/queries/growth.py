"""What the log has gained since an earlier look.

A result that is kept in the index uses this to catch up, instead of being worked out again.
"""

from collections.abc import Iterator

import msgspec

from akinator.model.entries import Entry
from akinator.store.log import Log, decode_entry
from akinator.store.schema import as_json

_MOST_ROWS_TO_CATCH_UP = 50_000
# The `+` makes SQLite walk the new rows by their number, and not a whole index of kinds.
_NEW_RECORDS = "entries WHERE n > ? AND +live"


class LogMark(msgspec.Struct, frozen=True):
    """How far the log had been read: its last row, and how many files the rows came from."""

    row: int = 0
    files: int = 0


class Growth:
    """The log as it is now, to be compared with an earlier mark."""

    def __init__(self, log: Log) -> None:
        self._log = log
        [(last_row,)] = log.query("SELECT ifnull(max(n), 0) FROM entries")
        self.mark = LogMark(last_row, self._files_begun_by(last_row))

    def only_grew(self, since: LogMark) -> bool:
        """Whether every line that was there still is, and not too many came since."""
        if not 0 <= self.mark.row - since.row <= _MOST_ROWS_TO_CATCH_UP:
            return False
        # A file that did more than grow is read anew under new numbers, so it leaves this count.
        return self._files_begun_by(since.row) == since.files

    def gained(self, since: LogMark, *kinds: str) -> list[Entry]:
        """Return the records of these kinds that are new or have changed."""
        sql = f"SELECT data FROM {_NEW_RECORDS} AND +kind IN (SELECT value FROM json_each(?))"
        return [decode_entry(data) for (data,) in self._log.query(sql, since.row, as_json(kinds))]

    def gained_draws(self, since: LogMark) -> bool:
        """Whether a start that was drawn for may be among the new records."""
        sql = f"""SELECT 1 FROM {_NEW_RECORDS}
                  AND +kind = 'start' AND instr(data, '"trial"') LIMIT 1"""
        return bool(self._log.query(sql, since.row))

    def gained_decisions(self, since: LogMark) -> Iterator[Entry]:
        """Yield the new or changed decisions that rest on something."""
        sql = f"""SELECT data FROM {_NEW_RECORDS}
                  AND +type = 'decision' AND instr(data, '"knowledge"')"""
        return (decode_entry(data) for (data,) in self._log.query(sql, since.row))

    def _files_begun_by(self, row: int) -> int:
        sql = """SELECT count(*) FROM files WHERE area IN ('log', 'outbox')
                 AND (SELECT min(entries.n) FROM entries WHERE file = files.n) <= ?"""
        [(count,)] = self._log.query(sql, row)
        return int(count)
