"""The ledger that a command line names."""

import sys
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TypeVar, cast

import typer

from akinator.cli.output import note, paint
from akinator.ledger import Ledger
from akinator.model.choices import RoleName
from akinator.store.gaps import Gap, describe_gaps

GLOBAL_OPTIONS = ("--root", "--as", "--now")
AnyLedger = TypeVar("AnyLedger", bound=Ledger)


class Session:
    def __init__(self) -> None:
        self.options: dict[str, str] = {}
        self.opened: list[Ledger] = []
        self.gaps: set[Gap] = set()

    def tell_of_gaps(self) -> None:
        """Say what could not be read. It goes to stderr, so that JSON output stays as it is."""
        for line in describe_gaps(sorted(self.gaps, key=attrgetter("file", "message"))):
            note(f"{paint('warning:', 'yellow')} {line}")


def ledger(ctx: typer.Context) -> Ledger:
    """Return the command's ledger, which is opened on first use."""
    session: Session = ctx.obj
    if session.opened:
        return session.opened[0]
    return open_ledger(ctx, Ledger)


def open_ledger(ctx: typer.Context, ledger_class: type[AnyLedger]) -> AnyLedger:
    """Open a ledger as the global options say. It is closed when the command ends."""
    session: Session = ctx.obj
    opened = ledger_class(
        session.options.get("--root"),
        role=cast(RoleName | None, session.options.get("--as")),
        now=session.options.get("--now"),
        progress=_progress if sys.stderr.isatty() else None,
        on_gaps=session.gaps.update,
    )
    session.opened.append(opened)
    ctx.call_on_close(session.tell_of_gaps)
    return opened


def none_found(ctx: typer.Context, text: str) -> str:
    """Return a command's way of saying "none", unless part of the ledger could not be read."""
    session: Session = ctx.obj
    if session.gaps:
        return "The answer is incomplete: the part of the ledger that could be read gave none."
    return text


def _progress(label: str, steps: Sequence[object]) -> Iterable[object]:
    from rich.console import Console
    from rich.progress import track

    return track(steps, label, console=Console(stderr=True), transient=True)
