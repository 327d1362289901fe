"""The ledgers that a run puts its cases on: the present one, and perhaps that of a commit."""

from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial

from msgspec import Struct

from akinator.evaluation.candidates import Candidate
from akinator.evaluation.cases import Dataset
from akinator.evaluation.playbook_copies import copy_for_routing
from akinator.evaluation.receipt import EarlierLedger
from akinator.evaluation.requests import Requests, with_briefings
from akinator.evaluation.roster import choose_candidates
from akinator.evaluation.scratch import Scratch
from akinator.evaluation.snapshots import Snapshot, SnapshotCopies, snapshot_at, take_snapshot
from akinator.store.context import Context
from akinator.store.location import Location
from akinator.store.merge_base import NamedCommit
from akinator.store.worktree import is_folder


class LedgerSide(Struct, frozen=True, kw_only=True):
    """One state of the ledger, with the candidates that work on it and what they are told."""

    snapshot: Snapshot
    candidates: list[Candidate]
    plain: Requests
    # A run without briefings has none, and one without commands has no copies.
    briefed: Requests | None
    copies: SnapshotCopies | None
    # These are empty for the ledger as it is.
    ref: str | None = None
    commit: str = ""

    def requests(self, *, with_briefing: bool) -> Requests:
        if with_briefing and self.briefed:
            return self.briefed
        return self.plain


class SideMaker(Struct, frozen=True, kw_only=True):
    """All that the sides of a run share, so that they differ in nothing but the ledger."""

    ctx: Context
    storage: Scratch
    dataset: Dataset
    # The dataset holds the oracles, so no candidate's copy may have it.
    dataset_file: str
    plain: Requests
    candidates: Sequence[str]
    manifests: Sequence[str]
    now: str
    has_briefings: bool

    def present(self) -> LedgerSide:
        """Return the side of the ledger as it is, committed or not."""
        snapshot = take_snapshot(self.ctx, self.storage, without=self.dataset_file)
        # The ledger itself is read, and not its copy: it has an index already.
        return self._side(snapshot, ledger=self.ctx.location)

    def at(self, ref: str) -> LedgerSide:
        """Return the side of the ledger at a commit, or raise Refusal if git knows none."""
        commit = NamedCommit(self.ctx, ref)
        snapshot = snapshot_at(self.ctx, commit, self.storage, without=self.dataset_file)
        self._copy_named_folders(snapshot.location)
        return self._side(snapshot, ledger=snapshot.location, ref=ref, commit=commit.commit)

    def _side(
        self, snapshot: Snapshot, ledger: Location, ref: str | None = None, commit: str = ""
    ) -> LedgerSide:
        copy_playbook = partial(copy_for_routing, ledger, self.storage)
        candidates = choose_candidates(self.candidates, self.manifests, copy_playbook)
        copies = None
        if not all(candidate.is_built_in for candidate in candidates):
            copies = SnapshotCopies(self.storage, snapshot.location)
        return LedgerSide(
            snapshot=snapshot,
            candidates=candidates,
            plain=self.plain,
            briefed=self._briefed(ledger),
            copies=copies,
            ref=ref,
            commit=commit,
        )

    def _briefed(self, ledger: Location) -> Requests | None:
        if not self.has_briefings:
            return None
        reader = Context(ledger, now=self.now)
        with closing(reader.index):
            return with_briefings(reader, self.dataset, self.plain, self.dataset_file)

    def _copy_named_folders(self, copy: Location) -> None:
        """Make the folders that cases name. Taken for a file, one would miss the rules under it."""
        named = {
            str(self.ctx.root / path) for case in self.dataset.cases for path in case.view.paths
        }
        for path in self.ctx.location.those_inside(named):
            if is_folder(self.ctx.location, path):
                # At that commit it may have been a file.
                with suppress(FileExistsError, NotADirectoryError):
                    (copy.root / path).mkdir(parents=True, exist_ok=True)


def describe_earlier(earlier: LedgerSide, present: LedgerSide) -> EarlierLedger:
    """Return what the receipt says of the ledger at a commit."""
    changed = None
    if earlier.briefed and present.briefed:
        then = earlier.briefed
        changed = [case for case, request in present.briefed.items() if request != then[case]]
    return EarlierLedger(earlier.ref or "", earlier.commit, earlier.snapshot.hash, changed)
