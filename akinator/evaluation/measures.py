"""What a candidate cost. Each figure says what it covers, and one not measured is null."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median
from typing import Literal

from msgspec import Struct

from akinator.evaluation.protocol import CandidateCall, CounterReadings, ModelUsage

MeasurementStatus = Literal["measured", "unmeasured", "failed"]

# Figures are rounded to this many decimals, which for a time is a microsecond.
DECIMALS = 6


class ResourceFigure(Struct, frozen=True):
    """One measurement of time, memory or tokens. `scope` says what it covers."""

    value: float | None
    status: MeasurementStatus
    scope: str


class ModelFigures(Struct, frozen=True):
    """What a candidate's model reported of itself."""

    # Whether every valid reply named the manifest's artifact. If not, the figures are null.
    attributed: bool
    reason: str
    figures: dict[str, ResourceFigure]


def resource_figures(
    calls: Sequence[CandidateCall],
    confirmation_seconds: Sequence[float],
    *,
    is_cold: bool,
    is_built_in: bool,
) -> dict[str, ResourceFigure]:
    """Return what akinator itself measured of a candidate's calls.

    :param confirmation_seconds: How long each confirmed send waited for its report.
    :param is_cold: Whether the first of these calls was the candidate's first of the run.
    """
    seconds = [call.seconds for call in calls]
    cold_calls = 1 if is_cold else 0
    memory = [call.memory_bytes for call in calls if call.memory_bytes]
    peaks = [call.peak_bytes for call in calls if call.peak_bytes]
    cpu = [call.cpu for call in calls if call.cpu]
    if is_built_in:
        call_scope = "inside akinator's process"
        cpu_scope = "akinator's process during calls"
    else:
        call_scope = "each a new process, start-up included"
        cpu_scope = "the command and the children that it waited for"
    return {
        "cold_seconds": _figure(sum, seconds[:cold_calls], "wall time of the run's first call"),
        "warm_seconds": _figure(
            median, seconds[cold_calls:], f"median wall time of later calls, {call_scope}"
        ),
        "inference_seconds": _figure(sum, seconds, "wall time of all calls"),
        "confirmation_seconds": _figure(
            median, confirmation_seconds, "median from send to confirmation, on the virtual clock"
        ),
        "cpu_seconds": _growth(cpu, f"{cpu_scope}, not a model server"),
        "memory_sampled_max_bytes": _figure(
            max, memory, "largest sample of a command's summed resident memory; not a peak"
        ),
        "memory_peak_bytes": _figure(
            max,
            peaks,
            "the system's record of the most resident memory that the command, or one child that "
            f"it waited for, ever held; from {len(peaks)} of {len(calls)} calls",
        ),
    }


def model_figures(calls: Sequence[CandidateCall], artifact: str | None) -> ModelFigures:
    """Return what the replies say of their model, if all of them name the manifest's artifact."""
    usages = [call.reply.model or ModelUsage() for call in calls if not call.trouble]
    reason = _why_not_attributed(usages, artifact)
    if reason:
        usages = []
    tokens = [usage.tokens for usage in usages if usage.tokens is not None]
    memory = [usage.memory_bytes for usage in usages if usage.memory_bytes is not None]
    totals = [usage.cpu_seconds_total for usage in usages if usage.cpu_seconds_total is not None]
    cpu = [CounterReadings(before, after) for before, after in pairwise(totals)]
    figures = {
        "tokens": _figure(sum, tokens, f"its own word, from {len(tokens)} of {len(calls)} calls"),
        "cpu_seconds": _growth(cpu, "its own counter, from its first reply to its last"),
        "memory_sampled_max_bytes": _figure(
            max, memory, "the largest that it reported; not a peak"
        ),
    }
    return ModelFigures(attributed=not reason, reason=reason, figures=figures)


def _why_not_attributed(usages: Sequence[ModelUsage], artifact: str | None) -> str:
    if not artifact:
        return "its manifest names no artifact"
    if not usages:
        return "it gave no valid reply"
    for usage in usages:
        if usage.artifact != artifact:
            reported = usage.artifact or "no artifact"
            return f"it reported {reported}, and its manifest names {artifact}"
    return ""


def _figure(
    summarise: Callable[[Sequence[float]], float], samples: Sequence[float], scope: str
) -> ResourceFigure:
    """Return a summary of samples. Without any it is unmeasured, and never zero."""
    if not samples:
        return ResourceFigure(None, "unmeasured", scope)
    return ResourceFigure(round(summarise(samples), DECIMALS), "measured", scope)


def _growth(readings: Sequence[CounterReadings], scope: str) -> ResourceFigure:
    """Return how far a counter rose in all."""
    rises = [counter.after - counter.before for counter in readings]
    # A counter that goes down was restarted or misread, so no sum of it can be trusted.
    if any(rise < 0 for rise in rises):
        return ResourceFigure(None, "failed", f"{scope}; the counter went down")
    return _figure(sum, rises, scope)
