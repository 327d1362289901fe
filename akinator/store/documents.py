"""Reading rules, failures and knowledge from the index."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple, cast

import msgspec

from akinator.model import ids
from akinator.model.documents import Document, Failure, Knowledge, Rule
from akinator.store.index import DOCUMENTS, RULES, Index
from akinator.store.links import AREAS, Links
from akinator.store.merges import Merges
from akinator.store.schema import NO_SCOPE, as_json

# Conditions on the `docs` table, in which ?1 is the type. `+type` keeps SQLite from choosing the
# index by type, which would visit every record, where the other condition picks a few.
_WITH_STATUS = "type = ?1 AND status = ifnull(?2, status)"
_WITH_IDS = "+type = ?1 AND id IN (SELECT value FROM json_each(?2))"
_WITH_SCOPE_PREFIX = """+type = ?1 AND file IN (
    SELECT file FROM scopes WHERE type = ?1 AND prefix IN (SELECT value FROM json_each(?2)))"""
_WITH_KEY = "+type = ?1 AND file IN (SELECT file FROM doc_keys WHERE name = ?2)"

_decode = msgspec.msgpack.Decoder(Document).decode


class _Decoded(NamedTuple):
    """All the records of one type, as of one version of the index."""

    version: str
    documents: list[Document]


class _Adoptions(NamedTuple):
    """The rules that adoption changes, by their files, as of one version of the index."""

    version: str
    by_file: dict[str, Rule]


class Documents(Links):
    """The Markdown records. They come in id order, with supersession and adoption applied."""

    def __init__(self, index: Index) -> None:
        super().__init__(index, Merges(index, self))
        self._decoded: dict[str, _Decoded] = {}
        self._adoptions: _Adoptions | None = None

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

    def texts(self, files: Iterable[str]) -> dict[str, str]:
        """Return the whole of each of these files that holds a record, by its path."""
        self._index.need(*DOCUMENTS)
        sql = """SELECT path, whole FROM files CROSS JOIN doc_words ON doc_words.rowid = n
                 WHERE path IN (SELECT value FROM json_each(?))"""
        return dict(self._index.query(sql, as_json(files)))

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


def _with_successors(document: Document, successors: tuple[str, ...] | None) -> Document:
    """Return a record with its successors, which end it if it was in force."""
    if not successors or isinstance(document, Failure):
        return document
    status = "superseded" if document.in_force else document.status
    return msgspec.structs.replace(document, status=status, successors=successors)
