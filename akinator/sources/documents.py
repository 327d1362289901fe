"""From the bytes of a Markdown file to its record. Bad input gives findings, never an exception."""

from collections.abc import Callable
from typing import cast

from akinator.formats import failures, knowledge, rules
from akinator.formats.reading import Reading
from akinator.model import limits
from akinator.model.documents import Document, Source
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.sources import adr as adrs
from akinator.sources import agent_files

_PARSERS: dict[str, Callable[[Reading], Document | None]] = {
    "ledger": rules.parse,
    "adr": adrs.parse,
    "failure": failures.parse,
    "knowledge": knowledge.parse,
}


def decode(raw: bytes) -> str:
    """The text of a file. A byte order mark stays in it, so that an edit can write back every byte."""
    try:
        return raw.decode()
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise Refusal("the file is not UTF-8 text", "Save it as UTF-8.", line=line) from None


def parse(kind: str, file: str, raw: bytes) -> tuple[Document | None, list[Finding]]:
    """The record in a file, if it has one, and what is wrong with it.

    `kind` is a rule's source, "failure" or "knowledge". `file` is the POSIX path from the root.
    """
    if len(raw) > limits.MARKDOWN_BYTES:
        message = f"the file is over the limit of {limits.MARKDOWN_BYTES // 2**20} MiB. Split it or shorten it."
        return None, [Finding("too-large", "error", file, 1, message)]
    try:
        if b"\0" in raw:
            line = raw.count(b"\n", 0, raw.index(b"\0")) + 1
            raise Refusal(
                "the file holds NUL bytes, as UTF-16 does",
                "Save it as UTF-8, without them.",
                line=line,
            )
        text = decode(raw)
    except Refusal as refusal:
        return None, [
            Finding("not-utf8", "error", file, refusal.line, f"{refusal.cause}. {refusal.remedy}")
        ]
    if kind not in _PARSERS:
        return agent_files.parse(cast("Source", kind), file, text)
    reading = Reading(file, text)
    return _PARSERS[kind](reading), reading.findings
