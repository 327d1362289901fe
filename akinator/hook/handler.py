"""The form of an entry in the hook's dispatch. Like `protocol`, it postpones no annotation."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from akinator.agents.hooks import protocol
from akinator.hook.glance import Glance

if TYPE_CHECKING:
    from akinator.agents.turn import Told
    from akinator.ledger import Ledger


class Caller(TypedDict):
    """The arguments that say whose conversation a call belongs to."""

    session: str
    agent: str
    adopt: str
    tool: str


def _always(step: protocol.Step, glance: Glance) -> bool:
    return True


class StepHandler(NamedTuple):
    """One thing that is done for one kind of step."""

    kind: type[protocol.Step]
    ask: Callable[["Ledger", Any, Caller], "Told | None"]
    # Whether a step calls for this at all. If none does, the ledger is never imported.
    applies: Callable[[Any, Glance], bool] = _always


class HandlerCall(NamedTuple):
    """One handler, to be asked about one step in the ledger at `root`."""

    root: str
    handler: StepHandler
    step: protocol.Step
