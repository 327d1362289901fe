"""What the hook asks of each coding agent's module, and the events that it gets back.

Annotations are not postponed here: a NamedTuple compiles each one that is text, which costs 3 ms.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, get_args

from akinator.agents.hooks.payload import Payload
from akinator.model.choices import OpeningReason

if TYPE_CHECKING:
    from akinator.model.documents import Rule
    from akinator.store.context import Context

# What an agent is doing as a rule falls due: opening a conversation, reading a file or changing
# one.
Moment = Literal["opening", "read", "change"]

# Whether the agent loads a rule's text by itself at a moment, so that the hook need not give it.
LoadsItself = Callable[["Rule", Moment], bool]


class Opening(NamedTuple):
    """A conversation or a subagent begins, or has lost what it was told."""

    reason: OpeningReason = "startup"


def opening_for(source: str) -> Opening:
    """Return the opening for an agent's own word, such as `resume` or `new`."""
    return Opening(next((each for each in get_args(OpeningReason) if each == source), "startup"))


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


class CellEdit(NamedTuple):
    """The source that a tool puts into a notebook's cell, or into a new cell after that one."""

    source: str
    cell_id: str  # empty for a new cell at the top
    cell_type: str  # empty if the cell keeps its type
    is_new: bool


class FileEdit(NamedTuple):
    """What a tool does to one file: it writes the whole text or a cell, swaps pieces, or patches.

    With none of these, the new text is not known.
    """

    file: str
    whole_text: str | None = None
    swaps: tuple[TextSwap, ...] = ()
    hunks: tuple[str, ...] = ()  # the file's lines in a patch of `apply_patch`
    moved_from: str = ""
    cell: CellEdit | None = None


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

    def all_for_the_model(self) -> str:
        """Return the context with the message, for an agent that shows its user none."""
        message = self.message and f"Tell the user: {self.message}"
        return f"{self.context}\n\n{message}".strip()


class CodingAgent(Protocol):
    """One coding agent's hooks."""

    name: str
    # Files and folders by which a repository shows that it is worked on with this agent.
    signs: tuple[str, ...]
    # The most characters of context that it takes in one answer.
    context_budget: int
    # Whether it also runs Claude Code's settings, and so may send each event twice.
    hears_twice: bool

    def recognises(self, payload: Payload) -> bool:
        """Return whether this agent sent the JSON object that the hook got on stdin."""

    def parse(self, payload: Payload) -> HookEvent:
        """Return the event in a payload, or raise MalformedEvent."""

    def render(self, event: HookEvent, answer: HookAnswer) -> dict[str, object]:
        """Return the JSON object that gives the answer. It never grants a permission."""

    def install(self, ctx: "Context") -> list[str]:
        """Add the hook to the project's settings for this agent, and return notes for people."""

    def own_loading(self, ctx: "Context", subagent: str) -> LoadsItself:
        """Return a test for the rules that the agent loads by itself, as the files are now."""
