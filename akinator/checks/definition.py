"""What a check is: a function, and the codes that it reports."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from akinator.checks.inspection import Inspection
from akinator.model.findings import Finding, Severity


class Code(NamedTuple):
    """One kind of finding. Scripts rely on its name, so that never changes.

    `summary` is a title without a full stop. `help` is Markdown on one line, which says when the
    code is reported and what to do. SARIF and the table in the manual show both.
    """

    name: str
    severity: Severity
    summary: str
    help: str

    def finding(
        self, file: str, line: int, message: str, severity: Severity | None = None
    ) -> Finding:
        """Return a finding of this code. The message gives the cause, and then the remedy."""
        return Finding(self.name, severity or self.severity, file, line, message)


class Check(NamedTuple):
    """A function that finds what is wrong, and the codes that it may report.

    To tell what is new since a commit, the function is run on that commit too, and findings that
    both runs give are dropped. The past has no full log, so a check that reads the log sets
    `knows_what_is_new` and consults `Inspection.changes` itself. All that it yields is reported.
    """

    find: Callable[[Inspection], Iterable[Finding]]
    codes: Sequence[Code]
    knows_what_is_new: bool = False
