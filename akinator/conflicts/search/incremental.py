"""Search a body of rules for clashes, and after an edit look again only at what it touched."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from akinator.conflicts.grammar.vocabulary import Vocabulary
from akinator.conflicts.search.book import MandateRef, SearchedRules
from akinator.conflicts.search.families import Family, FamilyIndex, LaneTerm
from akinator.conflicts.search.pairing import ClashingPair, Members, Pairing

# Two families with no more pairs of mandates than this are compared in full at once.
_FEW_PAIRS = 4
# In the second round, so are those with no more than this.
_MANY_PAIRS = 36
# How many of a family's opponents the second round takes up.
_OPPONENTS_FOLLOWED_UP = 3
# If more than one rule in this many has changed, the search starts afresh.
_RULES_PER_CHANGE = 10


class Dispute(Struct, frozen=True, array_like=True, gc=False):
    """Two families that clash, and the pairs of mandates that show it."""

    # The family with fewer mandates. Each of them that clashes is in a pair.
    smaller: Family
    larger: Family
    pairs: list[ClashingPair]


class SearchState(Struct, array_like=True):
    """The result of a search, with all that a later one needs from it.

    The first round finds the `disputes`. The second brings in the other mandates of each larger
    family, but only against its strongest few opponents. So the number of pairs stays linear.
    """

    versions: dict[str, str] = {}
    members: Members = {}
    crowded: set[LaneTerm] = set()
    disputes: list[Dispute] = []
    follow_ups: dict[Family, list[ClashingPair]] = {}

    def matches(self) -> list[ClashingPair]:
        """Return the strongest clash of each pair of mandates, in no order."""
        first_round = [dispute.pairs for dispute in self.disputes]
        best: dict[tuple[MandateRef, MandateRef], ClashingPair] = {}
        for pair in chain(*first_round, *self.follow_ups.values()):
            known = best.setdefault((pair.one, pair.other), pair)
            if known is not pair and pair.clash > known.clash:
                best[pair.one, pair.other] = pair
        return list(best.values())


class _Related(NamedTuple):
    """Two related families, in the order of their sort keys."""

    first: Family
    second: Family


def search(
    versions: Mapping[str, str],
    rules: SearchedRules,
    words: Vocabulary,
    earlier: SearchState | None = None,
) -> SearchState:
    """Search some rules. The result is the same with or without an earlier search.

    :param versions: For each rule to search, a text that changes with its mandates or its scope.
    """
    earlier = earlier or SearchState()
    changed = {rule for rule, _ in versions.items() ^ earlier.versions.items()}
    if len(changed) * _RULES_PER_CHANGE > len(versions):
        earlier = SearchState()
        changed = set(versions)

    members = dict(earlier.members)
    pairing = Pairing(members, rules, words)
    added = _by_family(changed & versions.keys(), rules, pairing)
    touched = _regroup(members, changed, added)
    index = FamilyIndex(members)
    crowded = index.crowded()
    # A term that became crowded, or ceased to be, changes what its families are related to.
    for word in crowded ^ earlier.crowded:
        touched.update(index.holding(word))

    kept, dropped = _split_by_touch(earlier.disputes, touched)
    related = _related(index, touched & members.keys(), afresh=not earlier.versions)
    found = list(_disputes(related, members, pairing))
    disputes = kept + found

    # A family's follow-up is stale if its own mandates or its opponents have changed.
    stale = set(touched)
    for dispute in dropped + found:
        stale.update((dispute.smaller, dispute.larger))
    follow_ups = {
        family: pairs for family, pairs in earlier.follow_ups.items() if family not in stale
    }
    follow_ups |= _follow_up(stale, disputes, members, pairing)
    return SearchState(dict(versions), members, crowded, disputes, follow_ups)


def _by_family(names: set[str], rules: SearchedRules, pairing: Pairing) -> Members:
    """Parse the mandates of some rules, and return them by family."""
    members = defaultdict(list)
    for rule in names:
        for number in range(rules.count(rule)):
            mandate = MandateRef(rule, number)
            for family in pairing.families(mandate):
                members[family].append(mandate)
    return members


def _regroup(members: Members, changed: set[str], added: Members) -> set[Family]:
    """Replace the mandates of the changed rules, in place. Return the families touched."""
    touched = set(added)
    for family, mandates in members.items():
        for mandate in mandates:
            if mandate.rule in changed:
                touched.add(family)
    for family in touched:
        mandates = [mandate for mandate in members.pop(family, ()) if mandate.rule not in changed]
        mandates += added.get(family, ())
        if mandates:
            members[family] = sorted(mandates)
    return touched


def _split_by_touch(
    disputes: list[Dispute], touched: set[Family]
) -> tuple[list[Dispute], list[Dispute]]:
    """Return the disputes that still hold, and those that involve a touched family."""
    kept = []
    dropped = []
    for dispute in disputes:
        if dispute.smaller in touched or dispute.larger in touched:
            dropped.append(dispute)
        else:
            kept.append(dispute)
    return kept, dropped


def _related(index: FamilyIndex, families: set[Family], *, afresh: bool) -> set[_Related]:
    """Return the pairs of related families that include one of these."""
    related = set()
    for family in families:
        key = family.sort_key()
        for other in index.relatives(family, asking_all=afresh):
            if key <= other.sort_key():
                related.add(_Related(family, other))
            else:
                related.add(_Related(other, family))
    return related


def _by_size(first: Family, second: Family, members: Members) -> tuple[Family, Family]:
    if len(members[first]) <= len(members[second]):
        return first, second
    return second, first


def _possible_pairs(family: Family, other: Family, members: Members) -> int:
    return len(members[family]) * len(members[other])


def _disputes(related: set[_Related], members: Members, pairing: Pairing) -> Iterator[Dispute]:
    """Run the first round: yield a dispute for each two related families that clash."""
    for first, second in related:
        smaller, larger = _by_size(first, second, members)
        if _possible_pairs(first, second, members) <= _FEW_PAIRS:
            pairs = pairing.every_pair(first, second)
        else:
            pairs = pairing.some_pairs(smaller, larger)
        if pairs:
            yield Dispute(smaller, larger, pairs)


def _follow_up(
    families: set[Family], disputes: list[Dispute], members: Members, pairing: Pairing
) -> dict[Family, list[ClashingPair]]:
    """Run the second round for some families: pair each of their mandates with an opponent."""
    unfinished = defaultdict(list)
    for dispute in disputes:
        if dispute.larger not in families:
            continue
        if _possible_pairs(dispute.smaller, dispute.larger, members) > _FEW_PAIRS:
            unfinished[dispute.larger].append(dispute)

    follow_ups = {}
    for family, own in unfinished.items():
        pairs = []
        for dispute in _strongest_first(own)[:_OPPONENTS_FOLLOWED_UP]:
            if _possible_pairs(family, dispute.smaller, members) > _MANY_PAIRS:
                pairs += pairing.some_pairs(family, dispute.smaller)
            else:
                pairs += pairing.every_pair(family, dispute.smaller)
        follow_ups[family] = pairs
    return follow_ups


def _strongest_first(disputes: list[Dispute]) -> list[Dispute]:
    def best_score(dispute: Dispute) -> float:
        return max(pair.clash.score for pair in dispute.pairs)

    return sorted(disputes, key=lambda dispute: (-best_score(dispute), dispute.smaller.sort_key()))
