"""The methods of `Ledger` for failures."""

from __future__ import annotations

from collections.abc import Sequence

import akinator
from akinator.ledger.base import LedgerBase, as_list
from akinator.model.results import Recorded


class FailureMethods(LedgerBase):
    """Failures."""

    def failures(self) -> list[akinator.FailureRow]:
        """List every failure, with the rules that caused it and the rules that it introduced."""
        from akinator.rules.failures import listing

        return self._read(listing.failures)

    def add_failure(
        self,
        title: str = "",
        *,
        symptom: str = "",
        trigger: str = "",
        cause: str = "",
        fix: str = "",
        caused_by: str = "",
        problem: str = "",
        commit: str = "",
        paths: str | Sequence[str] = (),
    ) -> Recorded:
        """Record a failure, or a further occurrence of one that is known.

        The notes name the failures that are alike, and the rules that govern its paths.

        :param title: The failure in one line. With `commit`, it may be left out.
        :param symptom: What was seen. With `commit`, it may be left out.
        :param trigger: What set it off.
        :param cause: Its root cause.
        :param fix: What fixed it.
        :param caused_by: The rule that caused it.
        :param problem: The problem that tracks it.
        :param commit: The commit that fixed or reverted it. What git knows is filled in.
        :param paths: The files in which it happened.
        """
        from akinator.rules.failures import adding

        return self._write(
            adding.add,
            title,
            symptom=symptom,
            trigger=trigger,
            cause=cause,
            fix=fix,
            caused_by=caused_by,
            problem=problem,
            commit=commit,
            paths=as_list(paths),
        )

    def failure_seen(self, failure: str, *, note: str = "") -> Recorded:
        """Record that a failure happened again.

        :param failure: The failure, or the start of its id.
        :param note: What was seen this time.
        """
        from akinator.rules.failures import occurrences

        return self._write(occurrences.seen, failure, note=note)

    def merge_failures(self, kept: str, other: str) -> Recorded:
        """Join two records of one failure. The id of either then names the first.

        :param kept: The failure that remains.
        :param other: The failure that becomes a part of it.
        """
        from akinator.rules.failures import merging

        return self._write(merging.merge, kept, other)

    def dismiss_failure(self, failure: str) -> Recorded:
        """Take an imported failure out of the ledger, so that no import adds it again.

        :param failure: The failure, or the start of its id.
        """
        from akinator.rules.failures import marks

        return self._write(marks.dismiss, failure)

    def import_git(self, *, since: str = "", dry_run: bool = False) -> akinator.GitImport:
        """Record the failures that commit messages state. Nothing is added twice.

        :param since: Read only the commits after this ref.
        :param dry_run: Return what would be added, and write nothing.
        """
        from akinator.importers.git import importing

        if dry_run:
            return self._read(importing.import_git, since=since, dry_run=True)
        return self._write(importing.import_git, since=since)
