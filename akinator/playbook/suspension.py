"""An automatic suspension: the ruling, and a failure for `orient` and `evolve` to take up."""

from akinator.model import ids, limits
from akinator.playbook import entries
from akinator.playbook.entries import RulingData, as_data
from akinator.playbook.grounds import Grounds
from akinator.playbook.rulings import Rulings
from akinator.store.context import Context


def suspend_automatically(ctx: Context, rule: str, grounds: Grounds, record_id: str = "") -> str:
    """Suspend a rule, record a failure that it caused, and return the failure's id.

    :param record_id: The suspension's id, if it is not to be a random one.
    """
    # A router seldom needs this, and starts sooner without it.
    from akinator.rules.failures import adding

    with ctx.write.change():
        suspension = ctx.entry(
            "decision",
            id=record_id,
            cls=entries.SUSPENSION,
            what=f"Suspend {rule}",
            why=str(grounds),
            refs=(rule, *grounds.cases)[: limits.CITATIONS],
            at=Rulings(ctx).next_time(rule),
            data=as_data(RulingData(cases=grounds.cases)),
        )
        ctx.write.append(suspension)
        # The suspension must hold even if the failure's file cannot be written.
        ctx.write.flush()
        failure = adding.add(
            ctx,
            f"Playbook rule {ids.short(rule)} was suspended: {grounds.cause}",
            symptom=f"{grounds.cause.capitalize()}: {grounds.detail}.",
            trigger=f"{rule} was active, and answered in the model's place.",
            caused_by=rule,
        )
    return failure.id
