"""Dismiss a conflict: decide that two mandates, as worded and scoped today, can live together."""

from msgspec import Struct

from akinator.conflicts.between import matches_between
from akinator.conflicts.comparison.clash import Clash
from akinator.conflicts.sides import Dismissed
from akinator.formats.new_text import free_text
from akinator.model import ids
from akinator.model.entries import Entry
from akinator.model.results import Recorded, clipped, command, counted
from akinator.rules.authoring import adr_data
from akinator.store.context import Context

# A dismissal records the reasons of its matches, so that `repeated` can quote them. These two keep
# its line in the log short.
_MOST_REASONS = 20
_LONGEST_REASON = 200


class Repeated(Struct, frozen=True):
    """A kind of match that people keep dismissing."""

    reason: str
    decisions: list[str]
    advice: str = (
        "Word the rules so that they agree, or tell their cases apart under [vocabulary]"
        " in akinator.toml."
    )


def dismiss(
    ctx: Context, one: str, other: str, *, why: str, adr: str = "", match: str = ""
) -> Recorded:
    """Dismiss the matches that stand between two rules.

    :param adr: The path of a decision record that explains it.
    :param match: The key of one match, to dismiss only that one.
    """
    ctx.require_supervisor("dismiss a conflict")
    why = free_text(why, "the reason")
    rules = [ctx.records.rule(one), ctx.records.rule(other)]
    # A file can conflict with itself, and is then named once.
    rule_ids = list(dict.fromkeys(rule.id for rule in rules))
    names = " and ".join(rule_ids)
    record = adr_data(ctx, adr)

    clashes = {key: found.clash for key, found in matches_between(ctx, rules, match).items()}
    decided = Dismissed(ctx).by_rule.get(rule_ids[0], {})
    standing = {key: clash for key, clash in clashes.items() if key not in decided}
    if not standing:
        return Recorded(decided[next(iter(clashes))], [f"{names}: already dismissed."])

    text = f"Dismissed the conflict in {names}"
    if record:
        text += f", as {record['adr']} records"
    data = {"matches": sorted(standing), "kinds": _reasons_by_kind(list(standing.values()))}
    ruling = ctx.ruling("dismissal", text, rule_ids, why=why, data=data | record)
    ctx.write.append(ruling)
    notes = [
        f"Dismissed {_count_by_tier(list(standing.values()))},"
        " until a mandate or scope in it changes.",
        f"To withdraw: {command('correct', ruling.id, '--why', '<reason>')}",
    ]
    return Recorded(ruling.id, notes)


def repeated(ctx: Context) -> list[Repeated]:
    """Return the kinds of match that were dismissed at least twice, the most often first."""
    by_kind: dict[str, list[Entry]] = {}
    for ruling in ctx.log.rulings("dismissal"):
        # Anyone may have written the line, in any shape.
        kinds = ruling.data.get("kinds")
        if isinstance(kinds, dict):
            for kind in kinds:
                by_kind.setdefault(kind, []).append(ruling)
    found = []
    for kind, rulings in by_kind.items():
        if len(rulings) > 1:
            latest_reason = str(rulings[-1].data["kinds"][kind])
            found.append(Repeated(latest_reason, [ruling.id for ruling in rulings]))
    return sorted(found, key=lambda repeat: len(repeat.decisions), reverse=True)


def _reasons_by_kind(clashes: list[Clash]) -> dict[str, str]:
    """Return a reason for each disagreement, by a digest that its repeats elsewhere share."""
    # Weaker matches are dismissed along with a conflict, but nobody has judged them then.
    judged = [clash for clash in clashes if clash.certain] or clashes
    reasons = {}
    # The strongest clash is first, so in reverse its reason is the one that stays.
    for clash in reversed(judged[:_MOST_REASONS]):
        reason = clipped(free_text(clash.reason), _LONGEST_REASON)
        reasons[ids.digest(clash.kind, clash.topic)] = reason
    return reasons


def _count_by_tier(clashes: list[Clash]) -> str:
    """Return words such as "1 conflict and 2 weaker matches"."""
    certain = sum(clash.certain for clash in clashes)
    weaker = len(clashes) - certain
    counts = []
    if certain:
        counts.append(counted(certain, "conflict"))
    if weaker:
        counts.append(counted(weaker, "weaker match", "weaker matches"))
    return " and ".join(counts)
