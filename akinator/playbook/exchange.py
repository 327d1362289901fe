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
from akinator.playbook import entries, progress, rule_files, wire
from akinator.playbook.book import OPEN, Book, Promoted, ruled
from akinator.playbook.definition import Definition, Kind
from akinator.playbook.entries import Ruled, after, as_data
from akinator.playbook.history import History
from akinator.playbook.settings import change_settings
from akinator.store import named_files
from akinator.store.context import Context


class Exchanged(Struct, frozen=True):
    """The ledger ids of the rules that were written to the file, or that the file created or changed."""

    rules: list[str]
    notes: list[str]


def export(ctx: Context, path: str | Path) -> Exchanged:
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
    metadata = wire.Metadata(book.settings.name or book.spec.name, book.spec.name)
    playbook = wire.PlaybookFile(
        "agentic-stream/v1", "Playbook", metadata, tuple(map(_for_runtime, rules))
    )
    wire.check_playbook(playbook, book.spec, str(path))
    text, before = wire.write_playbook(playbook), named_files.existing_text(path)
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
    return Exchanged(
        [rule.id for rule in rules],
        [*notes, f"{path}, with {counted(len(rules), 'rule')}, {done}."],
    )


def import_file(ctx: Context, path: str | Path) -> Exchanged:
    """The runtime's approval of a rule stands as its approval here."""
    ctx.require_supervisor("import a playbook")
    text = named_files.read_text(path)
    playbook = wire.read_playbook(text, str(path))
    book = Book(ctx)
    book.require_whole()
    wire.check_playbook(playbook, book.spec, str(path), text)
    changed, notes, taken = [], _fill_settings(book, playbook), set[str]()
    for definition in playbook.rules:
        rule, note = _merge(book, definition, str(path), taken)
        changed += [rule] if rule else []
        notes.append(note)
    ctx.write.append(*_ruling(ctx, f"Import {Path(path).name}", text, playbook.rules))
    book = Book(ctx)
    notes += progress.advance(book, History(book))
    return Exchanged(changed, notes)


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


def _merge(book: Book, definition: Definition, file: str, taken: set[str]) -> tuple[str, str]:
    """The rule that was created or changed, if any, and a line that says what happened."""
    name = f"{definition.id} version {definition.version}"
    held = [rule for rule in book.rules if rule.definition.id == definition.id]
    for rule in held:
        approvals = [ruled(it) for it in book.rulings.ever(rule.id) if it.cls == entries.APPROVAL]
        known = approvals or [Ruled(rule.definition.digest, rule.definition.version)]
        if not (digests := {it.digest for it in known if it.version == definition.version}):
            continue
        unpinned = replace(definition, pinned_kind=Kind(definition.pinned_kind.name))
        if digests.isdisjoint({definition.digest, unpinned.digest}):
            remedy = "Raise its version in the file if the change is meant."
            raise Refusal(
                f"{name} differs from {rule.id}, which has that id and version", remedy, file=file
            )
        is_same = rule.in_service and rule.version == definition.version
        if is_same and rule.status == "shadow" and definition.mode == "active":
            progress.activate(book, rule, "the runtime took it out of shadow")
            return rule.id, f"{rule.id} is now active: the runtime took it out of shadow."
        return (
            "",
            f"{rule.id} already holds {name}, and stays {'suspended' if rule.suspended else rule.status}.",
        )
    if any(rule.version > definition.version for rule in held):
        return "", f"Skipped {name}: the ledger has a later version."
    return _adopt(book, definition, [rule for rule in held if rule.status in OPEN], taken)


def _adopt(
    book: Book, definition: Definition, older: list[Promoted], taken: set[str]
) -> tuple[str, str]:
    ctx = book.ctx
    wanted = f"{definition.id} v{definition.version}" if older else definition.id
    stem = rule_files.free_stem(book, wanted, taken)
    remarks = ["It was imported from the stream runtime's playbook."]
    supersedes = [rule.id for rule in older]
    rule = rule_files.create(
        book, stem, definition, status=definition.mode, supersedes=supersedes, remarks=remarks
    )
    for old in older:
        progress.retire_for(book, old, rule)
    data = as_data(Ruled(definition.digest, definition.version, imported=True))
    ctx.write.append(
        ctx.ruling(
            entries.APPROVAL, f"Approve {rule}", [rule], why="The runtime approved it.", data=data
        )
    )
    return (
        rule,
        f"Imported {definition.id} version {definition.version} as {rule}, {definition.mode}.",
    )


def _fill_settings(book: Book, playbook: wire.PlaybookFile) -> list[str]:
    settings = book.settings
    digests = {
        rule.pinned_kind.digest for rule in playbook.rules if rule.pinned_kind.name == settings.kind
    }
    learned: dict[str, str | int] = {} if settings.name else {"name": playbook.metadata.name}
    if not settings.kind_digest and len(digests) == 1:
        learned["kind_digest"] = digests.pop() or ""
    change_settings(book.ctx, learned)
    return [f"Set {' and '.join(learned)} in {CONFIG_FILE}."] if learned else []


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
