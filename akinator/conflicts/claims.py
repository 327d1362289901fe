"""Read the `claims:` field of a rule's frontmatter. Each entry counts as one more mandate."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from akinator.conflicts.grammar import stated
from akinator.conflicts.grammar.claims import Claims
from akinator.conflicts.grammar.parse import Parser
from akinator.model.documents import Mandate, Rule
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.store.context import Context


class ClaimEntry(NamedTuple):
    """One entry of the field. A malformed one has a finding, and no claims."""

    mandate: Mandate
    claims: Claims
    finding: Finding | None = None


def read_entries(ctx: Context, rule: Rule, parser: Parser) -> list[ClaimEntry]:
    """Return the entries of a rule's field, in order."""
    if not rule.claims:
        return []
    lines = _lines_of(rule.claims, ctx.docs.text(rule))
    return [
        _read_entry(fields, rule.file, line, parser)
        for fields, line in zip(rule.claims, lines, strict=True)
    ]


def findings(ctx: Context) -> list[Finding]:
    """Return what is wrong with the project's vocabulary, or else with its stated claims."""
    stating = [rule for rule in ctx.docs.rules() if rule.binds_people and rule.claims]
    # Building the vocabulary takes time, which most projects can be spared.
    if not stating and not ctx.config.vocabulary:
        return []
    try:
        parser = Parser(ctx.config.vocabulary)
    except Refusal as refusal:
        message = f"{refusal.cause}. {refusal.remedy}"
        return [Finding("bad-vocabulary", "error", refusal.file, 1, message)]
    found = []
    for rule in stating:
        found += findings_in(read_entries(ctx, rule, parser))
    return found


def findings_in(entries: list[ClaimEntry]) -> list[Finding]:
    return [entry.finding for entry in entries if entry.finding]


def _read_entry(fields: dict[str, Any], file: str, line: int, parser: Parser) -> ClaimEntry:
    # An entry that is a plain sentence arrives under this one key.
    sentence = fields.get("text")
    if len(fields) == 1 and isinstance(sentence, str):
        return ClaimEntry(Mandate(sentence, line), parser.claims(sentence))
    try:
        claims = stated.read(fields, parser.words)
    except Refusal as refusal:
        finding = Finding("bad-claim", "error", file, line, str(refusal))
        return ClaimEntry(Mandate("", line), (), finding)
    return ClaimEntry(Mandate(stated.sentence(claims), line), claims)


def _lines_of(entries: Iterable[dict[str, Any]], text: str) -> Iterator[int]:
    """Yield the line of each entry, found by its subject. Failing that, repeat the last."""
    lines = text.split("\n")
    at = next((number for number, line in enumerate(lines) if _opens_field(line)), 0)
    start = at
    for fields in entries:
        sought = str(fields.get("subject") or next(iter(fields.values()), ""))
        at = next((number for number in range(start, len(lines)) if sought in lines[number]), at)
        # Several entries share a line only in `claims: [..., ...]`.
        start = at if _opens_field(lines[at]) else at + 1
        yield at + 1


def _opens_field(line: str) -> bool:
    return line.lower().startswith("claims")
