"""Small copies of a playbook, for the `rules` candidate and for injecting faults."""

import shutil
from collections.abc import Sequence
from contextlib import closing
from importlib.resources import files
from typing import Literal

from msgspec import Struct

from akinator.evaluation.scratch import Scratch
from akinator.evaluation.witnesses import Witnesses, find_witnesses
from akinator.model.config import CONFIG_FILE
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.playbook import entries, importing, settings
from akinator.playbook.book import OPEN, Book, BrokenRule, PromotedRule
from akinator.playbook.conditions import require_cel
from akinator.store.context import Context
from akinator.store.location import Location

PlaybookSource = Literal["own", "sample"]

_SAMPLE_SPEC = "site.situation.yaml"
_SAMPLE_PLAYBOOK = "site.playbook.yaml"
_RECENT_CASES = 500


class PlaybookCopy(Struct, frozen=True, kw_only=True):
    """A small ledger from which every site is copied, and the situations to route there."""

    source: PlaybookSource
    location: Location
    spec_file: str = ""
    spec_name: str = ""
    kind: str = ""
    # By intent, its presets.
    presets: dict[str, tuple[str, ...]] = {}
    rules: list[PromotedRule] = []
    # The active rules that do not load, and so are not in the copy.
    broken: list[BrokenRule] = []
    witnesses: Witnesses = Witnesses()
    # Why there can be no router, if so.
    why_no_router: str = ""


def copy_playbook(ctx: Context, storage: Scratch) -> PlaybookCopy:
    """Return a copy of the ledger's playbook, or of the sample if it has none."""
    source: PlaybookSource = "own" if ctx.config.playbook else "sample"
    try:
        require_cel()
    except Refusal as refusal:
        empty = storage.new_ledger()
        return PlaybookCopy(source=source, location=empty, why_no_router=refusal.cause)
    if source == "own":
        return _copy_of(Book(ctx), source, storage)
    sample = Context(storage.new_ledger(), role="owner")
    with closing(sample.index):
        _install_sample(sample)
        return _copy_of(Book(sample), source, storage)


def copy_for_routing(ledger: Location, storage: Scratch) -> Location:
    """Return a copy of a ledger's playbook for a router, or raise Refusal if there is none."""
    ctx = Context(ledger)
    with closing(ctx.index):
        book = Book(ctx)
        still_open = [rule.document for rule in book.rules if rule.status in OPEN]
        broken = [rule.document for rule in book.broken]
        return _copy_rules(book, [*still_open, *broken], storage)


def _copy_rules(book: Book, rules: Sequence[Rule], storage: Scratch) -> Location:
    """Copy the settings, the spec and some rules. Of the log, a router needs only their rulings."""
    ctx = book.ctx
    location = storage.new_ledger()
    for name in (CONFIG_FILE, book.settings.spec, *(rule.file for rule in rules)):
        destination = location.inside(name)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ctx.location.inside(name), destination)

    rulings = ctx.log.with_ids([entries.FIRST_KIND_ID])
    for rule in rules:
        rulings += ctx.log.live(book.rulings.ever(rule.id))
    copy = Context(location, role="owner")
    with closing(copy.index):
        copy.write.append(*rulings)
    return location


def _copy_of(book: Book, source: PlaybookSource, storage: Scratch) -> PlaybookCopy:
    """Copy the rules that answer today, and find situations for them."""
    rules = [rule for rule in book.rules if rule.status == "active" and book.may_serve(rule)]
    cases = book.ctx.log.select("decision", entries.CASE, last=_RECENT_CASES)
    recorded = [case.data.get("features", {}) for case in cases]
    return PlaybookCopy(
        source=source,
        location=_copy_rules(book, [rule.document for rule in rules], storage),
        spec_file=book.settings.spec,
        spec_name=book.spec.name,
        kind=book.kind,
        presets={name: tuple(intent.presets) for name, intent in book.spec.intents.items()},
        rules=rules,
        broken=[rule for rule in book.broken if rule.document.status not in ("proposed", "shadow")],
        witnesses=find_witnesses(book, rules, recorded),
    )


def _install_sample(ctx: Context) -> None:
    """Give an empty ledger one rule, which answers for an oven that is hot."""
    for name in (_SAMPLE_SPEC, _SAMPLE_PLAYBOOK):
        ctx.write.put(name, files("akinator.evaluation").joinpath(name).read_text("utf-8"))
    with ctx.write.change():
        settings.init(ctx, ctx.root / _SAMPLE_SPEC)
    ctx.reload()
    with ctx.write.change():
        importing.import_file(ctx, ctx.root / _SAMPLE_PLAYBOOK)
    ctx.reload()
