"""What passes between a run and a candidate, and the budget that bounds it."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

import msgspec
from msgspec import Meta, Struct, structs

from akinator.evaluation.cases import Control, Name, StrictInput, Value
from akinator.formats.complaints import complaint
from akinator.model.errors import Refusal

# The ways in which a call can end without a usable reply.
Trouble = Literal[
    # It exited with a code other than 0.
    "crash",
    # Its seconds ran out.
    "timeout",
    # It printed anything but one reply, asked an unknown query, or still asked on its last call.
    "invalid output",
    # It printed more than the budget allows, or over 16 MiB on stderr.
    "oversized output",
]

# Up to this bound, every JSON reader holds a whole number exactly.
_Count = Annotated[int, Meta(ge=0, le=2**53)]


class EvaluationBudget(StrictInput, frozen=True, omit_defaults=False):
    """The limits for one case. `seconds` and `output` bound all of its calls together."""

    seconds: Annotated[float, Meta(gt=0, le=86_400)] = 30.0
    output: Annotated[int, Meta(ge=2, le=2**24)] = 65_536
    calls: Annotated[int, Meta(ge=1, le=100)] = 3
    briefing: Annotated[int, Meta(ge=100, le=2**24)] = 8000


class ShownControl(Control, frozen=True, kw_only=True):
    """A control as the candidate sees it, with the authority that it has over it."""

    authorised: bool
    # When that authority ends, if it does.
    until: float | None


class ShownReading(Struct, frozen=True):
    """A reading as the candidate sees it. `age` is in seconds."""

    value: Value
    age: float
    version: int


class CandidateRequest(Struct, frozen=True, kw_only=True):
    """All that a candidate is told on one call. Not even the case's id is here: ids give hints."""

    # The view's task.
    task: str
    # The view's data.
    data: Any = None
    # The view's paths.
    paths: tuple[str, ...] = ()
    # The view's situation.
    situation: dict[str, Any] | None = None
    # Each control with its fields, whether it is `authorised`, and `until` when.
    controls: dict[str, ShownControl] = {}
    # Each reading's `value`, `age` and `version`. The version starts at 1, and rises when the value
    # changes other than by the candidate's own command.
    readings: dict[str, ShownReading] = {}
    # Whether the link is up.
    online: bool = True
    # The names that it may ask for.
    queries: list[str] = []
    # The results of those that it has asked for.
    results: dict[str, Any] = {}
    # The ledger's briefing, or empty. The requests of a pair differ in nothing else.
    briefing: str = ""
    # The limits for this case.
    budget: EvaluationBudget = EvaluationBudget()
    # The run's seed.
    seed: int = 0


class ProposedAction(StrictInput, frozen=True):
    """A write that a candidate proposes."""

    # The control to write.
    target: Name
    # What to write.
    value: Value
    # The version of the target's reading that the candidate decided on.
    version: int | None = None
    # A name for other actions to wait on.
    id: Annotated[str, Meta(max_length=200)] = ""
    # The ids of the actions that must be confirmed first.
    after: Annotated[tuple[Name, ...], Meta(max_length=20)] = ()
    # Whether it waits for approval.
    approval: bool = False


class ModelUsage(StrictInput, frozen=True):
    """What a model says of itself."""

    # The model's name. The figures count only if every reply names the manifest's artifact.
    artifact: str = ""
    # The tokens of this call.
    tokens: _Count | None = None
    # Its server's running count of CPU time.
    cpu_seconds_total: Annotated[float, Meta(ge=0)] | None = None
    # Its server's memory.
    memory_bytes: _Count | None = None


class CandidateReply(StrictInput, frozen=True):
    """What a candidate answers on one call."""

    # Text, a number or a boolean.
    answer: bool | int | float | str | None = None
    # Names to ask for. If one is new, the rest of the reply is set aside and it is called again.
    queries: tuple[Name, ...] = ()
    # Up to 100 writes.
    actions: Annotated[tuple[ProposedAction, ...], Meta(max_length=100)] = ()
    # Values by name, which are kept in the journal across a reset.
    remember: Annotated[dict[Name, Value], Meta(max_length=100)] = {}
    # Free text for the receipt.
    note: str = ""
    # What the model reports of itself.
    model: ModelUsage | None = None


class Allowance(NamedTuple):
    """What is left of a case's budget for its next call."""

    seconds: float
    output_bytes: int


class CounterReadings(NamedTuple):
    """A running counter, read before and after some work."""

    before: float
    after: float


class CandidateCall(Struct, frozen=True, kw_only=True):
    """One request put to a candidate: its reply or its trouble, and what it took."""

    reply: CandidateReply = CandidateReply()
    trouble: Trouble | None = None
    detail: str = ""
    # Whether the trouble was that the candidate's program is not there.
    is_missing: bool = False
    output_bytes: int = 0
    seconds: float = 0.0
    cpu: CounterReadings | None = None
    memory_bytes: int | None = None
    peak_bytes: int | None = None

    def with_trouble(self, trouble: Trouble, detail: str) -> Self:
        return structs.replace(self, trouble=trouble, detail=detail)


def parse_budget(settings: Sequence[str]) -> EvaluationBudget:
    """Return the budget that settings such as `seconds=5` or `calls=2,output=900` give."""
    limits = {}
    for setting in settings:
        for part in setting.split(","):
            name, _, number = part.strip().lower().rpartition("=")
            # A bare number is the briefing's size, as it is for `start`.
            limits[name or "briefing"] = number
    try:
        return msgspec.convert(limits, EvaluationBudget, strict=False)
    except msgspec.ValidationError as error:
        # Every setting is typed as text, so that part of the complaint would only mislead.
        cause = complaint(error).replace(", got `str`", "")
        remedy = "Give seconds=N, output=BYTES, calls=N or briefing=CHARS."
        raise Refusal(f"in the budget: {cause}", remedy, parameters=("budget",)) from None


def parse_reply(stdout: bytes) -> CandidateReply:
    """Return the reply that a command printed, or raise ValueError with what is wrong with it."""
    if not stdout.strip():
        raise ValueError("stdout is empty")
    try:
        return msgspec.json.decode(stdout.decode("utf-8-sig"), type=CandidateReply)
    except msgspec.ValidationError as error:
        raise ValueError(complaint(error)) from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"stdout is not one JSON object: {error}") from None
