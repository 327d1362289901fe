"""A dismissal is a decision that two mandates, as worded and scoped today, can live together."""

from msgspec import Struct

from akinator.conflicts.matches import matches
from akinator.conflicts.sides import Dismissed, key, listed
from akinator.formats.new_text import free_text
from akinator.model import ids
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.model.results import Recorded, clipped, command, counted
from akinator.rules.authoring import adr_data
from akinator.store.context import Context

_KINDS_KEPT = 20


class Repeated(Struct, frozen=True):
    """A kind of match that people keep dismissing."""

    reason: str
    decisions: list[str]
    advice: str = "Word the rules so that they agree, or tell their cases apart under [vocabulary] in akinator.toml."


def dismiss(
    ctx: Context, one: str, other: str, *, why: str, adr: str = "", match: str = ""
) -> Recorded:
    """Dismiss the matches that stand between two rules, or the one that `match` names."""
    ctx.require_supervisor("dismiss a conflict")
    why = free_text(why, "--why")
    rules = [ctx.records.rule(one), ctx.records.rule(other)]
    pair, names = {it.id for it in rules}, " and ".join(dict.fromkeys(it.id for it in rules))
    record = adr_data(ctx, adr)
    found = matches(ctx)
    every = found.spelled(found.certain + found.weaker + found.dismissed)
    between = {
        key(a, b): verdict for a, b, verdict in every if a.rule in pair and {a.rule, b.rule} == pair
    }
    if match:
        between = {
            name: verdict for name, verdict in between.items() if name == match.strip().lower()
        }
    if not between:
        idle = next((f": {it.id} is {it.status}" for it in rules if not it.in_force), "")
        cause = f"no match called {match!r}" if match else "no conflict"
        raise Refusal(
            f"there is {cause} in {names}{idle}", "List them with `akinator conflicts --possible`."
        )

    earlier = Dismissed(ctx).rules.get(rules[0].id, {})
    fresh = {name: verdict for name, verdict in between.items() if name not in earlier}
    if not fresh:
        return Recorded(earlier[next(iter(between))], [f"{names}: already dismissed."])
    certain = [it for it in fresh.values() if it.certain]
    judged = (certain or list(fresh.values()))[:_KINDS_KEPT]
    kinds = {
        ids.digest(it.kind, it.topic): clipped(free_text(it.reason), 200) for it in reversed(judged)
    }
    ruling = ctx.ruling(
        "dismissal",
        f"Dismissed the conflict in {names}" + (f", as {record['adr']} records" if record else ""),
        list(dict.fromkeys(it.id for it in rules)),
        why=why,
        data={"matches": sorted(fresh), "kinds": kinds} | record,
    )
    ctx.write.append(ruling)
    tally = {"conflict": len(certain), "weaker match": len(fresh) - len(certain)}
    what = " and ".join(
        counted(n, noun, noun + ("es" if noun.endswith("h") else "s"))
        for noun, n in tally.items()
        if n
    )
    undo = command("correct", ruling.id, "--why", "<reason>")
    return Recorded(
        ruling.id,
        [f"Dismissed {what}, until a mandate or scope in it changes.", f"To withdraw: {undo}"],
    )


def repeated(ctx: Context) -> list[Repeated]:
    """The kinds of match that were dismissed at least twice, the most often first."""
    by_kind: dict[str, list[Entry]] = {}
    for ruling in ctx.log.rulings("dismissal"):
        for kind in listed(ruling, "kinds") if isinstance(ruling.data.get("kinds"), dict) else ():
            by_kind.setdefault(kind, []).append(ruling)
    often = sorted((it for it in by_kind.items() if len(it[1]) > 1), key=lambda it: -len(it[1]))
    return [
        Repeated(str(all_of[-1].data["kinds"][kind]), [it.id for it in all_of])
        for kind, all_of in often
    ]
