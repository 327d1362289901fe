"""What the index keeps of a Markdown file. Nothing here touches the index or the disk."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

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

# The values of a row, less the file's number, which comes first in each table.
Row = tuple[object, ...]


class DocumentRows(NamedTuple):
    """A file's rows by table, and what is wrong with the file."""

    by_table: dict[str, list[Row]]
    findings: list[Finding]


def rows_of(path: str, kind: str, content: bytes) -> DocumentRows:
    """Return the rows of the record in a file. There are none if it holds no record."""
    document, findings = documents.parse(kind, path, content)
    if document is None:
        return DocumentRows({}, findings)
    text = documents.decode(content)
    leaks = _secrets(document, text)
    if leaks:
        document = msgspec.structs.replace(document, holds_secret=True)
    # A note's secrets are kept from agents, but the note is not the ledger's to check.
    if not _is_note(document):
        findings += leaks
    by_table: dict[str, list[Row]] = {
        "docs": [_record(document)],
        "aliases": [(name,) for name in sorted(_aliases(document))],
        "doc_keys": [*_keys_of(document), *_imports(document, text)],
        "links": [
            (document.id, document.type, link.field, link.ref, link.line) for link in document.links
        ],
        "scopes": [(document.type, prefix) for prefix in _scope_prefixes(document)],
        "doc_words": [_words(document, text)],
    }
    return DocumentRows(by_table, findings)


def _record(document: Document) -> Row:
    status = ""
    has_order = False
    if not isinstance(document, Failure):
        status = document.status
        has_order = bool(document.order)
    sort_key = " ".join([*ids.natural(document.id), document.file])
    data = msgspec.msgpack.encode(document)
    return document.id, document.type, status, sort_key, has_order, data


def _imports(document: Document, text: str) -> Iterator[tuple[KeyName, str]]:
    """Yield a key for each path that a rule file names with `@`."""
    if not isinstance(document, Rule) or not imports.may_have_any(text):
        return
    for found in imports.find(document.file, marks.without_blocks(text).text):
        # A word without a suffix is a person or a package.
        if posixpath.splitext(found.written)[1]:
            name: KeyName = "import" if found.is_certain else "doubtful-import"
            yield name, found.path or found.written


def _words(document: Document, text: str) -> Row:
    body = frontmatter.body(text)
    prose = marks.without_blocks(body).text
    fields = text.removesuffix(body)
    if _is_note(document):
        # Its folder is often its category, and its name a summary.
        fields += " ".join(document.file.removesuffix(".md").split("/")[-2:])
    return separate(document.title), separate(prose), separate(fields), text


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


def _scope_prefixes(document: Document) -> set[str]:
    if isinstance(document, Failure):
        return set()
    if not document.matched_scope:
        return {NO_SCOPE}
    return globs.prefixes(document.matched_scope)
