"""Confirm a weaker match: decide that two mandates, as worded and scoped today, do conflict."""

from akinator.conflicts.between import matches_between
from akinator.conflicts.matches import Match
from akinator.conflicts.sides import CONFIRMATION, Confirmed, Dismissed
from akinator.formats.new_text import free_text
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, command
from akinator.store.context import Context


def confirm(ctx: Context, one: str, other: str, *, why: str, match: str = "") -> Recorded:
    """Make the weaker match between two rules a conflict.

    :param match: The key of the match, which is needed if the rules have several.
    """
    ctx.require_supervisor("confirm a conflict")
    why = free_text(why, "the reason")
    rules = [ctx.records.rule(one), ctx.records.rule(other)]
    # A file can conflict with itself, and is then named once.
    rule_ids = list(dict.fromkeys(rule.id for rule in rules))
    names = " and ".join(rule_ids)

    standing = _undismissed(ctx, matches_between(ctx, rules, match), names)
    weaker = [key for key, found in standing.items() if not found.clash.certain]
    if not weaker:
        return _confirmed_before(ctx, list(standing.values()), names)
    if len(weaker) > 1:
        # Two long guides have many chance matches, and nobody means to confirm them all.
        raise Refusal(
            f"there are {len(weaker)} weaker matches in {names}",
            "Name one by its key.",
            terminal_remedy="Name one with --match, as `akinator conflicts --possible` shows.",
        )

    text = f"Confirmed the conflict in {names}"
    ruling = ctx.ruling(CONFIRMATION, text, rule_ids, why=why, data={"matches": weaker})
    ctx.write.append(ruling)
    notes = [
        "Confirmed as a conflict, until a mandate or scope in it changes.",
        f"To withdraw: {command('correct', ruling.id, '--why', '<reason>')}",
    ]
    return Recorded(ruling.id, notes)


def _undismissed(ctx: Context, matches: dict[str, Match], names: str) -> dict[str, Match]:
    """Return the matches that are not dismissed. Refuse if all are, since a dismissal prevails."""
    dismissed = Dismissed(ctx)
    standing = {
        key: match for key, match in matches.items() if not dismissed.covers(match.one, match.other)
    }
    if standing:
        return standing
    first = next(iter(matches.values()))
    dismissal = dismissed.decision_on(first.one, first.other)
    withdrawal = command("correct", dismissal, "--why", "<reason>")
    raise Refusal(
        f"the match in {names} was dismissed in {dismissal}",
        "Withdraw that decision first.",
        terminal_remedy=f"Withdraw that decision first: {withdrawal}",
    )


def _confirmed_before(ctx: Context, conflicts: list[Match], names: str) -> Recorded:
    """Return the decision that made one of these a conflict. Refuse if none needed one."""
    confirmed = Confirmed(ctx)
    for match in conflicts:
        if decision := confirmed.decision_on(match.one, match.other):
            return Recorded(decision, [f"{names}: already confirmed."])
    raise Refusal(
        f"the match in {names} is a conflict already",
        "Only a weaker match needs to be confirmed.",
    )
