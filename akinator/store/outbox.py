"""The outbox keeps the records of work that may never be merged, until the default branch holds them."""

from collections.abc import Iterable
from pathlib import Path

from akinator.model.entries import Entry
from akinator.store import disk
from akinator.store.documents import as_json
from akinator.store.git import Git
from akinator.store.log import Log, decode_entry

_IN_OUTBOX = "entries.file IN (SELECT n FROM files WHERE area = 'outbox')"
_TWINS_IN_TREE = """entries twin CROSS JOIN files ON files.n = twin.file
                    WHERE twin.id = entries.id AND twin.data = entries.data AND area = 'log'"""


def cited_by(entry: Entry) -> list[str]:
    """The ids that a line cannot be understood without."""
    own = entry.id if entry.op == "set" else ""
    return [it for it in (own, *entry.refs, *entry.knowledge, entry.decision) if it]


def lacking(log: Log, record_ids: Iterable[str] | None = None) -> list[bytes]:
    """The outbox's lines that this tree lacks: all of them, or those of some records and of what they cite."""
    if record_ids is None:
        return _lacking(log, _IN_OUTBOX)
    lines: list[bytes] = []
    seen: set[str] = set()
    wanted = set(record_ids)
    while wanted:
        seen |= wanted
        found = _lacking(
            log, f"id IN (SELECT value FROM json_each(?)) AND +{_IN_OUTBOX}", as_json(wanted)
        )
        lines = found + lines
        wanted = {cited for line in found for cited in cited_by(decode_entry(line))} - seen
    return lines


def _lacking(log: Log, condition: str, *parameters: object) -> list[bytes]:
    sql = f"SELECT data FROM entries WHERE {condition} AND NOT EXISTS (SELECT 1 FROM {_TWINS_IN_TREE}) ORDER BY +at, n"
    return list(dict.fromkeys(row[0].encode() for row in log.query(sql, *parameters)))


def release(log: Log, git: Git) -> int:
    """Let go of the lines that the default branch holds, and count them. The caller holds the lock."""
    sql = f"SELECT (SELECT json_group_array(path) FROM {_TWINS_IN_TREE}) AS paths FROM entries WHERE {_IN_OUTBOX}"
    paths = [row[0] for row in log.query(f"SELECT DISTINCT value FROM ({sql}), json_each(paths)")]
    branches = git.default_branches() if paths else []
    held = (
        set.intersection(*(git.lines_at(branch, paths) for branch in branches))
        if branches
        else set()
    )
    released = 0
    for (name,) in log.query("SELECT path FROM files WHERE area = 'outbox'"):
        content = Path(name).read_bytes()
        lines = content.splitlines()
        is_torn = not content.endswith((b"\n", b"}"))  # by a crash, before its id was printed
        kept = [line for line in (lines[:-1] if is_torn else lines) if line not in held]
        released += sum(line in held for line in lines)
        if not kept:
            Path(name).unlink()
        elif len(kept) < len(lines):
            disk.replace(Path(name), b"\n".join(kept) + b"\n")
    return released
