"""The outbox: the lines of work that may never be merged, until the default branch has them."""

from collections.abc import Iterable, Set
from pathlib import Path

from akinator.model.entries import Entry
from akinator.store import disk
from akinator.store.appender import as_content
from akinator.store.git import Git
from akinator.store.location import state_folders_in
from akinator.store.log import Log, decode_entry
from akinator.store.schema import as_json
from akinator.store.workspace import Workspace

_IN_OUTBOX = "entries.file IN (SELECT n FROM files WHERE area = 'outbox')"
_TWINS_IN_TREE = """entries twin CROSS JOIN files ON files.n = twin.file
                    WHERE twin.id = entries.id AND twin.data = entries.data AND area = 'log'"""


def cited_by(entry: Entry) -> tuple[str, ...]:
    """Return the ids that a line cannot be understood without."""
    cited = [*entry.refs, *entry.knowledge]
    if entry.op == "set":
        cited.append(entry.id)
    if entry.decision:
        cited.append(entry.decision)
    return tuple(cited)


def lacking(log: Log) -> list[bytes]:
    """Return the outbox's lines that this tree lacks, oldest first."""
    return _lacking(log, _IN_OUTBOX)


def lacking_of(log: Log, record_ids: Iterable[str]) -> list[bytes]:
    """Return the lines of these records that only the outbox holds."""
    condition = f"id IN (SELECT value FROM json_each(?)) AND +{_IN_OUTBOX}"
    return _lacking(log, condition, as_json(record_ids))


def lacking_behind(log: Log, record_ids: Iterable[str]) -> list[bytes]:
    """Return the lacking lines of these records and of all that they cite, the cited first."""
    lines: list[bytes] = []
    seen: set[str] = set()
    wanted = set(record_ids)
    while wanted:
        seen |= wanted
        found = lacking_of(log, wanted)
        lines = found + lines
        wanted = {cited for line in found for cited in cited_by(decode_entry(line))} - seen
    return lines


def _lacking(log: Log, condition: str, *parameters: object) -> list[bytes]:
    sql = f"""SELECT data FROM entries WHERE {condition}
              AND NOT EXISTS (SELECT 1 FROM {_TWINS_IN_TREE}) ORDER BY +at, n"""
    return list(dict.fromkeys(data.encode() for (data,) in log.query(sql, *parameters)))


def on_default_branch(log: Log, git: Git) -> set[bytes]:
    """Return the outbox's lines that the default branch holds, both here and on `origin`."""
    twins = f"""SELECT (SELECT json_group_array(path) FROM {_TWINS_IN_TREE}) AS paths
                FROM entries WHERE {_IN_OUTBOX}"""
    rows = log.query(f"SELECT DISTINCT value FROM ({twins}), json_each(paths)")
    files = [file for (file,) in rows]
    if not files:
        return set()
    held_by_each = [git.lines_at(branch, files) for branch in git.default_branches()]
    if not held_by_each:
        return set()
    waiting = {
        data.encode() for (data,) in log.query(f"SELECT data FROM entries WHERE {_IN_OUTBOX}")
    }
    return waiting.intersection(*held_by_each)


def remove(workspace: Workspace, unwanted: Set[bytes]) -> None:
    """Take these lines out of the outbox, and any torn one. The caller holds the lock."""
    location = workspace.location
    if location.common_git_dir is None:
        return
    for folder in state_folders_in(location.common_git_dir):
        if folder == location.shared:
            _remove_from(workspace, folder, unwanted)
        elif unwanted and _holds_any(folder, unwanted):
            # This is the outbox of the ledger's path before a move, which an old branch still uses.
            with disk.locked(folder / "lock"):
                _remove_from(workspace, folder, unwanted)


def files_in(state_folder: Path) -> list[Path]:
    """Return the files of the outbox in a state folder."""
    return sorted(state_folder.glob("outbox/*.jsonl"))


def _holds_any(state_folder: Path, lines: Set[bytes]) -> bool:
    contents = (disk.read(path) or b"" for path in files_in(state_folder))
    return any(not lines.isdisjoint(content.splitlines()) for content in contents)


def _remove_from(workspace: Workspace, state_folder: Path, unwanted: Set[bytes]) -> None:
    for path in files_in(state_folder):
        content = path.read_bytes()
        lines = content.splitlines()
        whole_lines = lines
        if not content.endswith((b"\n", b"}")):
            # A crash tore it, before its id was printed.
            whole_lines = lines[:-1]
        kept = [line for line in whole_lines if line not in unwanted]
        if not kept:
            path.unlink()
        elif len(kept) < len(lines):
            workspace.store(path, as_content(kept))
