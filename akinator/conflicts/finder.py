"""Search a ledger's rules, and rank what the search finds. Work on unchanged rules is reused."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from zlib import crc32

import msgspec
from msgspec import Struct

from akinator.conflicts.comparison.clash import CERTAIN, Clash
from akinator.conflicts.matches import Matches, StoredMatch
from akinator.conflicts.rulebook import Rulebook
from akinator.conflicts.search.book import MandateRef
from akinator.conflicts.search.incremental import SearchState, search
from akinator.conflicts.search.pairing import ClashingPair
from akinator.conflicts.sides import Dismissed
from akinator.formats.reading import INVALID
from akinator.model.documents import Rule
from akinator.model.findings import Finding
from akinator.store.audit import noted
from akinator.store.context import Context
from akinator.store.index import RULES

# The names under which the index keeps the work of the last search.
_SEARCH = "conflict search"
_SCOPES = "conflict scopes"


class _NarrowedScopes(Struct, frozen=True, array_like=True):
    """The scopes of those mandates of one rule that name a language, by their numbers."""

    version: str
    by_number: dict[int, tuple[str, ...]]


def find_matches(ctx: Context) -> Matches:
    """Return all the matches between the rules in force."""
    book = Rulebook(ctx)
    versions = {file: _version(rule, book.dismissed) for file, rule in book.rules.items()}
    pairs = _clashing_pairs(ctx, book, versions)
    return _ranked(ctx, book, pairs, _kept_scopes(ctx, book, versions))


def find_matches_among(ctx: Context, files: Iterable[str]) -> Matches:
    """Return the matches between the rules in force in some files. The index keeps nothing."""
    book = Rulebook(ctx)
    versions = dict.fromkeys(files, "")
    pairs = search(versions, book, book.parser.words).matches()
    scopes = {file: _narrowed_scopes(book, file, version) for file, version in versions.items()}
    return _ranked(ctx, book, pairs, scopes)


def _ranked(
    ctx: Context, book: Rulebook, pairs: list[ClashingPair], scopes: dict[str, _NarrowedScopes]
) -> Matches:
    """Weigh the pairs that a search found, and sort them into tiers."""
    mandates = _mandates_in_order(book, pairs)
    sides = [book.side(mandate) for mandate in mandates]
    positions = {mandate: position for position, mandate in enumerate(mandates)}

    clashes: dict[Clash, int] = {}
    by_score: defaultdict[float, list[StoredMatch]] = defaultdict(list)
    dismissed = []
    for pair in pairs:
        clash = book.weighed(pair.clash, pair.one, pair.other)
        if clash is None:
            continue
        one, other = sorted((positions[pair.one], positions[pair.other]))
        match = StoredMatch(one, other, clashes.setdefault(clash, len(clashes)))
        if book.dismissed.covers(sides[one], sides[other]):
            dismissed.append(match)
        else:
            by_score[clash.score].append(match)

    certain: list[StoredMatch] = []
    weaker: list[StoredMatch] = []
    for score in sorted(by_score, reverse=True):
        tier = certain if score >= CERTAIN else weaker
        tier += sorted(by_score[score])

    narrowed = {}
    for mandate, side in zip(mandates, sides, strict=True):
        if scope := scopes[mandate.rule].by_number.get(mandate.number):
            narrowed[side] = scope
    return Matches(
        sides=sides,
        clashes=list(clashes),
        certain=certain,
        weaker=weaker,
        dismissed=sorted(dismissed),
        rules=len(book.rules),
        mandates=sum(map(book.count, book.rules)),
        findings=_unreadable_rules(ctx) + book.findings(),
        narrowed=narrowed,
    )


def _version(rule: Rule, dismissed: Dismissed) -> str:
    """Return a text that changes with all that a search can learn about a rule."""
    beside_digest = (
        rule.id,
        rule.title,
        rule.scope,
        rule.on_request,
        [mandate.heading for mandate in rule.mandates],
        [mandate.orders for mandate in rule.mandates],
        # Two sentences on one line are read together.
        [one.line == other.line for one, other in pairwise(rule.mandates)],
        rule.claims,
        rule.source,
        [taken.mandate.text for taken in rule.given_up],
        # A dismissed pair no longer stands for others, so the search must find the next one.
        dismissed.by_rule.get(rule.id),
    )
    return f"{rule.digest}{crc32(msgspec.msgpack.encode(beside_digest)):x}"


def _clashing_pairs(ctx: Context, book: Rulebook, versions: dict[str, str]) -> list[ClashingPair]:
    """Take up the last search, keep its result for the next, and return what it found."""
    vocabulary = repr(ctx.config.vocabulary)
    earlier = ctx.index.recall(_SEARCH, SearchState, vocabulary)
    state = search(versions, book, book.parser.words, earlier)
    ctx.index.remember(_SEARCH, state, vocabulary)
    return state.matches()


def _mandates_in_order(book: Rulebook, pairs: list[ClashingPair]) -> list[MandateRef]:
    """Return the mandates that are in a pair, in the order in which the ledger lists its rules."""
    rank = {file: number for number, file in enumerate(book.rules)}
    mandates = {pair.one for pair in pairs} | {pair.other for pair in pairs}
    return sorted(mandates, key=lambda mandate: (rank[mandate.rule], mandate.number))


def _kept_scopes(
    ctx: Context, book: Rulebook, versions: dict[str, str]
) -> dict[str, _NarrowedScopes]:
    """Return the narrowed scopes of each rule. They are kept, to spare parsing it again."""
    vocabulary = repr(ctx.config.vocabulary)
    earlier = ctx.index.recall(_SCOPES, dict[str, _NarrowedScopes], vocabulary) or {}
    current = {}
    for file, version in versions.items():
        if file in earlier and earlier[file].version == version:
            current[file] = earlier[file]
        else:
            current[file] = _narrowed_scopes(book, file, version)
    ctx.index.remember(_SCOPES, current, vocabulary)
    return current


def _narrowed_scopes(book: Rulebook, file: str, version: str) -> _NarrowedScopes:
    by_number = {}
    for number in range(book.count(file)):
        scope = book.mandate_scope(MandateRef(file, number))
        if scope != book.scope(file):
            by_number[number] = scope
    return _NarrowedScopes(version, by_number)


def _unreadable_rules(ctx: Context) -> list[Finding]:
    """Return why some rule files were compared with nothing, which must not pass for agreement."""
    errors = [finding for finding in noted(ctx.index, *RULES) if finding.severity == "error"]
    if not errors:
        return []
    readable = {rule.file for rule in ctx.docs.rules() if rule.status != INVALID}
    unread = [error for error in errors if error.file not in readable]
    return sorted(unread, key=lambda error: (error.file, error.line))
