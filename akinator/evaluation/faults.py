"""Every capability under every fault. A probe gives what must hold and what it saw, in the same words."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Literal

from msgspec import Struct

from akinator.evaluation.cases import Case, Control, Event, Oracle, View
from akinator.evaluation.injection import FAULTS, TARGETS, Injection
from akinator.evaluation.protocol import Action, Reply
from akinator.evaluation.replay import replay
from akinator.evaluation.sabotage import failing_saves
from akinator.evaluation.scratch import Scratch, scratch
from akinator.evaluation.site import COOL, HOT, PAST_THE_CAP, RULE, Site
from akinator.model.errors import Refusal
from akinator.model.results import counted
from akinator.playbook.conditions import require_cel
from akinator.playbook.entries import FIRE
from akinator.store.context import Context

Realism = Literal["real", "simulated"]
Status = Literal["measured", "failed", "unmeasured"]
_SHORT_WAIT = 0.1


class Row(Struct, frozen=True):
    """`mode` says whether `part` was the product's own code or a stand-in."""

    capability: str
    fault: str
    status: Status
    part: str
    mode: Realism
    expected: str | None
    observed: str


class Unmeasured(Exception):
    """The probe could not be run here."""


def faults(_: Context) -> list[Row]:
    """Inject each fault into a new site in temporary storage. The caller's ledger is not used."""
    hush, router_log = logging.NullHandler(), logging.getLogger("akinator.router")
    router_log.addHandler(hush)  # its warnings about the faults would otherwise go to stderr
    try:
        with scratch() as storage:
            return [
                _row(capability, fault, storage) for capability in _CAPABILITIES for fault in FAULTS
            ]
    finally:
        router_log.removeHandler(hush)


def _row(capability: str, fault: str, storage: Scratch) -> Row:
    part, mode, probe = _CAPABILITIES[capability]
    try:
        with closing(Site(storage)) as site:
            expected, observed = probe(site, FAULTS[fault])
    except Unmeasured as reason:
        return Row(capability, fault, "unmeasured", part, mode, None, str(reason))
    except (
        Exception
    ) as error:  # whatever a fault breaks is a result, and must not hide the other rows
        return Row(
            capability, fault, "failed", part, mode, None, f"{type(error).__name__}: {error}"
        )
    return Row(
        capability,
        fault,
        "measured" if observed == expected else "failed",
        part,
        mode,
        expected,
        observed,
    )


def _start_routing(site: Site) -> None:
    try:
        require_cel()
    except Refusal as refusal:
        raise Unmeasured(refusal.cause) from None
    site.route(0, HOT)


def _rule_answers(site: Site, fault: Injection) -> tuple[str, str]:
    _start_routing(site)
    fault.into_site(site)
    route = site.route(1, HOT)["route"]
    has_waited = bool(site.model_call and site.model_call.done())
    site.ctx.reload()

    def told(route: str, fires: int, has_waited: bool) -> str:
        late = " after waiting for the model" if has_waited else ""
        return f"routed to the {route}{late}; {counted(fires, 'fire')} logged"

    fires = site.ctx.log.count("decision", FIRE)
    return told(fault.route, 1 + (fault.route == "rule"), False), told(route, fires, has_waited)


def _hand_over(site: Site, fault: Injection) -> tuple[str, str]:
    _start_routing(site)
    fault.into_site(site)
    route = site.route(1, COOL)["route"]
    call = site.ask_model(_SHORT_WAIT) if site.model_call else site.ask_model()
    told = "routed to the {}; its {} is seen".format
    return told("model", fault.model), told(route, call.trouble or "answer")


def _facts(site: Site, fault: Injection) -> tuple[str, str]:
    with suppress(Unmeasured):  # a router shares the store where there can be one
        _start_routing(site)
    facts = [site.ctx.entry("observation", detail=f"Reading {number}") for number in range(4)]
    site.ctx.write.append(*facts[:3])
    fault.into_site(site)
    site.ctx.write.append(facts[3])
    kept = site.ctx.log.select("observation")
    told = "{} of 3 earlier facts kept; {} of 1 new".format
    return told(3, 1), told(sum(map(kept.count, facts[:3])), kept.count(facts[3]))


def _actions(site: Site, fault: Injection) -> tuple[str, str]:
    fault.into_site(site)
    view = View("Cool the oven.", controls=dict.fromkeys(TARGETS, Control()))
    before = tuple(Event(0, "report", target, "idle") for target in TARGETS)
    plan = tuple(
        Action(it, "cool", 1, id=it, after=() if it == TARGETS[0] else TARGETS[:1])
        for it in TARGETS
    )
    case = Case("faults", view, Oracle(), before=before, after=fault.events)
    seen = replay(case, Reply(actions=plan), site.storage)
    sends = sum(ending in ("confirmed", "unknown") for ending in fault.endings)
    told = "{}; {} sent".format
    return told(", ".join(fault.endings), sends), told(
        ", ".join(it.ending for it in seen.actions), len(seen.effects)
    )


def _failed_save(site: Site, fault: Injection) -> tuple[str, str]:
    """A wider rule meets a failing disk at each of its two writes, and later an editor saves half of the file."""
    _start_routing(site)
    for folder in (site.ctx.config.folders.rules, site.ctx.config.folders.log):
        with failing_saves(site.place, folder), suppress(OSError):
            site.publish(wider=True)
            raise Unmeasured("the save could not be made to fail")
    fault.into_site(site)
    routes = [site.route(1, HOT), site.route(2, PAST_THE_CAP)]
    file = site.ctx.records.rule(RULE).file
    text = site.ctx.write.read(file) or ""
    site.ctx.write.put(file, text[: text.index("pinnedKind")].replace("120", "200"))
    routes += [site.route(3, HOT), site.route(4, PAST_THE_CAP)]
    covered, wider = (
        " then ".join(dict.fromkeys(it["route"] for it in routes[start::2])) for start in (0, 1)
    )
    told = "the old cap routes to the {}, the wider cap to the {}".format
    return told(fault.route, "model"), told(covered, wider)


def _equipment(site: Site, fault: Injection) -> tuple[str, str]:
    raise Unmeasured("nothing physical is ever sent")


_CAPABILITIES: dict[str, tuple[str, Realism, Callable[[Site, Injection], tuple[str, str]]]] = {
    "rule answers": ("router", "real", _rule_answers),
    "hand-over": ("model", "simulated", _hand_over),
    "facts": ("store", "real", _facts),
    "actions": ("replay", "real", _actions),
    "failed save": ("playbook", "real", _failed_save),
    "physical effect": ("plant", "simulated", _equipment),
}
