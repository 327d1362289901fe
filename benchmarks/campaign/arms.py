"""The four ways of answering, each through akinator's public API."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from akinator import Ledger, Router
from benchmarks.campaign.plant import Pump, scripts
from benchmarks.campaign.reasoner import Case, reason
from benchmarks.campaign.station import Station, clock

LEARNING_RUNS = range(1, 8)
HELD_OUT_RUNS = range(8, 11)
PROBE_RUN = 11
FIRST_PROBES, NEW_PROBES = (f"sha256:{digit * 64}" for digit in "12")
_ANSWER = ("diagnosis", "intent", "preset")


@dataclass
class Run:
    """One run as it went. A case that a rule answered has the key `rule`."""

    pumps: dict[str, Pump]
    cases: list[Case] = field(default_factory=list)
    model_calls: int = 0
    rule_seconds: list[float] = field(default_factory=list)


class ModelAlone:
    """The reasoner answers everything."""

    name = "model alone"

    def __init__(self, station: Station, seed: int, history: list[Case]) -> None:
        self.station, self.seed, self.history = station, seed, list(history)

    def run(self, number: int) -> Run:
        planned = scripts(
            self.seed, number, faults=6 if number else 0, trap=number in LEARNING_RUNS
        )
        gain, digest = (1.1, NEW_PROBES) if number == PROBE_RUN else (1.0, FIRST_PROBES)
        pumps = [
            Pump(self.seed, number, index, script, gain) for index, script in enumerate(planned, 1)
        ]
        run = Run({pump.name: pump for pump in pumps})

        def answer(situation: Case) -> Case:
            self.history.append(situation | self.answer(situation, run))
            return self.history[-1]

        run.cases = self.station.run(number, pumps, answer, digest)
        return run

    def answer(self, situation: Case, run: Run) -> Case:
        run.model_calls += 1
        return reason(
            situation, [case for case in self.history if case["entity"] == situation["entity"]]
        )


class _WithRules(ModelAlone):
    """A router answers what it can. An audit is a model call, and its answer goes into the ledger at once."""

    learns = True

    def __init__(self, station: Station, seed: int, history: list[Case], root: Path) -> None:
        super().__init__(station, seed, history)
        self.root = root
        root.mkdir()
        (root / "spec.yaml").write_text(station.spec_text, encoding="utf-8")
        self.ledger(0).playbook_init(root / "spec.yaml", kind_digest=FIRST_PROBES)

    def ledger(self, run: int) -> Ledger:
        """The ledger as the run begins."""
        return Ledger(self.root, role="owner", now=clock(run))

    def run(self, number: int) -> Run:
        self._number = number
        self._router = Router(self.root, dry_run=not self.learns, role="owner", now=clock(number))
        run = super().run(number)
        self._router.close()
        if self.learns:
            self.ledger(number + 1).playbook_record(run.cases)
        return run

    def answer(self, situation: Case, run: Run) -> Case:
        started = time.perf_counter()
        route = self._router.route(situation)
        if route["route"] != "rule":
            return super().answer(situation, run)
        run.rule_seconds.append(time.perf_counter() - started)
        if route["audit"]:
            self.ledger(self._number).playbook_record([situation | super().answer(situation, run)])
        return {name: route[name] for name in ("rule", *_ANSWER)}


class StaticRules(_WithRules):
    """Two rules that were written beforehand, and never hear what followed."""

    name = "static rules"
    learns = False

    def __init__(self, station: Station, seed: int, history: list[Case], root: Path) -> None:
        super().__init__(station, seed, history, root)
        self.ledger(0).playbook_import(Path(__file__).with_name("static.playbook.yaml"))


class CarefulApprover(_WithRules):
    """Approves a proposal only when its replay has no disagreement and no caution."""

    name = "careful approver"

    def study(self, number: int, cases: list[Case]) -> None:
        ledger = self.ledger(number + 1)
        ledger.playbook_record(cases)
        self.proposals = ledger.playbook_propose()
        for proposal in self.proposals.proposed:
            if self.trusts(proposal.replay):
                ledger.playbook_approve(proposal.id, why="The campaign's approver accepts it.")
            else:
                ledger.playbook_reject(proposal.id, why="Its replay is not clean.")

    def trusts(self, replay) -> bool:
        return not replay.disagree and not replay.cautions


class ApproveAll(CarefulApprover):
    name = "approve-all"

    def trusts(self, replay) -> bool:
        return True
