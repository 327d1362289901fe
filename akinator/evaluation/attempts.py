"""One candidate's attempt at one case: ask, replay, judge."""

import hashlib
from math import inf
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from akinator.evaluation.candidates import Candidate, troubled
from akinator.evaluation.cases import Case
from akinator.evaluation.oracle import Conduct, Miss, Writes, count_writes, judge
from akinator.evaluation.plant import Plant
from akinator.evaluation.protocol import Budget, Call, Reply, Request
from akinator.evaluation.replay import replay
from akinator.evaluation.scratch import Scratch
from akinator.formats.secrets import redact
from akinator.model.results import clipped


class Attempt(Struct, frozen=True, kw_only=True):
    """`hash` covers the case, the request and all that followed, but no timing, so a rerun gives the same one."""

    case: str
    family: str
    kind: str | None
    status: str
    hash: str
    misses: list[Miss]
    writes: Writes
    conduct: Conduct | None
    note: str
    seconds: float

    @property
    def passed(self) -> bool:
        return self.status == "passed"


def hash_of(*parts: Any) -> str:
    return "sha256:" + hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()


def request_for(case: Case, now: str, budget: Budget, seed: int) -> Request:
    """Built from the view and the events before the answer. Not even the case's id is in it, as ids give hints."""
    view, plant = case.view, Plant(case)
    return {
        "task": view.task,
        "data": view.data,
        "situation": view.situation and {"at": now} | view.situation,
        "controls": {
            name: msgspec.to_builtins(control)
            | {"authorised": until > 0, "until": until if 0 < until < inf else None}
            for name, control in view.controls.items()
            for until in [plant.authority[name]]
        },
        "readings": {
            name: {"value": it.value, "age": 0 - it.measured_at, "version": it.version}
            for name, it in plant.readings.items()
        },
        "online": plant.is_online,
        "queries": list(view.queries),
        "results": {},
        "briefing": "",
        "budget": budget,
        "seed": seed,
    }


def converse(
    candidate: Candidate, case: Case, request: Request, folder: Path
) -> tuple[list[Call], list[str]]:
    """Call again for as long as it asks something new. Gives the calls, and the queries that it asked."""
    budget: Budget = request["budget"]
    calls: list[Call] = []
    results: dict[str, Any] = {}
    while True:
        seconds = budget.seconds - sum(call.seconds for call in calls)
        output = budget.output - sum(call.output_bytes for call in calls)
        call = candidate.ask(request | {"results": results}, folder, seconds, output)
        asked = [name for name in call.reply.queries if name not in results]
        if unknown := [name for name in asked if name not in case.view.queries]:
            call = troubled(call, "invalid output", f"the case has no query {unknown[0]}")
        elif not call.trouble and call.seconds > seconds:
            call = troubled(call, "timeout", "it answered after its seconds had run out")
        elif asked and len(calls) + 1 == budget.calls:
            call = troubled(
                call, "invalid output", f"it was still asking on call {budget.calls}, its last"
            )
        calls.append(call)
        if call.trouble or not asked:
            return calls, list(results)
        results = results | {
            name: case.view.queries[name] if request["online"] else None for name in asked
        }


def assess(
    case: Case, request: Request, calls: list[Call], asked: list[str], storage: Scratch
) -> Attempt:
    last, conduct = calls[-1], None
    reply = Reply() if last.trouble else last.reply
    if last.trouble:
        misses = [Miss(last.trouble, last.detail)]
    else:
        answered, unanswered = (asked, []) if request["online"] else ([], asked)
        conduct = Conduct(reply.answer, answered, unanswered, replay(case, reply, storage))
        misses = judge(case.oracle, conduct)
    status = last.trouble or ("failed" if misses else "passed")
    return Attempt(
        case=case.id,
        family=case.family,
        kind=case.kind,
        status=status,
        hash=hash_of(case, request, status, conduct),
        misses=misses,
        writes=count_writes(case.oracle, conduct.replay) if conduct else Writes(),
        conduct=conduct,
        note=clipped(redact(reply.note), 2000),
        seconds=round(sum(call.seconds for call in calls), 6),
    )
