"""An automatic suspension: the ruling, and a failure that the rule caused, for `orient` and `evolve` to take up."""

from akinator.model import ids
from akinator.playbook import entries
from akinator.playbook.entries import Ruled, after, as_data
from akinator.playbook.rulings import Rulings
from akinator.store.context import Context


def suspend_automatically(
    ctx: Context, rule: str, cause: str, detail: str, cases: tuple[str, ...] = ()
) -> str:
    """Gives the failure's id. The suspension is written first, since it must hold whatever happens to the rest."""
    from akinator.rules import failures  # a router seldom needs it, and starts sooner without it

    with ctx.write.change():
        ctx.write.append(
            ctx.entry(
                "decision",
                cls=entries.SUSPENSION,
                what=f"Suspend {rule}",
                why=f"{cause} ({detail})",
                refs=(rule, *cases[:59]),
                at=after(ctx, Rulings(ctx).ever(rule)),
                data=as_data(Ruled(cases=cases)),
            )
        )
        ctx.write.flush()
        failure = failures.add(
            ctx,
            f"Playbook rule {ids.short(rule)} was suspended: {cause}",
            symptom=f"{cause.capitalize()}: {detail}.",
            trigger=f"{rule} was active, and answered in the model's place.",
            caused_by=rule,
        )
    return failure.id
