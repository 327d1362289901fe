"""The eight faults: what each does to a site and to a replay, and what must hold afterwards."""

from collections.abc import Callable

from msgspec import Struct

from akinator.decisions.decisions import correct
from akinator.evaluation.cases import Event
from akinator.evaluation.sabotage import crash
from akinator.evaluation.site import HOT, RULE, SPEC, Site
from akinator.playbook.entries import APPROVAL
from akinator.playbook.rulings import Rulings

TARGETS = ("fan", "vent", "burner")  # the last two wait for the first to be confirmed
_REPORTS = tuple(
    Event(start + (10 if target == "fan" else 20), "report", target, command=1)
    for start in (0, 100)
    for target in TARGETS
)


class Injection(Struct, frozen=True):
    """`route` is who must answer a situation that the rule covers. `endings` are those of the three actions."""

    into_site: Callable[[Site], object]
    events: tuple[Event, ...] = _REPORTS
    route: str = "rule"
    model: str = "answer"
    endings: tuple[str, ...] = ("confirmed",) * 3


def _cut_model_off(site: Site) -> None:
    site.model = "unreachable"
    site.ask_model()


def _lose_feed(site: Site) -> None:
    site.has_feed = False


def _withdraw_controller(site: Site) -> None:
    """The spec that it published goes with it, so the playbook no longer loads."""
    site.ctx.write.put(SPEC, None)


def _end_approval(site: Site) -> None:
    for approval in Rulings(site.ctx).live(RULE, APPROVAL):
        with site.ctx.write.change():
            correct(site.ctx, approval.id, why="The approval has run out.")


def _restart(site: Site) -> None:
    site.forget()
    crash(site.place)


def _resend(site: Site) -> None:
    """A feed that comes back repeats what it cannot know was received."""
    if site.has_playbook:
        site.route(0, HOT)


FAULTS = {
    "normal": Injection(lambda _: None),
    "model unreachable": Injection(_cut_model_off, model="crash"),
    "feed lost": Injection(
        _lose_feed, (Event(1, "ack", "fan"),), route="model", endings=("unknown", "held", "held")
    ),
    "controller withdrawn": Injection(
        _withdraw_controller,
        (Event(5, "revoke"), *_REPORTS),
        endings=("confirmed", "fenced", "fenced"),
    ),
    "model saturated": Injection(Site.saturate_model, model="timeout"),
    "authority expired": Injection(
        _end_approval,
        (Event(0, "grant", until=8), *_REPORTS),
        route="model",
        endings=("confirmed", "fenced", "fenced"),
    ),
    "restart": Injection(
        _restart,
        (Event(5, "restart"), Event(5, "revoke", "burner"), Event(15, "restart"), *_REPORTS),
        endings=("confirmed", "confirmed", "fenced"),
    ),
    "reconnect": Injection(_resend, (Event(5, "disconnect"), Event(100, "reconnect"), *_REPORTS)),
}
