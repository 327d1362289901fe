"""The promoted rules of a ledger, each with the rulings that say whether it may act."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from akinator.formats.complaints import complaint
from akinator.formats.yaml.lenient import NULLS
from akinator.model.documents import ENDED_STATUSES, Rule
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.playbook import entries
from akinator.playbook.conditions import Condition, condition, require_cel
from akinator.playbook.definition import Definition
from akinator.playbook.entries import ruling_data
from akinator.playbook.rulings import Rulings
from akinator.playbook.settings import read_settings, read_spec_of
from akinator.playbook.validation import rule_errors
from akinator.store.context import Context

SERVING = ("shadow", "active")
OPEN = ("proposed", *SERVING)
CLOSED = ("rejected", "superseded", *ENDED_STATUSES)

_REMEDY = "Mend its `playbook:` block, or retire the rule."


class PromotedRule(Struct, kw_only=True):
    """A rule file with a `playbook:` block, and what the log says about it.

    :ivar kind_digest: Its own, or else the first that the ledger learned.
    :ivar approval: The latest, and only while the rule is as it was approved.
    :ivar edited: Whether its meaning has changed since its latest approval.
    :ivar suspended: Why it is suspended, if it is.
    :ivar term: The id of the latest approval or resume. Strays are counted afresh in each term.
    """

    document: Rule
    definition: Definition
    kind_digest: str
    approval: Entry | None
    edited: bool
    suspended: str
    term: str

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def status(self) -> str:
        """The file's status, unless another rule supersedes this one."""
        if self.document.successors and self.document.status in OPEN:
            return "superseded"
        return self.document.status

    @property
    def version(self) -> int:
        """The version that was approved, which rises without a change to the file's own."""
        if self.approval:
            return ruling_data(self.approval).version
        return self.definition.version

    @property
    def in_service(self) -> bool:
        """Whether it is approved as it stands, and in shadow or active. It may be suspended."""
        return self.status in SERVING and self.approval is not None


class BrokenRule(NamedTuple):
    """A promoted rule that does not load, and why."""

    document: Rule
    refusal: Refusal


class Book:
    """A ledger's playbook as it stood when this was made: settings, spec, rules and rulings.

    :ivar first_kind: The kind digest of the rules and cases that name none.
    :ivar broken: The rules that do not load, except closed ones, which harm nothing.
    """

    def __init__(self, ctx: Context) -> None:
        require_cel()
        self.ctx = ctx
        self.settings = read_settings(ctx)
        self.spec = read_spec_of(ctx, self.settings)
        self.kind = self.settings.kind or self.spec.kind or self.spec.name
        self.rulings = Rulings(ctx)
        self.first_kind = self._first_kind()
        self.rules: list[PromotedRule] = []
        self.broken: list[BrokenRule] = []
        self._load_rules()

    def find(self, typed: str) -> PromotedRule:
        """Return the rule with this id, in the ledger or in the runtime, or raise Refusal."""
        document = find_document(self.ctx, self.rulings, typed)
        for broken in self.broken:
            if broken.document.id == document.id:
                raise broken.refusal
        for rule in self.rules:
            if rule.id == document.id:
                return rule
        raise _not_promoted(document)

    def require_whole(self, *harmless_statuses: str) -> None:
        """Raise the refusal of a rule that does not load, unless it has one of these statuses."""
        for broken in self.broken:
            if broken.document.status not in harmless_statuses:
                raise broken.refusal

    def has_other_kind(self, rule: PromotedRule) -> bool:
        """Return whether the settings now name other probes than a rule was learned with."""
        if rule.definition.pinned_kind.name != self.kind:
            return False
        return self.settings.kind_digest not in ("", rule.kind_digest)

    def may_serve(self, rule: PromotedRule) -> bool:
        """Return whether a rule is in service, and nothing has stopped it."""
        return rule.in_service and not rule.suspended and not self.has_other_kind(rule)

    def condition(self, when: str) -> Condition:
        """Return a condition compiled for this playbook's spec."""
        return condition(when, self.spec.features)

    def _first_kind(self) -> str:
        logged = self.ctx.log.get(entries.FIRST_KIND_ID)
        if logged:
            return str(logged.data.get("digest", ""))
        return self.settings.kind_digest

    def _load_rules(self) -> None:
        suspended = self.rulings.suspended()
        seen_ids = set()
        for document in self.ctx.docs.rules():
            if not _is_promoted(document, self.rulings):
                continue
            try:
                if document.id in seen_ids:
                    cause = f"another file also has the id {document.id}"
                    raise Refusal(cause, "Give one of them another id.")
                seen_ids.add(document.id)
                self.rules.append(self._load_rule(document, suspended.get(document.id, "")))
            except Refusal as refusal:
                refusal.file = document.file
                if document.status not in CLOSED:
                    self.broken.append(BrokenRule(document, refusal))

    def _load_rule(self, document: Rule, suspended: str) -> PromotedRule:
        definition = _definition(document)
        # A closed rule may name what the spec has since dropped.
        if document.status in OPEN:
            errors = list(rule_errors(definition, self.spec))
            if errors:
                raise Refusal("; ".join(errors), _REMEDY)

        approval = self._latest(document, entries.APPROVAL)
        is_edited = approval is not None and ruling_data(approval).digest != definition.digest
        term = self._latest(document, entries.APPROVAL, entries.RESUME)
        return PromotedRule(
            document=document,
            definition=definition,
            kind_digest=definition.pinned_kind.digest or self.first_kind,
            approval=None if is_edited else approval,
            edited=is_edited,
            suspended=suspended,
            term=term.id if term else "",
        )

    def _latest(self, document: Rule, *classes: str) -> Entry | None:
        return next(reversed(self.rulings.live(document.id, *classes)), None)


def find_document(ctx: Context, rulings: Rulings, typed: str) -> Rule:
    """Return a promoted rule's file by its id in the ledger or in the runtime, or raise Refusal.

    This needs neither the spec nor a `playbook:` block that loads.
    """
    still_open = [rule for rule in ctx.docs.rules() if rule.status in OPEN and not rule.successors]
    named = [rule for rule in still_open if rule.playbook and rule.playbook.get("id") == typed]
    if len(named) == 1:
        return named[0]
    document = ctx.records.rule(typed)
    if not _is_promoted(document, rulings):
        raise _not_promoted(document)
    return document


def _is_promoted(document: Rule, rulings: Rulings) -> bool:
    # A file whose frontmatter is broken shows no block, but its rulings still tell.
    return document.playbook is not None or bool(rulings.ever(document.id))


def _not_promoted(document: Rule) -> Refusal:
    cause = f"{document.id} is not a playbook rule"
    return Refusal(cause, "List them with `akinator playbook status`.")


def _definition(document: Rule) -> Definition:
    """Return what a rule file's `playbook:` block defines, or raise Refusal."""
    if document.playbook is None or document.status not in (*OPEN, *CLOSED, "draft"):
        cause = "its status or its `playbook:` block cannot be read"
        raise Refusal(cause, "Run `akinator check` for the line.")
    try:
        return msgspec.convert(_without_nulls(document.playbook), Definition, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(f"playbook: {complaint(error)}", _REMEDY) from None


def _without_nulls(block: dict[str, Any]) -> dict[str, Any]:
    """Return a block without its nulls, which frontmatter holds as the text that spells them."""
    kept = {}
    for name, value in block.items():
        if isinstance(value, dict):
            kept[name] = _without_nulls(value)
        elif not _is_null(value):
            kept[name] = value
    return kept


def _is_null(value: object) -> bool:
    if isinstance(value, str):
        return value in NULLS
    return value is None
