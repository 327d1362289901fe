"""Every pair of mandates that clash, dismissed or not. It is kept in the index until a rule changes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING
from zlib import crc32

import msgspec
from msgspec import Struct

from akinator.conflicts.grammar.types import CERTAIN, Verdict
from akinator.conflicts.sides import Dismissed, Side
from akinator.model import ids
from akinator.model.documents import Rule
from akinator.model.findings import Finding
from akinator.store.audit import noted
from akinator.store.context import Context
from akinator.store.index import RULES

if TYPE_CHECKING:
    from akinator.conflicts.claims import RuleClaims

Scope = tuple[str, ...]
_Narrowed = dict[
    str, tuple[str, dict[str, Scope]]
]  # for each rule, its version and its narrowed mandates
Match = tuple[Side, Side, Verdict]
Pair = tuple[int, int, int]  # the places of two sides and of their verdict


class Matches(Struct, frozen=True):
    """The pairs that stand, strongest first, and those that were dismissed."""

    sides: list[Side]
    verdicts: list[Verdict]
    certain: list[Pair]
    weaker: list[Pair]
    dismissed: list[Pair]
    rules: int
    mandates: int
    findings: list[Finding]
    narrowed: dict[str, Scope]  # the scope of each mandate that names a language, by `_name`

    def reach(self, side: Side) -> Scope:
        return self.narrowed.get(_name(side), side.scope) if self.narrowed else side.scope

    def spelled(self, pairs: Iterable[Pair]) -> list[Match]:
        return [
            (self.sides[one], self.sides[other], self.verdicts[verdict])
            for one, other, verdict in pairs
        ]


def matches(ctx: Context) -> Matches:
    dismissed = Dismissed(ctx)
    ctx.index.need_all_guides()
    depends_on = ids.digest(repr(ctx.config.vocabulary), repr(dismissed.rules))
    return ctx.index.cached("conflicts", RULES, Matches, lambda: _find(ctx, dismissed), depends_on)


def _find(ctx: Context, dismissed: Dismissed) -> Matches:
    from akinator.conflicts.claims import RuleClaims
    from akinator.conflicts.grammar.search import Search, search

    book, vocabulary = RuleClaims(ctx), repr(ctx.config.vocabulary)
    versions = {file: _version(rule, dismissed) for file, rule in book.rules.items()}
    found = search(
        versions, book, book.parser.words, ctx.index.recall("conflict search", Search, vocabulary)
    )
    ctx.index.remember("conflict search", found, vocabulary)

    clashes = found.matches()
    order = {file: number for number, file in enumerate(book.rules)}
    places = sorted(
        {it.one for it in clashes} | {it.other for it in clashes},
        key=lambda it: (order[it[0]], it[1]),
    )
    numbers = {place: number for number, place in enumerate(places)}
    sides = [book.side(*place) for place in places]
    verdicts: dict[Verdict, int] = {}
    by_score: defaultdict[float, list[Pair]] = defaultdict(list)
    settled: list[Pair] = []
    for clash in clashes:
        if verdict := book.weighed(clash.verdict, clash.one, clash.other):
            one, other = numbers[clash.one], numbers[clash.other]
            pair = (min(one, other), max(one, other), verdicts.setdefault(verdict, len(verdicts)))
            is_settled = dismissed.rules and dismissed.covers(sides[one], sides[other])
            (settled if is_settled else by_score[verdict.score]).append(pair)
    ranked = sorted(by_score.items(), reverse=True)
    return Matches(
        sides,
        list(verdicts),
        certain=[pair for score, pairs in ranked if score >= CERTAIN for pair in sorted(pairs)],
        weaker=[pair for score, pairs in ranked if score < CERTAIN for pair in sorted(pairs)],
        dismissed=sorted(settled),
        rules=len(book.rules),
        mandates=sum(map(book.count, book.rules)),
        findings=[*_unread(ctx, book.readable), *book.findings()],
        narrowed=_narrowed(ctx, book, versions),
    )


def _narrowed(ctx: Context, book: "RuleClaims", versions: dict[str, str]) -> dict[str, Scope]:
    """Remembered for each rule, so that an edit does not have every mandate parsed again."""
    vocabulary = repr(ctx.config.vocabulary)
    earlier = ctx.index.recall("conflict scopes", _Narrowed, vocabulary) or {}
    known: _Narrowed = {}
    for file, version in versions.items():
        if file in earlier and earlier[file][0] == version:
            known[file] = earlier[file]
        else:
            reaches = ((at, book.reach((file, at))) for at in range(book.count(file)))
            known[file] = (
                version,
                {_name(book.side(file, at)): it for at, it in reaches if it != book.scope(file)},
            )
    ctx.index.remember("conflict scopes", known, vocabulary)
    return {name: scope for _, own in known.values() for name, scope in own.items()}


def _name(side: Side) -> str:
    return f"{side.file}\n{side.heading}\n{side.text}"


def _unread(ctx: Context, read: set[str]) -> list[Finding]:
    """A rule that cannot be read is compared with nothing, which must not pass for agreement."""
    errors = sorted(
        (it for it in noted(ctx.index, *RULES) if it.severity == "error"),
        key=lambda it: (it.file, it.line),
    )
    return [it for it in errors if it.file not in read]


def _version(rule: Rule, dismissed: Dismissed) -> str:
    rest = (
        rule.id,
        rule.title,
        rule.scope,
        rule.on_request,
        [it.heading for it in rule.mandates],
        rule.claims,
        dismissed.rules.get(rule.id),
    )
    return f"{rule.digest}{crc32(msgspec.msgpack.encode(rest)):x}"
