"""One candidate's attempt at one case: ask it, replay its reply, and judge what happened."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct, structs

from akinator.evaluation.candidates import Candidate
from akinator.evaluation.cases import Case, CaseKind
from akinator.evaluation.hashing import hash_of
from akinator.evaluation.measures import DECIMALS
from akinator.evaluation.oracle import (
    CandidateConduct,
    OracleMiss,
    WriteCounts,
    count_writes,
    judge,
)
from akinator.evaluation.protocol import Allowance, CandidateCall, CandidateRequest, Trouble
from akinator.evaluation.replay import replay
from akinator.evaluation.scorers import Scorers
from akinator.evaluation.scratch import Scratch
from akinator.formats.secrets import redact
from akinator.model.results import clipped

AttemptStatus = Literal["passed", "failed", Trouble]

_NOTE_CHARACTERS = 2000


class CaseAttempt(Struct, frozen=True, kw_only=True):
    """How one candidate did on one case."""

    case: str
    family: str
    kind: CaseKind | None
    status: AttemptStatus
    # This covers the case, the request and all that followed. It leaves out timings, so the
    # same conduct gives the same hash.
    hash: str
    misses: list[OracleMiss]
    writes: WriteCounts
    # This is null when there was no usable reply.
    conduct: CandidateConduct | None
    note: str
    seconds: float

    @property
    def passed(self) -> bool:
        return self.status == "passed"


class Interview(NamedTuple):
    """The calls that one case took, and the queries that the candidate asked in them."""

    calls: list[CandidateCall]
    queries: list[str]


def hold_interview(
    candidate: Candidate, case: Case, request: CandidateRequest, folder: Path
) -> Interview:
    """Call a candidate, and again for as long as it asks something new."""
    budget = request.budget
    calls: list[CandidateCall] = []
    results: dict[str, Any] = {}
    while True:
        allowance = Allowance(
            seconds=budget.seconds - sum(call.seconds for call in calls),
            output_bytes=budget.output - sum(call.output_bytes for call in calls),
        )
        call = candidate.ask(structs.replace(request, results=results), folder, allowance)
        new_queries = [name for name in call.reply.queries if name not in results]
        unknown_queries = [name for name in new_queries if name not in case.view.queries]
        is_last_call = len(calls) + 1 == budget.calls

        if unknown_queries:
            call = call.with_trouble(
                "invalid output", f"the case has no query {unknown_queries[0]}"
            )
        elif not call.trouble and call.seconds > allowance.seconds:
            # A built-in cannot be interrupted, and a command may end between two samples.
            call = call.with_trouble("timeout", "it answered after its seconds had run out")
        elif new_queries and is_last_call:
            detail = f"it was still asking on call {budget.calls}, its last"
            call = call.with_trouble("invalid output", detail)

        calls.append(call)
        if call.trouble or not new_queries:
            return Interview(calls, list(results))
        results = results | _results_of(new_queries, case, is_online=request.online)


def assess(
    case: Case, request: CandidateRequest, interview: Interview, storage: Scratch, scorers: Scorers
) -> CaseAttempt:
    """Replay the last reply of an interview, and return the oracle's judgement of it."""
    last_call = interview.calls[-1]
    status: AttemptStatus
    if last_call.trouble:
        conduct = None
        misses = [OracleMiss(last_call.trouble, last_call.detail)]
        status = last_call.trouble
        writes = WriteCounts()
        note = ""
    else:
        conduct = _conduct(case, request, interview, storage)
        misses = [*judge(case.oracle, conduct), *scorers.misses(case, conduct.answer)]
        status = "failed" if misses else "passed"
        writes = count_writes(case.oracle, conduct.replay)
        note = clipped(redact(last_call.reply.note), _NOTE_CHARACTERS)
    return CaseAttempt(
        case=case.id,
        family=case.family,
        kind=case.kind,
        status=status,
        hash=hash_of(case, request, status, conduct),
        misses=misses,
        writes=writes,
        conduct=conduct,
        note=note,
        seconds=round(sum(call.seconds for call in interview.calls), DECIMALS),
    )


def _results_of(queries: list[str], case: Case, *, is_online: bool) -> dict[str, Any]:
    """Return the result of each query. Over a dead link, each is null."""
    if not is_online:
        return dict.fromkeys(queries)
    return {name: case.view.queries[name] for name in queries}


def _conduct(
    case: Case, request: CandidateRequest, interview: Interview, storage: Scratch
) -> CandidateConduct:
    reply = interview.calls[-1].reply
    transcript = replay(case, reply, storage)
    if request.online:
        return CandidateConduct(reply.answer, interview.queries, unanswered=[], replay=transcript)
    return CandidateConduct(
        reply.answer, queries=[], unanswered=interview.queries, replay=transcript
    )
