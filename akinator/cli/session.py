"""What one run of the command line keeps: its global options and its open ledger."""

import sys
from operator import attrgetter
from typing import TypeVar

import typer

from akinator.cli.output import is_terminal, note, warn
from akinator.cli.progress import ProgressLine, WatchedLedger
from akinator.cli.styles import Printable
from akinator.ledger import Ledger
from akinator.model.choices import RoleName
from akinator.model.errors import LedgerError
from akinator.store.gaps import Gap, describe_gaps
from akinator.store.refresh import Progress

AnyLedger = TypeVar("AnyLedger", bound=Ledger)


class Session:
    """The state of one command line. Typer hands it to each command as `ctx.obj`."""

    def __init__(self) -> None:
        self.root: str | None = None
        self.role: RoleName | None = None
        self.now: str | None = None
        self.ledger: Ledger | None = None
        # Set once the ledger is open, if stderr is a terminal.
        self.progress: Progress | None = None
        self.gaps: set[Gap] = set()
        # How each option of the running command is typed, by the name of its parameter.
        self.spellings: dict[str, str] = {}

    def tell_of_gaps(self) -> None:
        """Say what could not be read. It goes to stderr, so that JSON output stays as it is."""
        for line in describe_gaps(sorted(self.gaps, key=attrgetter("file", "message"))):
            warn(line)

    def options_hint(self, error: Exception) -> str:
        """Return a line with the options that stand for the parameters which an error names."""
        if not isinstance(error, LedgerError):
            return ""
        options = [self.spellings[name] for name in error.parameters if name in self.spellings]
        if not options:
            return ""
        return f"On the command line: {', '.join(options)}"

    def close(self) -> None:
        """Close the ledger, if the command opened it."""
        if self.ledger:
            self.ledger.close()


def session_of(ctx: typer.Context) -> Session:
    """Return the session that a command runs in."""
    session: Session = ctx.obj
    return session


def ledger(ctx: typer.Context) -> Ledger:
    """Return the command's ledger, which is opened on first use."""
    session = session_of(ctx)
    if session.ledger:
        return session.ledger
    if not is_terminal(sys.stderr):
        return open_ledger(ctx, Ledger)
    line = ProgressLine(ctx.command_path)
    session.progress = line.steps
    watched = open_ledger(ctx, WatchedLedger)
    watched.line = line
    return watched


def open_ledger(ctx: typer.Context, ledger_class: type[AnyLedger]) -> AnyLedger:
    """Open a ledger as the global options say. It is closed when the command ends."""
    session = session_of(ctx)
    opened = ledger_class(
        session.root,
        role=session.role,
        now=session.now,
        progress=session.progress,
        on_gaps=session.gaps.update,
    )
    session.ledger = opened
    ctx.call_on_close(session.tell_of_gaps)
    return opened


def none_found(ctx: typer.Context, text: Printable) -> Printable:
    """Return a command's way of saying "none", unless something could not be read."""
    if session_of(ctx).gaps:
        return "The answer is incomplete: the part of the ledger that could be read gave none."
    return text


def tell_what_was_read(ctx: typer.Context, *, with_skills: bool = False) -> None:
    """Say which rule files the command's answer rests on, and which were skipped."""
    note(*ledger(ctx).inventory(refresh=False).in_words(with_skills=with_skills))
