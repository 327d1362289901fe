"""Listing knowledge."""

from msgspec import Struct

from akinator.formats.new_text import choice
from akinator.knowledge.validity import Validity, ValidityReport, ValidityState
from akinator.model.documents import KNOWLEDGE_KINDS, KNOWLEDGE_STATUSES, Knowledge
from akinator.store.context import Context


class KnowledgeRow(Struct, frozen=True):
    """One piece of knowledge as it stands today. `reason` says why it is not valid."""

    id: str
    kind: str
    status: str
    statement: str
    how: str
    validity: ValidityState
    reason: str
    scope: tuple[str, ...]
    category: str
    env: dict[str, str]
    evidence: list[str]
    superseded_by: tuple[str, ...]
    created: str
    expires: str
    file: str


def knowledge(ctx: Context, *, status: str = "", kind: str = "") -> list[KnowledgeRow]:
    """Return knowledge, newest first, with today's status and validity."""
    records = ctx.docs.knowledge()
    if status:
        status = choice(status, (*KNOWLEDGE_STATUSES, "superseded"), "status")
        records = [record for record in records if record.status == status]
    if kind:
        kind = choice(kind, KNOWLEDGE_KINDS, "kind")
        records = [record for record in records if record.kind == kind]
    validity = Validity(ctx)
    newest_first = sorted(records, key=lambda record: record.created, reverse=True)
    return [_row(record, validity.of(record)) for record in newest_first]


def _row(record: Knowledge, validity: ValidityReport) -> KnowledgeRow:
    return KnowledgeRow(
        id=record.id,
        kind=record.kind,
        status=record.status,
        statement=record.statement,
        how=record.how,
        validity=validity.state,
        reason=validity.reason,
        scope=record.scope,
        category=record.category,
        env=record.env,
        evidence=record.refs("evidence"),
        superseded_by=record.successors,
        created=record.created,
        expires=record.expires,
        file=record.file,
    )
