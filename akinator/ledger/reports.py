"""The method of `Ledger` for test reports."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import akinator
from akinator.ledger.base import LedgerBase


class ReportMethods(LedgerBase):
    """Test reports."""

    def import_junit(
        self, files: str | Path | Sequence[str | Path], *, start: str = ""
    ) -> akinator.ImportedTests:
        """Record each failing or flaky test of some JUnit reports. A report counts once.

        :param files: The reports. If one is broken or too large, none is recorded.
        :param start: The start that they give an outcome, by its id or its work's name.
        """
        from akinator.importers.junit import recording

        paths = [files] if isinstance(files, str | Path) else files
        # Reading takes no lock, and a pipe can be read only once.
        reports = recording.read_reports(paths)
        return self._write(recording.record, reports, start)
