"""The hand-over under faults, with the user's own candidate in place of the simulated model."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from akinator.evaluation.attempts import hold_interview
from akinator.evaluation.candidates import Candidate
from akinator.evaluation.cases import Case, Control, Event, Oracle, View
from akinator.evaluation.injection import Injection
from akinator.evaluation.probes import ProbeResult, Unmeasurable, hand_over
from akinator.evaluation.protocol import CandidateCall, EvaluationBudget
from akinator.evaluation.requests import request_for
from akinator.evaluation.site import Site

_TASK = "No rule answers this situation. Diagnose it."
# No call ends so soon, so one that is given this long is cut off.
_CUT_OFF = EvaluationBudget(seconds=1e-9)
_CALLS_AT_ONCE = 4


class Reasoner(NamedTuple):
    """A candidate that is given what no rule answers, and the limits of each call."""

    candidate: Candidate
    budget: EvaluationBudget

    def probe(self, site: Site, fault: Injection) -> ProbeResult:
        """What no rule covers reaches the candidate, which must give a usable reply in time."""
        if self.candidate.why_missing:
            raise Unmeasurable(self.candidate.why_missing)
        route = hand_over(site, fault)
        strain = ""
        # akinator cannot reach into a model's server, so it strains the command instead.
        if site.model_state == "unreachable":
            strain = " after a call was cut off"
            self._ask(site, _CUT_OFF)
            calls = [self._ask(site, self.budget)]
        elif site.model_state == "saturated":
            strain = f" to {_CALLS_AT_ONCE} calls at once"
            with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
                pending = [pool.submit(self._ask, site, self.budget) for _ in range(_CALLS_AT_ONCE)]
            calls = [call.result() for call in pending]
        else:
            calls = [self._ask(site, self.budget)]

        if all(call.is_missing for call in calls):
            raise Unmeasurable(calls[0].detail)
        replied = f"{self.candidate.name} replied{strain}"
        troubles = (f"{call.trouble}: {call.detail}" for call in calls if call.trouble)
        return ProbeResult(
            expected=f"routed to the model; {replied}",
            observed=f"routed to the {route}; {next(troubles, replied)}",
        )

    def _ask(self, site: Site, budget: EvaluationBudget) -> CandidateCall:
        case = _case_for(site)
        request = request_for(case, "", budget, seed=0)
        return hold_interview(self.candidate, case, request, site.place.root).calls[-1]


def _case_for(site: Site) -> Case:
    """Return the situation that no rule covers, with a control for each intent of the spec."""
    situation = site.situation(1, site.playbook.witnesses.uncovered)
    controls = {
        f"{situation['entity']}/{intent}": Control(values=presets)
        for intent, presets in site.playbook.presets.items()
    }
    reports = tuple(Event(0, "report", name, "idle") for name in controls)
    view = View(_TASK, situation=situation, controls=controls)
    return Case("hand-over", view, Oracle(), before=reports)
