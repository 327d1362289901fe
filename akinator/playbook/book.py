"""The promoted rules of a ledger, each with the rulings that say whether it may act."""

from typing import Any

import msgspec
from msgspec import Struct

from akinator.formats.complaints import complaint
from akinator.formats.yaml.lenient import NULLS
from akinator.model import ids
from akinator.model.documents import ENDED_STATUSES, Rule
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.playbook import entries
from akinator.playbook.conditions import require_cel
from akinator.playbook.definition import Definition
from akinator.playbook.rulings import Rulings, ruled
from akinator.playbook.settings import read_settings
from akinator.playbook.validation import rule_faults
from akinator.store.context import Context

OPEN = ("proposed", "shadow", "active")
CLOSED = ("rejected", "superseded", *ENDED_STATUSES)
FIRST_KIND_ID = ids.derived_id("decision", entries.FIRST_KIND)


class Promoted(Struct, kw_only=True):
    document: Rule
    definition: Definition
    kind_digest: str  # its own, or the first that the ledger learned
    approval: Entry | None  # the latest, and only while the rule is as it was approved
    edited: bool
    suspended: str
    term: str

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def status(self) -> str:
        return (
            "superseded"
            if self.document.successors and self.document.status in OPEN
            else self.document.status
        )

    @property
    def version(self) -> int:
        return ruled(self.approval).version if self.approval else self.definition.version

    @property
    def in_service(self) -> bool:
        """Approved as it stands, in shadow or active. It may still be suspended."""
        return self.status in ("shadow", "active") and self.approval is not None


class Book:
    """`broken` holds the rules that do not load, each with its refusal."""

    def __init__(self, ctx: Context) -> None:
        require_cel()
        self.ctx = ctx
        self.settings, self.spec = read_settings(ctx)
        self.rulings = Rulings(ctx)
        first = ctx.log.get(FIRST_KIND_ID)
        self.first_kind = str(first.data.get("digest", "")) if first else self.settings.kind_digest
        self.rules: list[Promoted] = []
        self.broken: list[tuple[Rule, Refusal]] = []
        suspended, seen = self.rulings.suspended(), set()
        for document in ctx.docs.rules():
            if document.playbook is None and not self.rulings.ever(document.id):
                continue
            try:
                if document.id in seen:
                    raise Refusal(
                        f"another file also has the id {document.id}",
                        "Give one of them another id.",
                    )
                seen.add(document.id)
                self.rules.append(self._promoted(document, suspended.get(document.id, "")))
            except Refusal as refusal:
                refusal.file = document.file
                if document.status not in CLOSED:
                    self.broken.append((document, refusal))

    def find(self, typed: str) -> Promoted:
        """By its ledger id, or by its id in the runtime."""
        named = [it for it in self.rules if it.definition.id == typed and it.status in OPEN]
        document = named[0].document if len(named) == 1 else self.ctx.records.rule(typed)
        for broken, refusal in self.broken:
            if broken.id == document.id:
                raise refusal
        for rule in self.rules:
            if rule.id == document.id:
                return rule
        raise Refusal(
            f"{document.id} is not a playbook rule", "List them with `akinator playbook status`."
        )

    def require_whole(self, *harmless: str) -> None:
        """Refuse unless every rule loads, but for those with a status that cannot matter here."""
        for document, refusal in self.broken:
            if document.status not in harmless:
                raise refusal

    def has_other_kind(self, rule: Promoted) -> bool:
        current = self.settings.kind_digest
        return rule.definition.pinned_kind.name == self.settings.kind and current not in (
            "",
            rule.kind_digest,
        )

    def _promoted(self, document: Rule, suspended: str) -> Promoted:
        remedy = "Mend its `playbook:` block, or retire the rule."
        if document.playbook is None or document.status not in (*OPEN, *CLOSED, "draft"):
            raise Refusal(
                "its status or its `playbook:` block cannot be read",
                "Run `akinator check` for the line.",
            )
        try:
            definition = msgspec.convert(
                _without_nulls(document.playbook), Definition, strict=False
            )
        except msgspec.ValidationError as error:
            raise Refusal(f"playbook: {complaint(error)}", remedy) from None
        if document.status in OPEN and (faults := list(rule_faults(definition, self.spec))):
            raise Refusal("; ".join(faults), remedy)
        approvals = self.rulings.live(document.id, entries.APPROVAL)
        holds = bool(approvals) and ruled(approvals[-1]).digest == definition.digest
        terms = self.rulings.live(document.id, entries.APPROVAL, entries.RESUME)
        return Promoted(
            document=document,
            definition=definition,
            kind_digest=definition.pinned_kind.digest or self.first_kind,
            approval=approvals[-1] if holds else None,
            edited=bool(approvals) and not holds,
            suspended=suspended,
            term=terms[-1].id if terms else "",
        )


def _without_nulls(block: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _without_nulls(value) if isinstance(value, dict) else value
        for name, value in block.items()
        if value is not None and not (isinstance(value, str) and value in NULLS)
    }
