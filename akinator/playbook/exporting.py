"""Writing the approved rules to the stream runtime's file."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Refusal
from akinator.model.results import command, counted
from akinator.playbook import exchange, progress, runtime_file
from akinator.playbook.book import OPEN, Book, PromotedRule
from akinator.playbook.definition import Definition, PinnedKind
from akinator.playbook.entries import ruling_data
from akinator.playbook.exchange import PlaybookExchange
from akinator.playbook.history import History
from akinator.playbook.runtime_file import PlaybookFile, PlaybookMetadata
from akinator.playbook.spec_file import remedy_map_refusal
from akinator.store import named_files
from akinator.store.context import Context


def export(ctx: Context, path: str | Path) -> PlaybookExchange:
    """Write the approved rules as Playbook v1, unless that would lose what the runtime wrote."""
    ctx.require_supervisor("export the playbook")
    book = Book(ctx)
    book.require_whole("proposed")
    history = History(book)
    # A rule that `advance` is about to suspend must not reach the runtime first.
    rules = [
        rule
        for rule in filter(book.may_serve, book.rules)
        if not progress.grounds_to_suspend(book, history, rule)
    ]
    playbook = _as_playbook(book, rules)
    runtime_file.check_playbook(playbook, book.spec, str(path))
    text = runtime_file.write_playbook(playbook)
    before = named_files.existing_text(path)
    if before != text:
        _refuse_to_lose(ctx, before, str(path))

    how_many = counted(len(rules), "rule")
    exchange.log_exchange(ctx, f"Export {how_many} to {Path(path).name}", text, playbook.rules)
    if before == text:
        summary = f"{path}, with {how_many}, is up to date."
    else:
        # The file may lie outside the root, where a refused change could not take it back.
        ctx.write.check()
        named_files.write_text(path, text)
        summary = f"{path}, with {how_many}, is written. Restart the runtime to load it."

    notes = progress.advance(book, history)
    exported = [rule.id for rule in rules]
    for rule in book.rules:
        if rule.status in OPEN and rule.id not in exported:
            notes.append(f"Left out {rule.id}: {_why_left_out(rule)}.")
    return PlaybookExchange(exported, [*notes, *_surprises(book, rules), summary])


def is_export_due(book: Book) -> bool:
    """Return whether the ledger's rules differ from those last exported or imported."""
    rules = [_for_runtime(rule) for rule in book.rules if book.may_serve(rule)]
    return not exchange.runtime_holds(book.ctx, rules)


def _surprises(book: Book, rules: list[PromotedRule]) -> Iterator[str]:
    """Yield what the runtime will do that the author of a rule or of the spec may not expect."""
    refusal = remedy_map_refusal(book.spec, book.settings.spec)
    if refusal:
        yield str(refusal)
    for rule in rules:
        if not rule.definition.audit_every:
            yield f"Every answer of {rule.id} is audited, since its auditEvery is 0 or missing."


def _as_playbook(book: Book, rules: list[PromotedRule]) -> PlaybookFile:
    if not all(rule.kind_digest for rule in rules):
        raise Refusal(
            "[playbook] has no kind_digest, and an export needs it",
            "Set kind_digest to the runtime's pinnedKind.digest, "
            "or import a playbook that the runtime wrote.",
            file=CONFIG_FILE,
        )
    return PlaybookFile(
        api_version="agentic-stream/v1",
        kind="Playbook",
        metadata=PlaybookMetadata(name=book.settings.name or book.spec.name, spec=book.spec.name),
        rules=tuple(map(_for_runtime, rules)),
    )


def _refuse_to_lose(ctx: Context, existing_text: str, file: str) -> None:
    """Raise Refusal if a file holds what the ledger has not seen. The runtime writes to it too."""
    if existing_text.strip() and not exchange.was_exchanged(ctx, existing_text):
        raise Refusal(
            "the file has changed since the last export, or was not written by this ledger",
            f"Merge it with `{command('playbook', 'import', file)}`, then export again.",
            file=file,
        )


def _for_runtime(rule: PromotedRule) -> Definition:
    """Return a rule's definition with what only the log and the settings know filled in."""
    definition = rule.definition
    provenance = definition.provenance
    # An imported rule keeps the digest of the runtime's own approval.
    if rule.approval and not ruling_data(rule.approval).imported:
        provenance = replace(provenance, approval_digest=definition.digest)
    return replace(
        definition,
        version=rule.version,
        mode=rule.status,
        pinned_kind=PinnedKind(definition.pinned_kind.name, rule.kind_digest or None),
        provenance=provenance,
    )


def _why_left_out(rule: PromotedRule) -> str:
    if rule.in_service:
        return "it is suspended"
    if rule.edited:
        return "it was edited since it was approved"
    return "it is not approved"
