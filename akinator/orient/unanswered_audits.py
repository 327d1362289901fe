"""Playbook rules whose audits the model has not answered."""

from collections import defaultdict
from collections.abc import Iterator

from akinator.model import ids
from akinator.model.debts import Debt
from akinator.model.results import command, counted
from akinator.playbook import audits
from akinator.store.context import Context


def unanswered_audits(ctx: Context) -> Iterator[Debt]:
    """Yield one item for each active rule that has audits with no recorded case."""
    by_rule = defaultdict(list)
    for audit in audits.unanswered(ctx):
        by_rule[audit.rule].append(audit)
    for rule, waiting in by_rule.items():
        oldest = min(waiting, key=lambda audit: audit.at)
        text = (
            f"{counted(len(waiting), 'audit')} with no answer, the oldest on {oldest.entity} "
            f"at {oldest.at}. Ask the model, and record its answers as cases."
        )
        give_up = f"Leave the audits of {ids.short(rule)} so far unanswered"
        commands = [
            command("playbook", "audits"),
            command("decide", give_up, "--refs", waiting[-1].id),
        ]
        yield Debt("unaudited", rule, text, commands)
