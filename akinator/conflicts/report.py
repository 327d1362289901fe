"""Report the conflicts between the rules in force, with the repeats of each as one group."""

from collections import Counter
from typing import Literal, NamedTuple

from msgspec import Struct

from akinator.conflicts.cache import current_matches
from akinator.conflicts.comparison.clash import ClashKind
from akinator.conflicts.matches import Match, Matches
from akinator.conflicts.sides import Side, match_key
from akinator.model.findings import Finding
from akinator.store.context import Context

# How many weaker matches are listed when they are asked for without a number.
POSSIBLE_LISTED = 50
_SCORE_DIGITS = 3


class Conflict(Struct, frozen=True, gc=False):
    """Two mandates that cannot both hold."""

    # The ids of the two rules.
    rules: tuple[str, str]
    # A path that both rules govern.
    example_path: str
    # Why the two cannot both be followed.
    reason: str
    # The two mandates, each with its file and line.
    mandates: tuple[Side, Side]
    # `conflict`, or `possible` for a weaker match.
    tier: Literal["conflict", "possible"]
    # `polarity`, `preference`, `alternative` or `limit`, or `stated` for two entries of `claims`.
    kind: ClashKind
    # A number that only ranks the matches. It is not a probability.
    score: float
    # Repeats of one disagreement share this number, which is counted from 1.
    group: int
    # The key that names this pair in a dismissal or a confirmation.
    match: str

    @property
    def within_one_file(self) -> bool:
        """Whether both mandates stand in the same file."""
        one, other = self.mandates
        return one.file == other.file


class Report(Struct, frozen=True):
    """The conflicts and the weaker matches, each strongest first.

    `possible` holds only as many as were asked for, out of `possible_count`. `findings` names what
    could not be read, and so was compared with nothing.
    """

    conflicts: list[Conflict]
    possible: list[Conflict]
    possible_count: int
    dismissed: int
    rules: int
    mandates: int
    findings: list[Finding]

    @property
    def groups(self) -> list[list[Conflict]]:
        """The conflicts, with the repeats of each disagreement in one list."""
        return grouped(self.conflicts)


class _GroupKey(NamedTuple):
    """What the repeats of one disagreement have in common."""

    certain: bool
    kind: ClashKind
    topic: str


def grouped(conflicts: list[Conflict]) -> list[list[Conflict]]:
    """Return the conflicts with the repeats of each disagreement in one list."""
    groups: dict[int, list[Conflict]] = {}
    for conflict in conflicts:
        groups.setdefault(conflict.group, []).append(conflict)
    return list(groups.values())


def find(ctx: Context, *, since: str | None = None, possible: int = 0) -> Report:
    """Return the conflicts that no one has dismissed.

    :param since: A git ref. What stood at its merge base is left out.
    :param possible: How many weaker matches to list too.
    """
    if since is not None:
        from akinator.store.history import at_ref

        with at_ref(ctx, since) as past:
            return introduced(ctx, past, possible=possible)
    found = current_matches(ctx)
    # There can be a great many weaker matches, and mostly they are only counted.
    weaker = found.resolve(found.weaker) if possible else []
    certain = found.resolve(found.certain)
    return _report(found, certain, _most_varied(weaker, possible), len(found.weaker))


def introduced(ctx: Context, past: Context, *, possible: int = 0) -> Report:
    """Return what `find` does, less what stood in an earlier ledger."""
    # These load the grammar and the globs, which a report from the index does not need.
    from akinator.conflicts.history import new_since
    from akinator.conflicts.vicinity import changed_rules, matches_around

    found = matches_around(ctx, changed_rules(ctx, past))
    new = new_since(ctx, past, found.resolve(found.certain + found.weaker))
    certain = [match for match in new if match.clash.certain]
    weaker = [match for match in new if not match.clash.certain]
    return _report(found, certain, _most_varied(weaker, possible), len(weaker))


def _report(found: Matches, certain: list[Match], weaker: list[Match], weaker_count: int) -> Report:
    listed = _as_conflicts(certain + weaker, found)
    return Report(
        conflicts=listed[: len(certain)],
        possible=listed[len(certain) :],
        possible_count=weaker_count,
        dismissed=len(found.dismissed),
        rules=found.rules,
        mandates=found.mandates,
        findings=found.findings,
    )


def _group_key(match: Match) -> _GroupKey:
    return _GroupKey(match.clash.certain, match.clash.kind, match.clash.topic)


def _most_varied(matches: list[Match], count: int) -> list[Match]:
    """Return the strongest few, except that each disagreement gets a place before any gets two."""
    if count <= 0:
        return []
    seen: Counter[_GroupKey] = Counter()
    # For each match, how many of its group came before it.
    repeats = []
    for match in matches:
        group = _group_key(match)
        repeats.append(seen[group])
        seen[group] += 1
        if len(seen) == count:
            break
    chosen = sorted(range(len(repeats)), key=lambda at: repeats[at])[:count]
    return [matches[at] for at in sorted(chosen)]


def _as_conflicts(matches: list[Match], found: Matches) -> list[Conflict]:
    """Describe each match, and number the groups in the order in which they first appear."""
    if not matches:
        return []
    # The glob libraries are slow to import, and a clean report does without them.
    from akinator.formats.scope.overlap import example

    groups: dict[_GroupKey, int] = {}
    conflicts = []
    for match in matches:
        conflict = Conflict(
            rules=(match.one.rule, match.other.rule),
            example_path=example(found.scope_of(match.one), found.scope_of(match.other)) or "",
            reason=match.clash.reason,
            mandates=(match.one, match.other),
            tier="conflict" if match.clash.certain else "possible",
            kind=match.clash.kind,
            score=round(match.clash.score, _SCORE_DIGITS),
            group=groups.setdefault(_group_key(match), len(groups) + 1),
            match=match_key(match.one, match.other),
        )
        conflicts.append(conflict)
    return conflicts
