"""`stale-path`: a path that is gone or spelled otherwise."""

import posixpath
from collections.abc import Iterator, Sequence

from akinator.model.findings import Finding
from akinator.stale.presence import presence
from akinator.stale.report import stale_finding
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine


def find(statements: Sequence[StatementLine], repository: Repository) -> Iterator[Finding]:
    """Yield a finding for each code span that names a file which was removed."""
    for statement in statements:
        for span in statement.spans:
            path = posixpath.join(statement.page.home, span.text)
            if "/" not in span.text or repository.has(path):
                continue
            removal = repository.history.removed.get(path)
            claimed = presence(statement, span.text)
            if removal and claimed != "unclaimed" and not repository.ignored([path]):
                yield stale_finding(
                    "stale-path",
                    statement,
                    span.text,
                    f"`{span.text}` is gone",
                    is_certain=claimed == "present",
                    commit=removal.commit,
                )
