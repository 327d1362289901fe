"""Reading rules, failures and knowledge from the index."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple, cast

import msgspec

from akinator.model import ids
from akinator.model.documents import ENDED_STATUSES, Document, Failure, Knowledge, LinkField, Rule
from akinator.store.index import DOCUMENTS, RULES, Index
from akinator.store.listing import Area

AREAS: dict[str, tuple[Area, ...]] = {
    "rule": RULES,
    "failure": ("failures",),
    "knowledge": ("knowledge",),
}
_TARGETS = {"caused": "failure", "introduced_by": "failure"}
_CAN_SUPERSEDE = {"rule": ("active", "superseded", *ENDED_STATUSES), "knowledge": ("accepted",)}
_decode = msgspec.msgpack.Decoder(Document).decode


class Bond(NamedTuple):
    """A link with its end looked up. `targets` holds none for a dangling link, and several for an ambiguous one."""

    source: str
    field: LinkField
    ref: str
    targets: list[str]
    file: str
    line: int

    @property
    def target(self) -> str | None:
        return self.targets[0] if len(self.targets) == 1 else None


class Documents:
    """Records come with today's standing, in id order."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._successors: dict[str, tuple[str, dict[str, tuple[str, ...]]]] = {}

    def rules(self, status: str | None = None) -> list[Rule]:
        """All rules, or those whose file declares a status."""
        self._index.need_all_guides()
        return cast(list[Rule], self._select("rule", "status = ifnull(?, status)", status))

    def failures(self) -> list[Failure]:
        return cast(list[Failure], self._select("failure"))

    def knowledge(self, status: str | None = None) -> list[Knowledge]:
        """All knowledge, or that whose file declares a status."""
        return cast(
            list[Knowledge], self._select("knowledge", "status = ifnull(?, status)", status)
        )

    def rules_for(self, paths: Sequence[str]) -> list[Rule]:
        """The rules, of any status, whose scope takes in one of these root-relative paths."""
        self._index.need_guides_near(paths)
        return [
            rule for rule in cast(list[Rule], self._governing("rule", paths)) if not rule.on_request
        ]

    def knowledge_for(self, paths: Sequence[str]) -> list[Knowledge]:
        return cast(list[Knowledge], self._governing("knowledge", paths))

    def _governing(self, record_type: str, paths: Sequence[str]) -> list[Any]:
        from akinator.formats.scope import globs

        above = {
            "",
            *paths,
            *(folder.as_posix() for path in paths for folder in PurePosixPath(path).parents),
        }
        near = "SELECT file FROM scopes WHERE type = ?1 AND prefix IN (SELECT value FROM json_each(?2))"
        candidates: list[Any] = self._select(record_type, f"file IN ({near})", as_json(above))
        return [it for it in candidates if any(globs.matches(it.scope, path) for path in paths)]

    def with_ids(self, record_type: str, record_ids: Iterable[str]) -> list[Document]:
        return self._select(
            record_type, "id IN (SELECT value FROM json_each(?2))", as_json(record_ids)
        )

    def ids(self, record_type: str) -> list[str]:
        self._index.need(*AREAS[record_type])
        return [
            row[0]
            for row in self._index.query(
                "SELECT id FROM docs WHERE type = ? ORDER BY sort", record_type
            )
        ]

    def ids_with_status(self, statuses: Iterable[str]) -> set[str]:
        self._index.need(*DOCUMENTS)
        sql = "SELECT id FROM docs WHERE status IN (SELECT value FROM json_each(?))"
        return {row[0] for row in self._index.query(sql, as_json(statuses))}

    def text(self, document: Document) -> str:
        """The whole file."""
        sql = """SELECT whole FROM docs JOIN files ON n = file JOIN doc_words ON doc_words.rowid = n
                 WHERE id = ? AND path = ?"""
        return str(self._index.query(sql, document.id, document.file)[0][0])

    def _select(self, record_type: str, condition: str = "", *parameters: object) -> list[Document]:
        self._index.need(*AREAS[record_type])
        where = (
            f"+type = ?1 AND {condition}"
            if " IN " in condition
            else f"type = ?1 AND {condition or 1}"
        )
        rows = self._index.query(
            f"SELECT data FROM docs WHERE {where} ORDER BY sort", record_type, *parameters
        )
        found: list[Document] = [_decode(row[0]) for row in rows]
        successors = self.successors(record_type) if found and record_type != "failure" else {}
        return [_superseded(it, successors[it.id]) if it.id in successors else it for it in found]

    def matching(self, record_type: str, typed: str) -> list[str]:
        """The id of each file that a typed name could mean: by id, else by alias, else by a failure's prefix."""
        self._index.need(*AREAS[record_type])
        query = self._index.query
        exact = typed if record_type == "knowledge" else ids.qualified(record_type, typed)
        if rows := query("SELECT id FROM docs WHERE id = ? AND type = ?", exact, record_type):
            return [row[0] for row in rows]
        name = ids.qualified(record_type, typed.replace("\\", "/").removeprefix("./").lower())
        for alias in (name, re.sub(r"(/|adr-)0+(\d+)$", r"\1\2", name)):
            if rows := query(
                "SELECT id FROM aliases JOIN docs USING (file) WHERE name = ? ORDER BY sort", alias
            ):
                return [row[0] for row in rows]
        if record_type != "failure" or name == "failure/":
            return []
        prefixed = "SELECT file FROM aliases WHERE name >= ?1 AND name < ?1 || char(1114111)"
        sql = f"SELECT id FROM docs WHERE file IN ({prefixed}) AND instr(lower(id), ?1) = 1 ORDER BY sort"
        return [row[0] for row in query(sql, name)]

    def bonds(self, record_type: str, *fields: LinkField) -> list[Bond]:
        """Every such link from the records of a type."""
        sql = """SELECT source, ref, path, line, (SELECT count(*) FROM docs WHERE id = ref)
                 FROM links JOIN files ON n = file WHERE field = ? AND type = ? ORDER BY path, line, links.rowid"""
        found = []
        for field in fields:
            self._index.need(*AREAS[record_type], *AREAS[_TARGETS.get(field, record_type)])
            self._index.need(*DOCUMENTS if field == "evidence" else ())
            for source, ref, path, line, exact in self._index.query(sql, field, record_type):
                targets = [ref] * exact or self.resolve(source, record_type, field, ref)
                found.append(Bond(source, field, ref, targets, path, line))
        return found

    def resolve(self, source: str, record_type: str, field: LinkField, ref: str) -> list[str]:
        """What one item of a field could mean. Evidence and problems may be in the log, so they stay as written."""
        if field not in ("evidence", "problem"):
            return self._beside(source, ref) or self.matching(_TARGETS.get(field, record_type), ref)
        if _is_log_id(ref):
            return [ref]
        return next(filter(None, (self.matching(it, ref) for it in AREAS)), [ref])

    def _beside(self, source: str, ref: str) -> list[str]:
        """In an ADR, a bare number means the ADR of that number in the same folder."""
        folder = posixpath.dirname(source.removeprefix("rule/"))
        return (
            self.matching("rule", f"{folder}/{ids.short(ref)}")
            if folder and ids.short(ref).isdigit()
            else []
        )

    def supersessions(self, record_type: str) -> list[tuple[str, str]]:
        """Each (old, new) that either end declares, whether or not the new one is in force yet."""
        bonds = self.bonds(record_type, "supersedes", "superseded_by")
        pairs = [
            (it.target, it.source) if it.field == "supersedes" else (it.source, it.target)
            for it in bonds
        ]
        return list(dict.fromkeys((old, new) for old, new in pairs if old and new))

    def successors(self, record_type: str) -> dict[str, tuple[str, ...]]:
        """What supersedes each superseded record. A draft supersedes nothing."""
        version = self._index.need(*AREAS[record_type])
        if self._successors.get(record_type, ("",))[0] != version:
            pairs = self.supersessions(record_type)
            sql = "SELECT id, status FROM docs WHERE id IN (SELECT value FROM json_each(?))"
            statuses = dict(self._index.query(sql, as_json(new for _, new in pairs)))
            found: dict[str, tuple[str, ...]] = {}
            for old, new in pairs:
                if statuses.get(new) in _CAN_SUPERSEDE[record_type]:
                    found[old] = (*found.get(old, ()), new)
            self._successors[record_type] = (version, found)
        return self._successors[record_type][1]


def as_json(values: Iterable[object]) -> str:
    """A list as one SQL parameter, for `json_each`."""
    return msgspec.json.encode(list(values)).decode()


def _is_log_id(ref: str) -> bool:
    return len(ref) <= 20 and ref[:2] in ("o-", "p-", "d-", "a-") and ref[2:].isalnum()


def _superseded(document: Document, successors: tuple[str, ...]) -> Document:
    assert not isinstance(document, Failure)
    status = "superseded" if document.in_force else document.status
    return msgspec.structs.replace(document, status=status, successors=successors)
