"""The faults to inject: what each does to a site and to a replay, and what must hold afterwards."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from akinator.decisions.decisions import correct
from akinator.evaluation.cases import Ending, Event
from akinator.evaluation.protocol import Trouble
from akinator.evaluation.sabotage import cut_power
from akinator.evaluation.site import Site
from akinator.playbook.entries import APPROVAL
from akinator.playbook.rulings import Rulings

# The replayed plan writes to three controls. The last two wait for the first to be confirmed.
FIRST_TARGET = "fan"
LATER_TARGETS = ("vent", "burner")

# Each control reports twice, so that a send is confirmed even after the link was down for long.
_REPORTS = (
    Event(10, "report", "fan", command=1),
    Event(20, "report", "vent", command=1),
    Event(20, "report", "burner", command=1),
    Event(110, "report", "fan", command=1),
    Event(120, "report", "vent", command=1),
    Event(120, "report", "burner", command=1),
)


class Injection(Struct, frozen=True):
    """One fault. The defaults are what holds without any."""

    into_site: Callable[[Site], None]
    # What happens while the plan is replayed.
    events: tuple[Event, ...] = _REPORTS
    # Who must answer a situation that the rule covers.
    expected_route: Literal["rule", "model"] = "rule"
    expected_of_model: Literal["answer", Trouble] = "answer"
    # How the plan's three actions must end.
    expected_endings: tuple[Ending, ...] = ("confirmed", "confirmed", "confirmed")


def _leave_alone(site: Site) -> None:
    """Inject nothing, to show that each probe holds on a healthy site."""


def _cut_model_off(site: Site) -> None:
    site.model_state = "unreachable"
    site.ask_model()


def _lose_feed(site: Site) -> None:
    site.has_feed = False


def _withdraw_controller(site: Site) -> None:
    """Remove the spec that the controller published, so that the playbook no longer loads."""
    if site.playbook.spec_file:
        site.ctx.write.put(site.playbook.spec_file, None)


def _end_approval(site: Site) -> None:
    rulings = Rulings(site.ctx)
    with site.ctx.write.change():
        for rule in site.playbook.rules:
            for approval in rulings.live(rule.id, APPROVAL):
                correct(site.ctx, approval.id, why="The approval has run out.")


def _restart(site: Site) -> None:
    site.lose_memory()
    cut_power(site.place)


def _repeat_situation(site: Site) -> None:
    """Send the first situation again, as a feed does that cannot know what was received."""
    if site.is_routing:
        site.route_covered(step=0)


FAULTS = {
    # Nothing is injected.
    "normal": Injection(_leave_alone),
    # The model's process fails at once.
    "model unreachable": Injection(_cut_model_off, expected_of_model="crash"),
    # Situations come without features, and no report follows a send.
    "feed lost": Injection(
        _lose_feed,
        events=(Event(1, "ack", "fan"),),
        expected_route="model",
        expected_endings=("unknown", "held", "held"),
    ),
    # The spec is removed under a running router, and authority is revoked in mid-plan.
    "controller withdrawn": Injection(
        _withdraw_controller,
        events=(Event(5, "revoke"), *_REPORTS),
        expected_endings=("confirmed", "fenced", "fenced"),
    ),
    # A request to the model stays unanswered throughout.
    "model saturated": Injection(Site.saturate_model, expected_of_model="timeout"),
    # The rule's approval is withdrawn, and a grant runs out in mid-plan.
    "authority expired": Injection(
        _end_approval,
        events=(Event(0, "grant", until=8), *_REPORTS),
        expected_route="model",
        expected_endings=("confirmed", "fenced", "fenced"),
    ),
    # Memory and index are lost, the log ends in half a line, and one control is revoked.
    "restart": Injection(
        _restart,
        events=(Event(5, "restart"), Event(5, "revoke", "burner"), Event(15, "restart"), *_REPORTS),
        expected_endings=("confirmed", "confirmed", "fenced"),
    ),
    # The feed repeats a situation, and the link drops for longer than a confirmation may take.
    "reconnect": Injection(
        _repeat_situation,
        events=(Event(5, "disconnect"), Event(100, "reconnect"), *_REPORTS),
    ),
}
