"""What a candidate cost. Each figure says what it covers, and one that was not measured is null."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Literal

from msgspec import Struct

from akinator.evaluation.protocol import Call, Usage


class Figure(Struct, frozen=True):
    value: float | None
    status: Literal["measured", "unmeasured", "failed"]
    scope: str


class ModelFigures(Struct, frozen=True):
    """`attributed` is whether every reply named the manifest's artifact. If not, the figures are nobody's."""

    attributed: bool
    reason: str
    figures: dict[str, Figure]


def figure(value: float | None, scope: str) -> Figure:
    return (
        Figure(None, "unmeasured", scope)
        if value is None
        else Figure(round(value, 6), "measured", scope)
    )


def growth(spans: Sequence[tuple[float, float]], scope: str) -> Figure:
    """How far a counter rose. One that goes down was restarted or misread, so no sum of it can be trusted."""
    if any(after < before for before, after in spans):
        return Figure(None, "failed", f"{scope}; the counter went down")
    return figure(sum(after - before for before, after in spans) if spans else None, scope)


def measure(
    calls: Sequence[Call], confirmations: Sequence[float], *, is_cold: bool, is_built_in: bool
) -> dict[str, Figure]:
    """`is_cold` is whether the first of these calls was the candidate's first of the run."""
    warm = [call.seconds for call in calls[is_cold:]]
    each = "inside akinator's process" if is_built_in else "each a new process, start-up included"
    cpu = (
        "akinator's process during calls"
        if is_built_in
        else "the command and the children that it waited for"
    )
    memory = [call.memory_bytes for call in calls if call.memory_bytes]
    return {
        "cold_seconds": figure(
            calls[0].seconds if calls and is_cold else None, "wall time of the run's first call"
        ),
        "warm_seconds": figure(
            median(warm) if warm else None, f"median wall time of later calls, {each}"
        ),
        "inference_seconds": figure(
            sum(it.seconds for it in calls) if calls else None, "wall time of all calls"
        ),
        "confirmation_seconds": figure(
            median(confirmations) if confirmations else None,
            "median from send to confirmation, on the virtual clock",
        ),
        "cpu_seconds": growth(
            [call.cpu for call in calls if call.cpu], f"{cpu}, not a model server"
        ),
        "memory_sampled_max_bytes": figure(
            max(memory, default=None),
            "largest sample of a command's summed resident memory; not a peak",
        ),
        "memory_peak_bytes": figure(None, "sampling cannot see a peak"),
    }


def model_figures(calls: Sequence[Call], artifact: str | None) -> ModelFigures:
    usages = [call.reply.model or Usage() for call in calls if not call.trouble]
    reason = _why_not_its_own(usages, artifact)
    usages = [] if reason else usages
    tokens = [it.tokens for it in usages if it.tokens is not None]
    counter = [it.cpu_seconds_total for it in usages if it.cpu_seconds_total is not None]
    memory = [it.memory_bytes for it in usages if it.memory_bytes is not None]
    figures = {
        "tokens": figure(
            sum(tokens) if tokens else None,
            f"its own word, from {len(tokens)} of {len(calls)} calls",
        ),
        "cpu_seconds": growth(
            list(pairwise(counter)), "its own counter, from its first reply to its last"
        ),
        "memory_sampled_max_bytes": figure(
            max(memory, default=None), "the largest that it reported; not a peak"
        ),
    }
    return ModelFigures(not reason, reason, figures)


def _why_not_its_own(usages: Sequence[Usage], artifact: str | None) -> str:
    if not artifact:
        return "its manifest names no artifact"
    if not usages:
        return "it gave no valid reply"
    others = [it.artifact for it in usages if it.artifact != artifact]
    return (
        f"it reported {others[0] or 'no artifact'}, and its manifest names {artifact}"
        if others
        else ""
    )
