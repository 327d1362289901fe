"""One line on a terminal's stderr that shows that a slow call is still at work.

It is drawn for any call of the ledger that lasts, so no feature has to ask for it. Commands print
only between calls, when the line is gone.
"""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from akinator.cli.output import visible
from akinator.ledger import Ledger
from akinator.store.context import Context

if TYPE_CHECKING:
    from rich.table import Table

T = TypeVar("T")

_SECONDS_BEFORE_SHOWING = 1.0
_SECONDS_BETWEEN_FRAMES = 0.2
_BAR_COLUMNS = 30
_SECONDS_BETWEEN_QUICK_TURNS = 0.0001


class _Stage(NamedTuple):
    """What is being done, and how many of its steps are over, if it counts any."""

    label: str
    done: int = 0
    total: int | None = None


class ProgressLine:
    """The line, which has the command's name unless a stage of the work gives its own."""

    def __init__(self, command: str) -> None:
        self._stage = _Stage(command)
        self._is_waiting = False

    def steps(self, label: str, steps: Sequence[T]) -> Iterator[T]:
        """Yield the steps of a stage, and count them on the line."""
        outer = self._stage
        try:
            for done, step in enumerate(steps):
                self._stage = _Stage(label, done, len(steps))
                yield step
        finally:
            self._stage = outer

    @contextmanager
    def while_waiting(self) -> Iterator[None]:
        """Show the line if the block lasts, and take it away when the block ends."""
        if self._is_waiting:
            yield
            return
        self._is_waiting = True
        finished = Event()
        painter = Thread(target=self._paint, args=(finished,), daemon=True)
        painter.start()
        try:
            yield
        finally:
            finished.set()
            painter.join()
            self._is_waiting = False

    def _paint(self, finished: Event) -> None:
        began = time.monotonic()
        if finished.wait(_SECONDS_BEFORE_SHOWING):
            return
        with _taking_quick_turns():
            from rich.console import Console
            from rich.live import Live

            first = self._frame(time.monotonic() - began)
        with Live(first, console=Console(stderr=True), transient=True, auto_refresh=False) as live:
            live.refresh()
            while not finished.wait(_SECONDS_BETWEEN_FRAMES):
                live.update(self._frame(time.monotonic() - began), refresh=True)

    def _frame(self, seconds: float) -> "Table":
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        label, done, total = self._stage
        # Without a total, the bar pulses.
        bar = ProgressBar(total, done, width=_BAR_COLUMNS)
        frame = Table.grid(padding=(0, 1))
        frame.add_row(Text(visible(label)), bar, Text(f"{seconds:.0f} s", "dim"))
        return frame


@contextmanager
def _taking_quick_turns() -> Iterator[None]:
    """Let this thread import beside a busy one.

    After each look at the disk it would wait 5 ms for its turn, which adds up to over a second.
    """
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SECONDS_BETWEEN_QUICK_TURNS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


class WatchedLedger(Ledger):
    """A ledger for someone who waits at a terminal."""

    line: ProgressLine

    def _call(self, function: Callable[[Context], T], *, refresh: bool = True) -> T:
        with self.line.while_waiting():
            return super()._call(function, refresh=refresh)
