"""The dashboard's data."""

from typing import TYPE_CHECKING

from akinator.ledger.operation import Operations, reads, subjects

if TYPE_CHECKING:
    import akinator.dashboard.data  # noqa: F401


class DashboardOperations(Operations):
    dashboard_data = reads(lambda: subjects.dashboard.data.dashboard)
