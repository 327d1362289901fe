"""Merging the stream runtime's file into the ledger, by id and version."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Refusal
from akinator.playbook import entries, exchange, progress, rule_files, runtime_file
from akinator.playbook.book import OPEN, Book, PromotedRule
from akinator.playbook.definition import Definition, PinnedKind
from akinator.playbook.entries import RulingData, as_data
from akinator.playbook.exchange import PlaybookExchange
from akinator.playbook.history import History
from akinator.playbook.runtime_file import PlaybookFile
from akinator.playbook.settings import change_settings
from akinator.store import named_files
from akinator.store.context import Context


class _Merged(NamedTuple):
    """What became of one rule of the file, and the ledger's rule if one was created or changed."""

    note: str
    changed_rule: str = ""


def import_file(ctx: Context, path: str | Path) -> PlaybookExchange:
    """Merge a playbook. The runtime's approval of a rule stands as its approval here."""
    ctx.require_supervisor("import a playbook")
    file = str(path)
    text = named_files.read_text(path)
    playbook = runtime_file.read_playbook(text, file)
    book = Book(ctx)
    book.require_whole()
    runtime_file.check_playbook(playbook, book.spec, file, text)

    notes = _fill_settings(book, playbook)
    changed = []
    for definition in playbook.rules:
        merged = _merge(book, definition, file)
        notes.append(merged.note)
        if merged.changed_rule:
            changed.append(merged.changed_rule)
    exchange.log_exchange(ctx, f"Import {Path(path).name}", text, playbook.rules)

    merged_book = Book(ctx)
    notes += progress.advance(merged_book, History(merged_book))
    return PlaybookExchange(changed, notes)


def _fill_settings(book: Book, playbook: PlaybookFile) -> list[str]:
    """Take the name and kind digest from the file where the settings lack them. Return notes."""
    learned: dict[str, str | int] = {}
    if not book.settings.name:
        learned["name"] = playbook.metadata.name
    kinds = [rule.pinned_kind for rule in playbook.rules]
    digests = {kind.digest for kind in kinds if kind.name == book.kind}
    if not book.settings.kind_digest and len(digests) == 1:
        learned["kind_digest"] = digests.pop() or ""
    if not learned:
        return []
    change_settings(book.ctx, learned)
    return [f"Set {' and '.join(learned)} in {CONFIG_FILE}."]


def _merge(book: Book, definition: Definition, file: str) -> _Merged:
    """Bring one rule of the file into the ledger, or raise Refusal if the two contradict."""
    namesakes = [rule for rule in book.rules if rule.definition.id == definition.id]
    for rule in namesakes:
        digests = _digests_of_version(book, rule, definition.version)
        if digests:
            _require_same_meaning(definition, rule, digests, file)
            return _merge_known(book, definition, rule)
    if any(rule.version > definition.version for rule in namesakes):
        return _Merged(f"Skipped {_name(definition)}: the ledger has a later version.")
    return _adopt(book, definition, older=[rule for rule in namesakes if rule.status in OPEN])


def _digests_of_version(book: Book, rule: PromotedRule, version: int) -> set[str]:
    """Return each meaning that a rule has had under this version."""
    known = book.rulings.ever_approved(rule.id)
    if not known:
        known = [RulingData(rule.definition.digest, rule.definition.version)]
    return {approved.digest for approved in known if approved.version == version}


def _require_same_meaning(
    definition: Definition, rule: PromotedRule, digests: set[str], file: str
) -> None:
    # A rule that was learned before the kind digest was known gains one only in its export.
    unpinned = replace(definition, pinned_kind=PinnedKind(definition.pinned_kind.name))
    if definition.digest not in digests and unpinned.digest not in digests:
        cause = f"{_name(definition)} differs from {rule.id}, which has that id and version"
        raise Refusal(cause, "Raise its version in the file if the change is meant.", file=file)


def _merge_known(book: Book, definition: Definition, rule: PromotedRule) -> _Merged:
    """Take over the one change that the runtime may make to a known rule: ending its shadow."""
    is_current = rule.in_service and rule.version == definition.version
    if is_current and rule.status == "shadow" and definition.mode == "active":
        why = "the runtime took it out of shadow"
        progress.activate(book, rule, why)
        return _Merged(f"{rule.id} is now active: {why}.", rule.id)
    state = "suspended" if rule.suspended else rule.status
    return _Merged(f"{rule.id} already holds {_name(definition)}, and stays {state}.")


def _adopt(book: Book, definition: Definition, older: list[PromotedRule]) -> _Merged:
    """Write a new rule's file and its approval, in place of its older versions."""
    wanted_name = definition.id
    if older:
        wanted_name += f" v{definition.version}"
    rule = rule_files.create(
        book,
        rule_files.free_stem(book, wanted_name),
        definition,
        status=definition.mode,
        supersedes=[old.id for old in older],
        remarks=["It was imported from the stream runtime's playbook."],
    )
    for old in older:
        progress.supersede(book, old, rule)
    approval = book.ctx.ruling(
        entries.APPROVAL,
        f"Approve {rule}",
        [rule],
        why="The runtime approved it.",
        data=as_data(RulingData(definition.digest, definition.version, imported=True)),
    )
    book.ctx.write.append(approval)
    return _Merged(f"Imported {_name(definition)} as {rule}, {definition.mode}.", rule)


def _name(definition: Definition) -> str:
    return f"{definition.id} version {definition.version}"
