"""What the hook has seen of an agent's commands. It is kept with the conversation's state."""

from msgspec import Struct

from akinator.model.choices import OutcomeResult


class TreeMark(Struct):
    """The work tree at one moment, from which later changes can be told."""

    commit: str = ""
    stamps: dict[str, str] = {}  # of the files that differed from that commit
    edited: list[str] = []  # the files that the agent has since reported editing


class CheckRun(Struct):
    """The latest run of one check."""

    command: str
    result: OutcomeResult
    tree: TreeMark
    error: str = ""


class OpenError(Struct):
    """An error whose commands have not all passed since."""

    text: str
    command: str
    waiting: list[list[str]]  # those commands, without their options
    tree: TreeMark


class Watch(Struct):
    """What was seen under one start."""

    start: str = ""
    # As the settings named them when the start began, so that the agent cannot choose its own.
    checks: list[str] = []
    runs: dict[str, CheckRun] = {}  # by check, the latest last
    under_way: dict[str, TreeMark] = {}  # by the digest of a line, checks that have yet to end
    errors: list[OpenError] = []  # the oldest first
    said: str = ""  # the last outcome that was logged, in words
    decisive: list[str] = []  # the ids of its confirmed and failed outcomes
    # A command that lacks a word of each of these lists is no check, and can overcome no error.
    telltales: list[list[str]] = []

    @property
    def marks(self) -> list[TreeMark]:
        """Every moment from which changes are counted."""
        moments: list[CheckRun | OpenError] = [*self.runs.values(), *self.errors]
        return [*(moment.tree for moment in moments), *self.under_way.values()]
