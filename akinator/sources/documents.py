"""From the bytes of a Markdown file to its record. Bad input gives findings, never an exception."""

from collections.abc import Callable
from typing import NamedTuple

from akinator.formats import failures, knowledge, notes
from akinator.formats.markdown import frontmatter, marks
from akinator.formats.reading import Reading
from akinator.model import limits
from akinator.model.documents import Document
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.sources import links
from akinator.sources.registry import BY_NAME, SOURCES

_PARSERS: dict[str, Callable[[Reading], Document | None]] = {
    "failure": failures.parse,
    "knowledge": knowledge.parse,
    "note": notes.parse,
    **{source.name: source.parse for source in SOURCES},
}


class Parsed(NamedTuple):
    """The record in a file, if it has one, and what is wrong with the file."""

    document: Document | None
    findings: list[Finding]


def decode(raw: bytes) -> str:
    """Return the text of a file, or raise Refusal if it is not UTF-8.

    A byte order mark stays in the text, so that an edit can write back every byte.
    """
    try:
        return raw.decode()
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise Refusal("the file is not UTF-8 text", "Save it as UTF-8.", line=line) from None


def parse(kind: str, file: str, raw: bytes) -> Parsed:
    """Read the record in a file.

    :param kind: The name of a source of rules, "failure", "knowledge" or "note".
    :param file: The POSIX path from the root.
    """
    if len(raw) > limits.MARKDOWN_BYTES:
        limit = limits.in_words(limits.MARKDOWN_BYTES)
        message = f"the file is over the limit of {limit}. Split it or shorten it."
        return Parsed(None, [Finding("too-large", "error", file, 1, message)])
    try:
        _refuse_nul(raw)
        text = decode(raw)
    except Refusal as refusal:
        message = f"{refusal.cause}. {refusal.remedy}"
        return Parsed(None, [Finding("not-utf8", "error", file, refusal.line, message)])
    if links.is_stand_in(file, text):
        return Parsed(None, links.report_stand_in(file, target=text))
    return _parse_authored(kind, file, text)


def _refuse_nul(raw: bytes) -> None:
    if b"\0" in raw:
        raise Refusal(
            "the file holds NUL bytes, as UTF-16 does",
            "Save it as UTF-8, without them.",
            line=raw.count(b"\n", 0, raw.index(b"\0")) + 1,
        )


def _parse_authored(kind: str, file: str, text: str) -> Parsed:
    """Parse what people wrote in a file, and nothing that `export` did.

    A link can put the export into any folder, so this is not left to the sources.
    """
    if marks.is_generated(frontmatter.body(text)):
        return Parsed(None, [])
    authored = marks.without_blocks(text) if kind in BY_NAME else marks.Authored(text)
    reading = Reading(file, authored.text)
    if authored.unclosed_line:
        message = (
            "the generated block never ends, so the rest of the file is not read. "
            f"End it with {marks.BLOCK_END}."
        )
        reading.report("unclosed-block", "warning", authored.unclosed_line, message)
    if authored.had_block and not reading.page.text.strip():
        return Parsed(None, reading.findings)
    return Parsed(_PARSERS[kind](reading), reading.findings)
