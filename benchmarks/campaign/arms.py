"""The four ways of answering, each through akinator's public API."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from akinator import Ledger, Router, RuleReplay
from benchmarks.campaign.plant import Pump, scripts
from benchmarks.campaign.reasoner import Case, reason
from benchmarks.campaign.station import Station, clock

Stopwatch = Callable[[], float]


class Probes(NamedTuple):
    """The vibration probes: how high they read, and the kind digest that stands for them."""

    gain: float
    kind_digest: str


FIRST_PROBES = Probes(1.0, "sha256:" + "1" * 64)
NEW_PROBES = Probes(1.1, "sha256:" + "2" * 64)

WARM_UP_RUN = 0
LEARNING_RUNS = range(1, 8)
HELD_OUT_RUNS = range(8, 11)
PROBE_RUN = 11
_FAULTS_IN_A_RUN = 6
# Audits are model calls, and the default of one in 3 would use up most of the calls allowed.
_AUDIT_EVERY = 10


@dataclass
class Run:
    """One run as it went. A case that a rule answered has the key `rule`."""

    number: int
    pumps: dict[str, Pump]
    cases: list[Case] = field(default_factory=list)
    model_calls: int = 0
    rule_seconds: list[float] = field(default_factory=list)


class ModelAlone:
    """The reasoner answers everything."""

    name = "model alone"

    def __init__(self, station: Station, seed: int, history: list[Case]) -> None:
        self.station = station
        self.seed = seed
        self.history = list(history)

    def run(self, number: int) -> Run:
        """Run the station. Every arm gets the same faults and noise for the same number."""
        faults = 0 if number == WARM_UP_RUN else _FAULTS_IN_A_RUN
        probes = NEW_PROBES if number == PROBE_RUN else FIRST_PROBES
        planned = scripts(self.seed, number, faults=faults, trap=number in LEARNING_RUNS)
        pumps = [
            Pump(self.seed, number, pump_number, script, probes.gain)
            for pump_number, script in enumerate(planned, 1)
        ]
        run = Run(number, {pump.name: pump for pump in pumps})

        def answer_and_remember(situation: Case) -> Case:
            case = situation | self.answer(situation, run)
            self.history.append(case)
            return case

        run.cases = self.station.run(number, pumps, answer_and_remember, probes.kind_digest)
        return run

    def answer(self, situation: Case, run: Run) -> Case:
        run.model_calls += 1
        earlier = [case for case in self.history if case["entity"] == situation["entity"]]
        return reason(situation, earlier)


class WithRules(ModelAlone):
    """A router answers what it can. An audit is a model call, and is recorded at once."""

    learns = True

    def __init__(self, teacher: ModelAlone, root: Path, stopwatch: Stopwatch) -> None:
        """Set up a ledger in a new folder, and take over what the teacher has seen so far."""
        super().__init__(teacher.station, teacher.seed, teacher.history)
        self.root = root
        self._stopwatch = stopwatch
        root.mkdir()
        spec = root / "spec.yaml"
        spec.write_text(self.station.spec_text, encoding="utf-8")
        self.ledger(WARM_UP_RUN).playbook_init(
            spec, kind_digest=FIRST_PROBES.kind_digest, audit_every=_AUDIT_EVERY
        )

    def ledger(self, run: int) -> Ledger:
        """Return the ledger, with its clock at the start of a run."""
        return Ledger(self.root, role="owner", now=clock(run))

    def run(self, number: int) -> Run:
        self._router = Router(self.root, dry_run=not self.learns, role="owner", now=clock(number))
        run = super().run(number)
        self._router.close()
        if self.learns:
            self.ledger(number + 1).playbook_record(run.cases)
        return run

    def answer(self, situation: Case, run: Run) -> Case:
        started = self._stopwatch()
        route = self._router.route(situation)
        if route["route"] != "rule":
            return super().answer(situation, run)
        run.rule_seconds.append(self._stopwatch() - started)
        if route["audit"]:
            second_opinion = situation | super().answer(situation, run)
            self.ledger(run.number).playbook_record([second_opinion])
        return {name: route[name] for name in ("rule", "diagnosis", "intent", "preset")}


class StaticRules(WithRules):
    """Two rules that were written beforehand, and never hear what followed."""

    name = "static rules"
    learns = False

    def __init__(self, teacher: ModelAlone, root: Path, stopwatch: Stopwatch) -> None:
        super().__init__(teacher, root, stopwatch)
        self.ledger(WARM_UP_RUN).playbook_import(Path(__file__).with_name("static.playbook.yaml"))


class CarefulApprover(WithRules):
    """Approves a proposal only when its replay has no disagreement and no caution."""

    name = "careful approver"

    def study(self, run: Run) -> None:
        """Record the cases of someone else's run, then propose, and rule on each proposal."""
        ledger = self.ledger(run.number + 1)
        ledger.playbook_record(run.cases)
        self.last_proposals = ledger.playbook_propose()
        for proposal in self.last_proposals.proposed:
            if self.trusts(proposal.replay):
                ledger.playbook_approve(proposal.id, why="The campaign's approver accepts it.")
            else:
                ledger.playbook_reject(proposal.id, why="Its replay is not clean.")

    def trusts(self, replay: RuleReplay) -> bool:
        return not replay.disagree and not replay.cautions


class ApproveAll(CarefulApprover):
    """Approves every proposal."""

    name = "approve-all"

    def trusts(self, replay: RuleReplay) -> bool:
        return True
