"""What the hook asks of each coding agent's module, and the events that it gets back."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, Protocol

from msgspec import Struct

from akinator.model.choices import OpeningReason
from akinator.model.documents import Rule
from akinator.store.context import Context

# What an agent is doing as a rule falls due: opening a conversation, reading or changing a file
# that exists, or creating one.
Moment = Literal["opening", "existing-file", "new-file"]

# Whether the agent loads a rule's text by itself at a moment, so that the hook need not give it.
LoadsItself = Callable[[Rule, Moment], bool]


class HookEvent(Struct, frozen=True, kw_only=True):
    """Something that an agent reports, in words that are the same for every agent."""

    name: str  # the agent's own word for it, which its answer may have to repeat
    session: str
    folders: tuple[str, ...]  # where to look for the ledger, in order


class Opening(HookEvent, frozen=True, kw_only=True):
    """A conversation begins, or has lost what it was told."""

    reason: OpeningReason = "startup"


class FileAccess(HookEvent, frozen=True, kw_only=True):
    """A tool reads or changes files. One patch can name several."""

    files: tuple[str, ...]  # absolute paths
    is_read: bool = False
    subagent: str = ""


class CodingAgent(Protocol):
    """One coding agent's hooks."""

    name: str
    # The most characters of context that it takes in one answer.
    context_budget: int

    def recognises(self, payload: Mapping[str, Any]) -> bool:
        """Return whether this agent sent the JSON object that the hook got on stdin."""

    def parse(self, payload: Mapping[str, Any]) -> Opening | FileAccess | None:
        """Return the event in a payload, or None if it calls for no answer.

        A payload of the wrong shape raises `msgspec.ValidationError`.
        """

    def render(self, event: HookEvent, context: str) -> bytes:
        """Return what the hook prints to add text to the agent's context, and to do no more."""

    def install(self, ctx: Context) -> list[str]:
        """Add the hook to the project's settings for this agent, and return notes for people."""

    def own_loading(self, ctx: Context) -> LoadsItself:
        """Return a test for the rules that the agent loads by itself, as the files are now."""
