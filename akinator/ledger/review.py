"""The methods of `Ledger` for checks and code review."""

from __future__ import annotations

from collections.abc import Sequence

import akinator
from akinator.ledger.base import LedgerBase
from akinator.store.context import Context
from akinator.store.gaps import find_gaps
from akinator.store.index import DOCUMENTS, LOG


class ReviewMethods(LedgerBase):
    """Checks and code review."""

    def check(self, *, since: str | None = None, possible: bool = False) -> list[akinator.Finding]:
        """Run every check, and return the findings in order of file and line.

        :param since: A git ref. Only what is new since the merge base with it, and what was lost,
            is reported.
        :param possible: Also return the stale statements that are doubtful, marked `possible`.
        """
        from akinator.checks import check

        def and_report_gaps(ctx: Context) -> list[akinator.Finding]:
            findings = check.check(ctx, since=since, possible=possible)
            gaps = check.gaps_not_among(ctx, findings, since)
            if gaps and self._on_gaps:
                self._on_gaps(gaps)
            return findings

        return self._call(and_report_gaps)

    def patch(self, findings: Sequence[akinator.Finding]) -> bytes:
        """Return a patch for `git apply` that makes the `edit` of each finding that has one.

        :param findings: What `check` returned, while the files are as it found them.
        """
        from akinator.checks import patch

        return self._call(lambda ctx: patch.patch(ctx, findings))

    def is_shallow_clone(self) -> bool:
        """Return whether history is cut short, so that `check` cannot tell all that was removed."""
        from akinator.stale.history import GitHistory

        return self._call(lambda ctx: GitHistory(ctx).is_shallow)

    def gaps(self) -> list[akinator.Gap]:
        """Return the files and folders of the ledger that cannot be read."""
        return self._call(lambda ctx: find_gaps(ctx, (*DOCUMENTS, *LOG)))

    def review(self, base: str | None = None) -> akinator.Review:
        """Describe what the work tree changes in the ledger, and which rules govern the change.

        :param base: The branch to merge into. Without it, the default branch.
        """
        from akinator.review import review

        return self._read(review.review, base)

    def root_in_repository(self) -> str:
        """Return the ledger's root from the top of the repository, where code hosts start paths."""
        from akinator.checks import check

        return self._read(check.root_in_repository)
