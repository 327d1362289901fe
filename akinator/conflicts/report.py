"""Conflicts between the rules in force. They are reported, and never resolved."""

from collections import Counter
from typing import Literal

from msgspec import Struct

from akinator.conflicts.matches import Match, Matches, matches
from akinator.conflicts.sides import Side, key
from akinator.model.findings import Finding
from akinator.store.context import Context

POSSIBLE_LISTED = 50


class Conflict(Struct, frozen=True, gc=False):
    """Two mandates that cannot both hold. Repeats of one disagreement share a `group`, counted from 1."""

    rules: tuple[str, str]
    example_path: str
    reason: str
    mandates: tuple[Side, Side]
    tier: Literal["conflict", "possible"]
    kind: str
    score: float
    group: int
    match: str  # names it in `conflicts dismiss --match`


class Report(Struct, frozen=True):
    """Both lists come strongest first. `possible` holds only as many as were asked for, of `possible_count`."""

    conflicts: list[Conflict]
    possible: list[Conflict]
    possible_count: int
    dismissed: int
    rules: int
    mandates: int
    findings: list[Finding]

    @property
    def groups(self) -> list[list[Conflict]]:
        return grouped(self.conflicts)


def grouped(conflicts: list[Conflict]) -> list[list[Conflict]]:
    groups: dict[int, list[Conflict]] = {}
    for conflict in conflicts:
        groups.setdefault(conflict.group, []).append(conflict)
    return list(groups.values())


def find(ctx: Context, *, since: str | Context | None = None, possible: int = 0) -> Report:
    """The conflicts that no one has dismissed, and up to `possible` weaker matches.

    With `since`, a git ref or a ledger opened at one, only what was not there at its merge base.
    """
    found = matches(ctx)
    certain = found.spelled(found.certain)
    weaker = found.spelled(found.weaker) if possible or since is not None else []
    count = len(found.weaker)
    if since is not None:
        from akinator.conflicts.history import new_since

        new = new_since(ctx, since, certain + weaker)
        certain, weaker = (
            [it for it in new if it[2].certain],
            [it for it in new if not it[2].certain],
        )
        count = len(weaker)
    listed = _described(certain + _varied(weaker, possible), found)
    return Report(
        listed[: len(certain)],
        listed[len(certain) :],
        count,
        len(found.dismissed),
        found.rules,
        found.mandates,
        found.findings,
    )


def _varied(weaker: list[Match], count: int) -> list[Match]:
    """The strongest, except that each disagreement gets a place before any gets a second."""
    if len(weaker) <= count or count <= 0:
        return weaker[: max(count, 0)]
    seen: Counter[tuple[str, str]] = Counter()
    turns = []
    for at, (_, _, verdict) in enumerate(weaker):
        turns.append((seen[verdict.kind, verdict.topic], at))
        seen[verdict.kind, verdict.topic] += 1
        if len(seen) == count:
            break
    return [weaker[at] for at in sorted(at for _, at in sorted(turns)[:count])]


def _described(listed: list[Match], found: Matches) -> list[Conflict]:
    if not listed:
        return []
    from akinator.formats.scope.overlap import example

    groups: dict[tuple[bool, str, str], int] = {}
    return [
        Conflict(
            rules=(one.rule, other.rule),
            example_path=example(found.reach(one), found.reach(other)) or "",
            reason=verdict.reason,
            mandates=(one, other),
            tier="conflict" if verdict.certain else "possible",
            kind=verdict.kind,
            score=round(verdict.score, 3),
            group=groups.setdefault(
                (verdict.certain, verdict.kind, verdict.topic), len(groups) + 1
            ),
            match=key(one, other),
        )
        for one, other, verdict in listed
    ]
