"""Export to the stream runtime's file, and import from it."""

from pathlib import Path

from msgspec.structs import replace

from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Refusal
from akinator.playbook import entries, progress, rule_files, runtime_file
from akinator.playbook.book import OPEN, Book, Promoted
from akinator.playbook.definition import Definition, Kind
from akinator.playbook.entries import Ruled, as_data
from akinator.playbook.exchange import PlaybookExchange, _ruling
from akinator.playbook.history import History
from akinator.playbook.rulings import ruled
from akinator.playbook.settings import change_settings
from akinator.store import named_files
from akinator.store.context import Context


def import_file(ctx: Context, path: str | Path) -> PlaybookExchange:
    """The runtime's approval of a rule stands as its approval here."""
    ctx.require_supervisor("import a playbook")
    text = named_files.read_text(path)
    playbook = runtime_file.read_playbook(text, str(path))
    book = Book(ctx)
    book.require_whole()
    runtime_file.check_playbook(playbook, book.spec, str(path), text)
    changed, notes, taken = [], _fill_settings(book, playbook), set[str]()
    for definition in playbook.rules:
        rule, note = _merge(book, definition, str(path), taken)
        changed += [rule] if rule else []
        notes.append(note)
    ctx.write.append(*_ruling(ctx, f"Import {Path(path).name}", text, playbook.rules))
    book = Book(ctx)
    notes += progress.advance(book, History(book))
    return PlaybookExchange(changed, notes)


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


def _fill_settings(book: Book, playbook: runtime_file.PlaybookFile) -> list[str]:
    settings = book.settings
    digests = {
        rule.pinned_kind.digest for rule in playbook.rules if rule.pinned_kind.name == settings.kind
    }
    learned: dict[str, str | int] = {} if settings.name else {"name": playbook.metadata.name}
    if not settings.kind_digest and len(digests) == 1:
        learned["kind_digest"] = digests.pop() or ""
    change_settings(book.ctx, learned)
    return [f"Set {' and '.join(learned)} in {CONFIG_FILE}."] if learned else []
