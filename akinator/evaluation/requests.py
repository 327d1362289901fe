"""Building what a candidate is told about a case, with and without the ledger's briefing."""

from math import inf

from msgspec import structs

from akinator.briefing.briefing import preview
from akinator.evaluation.cases import Case, Control, Dataset, about_case
from akinator.evaluation.plant import Plant, PlantReading
from akinator.evaluation.protocol import (
    CandidateRequest,
    EvaluationBudget,
    ShownControl,
    ShownReading,
)
from akinator.model.results import clipped
from akinator.store.context import Context

# A request for each case, by the case's id.
Requests = dict[str, CandidateRequest]

# The time of a situation that nothing dates. The clock would give each rerun another hash.
_UNDATED = "2000-01-01T00:00:00.000Z"
_WORK_NAME_CHARACTERS = 60


def plain_requests(dataset: Dataset, budget: EvaluationBudget, seed: int) -> Requests:
    """Return the request for each case, without a briefing."""
    now = dataset.now or _UNDATED
    return {case.id: request_for(case, now, budget, seed) for case in dataset.cases}


def with_briefings(ctx: Context, dataset: Dataset, plain: Requests, file: str) -> Requests:
    """Return the same requests, each with its briefing added.

    :param file: The dataset's file, which a refusal names.
    """
    briefed = {}
    for case in dataset.cases:
        request = plain[case.id]
        with about_case(case, file):
            briefing = _briefing_for(ctx, case, request.budget.briefing)
        briefed[case.id] = structs.replace(request, briefing=briefing)
    return briefed


def _briefing_for(ctx: Context, case: Case, characters: int) -> str:
    """Return the briefing that the case's view chooses. No trial withholds anything from it."""
    view = case.view
    briefing = preview(
        ctx,
        clipped(view.task, _WORK_NAME_CHARACTERS),
        about=view.task,
        # A dataset's paths start at the root, from whichever folder it is run.
        paths=[str(ctx.root / path) for path in view.paths],
        category=view.category,
        env=view.env,
        budget=characters,
    )
    return briefing.text


def request_for(case: Case, now: str, budget: EvaluationBudget, seed: int) -> CandidateRequest:
    """Return a request that holds only the view and the effect of the events before the answer."""
    view = case.view
    plant = Plant(case)
    situation = None
    if view.situation is not None:
        situation = {"at": now} | view.situation
    controls = {
        name: _shown_control(control, plant.authorised_until[name])
        for name, control in view.controls.items()
    }
    return CandidateRequest(
        task=view.task,
        data=view.data,
        paths=view.paths,
        situation=situation,
        controls=controls,
        readings={name: _shown_reading(reading) for name, reading in plant.readings.items()},
        online=plant.is_online,
        queries=list(view.queries),
        budget=budget,
        seed=seed,
    )


def _shown_control(control: Control, authorised_until: float) -> ShownControl:
    is_authorised = authorised_until > 0
    until = None
    if is_authorised and authorised_until < inf:
        until = authorised_until
    return ShownControl(**structs.asdict(control), authorised=is_authorised, until=until)


def _shown_reading(reading: PlantReading) -> ShownReading:
    # The clock reads 0 now. Negating instead would show a new reading's age as -0.0.
    age = 0 - reading.measured_at
    return ShownReading(reading.value, age, reading.version)
