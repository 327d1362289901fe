"""Markdown files into the index."""

import posixpath
import sqlite3
from collections.abc import Callable, Iterator

import msgspec

from akinator.formats import secrets
from akinator.formats.markdown import frontmatter, imports, marks
from akinator.formats.scope import globs
from akinator.model import ids
from akinator.model.documents import Document, Failure, Knowledge, Rule
from akinator.model.findings import Finding
from akinator.sources import documents
from akinator.sources.registry import source_of
from akinator.store.schema import NO_SCOPE, KeyName
from akinator.store.tokens import separate

# The lengths at which git and the forges show a commit's id.
_TYPED_COMMIT_LENGTHS = (*range(7, 13), 40, 64)


class DocumentLoader:
    """Keeps the index's tables of rules, failures and knowledge. `file` is a file's row number."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def forget(self, file: int) -> None:
        """Remove all that was loaded from a file."""
        for table in ("docs", "aliases", "doc_keys", "links", "scopes"):
            self._db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
        self._db.execute("DELETE FROM doc_words WHERE rowid = ?", (file,))

    def load(
        self, file: int, path: str, kind: str, content: bytes, first_line: int
    ) -> list[Finding]:
        """Add the record in a file, and return what is wrong with the file."""
        document, findings = documents.parse(kind, path, content)
        if document is None:
            return findings
        text = documents.decode(content)
        leaks = _secrets(document, text)
        if leaks:
            document = msgspec.structs.replace(document, holds_secret=True)
        self._insert_record(file, document)
        self._insert_words(file, document, text)
        if isinstance(document, Rule):
            self._insert_imports(file, path, text)
        # A note's secrets are kept from agents, but the note is not the ledger's to check.
        if _is_note(document):
            return findings
        return findings + leaks

    def last_steps(self) -> list[Callable[[], object]]:
        """Return the work that must wait for all files. Each stands alone, so there is none."""
        return []

    def _insert_record(self, file: int, document: Document) -> None:
        status = ""
        has_order = False
        if not isinstance(document, Failure):
            status = document.status
            has_order = bool(document.order)
            self._db.executemany(
                "INSERT INTO scopes VALUES (?, ?, ?)",
                [(file, document.type, prefix) for prefix in _scope_prefixes(document)],
            )
        sort_key = " ".join([*ids.natural(document.id), document.file])
        data = msgspec.msgpack.encode(document)
        self._db.execute(
            "INSERT INTO docs VALUES (?, ?, ?, ?, ?, ?, ?)",
            (file, document.id, document.type, status, sort_key, has_order, data),
        )
        self._db.executemany(
            "INSERT INTO aliases VALUES (?, ?)", [(file, name) for name in _aliases(document)]
        )
        self._db.executemany(
            "INSERT INTO doc_keys VALUES (?, ?, ?)", [(file, *key) for key in _keys_of(document)]
        )
        self._db.executemany(
            "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)",
            [
                (file, document.id, document.type, link.field, link.ref, link.line)
                for link in document.links
            ],
        )

    def _insert_imports(self, file: int, path: str, text: str) -> None:
        if not imports.may_have_any(text):
            return
        for found in imports.find(path, marks.without_blocks(text).text):
            # A word without a suffix is a person or a package.
            if posixpath.splitext(found.written)[1]:
                name: KeyName = "import" if found.is_certain else "doubtful-import"
                row = (file, name, found.path or found.written)
                self._db.execute("INSERT INTO doc_keys VALUES (?, ?, ?)", row)

    def _insert_words(self, file: int, document: Document, text: str) -> None:
        body = frontmatter.body(text)
        prose = marks.without_blocks(body).text
        fields = text.removesuffix(body)
        if _is_note(document):
            # Its folder is often its category, and its name a summary.
            fields += " ".join(document.file.removesuffix(".md").split("/")[-2:])
        self._db.execute(
            "INSERT INTO doc_words(rowid, title, prose, fields, whole) VALUES (?, ?, ?, ?, ?)",
            (file, separate(document.title), separate(prose), separate(fields), text),
        )


def _is_note(document: Document) -> bool:
    return isinstance(document, Knowledge) and document.is_note


def _secrets(document: Document, text: str) -> list[Finding]:
    """Return a finding for each secret. Other tools' files may hold made-up ones, as examples."""
    is_another_tools = isinstance(document, Rule) and not source_of(document).is_own
    remedy = "Revoke it, then take it out of the file."
    return [
        Finding("secret", "error", document.file, line, f"This looks like a {secret}. {remedy}")
        for line, secret in secrets.find(text, spare_examples=is_another_tools)
    ]


def _aliases(document: Document) -> set[str]:
    """Return all that people may type for a record, qualified and in lower case."""
    names = {document.id.removeprefix(f"{document.type}/"), document.file}
    if isinstance(document, Rule):
        names |= source_of(document).aliases(document)
    else:
        file_name = posixpath.basename(document.file)
        names |= {file_name, posixpath.splitext(file_name)[0]}
    if isinstance(document, Failure) and document.commits.fix:
        names |= {document.commits.fix[:length] for length in _TYPED_COMMIT_LENGTHS}
    return {f"{document.type}/{name}".lower() for name in names}


def _keys_of(document: Document) -> Iterator[tuple[KeyName, str]]:
    """Yield the name and value of each key that the index keeps for a record."""
    if isinstance(document, Knowledge):
        yield "created", document.created
    elif isinstance(document, Rule) and document.origin:
        yield "adopted-from", document.origin.file
    elif isinstance(document, Failure):
        from akinator.formats.fingerprint import fingerprint, outline

        yield "fingerprint", document.fingerprint
        yield "title-fingerprint", fingerprint(document.title)
        yield "title-outline", outline(document.title)
        for commit in filter(None, (document.commits.cause, document.commits.fix)):
            yield "commit", commit


def _scope_prefixes(document: Rule | Knowledge) -> set[str]:
    if not document.matched_scope:
        return {NO_SCOPE}
    return globs.prefixes(document.matched_scope)
