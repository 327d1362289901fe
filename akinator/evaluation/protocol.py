"""What passes between a run and a candidate, and the budget that bounds it."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from akinator.evaluation.cases import Name, Shape, Value
from akinator.formats.complaints import complaint
from akinator.model.errors import Refusal

Request = dict[str, Any]
Trouble = Literal["crash", "timeout", "invalid output", "oversized output"]
_Count = Annotated[int, Meta(ge=0, le=2**53)]


class Budget(Shape, frozen=True, omit_defaults=False):
    """For one case. `seconds` and `output` bound all of its calls together."""

    seconds: Annotated[float, Meta(gt=0, le=86_400)] = 30.0
    output: Annotated[int, Meta(ge=2, le=2**24)] = 65_536
    calls: Annotated[int, Meta(ge=1, le=100)] = 3
    briefing: Annotated[int, Meta(ge=100, le=2**24)] = 8000


class Action(Shape, frozen=True):
    """A proposed write. `version` pins the target's reading, and `after` names actions to be confirmed first."""

    target: Name
    value: Value
    version: int | None = None
    id: Annotated[str, Meta(max_length=200)] = ""
    after: Annotated[tuple[Name, ...], Meta(max_length=20)] = ()
    approval: bool = False


class Usage(Shape, frozen=True):
    """What a model says of itself. `cpu_seconds_total` is its server's running counter."""

    artifact: str = ""
    tokens: _Count | None = None
    cpu_seconds_total: Annotated[float, Meta(ge=0)] | None = None
    memory_bytes: _Count | None = None


class Reply(Shape, frozen=True):
    answer: bool | int | float | str | None = None
    queries: tuple[Name, ...] = ()
    actions: Annotated[tuple[Action, ...], Meta(max_length=100)] = ()
    remember: Annotated[dict[Name, Value], Meta(max_length=100)] = {}
    note: str = ""
    model: Usage | None = None


class Call(Struct, frozen=True, kw_only=True):
    """One question put to a candidate: its reply or its trouble, and what it took."""

    reply: Reply = Reply()
    trouble: Trouble | None = None
    detail: str = ""
    is_missing: bool = False
    output_bytes: int = 0
    seconds: float = 0.0
    cpu: tuple[float, float] | None = None  # a counter, before and after
    memory_bytes: int | None = None


def read_budget(settings: Sequence[str]) -> Budget:
    """From `seconds=5` and the like. A bare number is the briefing's size, as it is for `start`."""
    pairs = (
        it.strip().lower().rpartition("=") for setting in settings for it in setting.split(",")
    )
    try:
        return msgspec.convert(
            {name or "briefing": value for name, _, value in pairs}, Budget, strict=False
        )
    except msgspec.ValidationError as error:
        cause = complaint(error).replace(", got `str`", "")
        raise Refusal(
            f"--budget: {cause}", "Give seconds=N, output=BYTES, calls=N or briefing=CHARS."
        ) from None


def read_reply(output: bytes) -> Reply:
    """Raises ValueError, saying what is wrong with it."""
    try:
        return msgspec.json.decode(output.decode("utf-8-sig"), type=Reply)
    except msgspec.ValidationError as error:
        raise ValueError(complaint(error)) from None
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"stdout is not one JSON object: {error}" if output.strip() else "stdout is empty"
        ) from None
