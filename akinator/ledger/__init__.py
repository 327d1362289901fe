"""The one public API. Each module here holds the methods of one feature."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from threading import RLock
from typing import Self

from akinator.ledger.agents import AgentMethods
from akinator.ledger.briefing import BriefingMethods
from akinator.ledger.conflicts import ConflictMethods
from akinator.ledger.decisions import DecisionMethods
from akinator.ledger.edits import EditMethods
from akinator.ledger.evaluation import EvaluationMethods
from akinator.ledger.failures import FailureMethods
from akinator.ledger.knowledge import KnowledgeMethods
from akinator.ledger.lookup import LookupMethods
from akinator.ledger.playbook import PlaybookMethods
from akinator.ledger.reports import ReportMethods
from akinator.ledger.review import ReviewMethods
from akinator.ledger.rules import RuleMethods
from akinator.ledger.setup import SetupMethods
from akinator.ledger.trials import TrialMethods
from akinator.ledger.waivers import WaiverMethods
from akinator.ledger.watching import WatchingMethods
from akinator.model.choices import RoleName
from akinator.model.entries import Role
from akinator.store.context import Context
from akinator.store.gaps import Gap, warn_of_gaps
from akinator.store.refresh import Progress


class Ledger(
    RuleMethods,
    FailureMethods,
    ConflictMethods,
    ReviewMethods,
    WaiverMethods,
    DecisionMethods,
    ReportMethods,
    LookupMethods,
    KnowledgeMethods,
    BriefingMethods,
    TrialMethods,
    AgentMethods,
    WatchingMethods,
    EditMethods,
    PlaybookMethods,
    EvaluationMethods,
    SetupMethods,
):
    """A ledger on disk.

    Every call sees the files as they are then. A call that is refused raises `Refusal`, and has
    written nothing.
    """

    def __init__(
        self,
        root: str | Path | None = None,
        *,
        role: RoleName | Role | None = None,
        now: str | datetime | None = None,
        patient: bool = True,
        progress: Progress | None = None,
        on_gaps: Callable[[list[Gap]], object] | None = warn_of_gaps,
    ) -> None:
        """Open a ledger.

        :param root: Its folder. Without it, `AKINATOR_ROOT` or the ledger around the current
            folder.
        :param role: The role to act in. Without it, `AKINATOR_ROLE` or `supervisor`.
        :param now: A time to act as at. Without it, `AKINATOR_NOW` or the clock.
        :param patient: When false, no call waits for another process, or for a large log to be
            indexed.
        :param progress: Called with a label and the steps of a long indexing run. It yields the
            steps.
        :param on_gaps: Called with what could not be read, when a look-up or a refusal rests on
            a partial view. By default it issues a `PartialViewWarning`.
        """
        self._context = Context(root, role=role, now=now, patient=patient, progress=progress)
        self._thread_lock = RLock()
        self._on_gaps = on_gaps

    @property
    def root(self) -> Path:
        """The ledger's folder."""
        return self._context.root

    @property
    def role(self) -> Role:
        """The role that this ledger acts in."""
        return self._context.role

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Make the calls in a `with` block land together, or not at all.

        Each call sees the records that earlier ones made. No other process does until the block
        ends, and other writers wait for it. An exception that leaves the block lands nothing. A
        refusal that is caught inside it drops only that call's writes. An id is final only once the
        block has ended.

        The block reads each folder once, so it may miss a file that is edited by hand meanwhile.
        If it changes that file too, it is refused.
        """
        with self._thread_lock, self._context.batch():
            yield

    def close(self) -> None:
        """Release the index. A later call opens it again."""
        with self._thread_lock:
            self._context.index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
