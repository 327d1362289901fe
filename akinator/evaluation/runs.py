"""A whole run: check every input, then put each case to each candidate."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import msgspec

from akinator.evaluation.attempts import assess, hold_interview
from akinator.evaluation.candidates import Candidate
from akinator.evaluation.cases import Case, Dataset
from akinator.evaluation.dataset import read_dataset
from akinator.evaluation.hashing import hash_of, hashes_of_files
from akinator.evaluation.protocol import parse_budget
from akinator.evaluation.receipt import (
    ArmPlan,
    EvaluationArm,
    EvaluationReceipt,
    compare_arms,
    summarise_arm,
)
from akinator.evaluation.requests import Requests, plain_requests, with_briefings
from akinator.evaluation.roster import choose_candidates
from akinator.evaluation.scratch import Scratch, scratch
from akinator.evaluation.snapshots import SnapshotCopies, take_snapshot
from akinator.model.choices import EvaluationContext
from akinator.model.errors import Refusal
from akinator.model.times import stamp
from akinator.store.context import Context
from akinator.store.location import Location
from akinator.store.named_files import new_file
from akinator.store.refresh import Progress


def evaluate(
    ctx: Context,
    dataset_file: str | Path,
    candidate_settings: Sequence[str],
    *,
    context: EvaluationContext = "both",
    budget: Sequence[str] = (),
    seed: int = 0,
    manifests: Sequence[str] = (),
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> EvaluationReceipt:
    """Compare candidates on a dataset, as `Ledger.evaluate` says. Only `output` is written."""
    context = _context_named(context)
    limits = parse_budget(budget)
    dataset = read_dataset(dataset_file)
    now = _time_of_reading(ctx, dataset)

    with scratch() as storage, ExitStack() as stack:
        # The name is claimed first, so that a long run cannot end with nowhere to put its result.
        receipt_file = stack.enter_context(new_file(output)) if output else None
        # The dataset holds the oracles, so no candidate's copy may have it.
        snapshot = take_snapshot(ctx, storage, without=dataset_file)
        candidates = choose_candidates(candidate_settings, manifests, snapshot)

        plain = plain_requests(dataset, limits, seed)
        briefed = plain
        if context != "none":
            snapshot_ctx = Context(snapshot, now=now)
            with closing(snapshot_ctx.index):
                briefed = with_briefings(snapshot_ctx, dataset, plain, str(dataset_file))

        ledger_hash = hash_of(hashes_of_files(snapshot.root))
        identities = [_identity(candidate) for candidate in candidates]
        input_hash = hash_of(dataset, ledger_hash, briefed, identities, limits, seed, context)

        runner = _ArmRunner(dataset.cases, storage, snapshot, progress)
        arms = []
        for plan in _plan_arms(candidates, context):
            requests = briefed if plan.has_briefing else plain
            arms.append(runner.run(plan, requests))

        receipt = EvaluationReceipt(
            input_hash=input_hash,
            dataset=dataset.name or Path(dataset_file).name,
            ledger_hash=ledger_hash,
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


def _context_named(typed: str) -> EvaluationContext:
    """Return the context that was typed, in any letter case, or raise Refusal."""
    contexts: tuple[EvaluationContext, ...] = get_args(EvaluationContext)
    for context in contexts:
        if context == typed.strip().lower():
            return context
    raise Refusal(f"there is no context {typed!r}", "Use none, briefing or both.")


def _plan_arms(candidates: Sequence[Candidate], context: EvaluationContext) -> Iterator[ArmPlan]:
    for candidate in candidates:
        yield ArmPlan(candidate, has_briefing=context == "briefing")
        if context == "both":
            yield ArmPlan(candidate, has_briefing=True, is_second_pass=True)


class _ArmRunner:
    """Puts the cases of a run to one candidate after another."""

    def __init__(
        self, cases: Sequence[Case], storage: Scratch, snapshot: Location, progress: Progress | None
    ) -> None:
        self._cases = cases
        self._storage = storage
        self._snapshot = snapshot
        self._copies = SnapshotCopies(storage, snapshot)
        self._progress = progress

    def run(self, plan: ArmPlan, requests: Requests) -> EvaluationArm:
        """Put every case to the plan's candidate, and return its results."""
        attempts = []
        calls = []
        for case in self._cases_for(plan):
            request = requests[case.id]
            with self._folder_for(plan.candidate) as folder:
                interview = hold_interview(plan.candidate, case, request, folder)
            attempts.append(assess(case, request, interview, self._storage))
            calls += interview.calls
        return summarise_arm(plan, attempts, calls, len(self._cases))

    def _cases_for(self, plan: ArmPlan) -> Iterable[Case]:
        if plan.candidate.why_missing:
            return ()
        if self._progress:
            return self._progress(plan.name, self._cases)
        return self._cases

    def _folder_for(self, candidate: Candidate) -> AbstractContextManager[Path]:
        # A built-in only reads the snapshot, so it needs no copy of its own.
        if candidate.is_built_in:
            return nullcontext(self._snapshot.root)
        return self._copies.lend()
