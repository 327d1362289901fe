"""Whether the log's lines add up, and hold no secret."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

import msgspec

from akinator.formats import secrets
from akinator.model.findings import Finding
from akinator.model.results import command, counted
from akinator.store import audit
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS, LOG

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
_OF_THE_WRITER = ("at", "by", "role")
_BATCH_LINES = 500


def lines(ctx: Context) -> list[Finding]:
    """What is wrong with single lines."""
    return ctx.index.cached(
        "check-lines", LOG, list[Finding], lambda: [*_folding(ctx), *_secrets(ctx)]
    )


def dangling(ctx: Context) -> dict[str, Finding]:
    """A finding for each id that the log cites and no record has."""
    return ctx.index.cached(
        "check-citations", (*DOCUMENTS, *LOG), dict[str, Finding], lambda: dict(_dangling(ctx))
    )


def _dangling(ctx: Context) -> Iterator[tuple[str, Finding]]:
    """A line cannot be edited, so this is an error only where `correct` can settle it: in a decision."""
    withdrawn = ctx.log.withdrawn()
    for target, group in groupby(audit.unanswered_citations(ctx.index), key=lambda it: it.target):
        citing = [it for it in group if it.id not in withdrawn]
        if target in withdrawn or not citing:
            continue
        is_own = not (target.startswith("rule/") and target.endswith((".md", ".mdc")))
        decision = next((it for it in citing if it.type == "decision" and is_own), None)
        first = decision or citing[0]
        others = f", as do {counted(len(citing) - 1, 'other')}" if citing[1:] else ""
        way_out = f", or run: {command('correct', first.id, '--why', 'TEXT')}" if decision else "."
        message = f"{first.id} cites {target}{others}, and no such record exists. Restore or merge it{way_out}"
        yield (
            target,
            Finding(
                "dangling-id", "error" if decision else "warning", first.file, first.line, message
            ),
        )


def _folding(ctx: Context) -> Iterator[Finding]:
    for group in audit.folded_lines(ctx.index):
        read = [(line, msgspec.json.decode(line.data)) for line in group]
        births = [
            (line, fields | dict.fromkeys(_OF_THE_WRITER))
            for line, fields in read
            if fields["op"] == "new"
        ]
        if (
            not births
            and not ctx.log.get(group[0].id)
            and not ctx.log.rulings("correction", group[0].id)
        ):
            message = f"It changes {group[0].id}, which no line creates. Restore or merge that record's first line."
            yield Finding("orphan-change", "warning", group[0].file, group[0].number, message)
        for line, fields in births[1:]:
            if fields != births[0][1] and not ctx.log.rulings("correction", line.id):
                other = f"{births[0][0].file}:{births[0][0].number}"
                way_out = command("correct", line.id, "--why", "TEXT")
                message = f"{other} also creates {line.id}, differently, and the earlier one counts. To accept that: "
                yield Finding("duplicate-id", "warning", line.file, line.number, message + way_out)


def _secrets(ctx: Context) -> Iterator[Finding]:
    """Each file is searched once for as long as its content stays the same."""
    Found = dict[bytes, list[tuple[int, str, str]]]
    known = ctx.index.recall("check-secrets", Found) or {}
    searched: Found = {}
    for number, path, content in audit.log_files(ctx.index):
        searched[content] = (
            known[content] if content in known else list(_search(audit.lines_of(ctx.index, number)))
        )
        for line, record_id, kind in searched[content]:
            then = command("correct", record_id, "--why", "Scrubbed a secret")
            message = f"This looks like a secret ({kind}). Revoke it, take it out of the line, then run: {then}"
            yield Finding("secret", "error", path, line, message)
    ctx.index.remember("check-secrets", searched)


def _search(rows: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    """Nearly every batch is clean, and one search of it costs far less than one for each text."""
    while batch := [
        (number, msgspec.json.decode(data)) for number, data in islice(rows, _BATCH_LINES)
    ]:
        if secrets.find("\n".join({text: None for _, fields in batch for text in _texts(fields)})):
            for number, fields in batch:
                if found := [kind for text in _texts(fields) for _, kind in secrets.find(text)]:
                    yield number, fields["id"], found[0]


def _texts(fields: dict[str, Any]) -> list[str]:
    """Values are searched one by one: in the raw line, the digest of `failure/lost-token` would read as a token."""
    values = (value for name, value in fields.items() if name not in _NOT_FREE_TEXT)
    return [it if isinstance(it, str) else msgspec.json.encode(it).decode() for it in values]
