"""Finds the clashing mandates in a body of rules, and after an edit looks again only at what it touched."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from akinator.conflicts.grammar.families import Index
from akinator.conflicts.grammar.pairing import Match, Pairing, Place, Rules
from akinator.conflicts.grammar.vocabulary import Vocabulary

_FEW_PAIRS = 4
_MANY_PAIRS = 36
_FOLLOWED_UP = 3


class Search(Struct, array_like=True):
    """All that a later search needs from this one.

    `between` shows that two families clash, from the side of the smaller. `further` then brings in the rest of a
    family's mandates, but only against its strongest few opponents: so the number of matches stays linear.
    """

    versions: dict[str, str] = {}
    families: dict[str, list[Place]] = {}
    crowded: set[str] = set()
    between: list[tuple[str, str, list[Match]]] = []
    further: dict[str, list[Match]] = {}

    def matches(self) -> list[Match]:
        """The strongest match of each pair of mandates, in no order."""
        best: dict[tuple[Place, Place], Match] = {}
        for matches in (*(it[2] for it in self.between), *self.further.values()):
            for match in matches:
                rival = best.setdefault((match.one, match.other), match)
                if rival is not match and match.verdict > rival.verdict:
                    best[match.one, match.other] = match
        return list(best.values())


def search(
    versions: Mapping[str, str], rules: Rules, words: Vocabulary, earlier: Search | None = None
) -> Search:
    """Search the rules named in `versions`, which maps each to a text that changes with its mandates or scope.

    The result is the same with or without an `earlier` search.
    """
    earlier = earlier or Search()
    changed = {rule for rule, _ in versions.items() ^ earlier.versions.items()}
    if len(changed) * 10 > len(versions):
        earlier, changed = Search(), set(versions)
    families = dict(earlier.families)
    pairing = Pairing(families, rules, words)
    added = [
        (rule, number) for rule in changed & versions.keys() for number in range(rules.count(rule))
    ]
    touched = _regroup(families, changed, added, pairing)

    index = Index(families)
    crowded = index.crowded()
    touched.update(name for word in crowded ^ earlier.crowded for name in index.holding(word))
    kept, stale = [], set(touched)
    for clash in earlier.between:
        if clash[0] in touched or clash[1] in touched:
            stale.update(clash[:2])
        else:
            kept.append(clash)
    for one, other in index.related(touched & families.keys(), complete=not earlier.versions):
        ours, theirs = len(families[one]), len(families[other])
        if ours * theirs <= _FEW_PAIRS:
            matches = pairing.every(one, other)
        else:
            matches = pairing.some(one, other) if ours <= theirs else pairing.some(other, one)
        if matches:
            kept.append((one, other, matches))
            stale.update((one, other))
    further = {name: matches for name, matches in earlier.further.items() if name not in stale}
    return Search(
        dict(versions),
        families,
        crowded,
        kept,
        further | _follow_up(stale, kept, families, pairing),
    )


def _regroup(
    families: dict[str, list[Place]], changed: set[str], added: list[Place], pairing: Pairing
) -> set[str]:
    """Take the changed rules out of their families and put their mandates in anew. Returns the families touched."""
    touched = {name for name, places in families.items() for rule, _ in places if rule in changed}
    members = defaultdict(list)
    for place in added:
        for name in pairing.claims(place):
            members[name].append(place)
    touched.update(members)
    for name in touched:
        if places := sorted(
            [it for it in families.pop(name, ()) if it[0] not in changed] + members[name]
        ):
            families[name] = places
    return touched


def _follow_up(
    names: set[str],
    between: list[tuple[str, str, list[Match]]],
    families: dict[str, list[Place]],
    pairing: Pairing,
) -> dict[str, list[Match]]:
    opponents = defaultdict(list)
    for one, other, matches in between:
        if (one in names or other in names) and len(families[one]) * len(
            families[other]
        ) > _FEW_PAIRS:
            name, opponent = (
                (one, other) if len(families[one]) > len(families[other]) else (other, one)
            )
            if name in names:
                opponents[name].append((-max(it.verdict.score for it in matches), opponent))
    further: dict[str, list[Match]] = {}
    for name, ranked in opponents.items():
        for _, opponent in sorted(ranked)[:_FOLLOWED_UP]:
            is_many = len(families[name]) * len(families[opponent]) > _MANY_PAIRS
            further.setdefault(name, []).extend(
                (pairing.some if is_many else pairing.every)(name, opponent)
            )
    return further
