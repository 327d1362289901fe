"""Export to the stream runtime's file, and import from it."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from akinator.model import ids
from akinator.model.config import CONFIG_FILE
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.model.results import command, counted
from akinator.playbook import entries, progress, runtime_file
from akinator.playbook.book import OPEN, Book, Promoted
from akinator.playbook.definition import Definition, Kind
from akinator.playbook.entries import after
from akinator.playbook.history import History
from akinator.playbook.rulings import ruled
from akinator.store import named_files
from akinator.store.context import Context


class PlaybookExchange(Struct, frozen=True):
    """The ledger ids of the rules that were written to the file, or that the file created or changed."""

    rules: list[str]
    notes: list[str]


def export(ctx: Context, path: str | Path) -> PlaybookExchange:
    """Write the approved rules as Playbook v1, unless that would lose what the runtime wrote."""
    ctx.require_supervisor("export the playbook")
    book = Book(ctx)
    book.require_whole("proposed")
    history = History(book)
    rules = [it for it in _exportable(book) if not progress.cause_to_suspend(book, history, it)]
    if not all(rule.kind_digest for rule in rules):
        remedy = "Set kind_digest to the runtime's pinnedKind.digest, or import a playbook that the runtime wrote."
        raise Refusal(
            "[playbook] has no kind_digest, and an export needs it", remedy, file=CONFIG_FILE
        )
    metadata = runtime_file.Metadata(book.settings.name or book.spec.name, book.spec.name)
    playbook = runtime_file.PlaybookFile(
        "agentic-stream/v1", "Playbook", metadata, tuple(map(_for_runtime, rules))
    )
    runtime_file.check_playbook(playbook, book.spec, str(path))
    text, before = runtime_file.write_playbook(playbook), named_files.existing_text(path)
    if (
        before.strip()
        and before != text
        and all(it.data.get("file") != _mark(before) for it in _exchanges(ctx))
    ):
        raise Refusal(
            "the file has changed since the last export, or was not written by this ledger",
            f"Merge it with `{command('playbook', 'import', str(path))}`, then export again.",
            file=str(path),
        )
    what = f"Export {counted(len(rules), 'rule')} to {Path(path).name}"
    ctx.write.append(*_ruling(ctx, what, text, playbook.rules))
    if before != text:
        ctx.write.check()
        named_files.write_text(path, text)
    notes = progress.advance(book, history)
    notes += [
        f"Left out {it.id}: {_why_left_out(it)}."
        for it in book.rules
        if it.status in OPEN and it not in rules
    ]
    done = "is up to date" if before == text else "is written. Restart the runtime to load it"
    return PlaybookExchange(
        [rule.id for rule in rules],
        [*notes, f"{path}, with {counted(len(rules), 'rule')}, {done}."],
    )


def is_export_due(book: Book) -> bool:
    """Whether the ledger's rules differ from those in the file that was last exported or imported."""
    exchanges = _exchanges(book.ctx)
    held = exchanges[-1].data.get("rules") if exchanges else _meaning([])
    return held != _meaning(map(_for_runtime, _exportable(book)))


def _exportable(book: Book) -> list[Promoted]:
    return [
        rule
        for rule in book.rules
        if rule.in_service and not rule.suspended and not book.has_other_kind(rule)
    ]


def _why_left_out(rule: Promoted) -> str:
    if rule.in_service:
        return "it is suspended"
    return "it was edited since it was approved" if rule.edited else "it is not approved"


def _for_runtime(rule: Promoted) -> Definition:
    definition, provenance = rule.definition, rule.definition.provenance
    if rule.approval and not ruled(rule.approval).imported:
        provenance = replace(provenance, approval_digest=definition.digest)
    kind = Kind(definition.pinned_kind.name, rule.kind_digest or None)
    return replace(
        definition, version=rule.version, mode=rule.status, pinned_kind=kind, provenance=provenance
    )


def _exchanges(ctx: Context) -> list[Entry]:
    return ctx.log.rulings(entries.EXCHANGE)


def _ruling(ctx: Context, what: str, text: str, rules: Iterable[Definition]) -> list[Entry]:
    """A record of what the runtime's file holds, unless the last one says the same."""
    earlier, data = _exchanges(ctx), {"file": _mark(text), "rules": _meaning(rules)}
    if earlier and earlier[-1].data == data:
        return []
    return [ctx.ruling(entries.EXCHANGE, what, [], at=after(ctx, earlier), data=data)]


def _mark(text: str) -> str:
    return ids.derived_name(text)


def _meaning(rules: Iterable[Definition]) -> str:
    return _mark(" ".join(sorted(f"{rule.digest}:{rule.version}:{rule.mode}" for rule in rules)))
