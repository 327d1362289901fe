"""A whole run: check every input, then put each case to each candidate."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import get_args

import msgspec

from akinator.evaluation.attempts import assess, hold_interview
from akinator.evaluation.candidates import Candidate
from akinator.evaluation.cases import Case, Dataset
from akinator.evaluation.dataset import read_dataset
from akinator.evaluation.hashing import hash_of
from akinator.evaluation.protocol import parse_budget
from akinator.evaluation.receipt import (
    ArmPlan,
    EvaluationArm,
    EvaluationReceipt,
    compare_arms,
    summarise_arm,
)
from akinator.evaluation.requests import plain_requests
from akinator.evaluation.scorers import Scorers
from akinator.evaluation.scratch import Scratch, scratch
from akinator.evaluation.sides import LedgerSide, SideMaker, describe_earlier
from akinator.model.choices import EvaluationContext
from akinator.model.errors import Refusal
from akinator.model.times import stamp
from akinator.store.context import Context
from akinator.store.named_files import new_file
from akinator.store.refresh import Progress

# For each context, whether each of a candidate's passes has the briefing.
_PASSES: dict[EvaluationContext, tuple[bool, ...]] = {
    "none": (False,),
    "briefing": (True,),
    "both": (False, True),
}


def evaluate(
    ctx: Context,
    dataset_file: str | Path,
    candidate_settings: Sequence[str],
    *,
    against: str | None = None,
    scorers: Sequence[str] = (),
    context: EvaluationContext | None = None,
    budget: Sequence[str] = (),
    seed: int = 0,
    manifests: Sequence[str] = (),
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> EvaluationReceipt:
    """Compare candidates on a dataset, as `Ledger.evaluate` says. Only `output` is written."""
    context = _context_named(context, against)
    limits = parse_budget(budget)
    dataset = read_dataset(dataset_file)
    now = _time_of_reading(ctx, dataset)
    judges = Scorers(ctx, dataset.cases, scorers, seconds=limits.seconds, file=str(dataset_file))

    with scratch() as storage, ExitStack() as stack:
        # The name is claimed first, so that a long run cannot end with nowhere to put its result.
        receipt_file = stack.enter_context(new_file(output)) if output else None
        maker = SideMaker(
            ctx=ctx,
            storage=storage,
            dataset=dataset,
            dataset_file=str(dataset_file),
            plain=plain_requests(dataset, limits, seed),
            candidates=candidate_settings,
            manifests=manifests,
            now=now,
            has_briefings=context != "none",
        )
        present = maker.present()
        sides = [present]
        earlier = None
        if against is not None:
            sides.insert(0, maker.at(against))
            earlier = describe_earlier(sides[0], present)

        ledgers = [(side.snapshot.hash, side.briefed) for side in sides]
        identities = [*map(_identity, present.candidates), judges.identity]
        input_hash = hash_of(dataset, ledgers, identities, limits, seed, context)
        runner = _ArmRunner(dataset.cases, storage, judges, progress)
        arms = list(runner.run_all(sides, context))

        receipt = EvaluationReceipt(
            input_hash=input_hash,
            dataset=dataset.name or Path(dataset_file).name,
            ledger_hash=present.snapshot.hash,
            against=earlier,
            patterns=judges.patterns,
            context=context,
            budget=limits,
            seed=seed,
            now=now,
            akinator=version("akinator-ledger"),
            candidates=arms,
            comparisons=compare_arms(arms),
        )
        if receipt_file:
            receipt_file.write(msgspec.json.format(msgspec.json.encode(receipt)) + b"\n")
    return receipt


def _time_of_reading(ctx: Context, dataset: Dataset) -> str:
    """Return the time that the ledger is read at: the caller's, the dataset's, or the clock's."""
    if dataset.now and not ctx.fixed_time:
        return dataset.now
    return stamp(ctx.now())


def _identity(candidate: Candidate) -> list[object]:
    """Return what the input hash covers of a candidate."""
    # A built-in's manifest describes this machine, and another machine must get the same hash.
    manifest = None if candidate.is_built_in else candidate.manifest
    return [candidate.name, candidate.identity, manifest]


def _context_named(typed: str | None, against: str | None) -> EvaluationContext:
    """Return the context that was typed, in any letter case, or raise Refusal."""
    if typed is None:
        # Two ledgers differ in their briefings, so a pass without one would be paid for in vain.
        return "both" if against is None else "briefing"
    contexts: tuple[EvaluationContext, ...] = get_args(EvaluationContext)
    for context in contexts:
        if context == typed.strip().lower():
            return context
    raise Refusal(f"there is no context {typed!r}", "Use none, briefing or both.")


class _ArmRunner:
    """Puts the cases of a run to one candidate after another."""

    def __init__(
        self, cases: Sequence[Case], storage: Scratch, scorers: Scorers, progress: Progress | None
    ) -> None:
        self._cases = cases
        self._storage = storage
        self._scorers = scorers
        self._progress = progress

    def run_all(
        self, sides: Sequence[LedgerSide], context: EvaluationContext
    ) -> Iterator[EvaluationArm]:
        """Yield each candidate's results on each ledger. The earlier ledger comes first."""
        passes = list(product(_PASSES[context], sides))
        for position in range(len(sides[0].candidates)):
            for number, (has_briefing, side) in enumerate(passes):
                plan = ArmPlan(
                    side.candidates[position],
                    has_briefing=has_briefing,
                    runs_both_ways=context == "both",
                    ref=side.ref,
                    is_first_pass=number == 0,
                )
                yield self._run(plan, side)

    def _run(self, plan: ArmPlan, side: LedgerSide) -> EvaluationArm:
        """Put every case to the plan's candidate, and return its results."""
        requests = side.requests(with_briefing=plan.has_briefing)
        attempts = []
        calls = []
        for case in self._cases_for(plan):
            request = requests[case.id]
            with self._folder_for(plan.candidate, side) as folder:
                interview = hold_interview(plan.candidate, case, request, folder)
            attempts.append(assess(case, request, interview, self._storage, self._scorers))
            calls += interview.calls
        return summarise_arm(plan, attempts, calls, len(self._cases))

    def _cases_for(self, plan: ArmPlan) -> Iterable[Case]:
        if plan.candidate.why_missing:
            return ()
        if self._progress:
            return self._progress(plan.name, self._cases)
        return self._cases

    def _folder_for(self, candidate: Candidate, side: LedgerSide) -> AbstractContextManager[Path]:
        # A built-in opens no folder, so it needs no copy.
        if candidate.is_built_in or side.copies is None:
            return nullcontext(Path())
        return side.copies.lend()
