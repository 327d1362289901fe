"""Credentials in the log. Those in Markdown files are noted as the index loads them."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice
from typing import Any, NamedTuple

import msgspec

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.formats import secrets
from akinator.model.findings import Finding
from akinator.model.results import command
from akinator.store import audit
from akinator.store.context import Context
from akinator.store.index import LOG

SECRET = Code(
    name="secret",
    severity="error",
    summary="A ledger file holds a credential",
    help="A rule, failure, lesson or log line holds what looks like a credential, which the "
    "message never repeats. Revoke it, then take it out of the file. It is a warning in another "
    "tool's file.",
)

_NOT_FREE_TEXT = frozenset(
    (
        "v",
        "op",
        "type",
        "id",
        "seq",
        "at",
        "role",
        "refs",
        "knowledge",
        "digests",
        "trial",
        "cost",
        "decision",
    )
)
_LINES_PER_BATCH = 500
# These hold the memory of clean texts to some tens of megabytes.
_MOST_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 300


class _Hit(NamedTuple):
    """A log line that holds a secret of some kind."""

    line: int
    record_id: str
    kind: str


_HitsByContent = dict[bytes, list[_Hit]]


def find(inspection: Inspection) -> list[Finding]:
    """Return a finding for each log line that holds a credential."""
    ctx = inspection.ctx
    if inspection.changes is None:
        return ctx.index.cached("check-log-secrets", LOG, list[Finding], lambda: _findings(ctx))
    # Only added lines are asked about, and a first search of a million takes many seconds.
    grown = {line.file for line in inspection.changes.added_lines}
    return inspection.on_new_log_lines(_findings_in(ctx, grown))


def _findings_in(ctx: Context, paths: set[str]) -> Iterator[Finding]:
    search = _LineSearch()
    for file_number, path, _ in audit.log_files(ctx.index):
        if path in paths:
            for hit in search.hits(audit.lines_of(ctx.index, file_number)):
                yield _finding(path, hit)


def _findings(ctx: Context) -> list[Finding]:
    """Search each file once, for as long as its content stays the same."""
    known = ctx.index.recall("check-secrets", _HitsByContent) or {}
    searched: _HitsByContent = {}
    search = _LineSearch()
    findings = []
    for file_number, path, content_hash in audit.log_files(ctx.index):
        hits = known.get(content_hash)
        if hits is None:
            hits = list(search.hits(audit.lines_of(ctx.index, file_number)))
        searched[content_hash] = hits
        findings += [_finding(path, hit) for hit in hits]
    ctx.index.remember("check-secrets", searched)
    return findings


def _finding(path: str, hit: _Hit) -> Finding:
    correct = command("correct", hit.record_id, "--why", "Scrubbed a secret")
    message = (
        f"This looks like a secret ({hit.kind}). "
        f"Revoke it, take it out of the line, then run: {correct}"
    )
    return SECRET.finding(path, hit.line, message)


class _LineSearch:
    """Searches log lines. Writers, keys and commands recur, so each text is searched once."""

    def __init__(self) -> None:
        self._clean_texts: set[str] = set()

    def hits(self, lines: Iterator[tuple[int, str]]) -> Iterator[_Hit]:
        """Yield a hit for each of these numbered lines that holds a secret."""
        while batch := list(islice(lines, _LINES_PER_BATCH)):
            records = {number: msgspec.json.decode(data) for number, data in batch}
            if self._are_clean(_texts(records.values())):
                continue
            for number, fields in records.items():
                kinds = [kind for text in _texts([fields]) for _, kind in secrets.find(text)]
                if kinds:
                    yield _Hit(number, fields["id"], kinds[0])

    def _are_clean(self, texts: list[str]) -> bool:
        unseen = dict.fromkeys(filterfalse(self._clean_texts.__contains__, texts))
        # Nearly every batch is clean, and one search of it costs less than one for each text.
        if secrets.find("\n".join(unseen)):
            return False
        if len(self._clean_texts) > _MOST_REMEMBERED:
            self._clean_texts.clear()
        self._clean_texts.update(text for text in unseen if len(text) <= _LONGEST_REMEMBERED)
        return True


def _texts(records: Iterable[dict[str, Any]]) -> list[str]:
    """Return the free text of lines, value by value.

    In the raw line, the digest of `failure/lost-token` would read as the value of a token.
    """
    return [
        value if isinstance(value, str) else msgspec.json.encode(value).decode()
        for fields in records
        for name, value in fields.items()
        if name not in _NOT_FREE_TEXT
    ]


CHECK = Check(find, [SECRET], knows_what_is_new=True)
