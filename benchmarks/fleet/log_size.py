"""What 200,000 fires add to the ledger's log: `python -m benchmarks.fleet.log_size`."""

import tempfile
from pathlib import Path

from akinator import Ledger, Router, StandaloneRouter
from benchmarks.campaign.speed import ledger_with_rules, situations
from benchmarks.campaign.station import SPEC

_FIRES = 200_000
_MEGABYTE = 1_000_000


def through_the_ledger(root: Path, lines: list[bytes]) -> None:
    """Log every fire."""
    router = Router(root)
    assert all(answer["route"] == "rule" for answer in router.route_all(lines))
    router.close()


def through_a_journal(root: Path, lines: list[bytes]) -> None:
    """Route with no ledger, and then collect the audits and the counts."""
    journal = root / "journal.jsonl"
    StandaloneRouter(root / "playbook.yaml", SPEC, journal=journal).route_all(lines)
    with Ledger(root) as ledger:
        assert ledger.playbook_collect(journal).fires == len(lines)
    print(f"  the journal holds {journal.stat().st_size / _MEGABYTE:.1f} MB")


def log_bytes(root: Path) -> int:
    return sum(file.stat().st_size for file in (root / "log").iterdir())


def main() -> None:
    """Print the growth of the log for each way of routing."""
    lines = situations(_FIRES)
    runs = [(through_the_ledger, 10), *((through_a_journal, every) for every in (3, 10, 1000))]
    for route, audit_every in runs:
        print(f"{route.__name__}, one audit in {audit_every}")
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            ledger_with_rules(root, audit_every)
            before = log_bytes(root)
            route(root, lines)
            print(f"  the log grew by {(log_bytes(root) - before) / _MEGABYTE:.2f} MB")


if __name__ == "__main__":
    main()
