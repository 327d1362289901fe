"""What a router with no ledger has counted: put into events, and read back from them."""

from collections.abc import Callable
from functools import partial

from akinator.model import ids
from akinator.playbook.fleet.deployment import is_term_of
from akinator.playbook.fleet.events import (
    AuditEvent,
    CountEvent,
    FireEvent,
    FleetEvent,
    HorizonEvent,
    StrayEvent,
    SuspensionEvent,
)
from akinator.playbook.routing import Breach, Fire, RoutingEvent, ServingRule
from akinator.playbook.routing_memory import RoutingMemory
from akinator.playbook.situations import spell_time, time_of

# A rule keeps this many of its latest fires, or two days' worth at its rate cap if that is more.
# A limit by age would let one sensor with a clock years ahead wipe out all the rest.
_FEWEST_KEPT = 100_000
_HOURS_KEPT = 48


class FleetMemory(RoutingMemory):
    """A routing memory of bounded size, with the running totals of each rule."""

    def __init__(self) -> None:
        super().__init__()
        # By rule and version, the latest event that holds the totals.
        self._totals: dict[tuple[str, int], CountEvent] = {}

    def report(self, event: RoutingEvent) -> FleetEvent:
        """Return what routing did as an event, and add a fire to the totals."""
        if isinstance(event, Fire):
            fire = self._next_fire(event)
            self._totals[fire.rule, fire.version] = fire
            return fire
        if isinstance(event, Breach):
            return _suspension(event)
        rule, situation, _ = event
        return StrayEvent(
            rule=rule.id,
            version=rule.definition.version,
            term=rule.term,
            entity=situation.entity,
            at=spell_time(situation.at),
        )

    def recall(self, event: FleetEvent) -> None:
        """Count an event from before a restart, or from another router."""
        if isinstance(event, CountEvent):
            self._totals[event.rule, event.version] = event
        if isinstance(event, FireEvent):
            is_audit = isinstance(event, AuditEvent)
            self.fires[event.rule].add(event.entity, time_of(event.at, "at"), is_audit)
        elif isinstance(event, StrayEvent):
            self.strays[event.term].add(event.entity, time_of(event.at, "at"))
        elif isinstance(event, HorizonEvent):
            self.horizons[event.rule] = time_of(event.at, "at")

    def counts(self) -> list[CountEvent]:
        """Return the totals of each rule and version that has fired."""
        return [
            CountEvent(
                rule=last.rule,
                version=last.version,
                series=last.series,
                fires=last.fires,
                audits=last.audits,
            )
            for last in self._totals.values()
        ]

    def trim(self, rule: ServingRule) -> HorizonEvent | None:
        """Forget a rule's oldest matches if it has too many, and return up to when."""
        kept = max(_FEWEST_KEPT, _HOURS_KEPT * rule.definition.rate_cap_per_hour)
        fires = self.fires[rule.id]
        # Waiting for twice as many spreads the cost of forgetting over as many fires.
        if len(fires.times) < 2 * kept:
            return None
        horizon = fires.times[-kept - 1]
        fires.forget(horizon)
        for term, strays in self.strays.items():
            if is_term_of(term, rule.id):
                strays.forget(horizon)
        self.horizons[rule.id] = horizon
        return HorizonEvent(rule=rule.id, at=spell_time(horizon))

    def _next_fire(self, fire: Fire) -> FireEvent:
        rule, situation, audit = fire
        version = rule.definition.version
        at = spell_time(situation.at)
        before = self._totals.get((rule.id, version))
        if before is None:
            series = ids.derived_name(situation.entity, at)
            before = CountEvent(rule=rule.id, series=series, fires=0, audits=0)
        event_type: Callable[..., FireEvent] = FireEvent
        if audit:
            event_type = partial(AuditEvent, features=situation.features, situation_id=situation.id)
        return event_type(
            rule=rule.id,
            version=version,
            series=before.series,
            fires=before.fires + 1,
            audits=before.audits + audit,
            entity=situation.entity,
            at=at,
        )


def _suspension(breach: Breach) -> SuspensionEvent:
    rule, grounds, situation = breach
    # Only a ledger's settings can stop a rule without a situation.
    assert situation is not None
    return SuspensionEvent(
        rule=rule.id,
        version=rule.definition.version,
        cause=grounds.cause,
        detail=grounds.detail,
        term=rule.term,
        entity=situation.entity,
        at=spell_time(situation.at),
    )
