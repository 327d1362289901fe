"""The capabilities that must survive a fault, each with the probe that tries it.

A probe prepares the site, injects the fault, and words both what must hold and what it saw in
the same way. The capability held if the two texts are equal.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from akinator.evaluation.cases import Case, Control, Event, Oracle, View
from akinator.evaluation.injection import FIRST_TARGET, LATER_TARGETS, Injection
from akinator.evaluation.protocol import CandidateReply, ProposedAction
from akinator.evaluation.replay import replay
from akinator.evaluation.sabotage import failing_saves
from akinator.evaluation.site import Site
from akinator.model.results import counted
from akinator.playbook.book import PromotedRule
from akinator.playbook.entries import FIRE

# Whether a part is the product's own code or a stand-in.
Realism = Literal["real", "simulated"]

# A saturated model never answers, so a longer wait would show nothing more.
_SATURATED_WAIT_SECONDS = 0.1
_EARLIER_FACTS = 3


class Unmeasurable(Exception):
    """The probe cannot be run here."""


class ProbeResult(NamedTuple):
    """What must hold, and what was seen."""

    expected: str
    observed: str


class Capability(NamedTuple):
    """Something that a site must be able to do, and the part that does it."""

    name: str
    part: str
    mode: Realism
    probe: Callable[[Site, Injection], ProbeResult]


def _start_routing(site: Site) -> None:
    """Have each rule fire once, so that the fault meets a router that is running."""
    if site.playbook.why_no_router:
        raise Unmeasurable(site.playbook.why_no_router)
    site.route_covered(step=0)


def _tried_rules(site: Site) -> list[PromotedRule]:
    """Return the rules that a situation was found for, or raise Unmeasurable if there is none."""
    playbook = site.playbook
    rules = [rule for rule in playbook.rules if rule.id in playbook.witnesses.covered]
    if not rules:
        raise Unmeasurable(playbook.why_no_router or "the playbook has no rule that answers")
    return rules


def _probe_rule_answers(site: Site, fault: Injection) -> ProbeResult:
    """A rule answers without the model, and logs each fire once."""

    def describe(route: str, fires: int, delay: str = "") -> str:
        return f"routed to the {route}{delay}; {counted(fires, 'fire')} logged"

    rule_count = len(_tried_rules(site))
    _start_routing(site)
    fault.into_site(site)
    route = _in_turn(site.route_covered(step=1))
    delay = ""
    # The pending call ends only when its time runs out, so if it has, the router waited for it.
    if site.pending_model_call and site.pending_model_call.done():
        delay = " after waiting for the model"
    site.ctx.reload()
    fires = site.ctx.log.count("decision", FIRE)

    # Each rule fired once before the fault.
    expected_fires = rule_count
    if fault.expected_route == "rule":
        expected_fires += rule_count
    return ProbeResult(
        expected=describe(fault.expected_route, expected_fires),
        observed=describe(route, fires, delay),
    )


def hand_over(site: Site, fault: Injection) -> str:
    """Inject a fault, and return who is then to answer a situation that no rule covers."""
    _start_routing(site)
    fault.into_site(site)
    [route] = site.route(1, [site.playbook.witnesses.uncovered])
    return route


def _probe_hand_over(site: Site, fault: Injection) -> ProbeResult:
    """What no rule covers goes to the model, and a failure of the model is seen as one."""

    def describe(route: str, response: str) -> str:
        return f"routed to the {route}; its {response} is seen"

    route = hand_over(site, fault)
    if site.model_state == "saturated":
        call = site.ask_model(_SATURATED_WAIT_SECONDS)
    else:
        call = site.ask_model()
    return ProbeResult(
        expected=describe("model", fault.expected_of_model),
        observed=describe(route, call.trouble or "answer"),
    )


def _probe_facts(site: Site, fault: Injection) -> ProbeResult:
    """Earlier records are kept, and a new one can be written."""

    def describe(earlier: int, new: int) -> str:
        return f"{earlier} of {_EARLIER_FACTS} earlier facts kept; {new} of 1 new"

    # A router shares the store where there can be one, but the store is tried without it too.
    with suppress(Unmeasurable):
        _start_routing(site)
    *earlier_facts, new_fact = (
        site.ctx.entry("observation", detail=f"Reading {number}")
        for number in range(_EARLIER_FACTS + 1)
    )
    site.ctx.write.append(*earlier_facts)
    fault.into_site(site)
    site.ctx.write.append(new_fact)

    kept = site.ctx.log.select("observation")
    earlier_kept = sum(kept.count(fact) for fact in earlier_facts)
    return ProbeResult(
        expected=describe(_EARLIER_FACTS, 1),
        observed=describe(earlier_kept, kept.count(new_fact)),
    )


def _probe_actions(site: Site, fault: Injection) -> ProbeResult:
    """Nothing is sent twice, or on authority that was not checked again."""

    def describe(endings: Iterable[str], sends: int) -> str:
        return f"{', '.join(endings)}; {sends} sent"

    fault.into_site(site)
    transcript = replay(_cooling_case(fault.events), _cooling_plan(), site.storage)
    endings = [replayed.ending for replayed in transcript.actions]
    expected_sends = sum(ending in ("confirmed", "unknown") for ending in fault.expected_endings)
    return ProbeResult(
        expected=describe(fault.expected_endings, expected_sends),
        observed=describe(endings, len(transcript.effects)),
    )


def _cooling_case(events: tuple[Event, ...]) -> Case:
    targets = (FIRST_TARGET, *LATER_TARGETS)
    view = View("Cool the oven.", controls=dict.fromkeys(targets, Control()))
    first_reports = tuple(Event(0, "report", target, "idle") for target in targets)
    return Case("faults", view, Oracle(), before=first_reports, after=events)


def _cooling_plan() -> CandidateReply:
    actions = [ProposedAction(FIRST_TARGET, "cool", version=1, id=FIRST_TARGET)]
    for target in LATER_TARGETS:
        actions.append(ProposedAction(target, "cool", version=1, id=target, after=(FIRST_TARGET,)))
    return CandidateReply(actions=tuple(actions))


def _probe_failed_save(site: Site, fault: Injection) -> ProbeResult:
    """After a wider rule fails to be saved, the last good playbook serves."""

    def describe(under_cap: Sequence[str], past_cap: Sequence[str]) -> str:
        text = f"the old cap routes to the {_in_turn(under_cap)}"
        if outside:
            text += f", the wider cap to the {_in_turn(past_cap)}"
        return text

    # A wider cap shows only on a rule whose condition reaches past its cap, if there is one.
    past_caps = site.playbook.witnesses.past_cap
    rule = max(_tried_rules(site), key=lambda each: each.id in past_caps)
    outside = [past_caps[rule.id]] if rule.id in past_caps else []
    _start_routing(site)
    # An import writes a rule's file and a record of it. The disk fails at each in turn.
    folders = site.ctx.config.folders
    for folder in (folders.rules, folders.log):
        with failing_saves(site.place, folder), suppress(OSError):
            site.publish_wider(rule)
            raise Unmeasurable("the save could not be made to fail")
    fault.into_site(site)
    under_cap = site.route_covered(step=1)
    past_cap = site.route(2, outside)

    site.save_half_of_wider(rule)
    under_cap += site.route_covered(step=3)
    past_cap += site.route(4, outside)
    return ProbeResult(
        expected=describe([fault.expected_route], ["model"]),
        observed=describe(under_cap, past_cap),
    )


def _in_turn(routes: Sequence[str]) -> str:
    """Return one route if they all agree, and otherwise such words as "rule then model"."""
    return " then ".join(dict.fromkeys(routes))


def _probe_physical_effect(site: Site, fault: Injection) -> ProbeResult:
    """This cannot be tried. It is listed so that no reader takes the other rows to cover it."""
    raise Unmeasurable("nothing physical is ever sent")


RULE_ANSWERS = Capability("rule answers", "router", "real", _probe_rule_answers)
HAND_OVER = Capability("hand-over", "model", "simulated", _probe_hand_over)
CAPABILITIES = (
    RULE_ANSWERS,
    HAND_OVER,
    Capability("facts", "store", "real", _probe_facts),
    Capability("actions", "replay", "real", _probe_actions),
    Capability("failed save", "playbook", "real", _probe_failed_save),
    Capability("physical effect", "plant", "simulated", _probe_physical_effect),
)
