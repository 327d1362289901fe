"""The ledger that a command line names."""

import sys
from collections.abc import Iterable, Sequence

import typer

from akinator.ledger import Ledger

GLOBAL_OPTIONS = ("--root", "--as", "--now")


class Session:
    def __init__(self) -> None:
        self.options: dict[str, str] = {}
        self.opened: list[Ledger] = []


def ledger(ctx: typer.Context) -> Ledger:
    session: Session = ctx.obj
    if not session.opened:
        root, role, now = map(session.options.get, GLOBAL_OPTIONS)
        session.opened.append(
            Ledger(root, role=role, now=now, progress=_progress if sys.stderr.isatty() else None)
        )
    return session.opened[0]


def _progress(label: str, steps: Sequence[object]) -> Iterable[object]:
    from rich.console import Console
    from rich.progress import track

    return track(steps, label, console=Console(stderr=True), transient=True)
