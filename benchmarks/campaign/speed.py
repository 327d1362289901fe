"""How fast `akinator playbook run` answers with 10 rules: `python -m benchmarks.campaign.speed`."""

import json
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

from akinator import Ledger
from benchmarks.campaign.arms import FIRST_PROBES
from benchmarks.campaign.station import SPEC

RULES, PIPED, ONE_BY_ONE = 10, 100_000, 5_000
COMMAND = [sys.executable, "-m", "akinator", "playbook", "run"]


def ledger_with_rules(root: Path) -> None:
    """Each rule has its own band of the axial ratio, in a git repository as a real ledger would be."""
    subprocess.run(["git", "init", "-q", str(root)], check=True)
    guard, ratio = (
        "features.axial_mean_24h > 0.0",
        "features.axial_mean_15m / features.axial_mean_24h",
    )
    rules = [
        {
            "id": f"band-{band}",
            "version": 1,
            "diagnosisCode": "misalignment",
            "when": f"{guard} && {ratio} >= {1.2 + band / 10:.1f} && {ratio} < {1.3 + band / 10:.1f}",
            "recommend": {"intent": "schedule_maintenance", "preset": "misalignment"},
            "envelope": {},
            "cap": {
                "axial_mean_15m": {"min": 2, "max": 5},
                "current_mean_15m": {"min": 25, "max": 35},
            },
            "pinnedKind": {"name": "pump", "digest": FIRST_PROBES},
            "mode": "active",
            "auditEvery": 10,
            "rateCapPerHour": 1000,
            "provenance": {"sourceEpisodes": []},
        }
        for band in range(RULES)
    ]
    playbook = {
        "apiVersion": "agentic-stream/v1",
        "kind": "Playbook",
        "metadata": {"name": "speed", "spec": "pumps"},
    }
    (root / "playbook.yaml").write_text(
        yaml.safe_dump(playbook | {"rules": rules}), encoding="utf-8"
    )
    ledger = Ledger(root)
    ledger.playbook_init(SPEC)
    ledger.playbook_import(root / "playbook.yaml")
    ledger.close()


def situations(count: int) -> list[bytes]:
    """A second apart. Every one of them fires a rule, which is the most that a router can be made to log."""
    start = datetime(2026, 1, 1, tzinfo=UTC)
    levels = {
        "vibration_mean_15m": 3.1,
        "vibration_mean_24h": 3.1,
        "axial_mean_24h": 2.0,
        "current_mean_15m": 30.1,
    }
    levels |= {
        "current_mean_24h": 30.0,
        "temperature_mean_15m": 32.0,
        "heartbeat_missing_5m": False,
    }
    return [
        json.dumps(
            {
                "entity": f"pump-{number % 8}",
                "at": (start + timedelta(seconds=number)).isoformat(),
                "features": levels | {"axial_mean_15m": 2.5 + number % RULES / 5},
            }
        ).encode()
        + b"\n"
        for number in range(count)
    ]


def piped(root: Path, options: list[str]) -> str:
    (root / "in.jsonl").write_bytes(b"".join(situations(PIPED)))
    with (root / "in.jsonl").open("rb") as source:
        started = time.perf_counter()
        done = subprocess.run(
            [*COMMAND, *options], cwd=root, stdin=source, capture_output=True, check=True
        )
    seconds = time.perf_counter() - started
    assert done.stdout.count(b'"route":"rule"') == PIPED
    return f"{PIPED / seconds:,.0f} a second, start-up included"


def one_by_one(root: Path, options: list[str]) -> str:
    times = []
    with subprocess.Popen(
        [*COMMAND, *options], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for line in situations(ONE_BY_ONE):
            started = time.perf_counter()
            process.stdin.write(line)
            process.stdin.flush()
            assert b'"route":"rule"' in process.stdout.readline()
            times.append(1000 * (time.perf_counter() - started))
    times.sort()
    return ", ".join(
        f"p{share} {times[len(times) * share // 100]:.2f} ms" for share in (50, 95, 99)
    )


if __name__ == "__main__":
    for measure in (piped, one_by_one):
        for options in ([], ["--dry-run"]):
            with tempfile.TemporaryDirectory() as folder:
                ledger_with_rules(Path(folder))
                print(measure.__name__, *options, measure(Path(folder), options))
