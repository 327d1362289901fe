"""What the hook asks of each coding agent's module, and the events that it gets back."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from akinator.agents.hooks.payload import Payload
from akinator.model.choices import OpeningReason

if TYPE_CHECKING:
    from akinator.model.documents import Rule
    from akinator.store.context import Context

# What an agent is doing as a rule falls due: opening a conversation, reading or changing a file
# that exists, or creating one.
Moment = Literal["opening", "existing-file", "new-file"]

# Whether the agent loads a rule's text by itself at a moment, so that the hook need not give it.
LoadsItself = Callable[["Rule", Moment], bool]


class Opening(NamedTuple):
    """A conversation or a subagent begins, or has lost what it was told."""

    reason: OpeningReason = "startup"


class UserPrompt(NamedTuple):
    """The user has asked for something."""

    text: str


class FileAccess(NamedTuple):
    """A tool reads or changes files, and the agent can now be told what governs them."""

    files: tuple[str, ...]  # absolute paths, as in every step
    is_read: bool = False


class TextSwap(NamedTuple):
    """One piece of a file's text, and what an edit puts in its place."""

    old: str
    new: str
    everywhere: bool = False


class FileEdit(NamedTuple):
    """What a tool does to one file: it writes the whole text, or swaps pieces of it."""

    file: str
    whole_text: str | None = None
    swaps: tuple[TextSwap, ...] = ()


class PlannedEdit(NamedTuple):
    """Files are about to be changed, and the agent can still be stopped."""

    edits: tuple[FileEdit, ...]


class EndedEdit(NamedTuple):
    """Files were changed."""

    files: tuple[str, ...]


class PlannedCommand(NamedTuple):
    """A shell command is about to run."""

    command: str


class EndedCommand(NamedTuple):
    """A shell command has ended."""

    command: str
    exit_code: int | None  # None if the agent does not say, or the command still runs
    output: str


class Stopping(NamedTuple):
    """The main agent has finished its answer, and waits for the user."""


Step = (
    Opening
    | UserPrompt
    | FileAccess
    | PlannedEdit
    | EndedEdit
    | PlannedCommand
    | EndedCommand
    | Stopping
)


class HookEvent(NamedTuple):
    """Something that an agent reports, in words that are the same for every agent."""

    name: str  # the agent's own word for it, which its answer may have to repeat
    session: str
    folders: tuple[str, ...]  # where to look for the ledger, in order; the first is the agent's own
    steps: tuple[Step, ...]  # empty if the event means nothing to the ledger
    subagent: str = ""
    takes_context: bool = True  # whether text in the answer reaches the model
    root: str = ""  # the ledger that the hook's command names, if it names one


class HookAnswer(NamedTuple):
    """What the hook says back. Each part may be empty."""

    context: str = ""  # for the model
    denial: str = ""  # why the tool must not run
    message: str = ""  # for the user


class CodingAgent(Protocol):
    """One coding agent's hooks."""

    name: str
    # The most characters of context that it takes in one answer.
    context_budget: int

    def recognises(self, payload: Payload) -> bool:
        """Return whether this agent sent the JSON object that the hook got on stdin."""

    def parse(self, payload: Payload) -> HookEvent:
        """Return the event in a payload, or raise MalformedEvent."""

    def render(self, event: HookEvent, answer: HookAnswer) -> dict[str, object]:
        """Return the JSON object that gives the answer. It never grants a permission."""

    def install(self, ctx: Context) -> list[str]:
        """Add the hook to the project's settings for this agent, and return notes for people."""

    def own_loading(self, ctx: Context) -> LoadsItself:
        """Return a test for the rules that the agent loads by itself, as the files are now."""
