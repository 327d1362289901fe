"""Checks and code review."""

from typing import TYPE_CHECKING

from akinator.ledger.operation import Operations, reads, subjects

if TYPE_CHECKING:
    import akinator.checks.check
    import akinator.review.review  # noqa: F401


class ReviewOperations(Operations):
    check = reads(lambda: subjects.checks.check.check)
    root_in_repository = reads(lambda: subjects.checks.check.root_in_repository)
    review = reads(lambda: subjects.review.review.review)
