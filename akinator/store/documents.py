"""Reading rules, failures and knowledge from the index."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple, cast

import msgspec

from akinator.model import ids
from akinator.model.documents import ENDED_STATUSES, Document, Failure, Knowledge, LinkField, Rule
from akinator.store.areas import Area
from akinator.store.index import DOCUMENTS, RULES, Index
from akinator.store.merges import Merges
from akinator.store.schema import NO_SCOPE, as_json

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

# Conditions on the `docs` table, in which ?1 is the type. `+type` keeps SQLite from choosing the
# index by type, which would visit every record, where the other condition picks a few.
_WITH_STATUS = "type = ?1 AND status = ifnull(?2, status)"
_WITH_IDS = "+type = ?1 AND id IN (SELECT value FROM json_each(?2))"
_WITH_SCOPE_PREFIX = """+type = ?1 AND file IN (
    SELECT file FROM scopes WHERE type = ?1 AND prefix IN (SELECT value FROM json_each(?2)))"""
_WITH_KEY = "+type = ?1 AND file IN (SELECT file FROM doc_keys WHERE name = ?2)"

_decode = msgspec.msgpack.Decoder(Document).decode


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


class _Decoded(NamedTuple):
    """All the records of one type, as of one version of the index."""

    version: str
    documents: list[Document]


class _Adoptions(NamedTuple):
    """The rules that adoption changes, by their files, as of one version of the index."""

    version: str
    by_file: dict[str, Rule]


class Documents:
    """The Markdown records. They come in id order, with supersession and adoption applied."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._successors: dict[str, _Successors] = {}
        self._decoded: dict[str, _Decoded] = {}
        self._adoptions: _Adoptions | None = None
        self.merges = Merges(index, self)

    def everything(self) -> list[Document]:
        """Return every rule, failure and piece of knowledge."""
        return [*self.rules(), *self.failures(), *self.knowledge()]

    def rules(self, status: str | None = None) -> list[Rule]:
        """Return all rules, or those whose file declares a status."""
        self._index.need_all_guides()
        return cast(list[Rule], self._with_status("rule", status))

    def failures(self) -> list[Failure]:
        return cast(list[Failure], self._with_status("failure", None))

    def knowledge(self, status: str | None = None) -> list[Knowledge]:
        """Return all knowledge, or that whose file declares a status."""
        return cast(list[Knowledge], self._with_status("knowledge", status))

    def rules_for(self, paths: Sequence[str]) -> list[Rule]:
        """Return the rules, of any status, whose scope takes in one of these paths."""
        self._index.need_guides_near(paths)
        rules = cast(list[Rule], self._governing("rule", paths))
        return [rule for rule in rules if not rule.on_request]

    def rules_without_scope(self) -> list[Rule]:
        """Return the rules, of any status, that have no scope. No other rule is decoded."""
        self._index.need_all_guides()
        rules = cast(list[Rule], self._select("rule", _WITH_SCOPE_PREFIX, as_json([NO_SCOPE])))
        # A file may get a scope from those that import it.
        return [rule for rule in rules if not rule.scope]

    def knowledge_without_scope(self) -> list[Knowledge]:
        """Return the knowledge, of any status, that has no scope."""
        found = self._select("knowledge", _WITH_SCOPE_PREFIX, as_json([NO_SCOPE]))
        return cast(list[Knowledge], found)

    def rules_with_adopted_lines(self) -> list[Rule]:
        """Return the rules of the tools' files that have given up a mandate."""
        return [rule for rule in self._changed_by_adoption().values() if rule.given_up]

    def knowledge_for(
        self, paths: Sequence[str], *, unscoped_among: Iterable[str] | None = None
    ) -> list[Knowledge]:
        """Return the knowledge, of any status, whose scope takes in one of these paths.

        :param unscoped_among: If given, the ids of the only records without a scope to return.
            The hook wants few of them, and decoding 5,000 is an eighth of its time.
        """
        if unscoped_among is None:
            return cast(list[Knowledge], self._governing("knowledge", paths))
        found = cast(list[Knowledge], self._governing("knowledge", paths, with_unscoped=False))
        named = cast(list[Knowledge], self.with_ids("knowledge", unscoped_among))
        found += [record for record in named if not record.scope]
        return sorted(found, key=lambda record: ids.natural(record.id))

    def with_ids(self, record_type: str, record_ids: Iterable[str]) -> list[Document]:
        """Return the records of a type that have these full ids."""
        return self._select(record_type, _WITH_IDS, as_json(record_ids))

    def ids(self, record_type: str) -> list[str]:
        self._index.need(*AREAS[record_type])
        return self._column("SELECT id FROM docs WHERE type = ? ORDER BY sort", record_type)

    def ids_with_status(self, statuses: Iterable[str]) -> set[str]:
        """Return the ids of the records, of any type, whose file declares one of the statuses."""
        self._index.need(*DOCUMENTS)
        sql = "SELECT id FROM docs WHERE status IN (SELECT value FROM json_each(?))"
        return set(self._column(sql, as_json(statuses)))

    def text(self, document: Document) -> str:
        """Return the whole of a record's file."""
        sql = """SELECT whole FROM docs JOIN files ON n = file
                 JOIN doc_words ON doc_words.rowid = n WHERE id = ? AND path = ?"""
        return self._column(sql, document.id, document.file)[0]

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

    def _governing(
        self, record_type: str, paths: Sequence[str], *, with_unscoped: bool = True
    ) -> list[Rule | Knowledge]:
        from akinator.formats.scope import globs

        # The index keeps the literal start of each glob, which narrows the search to a few.
        prefixes = {"", *paths}
        if with_unscoped:
            prefixes.add(NO_SCOPE)
        for path in paths:
            prefixes.update(folder.as_posix() for folder in PurePosixPath(path).parents)
        candidates = self._select(record_type, _WITH_SCOPE_PREFIX, as_json(prefixes))
        return [
            record
            for record in cast(list[Rule | Knowledge], candidates)
            if any(globs.matches(record.matched_scope, path) for path in paths)
        ]

    def _with_status(self, record_type: str, status: str | None) -> list[Document]:
        if status is not None:
            return self._select(record_type, _WITH_STATUS, status)
        # A review asks for all the rules ten times, and decoding 10,000 takes 50 ms.
        version = self._index.need(*AREAS[record_type])
        known = self._decoded.get(record_type)
        if known is None or known.version != version:
            known = _Decoded(version, self._select(record_type, _WITH_STATUS, None))
            self._decoded[record_type] = known
        return list(known.documents)

    def _select(self, record_type: str, condition: str, parameter: str | None) -> list[Document]:
        documents = self._load(record_type, condition, parameter)
        if record_type == "rule" and documents:
            changed = self._changed_by_adoption()
            return [changed.get(document.file, document) for document in documents]
        return documents

    def _changed_by_adoption(self) -> dict[str, Rule]:
        """Return, by file, the rules that have given up a mandate or that another file states."""
        version = self._index.need(*RULES)
        if self._adoptions is None or self._adoptions.version != version:
            changed = {}
            if adopted := cast(list[Rule], self._load("rule", _WITH_KEY, "adopted-from")):
                # Imported on use, so that the hook pays for it only where a line was adopted.
                from akinator.store.adoptions import changed_by

                changed = changed_by(adopted, self._load_rules)
            self._adoptions = _Adoptions(version, changed)
        return self._adoptions.by_file

    def _load_rules(self, rule_ids: Iterable[str]) -> list[Rule]:
        return cast(list[Rule], self._load("rule", _WITH_IDS, as_json(rule_ids)))

    def _load(self, record_type: str, condition: str, parameter: str | None) -> list[Document]:
        self._index.need(*AREAS[record_type])
        sql = f"SELECT data FROM docs WHERE {condition} ORDER BY sort"
        rows = self._index.query(sql, record_type, parameter)
        documents: list[Document] = [_decode(data) for (data,) in rows]
        if not documents or record_type == "failure":
            return documents
        if record_type == "rule" and self._index.imports:
            documents = list(map(self._index.imports.applied_to, cast(list[Rule], documents)))
        successors = self.successors(record_type)
        return [_with_successors(document, successors.get(document.id)) for document in documents]

    def _column(self, sql: str, *parameters: object) -> list[str]:
        return [value for (value,) in self._index.query(sql, *parameters)]


def _is_log_id(ref: str) -> bool:
    if len(ref) > _LONGEST_LOG_ID or not ref.startswith(_LOG_ID_PREFIXES):
        return False
    return ref.partition("-")[2].isalnum()


def _with_successors(document: Document, successors: tuple[str, ...] | None) -> Document:
    """Return a record with its successors, which end it if it was in force."""
    if not successors or isinstance(document, Failure):
        return document
    status = "superseded" if document.in_force else document.status
    return msgspec.structs.replace(document, status=status, successors=successors)
