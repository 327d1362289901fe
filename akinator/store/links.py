"""Which record a typed name or a link means, and which records supersede which."""

import posixpath
import re
from typing import NamedTuple

from akinator.model import ids
from akinator.model.documents import ENDED_STATUSES, LinkField
from akinator.store.areas import Area
from akinator.store.index import DOCUMENTS, RULES, Index
from akinator.store.merges import Merges
from akinator.store.schema import as_json

# The areas whose files hold each type of record.
AREAS: dict[str, tuple[Area, ...]] = {
    "rule": RULES,
    "failure": ("failures",),
    "knowledge": ("knowledge",),
}
# The type that a field names, where that is not the type of its own record.
_TARGET_TYPES = {"caused": "failure", "introduced_by": "failure"}
# The statuses of a record that is in force, or once was. A draft supersedes nothing.
_CAN_SUPERSEDE = {"rule": ("active", "superseded", *ENDED_STATUSES), "knowledge": ("accepted",)}
_LOG_ID_PREFIXES = ("o-", "p-", "d-", "a-")
_LONGEST_LOG_ID = 20


class Supersession(NamedTuple):
    old: str
    new: str


class ResolvedLink(NamedTuple):
    """A link with its end looked up. A dangling one has no `targets`, an ambiguous one several."""

    source: str
    field: LinkField
    ref: str
    targets: list[str]
    file: str
    line: int

    @property
    def target(self) -> str | None:
        """The id that the link names, if it names exactly one."""
        return self.targets[0] if len(self.targets) == 1 else None

    @property
    def supersession(self) -> Supersession | None:
        """What the link says, if it is a `supersedes` or `superseded_by` with one target."""
        if self.target and self.field == "supersedes":
            return Supersession(old=self.target, new=self.source)
        if self.target and self.field == "superseded_by":
            return Supersession(old=self.source, new=self.target)
        return None


class _Successors(NamedTuple):
    """The successors of each superseded record, as of one version of the index."""

    version: str
    by_id: dict[str, tuple[str, ...]]


class Links:
    """The part of `Documents` that looks ids up, and decodes no record."""

    def __init__(self, index: Index, merges: Merges) -> None:
        self.merges = merges
        self._index = index
        self._successors: dict[str, _Successors] = {}

    def matching(self, record_type: str, typed: str) -> list[str]:
        """Return the id of each record that a name could mean. A merged failure gives way."""
        return self.merges.applied_to(self._matching_files(record_type, typed))

    def _matching_files(self, record_type: str, typed: str) -> list[str]:
        """Return the id of each file that a typed name could mean.

        An id wins over an alias, and an alias over the start of a failure's id.
        """
        self._index.need(*AREAS[record_type])
        full_id = typed if record_type == "knowledge" else ids.qualified(record_type, typed)
        by_id = "SELECT id FROM docs WHERE id = ? AND type = ?"
        if found := self._column(by_id, full_id, record_type):
            return found

        name = ids.qualified(record_type, typed.replace("\\", "/").removeprefix("./").lower())
        without_zeros = re.sub(r"(/|adr-)0+(\d+)$", r"\1\2", name)
        by_alias = "SELECT id FROM aliases JOIN docs USING (file) WHERE name = ? ORDER BY sort"
        for alias in (name, without_zeros):
            if found := self._column(by_alias, alias):
                return found

        if record_type != "failure" or name == "failure/":
            return []
        # Unlike LIKE, a range up to the last character of Unicode can use the index.
        by_prefix = """
            SELECT id FROM docs WHERE instr(lower(id), ?1) = 1 AND file IN (
                SELECT file FROM aliases WHERE name >= ?1 AND name < ?1 || char(0x10FFFF))
            ORDER BY sort"""
        return self._column(by_prefix, name)

    def links(self, record_type: str, *fields: LinkField) -> list[ResolvedLink]:
        """Return every link in these fields of the records of a type."""
        sql = """SELECT source, ref, path, line, (SELECT count(*) FROM docs WHERE id = ref)
                 FROM links JOIN files ON n = file WHERE field = ? AND type = ?
                 ORDER BY path, line, links.rowid"""
        links = []
        for field in fields:
            self._index.need(*AREAS[record_type], *AREAS[_TARGET_TYPES.get(field, record_type)])
            if field == "evidence":
                self._index.need(*DOCUMENTS)
            for source, ref, path, line, exact_count in self._index.query(sql, field, record_type):
                targets = [ref] * exact_count or self.resolve(source, record_type, field, ref)
                if field != "merged_into":
                    targets = self.merges.applied_to(targets)
                links.append(ResolvedLink(source, field, ref, targets, path, line))
        return links

    def resolve(self, source: str, record_type: str, field: LinkField, ref: str) -> list[str]:
        """Return the ids that one item in a field of the record `source` could mean."""
        if field == "merged_into":
            return self._matching_files("failure", ref)
        if field not in ("evidence", "problem"):
            target_type = _TARGET_TYPES.get(field, record_type)
            return self._numbered_beside(source, ref) or self.matching(target_type, ref)
        if not _is_log_id(ref):
            for target_type in AREAS:
                if found := self.matching(target_type, ref):
                    return found
        # Evidence and problems may be in the log, which is not read here.
        return [ref]

    def supersessions(self, record_type: str) -> list[Supersession]:
        """Return each one that either end declares, whether or not the new record is in force."""
        links = self.links(record_type, "supersedes", "superseded_by")
        # "Supersedes 3" ends nothing where record 3 itself says "partly superseded by" that one.
        in_part = self.links(record_type, "partly_superseded_by")
        limited = {(link.source, link.target) for link in in_part}
        declared = [
            link.supersession
            for link in links
            if link.field == "superseded_by" or (link.target, link.source) not in limited
        ]
        return list(dict.fromkeys(filter(None, declared)))

    def successors(self, record_type: str) -> dict[str, tuple[str, ...]]:
        """Return the ids of the successors of each superseded record."""
        version = self._index.need(*AREAS[record_type])
        known = self._successors.get(record_type)
        if known is None or known.version != version:
            known = _Successors(version, self._find_successors(record_type))
            self._successors[record_type] = known
        return known.by_id

    def _find_successors(self, record_type: str) -> dict[str, tuple[str, ...]]:
        supersessions = self.supersessions(record_type)
        sql = "SELECT id, status FROM docs WHERE id IN (SELECT value FROM json_each(?))"
        statuses = dict(self._index.query(sql, as_json(new for _, new in supersessions)))
        successors: dict[str, tuple[str, ...]] = {}
        for old, new in supersessions:
            if statuses.get(new) in _CAN_SUPERSEDE[record_type]:
                successors[old] = (*successors.get(old, ()), new)
        return successors

    def _numbered_beside(self, source: str, ref: str) -> list[str]:
        """Return the ADR in the folder of `source` that a bare number means, if there is one."""
        folder = posixpath.dirname(source.removeprefix("rule/"))
        number = ids.short(ref)
        if not folder or not number.isdigit():
            return []
        return self.matching("rule", f"{folder}/{number}")

    def _column(self, sql: str, *parameters: object) -> list[str]:
        return [value for (value,) in self._index.query(sql, *parameters)]


def _is_log_id(ref: str) -> bool:
    if len(ref) > _LONGEST_LOG_ID or not ref.startswith(_LOG_ID_PREFIXES):
        return False
    return ref.partition("-")[2].isalnum()
