"""A fleet's totals in the log, which stand in for the fires that were not audited."""

from typing import NamedTuple

from msgspec import Struct

from akinator.playbook import entries
from akinator.store.context import Context


class Series(NamedTuple):
    """One running total: the ledger's rule, its version, and the name of its first fire."""

    rule: str
    version: int
    name: str


class CountData(Struct, frozen=True):
    """What a count keeps in `data`."""

    version: int
    series: str
    fires: int
    audits: int


def logged_counts(ctx: Context, rules: list[str]) -> dict[Series, CountData]:
    """Return the highest total of each series of these rules."""
    highest: dict[Series, CountData] = {}
    for entry in ctx.log.live(ctx.log.about(rules, entries.COUNT)):
        count = entries.data_of(entry, CountData)
        if count is None:
            continue
        series = Series(entry.refs[0], count.version, count.series)
        if series not in highest or count.fires > highest[series].fires:
            highest[series] = count
    return highest


def fires_of(ctx: Context, rule: str) -> int:
    """Return how many situations a rule has answered, here and in a fleet."""
    # People's decisions may rest on the rule too, and those are not fires.
    logged = ctx.log.count_resting_on(rule, entries.FIRE)
    # A fleet's audits are logged one by one, and so are counted above.
    counts = logged_counts(ctx, [rule]).values()
    return logged + sum(count.fires - count.audits for count in counts)
