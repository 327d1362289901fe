"""Which matches are new since a git ref. Each is judged again on the old files, so those need no search."""

from functools import cache

from akinator.conflicts.claims import RuleClaims
from akinator.conflicts.grammar.compare import strongest
from akinator.conflicts.grammar.pairing import Place
from akinator.conflicts.matches import Match
from akinator.conflicts.sides import Side
from akinator.model.documents import Rule
from akinator.store.context import Context
from akinator.store.history import at_ref


def new_since(ctx: Context, since: str | Context, current: list[Match]) -> list[Match]:
    if isinstance(since, str):
        with at_ref(ctx, since) as base:
            return new_since(ctx, base, current)
    if not current:
        return []
    old = RuleClaims(since)
    today = ctx.docs.rules()
    earlier = _earlier(today, old.rules)
    same_words = ctx.config.vocabulary == since.config.vocabulary
    untouched = {rule.file for rule in today if same_words and old.rules.get(rule.file) == rule}

    @cache
    def place(side: Side) -> Place | None:
        file = earlier.get(side.file, "")
        mandates = old.mandates(file) if file else ()
        alike = [at for at, it in enumerate(mandates) if it.text == side.text]
        return (
            (file, min(alike, key=lambda at: mandates[at].heading != side.heading))
            if alike
            else None
        )

    def stood(match: Match) -> bool:
        if match[0].file in untouched and match[1].file in untouched:
            return not old.dismissed.covers(match[0], match[1])
        one, other = place(match[0]), place(match[1])
        if not (one and other) or old.dismissed.covers(old.side(*one), old.side(*other)):
            return False
        verdict = (
            strongest(old.claims(*one), old.claims(*other), old.parser.words)
            if old.overlap(one, other)
            else None
        )
        verdict = verdict and old.weighed(verdict, one, other)
        return verdict is not None and verdict.certain >= match[2].certain

    return [it for it in current if not stood(it)]


def _earlier(today: list[Rule], old: dict[str, Rule]) -> dict[str, str]:
    """The file that each rule had then. One that was moved or renumbered is known by its id or its words."""
    files = {rule.file for rule in today}
    gone = [rule for file, rule in old.items() if file not in files]
    by_id, by_words = {it.id: it for it in gone}, {it.digest: it for it in gone}
    found = {
        rule.file: old.get(rule.file) or by_id.get(rule.id) or by_words.get(rule.digest)
        for rule in today
    }
    return {file: rule.file for file, rule in found.items() if rule}
