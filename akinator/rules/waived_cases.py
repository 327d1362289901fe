"""The cases in which a rule was waived, and whether a rule as it stands would free them."""

from collections.abc import Sequence

from msgspec import Struct

from akinator.patterns.coverage import PatternRules
from akinator.patterns.search import hits
from akinator.rules import waivers
from akinator.rules.waivers import Waiver
from akinator.store import worktree
from akinator.store.context import Context


class WaivedCase(Struct, frozen=True):
    """A violation that the decision `id` let stand, where it was then.

    It is `freed` if the rule under test allows it. That is null if the line is gone, and a `code`
    pattern would need the code around it.
    """

    id: str
    file: str
    line: int
    code: str
    why: str
    freed: bool | None


def waived_cases(ctx: Context, tested: PatternRules, rule_ids: Sequence[str]) -> list[WaivedCase]:
    """Return the waivers of some rules, each judged by the rule under test."""
    by_rule = waivers.by_rule(ctx)
    standing = {each.decision.id: each for rule in rule_ids for each in by_rule.get(rule, ())}
    return [
        WaivedCase(
            id=decision.id,
            file=waiver.file,
            line=waiver.line,
            code=waiver.code,
            why=decision.why,
            freed=_is_freed(ctx, tested, waiver),
        )
        for decision, waiver in standing.values()
    ]


def _is_freed(ctx: Context, tested: PatternRules, waiver: Waiver) -> bool | None:
    rules = tested.over(waiver.file)
    if not rules:
        return True
    if line := waivers.line_now(waiver.mark, waivers.line_marks(ctx, waiver.file)):
        found = hits(rules, waiver.file, worktree.read(ctx, waiver.file))
        return all(hit.violation.line != line for hit in found)
    # The line has changed or is on another branch, so all that is left is the log's copy of it.
    if hits(rules, waiver.file, waiver.code):
        return False
    if any(pattern.code for rule in rules for pattern in rule.forbid):
        return None
    return True
