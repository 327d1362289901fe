"""Markdown files into the index."""

import posixpath
import re
import sqlite3
from collections.abc import Callable

import msgspec

from akinator.formats import secrets
from akinator.formats.markdown import frontmatter, marks
from akinator.formats.scope import globs
from akinator.model import ids
from akinator.model.documents import Document, Failure, Rule
from akinator.model.findings import Finding
from akinator.sources import documents
from akinator.store.tokens import separate


class DocumentLoader:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def forget(self, file: int) -> None:
        for table in ("docs", "aliases", "links", "scopes"):
            self._db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
        self._db.execute("DELETE FROM doc_words WHERE rowid = ?", (file,))

    def load(
        self, file: int, path: str, kind: str, content: bytes, first_line: int
    ) -> list[Finding]:
        document, findings = documents.parse(kind, path, content)
        if document is None:
            return findings
        text = documents.decode(content)
        self._insert(file, document, text)
        if kind in ("ledger", "failure", "knowledge"):
            remedy = "Revoke it, then take it out of the file."
            for line, secret in secrets.find(text):
                findings.append(
                    Finding("secret", "error", path, line, f"This looks like a {secret}. {remedy}")
                )
        return findings

    def _insert(self, file: int, document: Document, text: str) -> None:
        db = self._db
        status = "" if isinstance(document, Failure) else document.status
        order = " ".join([*ids.natural(document.id), document.file])
        has_order = not isinstance(document, Failure) and bool(document.order)
        data = msgspec.msgpack.encode(document)
        row = (file, document.id, document.type, status, order, has_order, data)
        db.execute("INSERT INTO docs VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        body = frontmatter.body(text)
        prose = marks.without_blocks(body)[0] if marks.BLOCK_BEGIN in body else body
        fields = text.removesuffix(body)
        words = (file, separate(document.title), separate(prose), separate(fields), text)
        db.execute(
            "INSERT INTO doc_words(rowid, title, prose, fields, whole) VALUES (?, ?, ?, ?, ?)",
            words,
        )
        db.executemany(
            "INSERT INTO aliases VALUES (?, ?)", [(file, name) for name in _aliases(document)]
        )
        links = [
            (file, document.id, document.type, link.field, link.ref, link.line)
            for link in document.links
        ]
        db.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)", links)
        if not isinstance(document, Failure):
            scopes = [(file, document.type, prefix) for prefix in globs.prefixes(document.scope)]
            db.executemany("INSERT INTO scopes VALUES (?, ?, ?)", scopes)

    def last_steps(self) -> list[Callable[[], object]]:
        """Each file stands alone, so there are none."""
        return []


def _aliases(document: Document) -> set[str]:
    """What else people type for it, in lower case: its file, its file's name, its number without zeros."""
    folder, name = posixpath.split(document.file)
    names = {document.id.removeprefix(f"{document.type}/"), document.file}
    if not isinstance(document, Rule) or document.source == "ledger":
        names |= {name, posixpath.splitext(name)[0]}
    if isinstance(document, Rule):
        if number := re.fullmatch(r"rule/0*(\d+)", document.id):
            names.add(number[1])
        elif document.source == "adr" and (
            number := re.match(r"(?:adr[-_]?)?0*(\d+)", name.lower())
        ):
            names |= {f"{folder}/{number[1]}", f"adr-{number[1]}"}
    return {f"{document.type}/{name}".lower() for name in names}
