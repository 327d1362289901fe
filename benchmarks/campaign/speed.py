"""How fast `akinator playbook run` answers with 10 rules: `python -m benchmarks.campaign.speed`."""

import json
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import yaml

from akinator import Ledger
from benchmarks.campaign.arms import FIRST_PROBES
from benchmarks.campaign.report import percentile
from benchmarks.campaign.station import SPEC

_RULES = 10
_PUMPS = 8
_PIPED = 100_000
_ONE_BY_ONE = 5_000
_COMMAND = [sys.executable, "-m", "akinator", "playbook", "run"]
_FIRED = b'"route":"rule"'

# Each rule has its own band of the axial ratio.
_LOWEST_RATIO = 1.2
_BAND_WIDTH = 0.1
_NORMAL_LEVELS = {
    "vibration_mean_15m": 3.1,
    "vibration_mean_24h": 3.1,
    "axial_mean_24h": 2.0,
    "current_mean_15m": 30.1,
    "current_mean_24h": 30.0,
    "temperature_mean_15m": 32.0,
    "heartbeat_missing_5m": False,
}


def ledger_with_rules(root: Path, audit_every: int = 10) -> None:
    """Set up a ledger in a git repository, as a real one would be."""
    subprocess.run(["git", "init", "-q", str(root)], check=True)
    playbook = {
        "apiVersion": "agentic-stream/v1",
        "kind": "Playbook",
        "metadata": {"name": "speed", "spec": "pumps"},
        "rules": [_rule(band) | {"auditEvery": audit_every} for band in range(_RULES)],
    }
    (root / "playbook.yaml").write_text(yaml.safe_dump(playbook), encoding="utf-8")
    ledger = Ledger(root)
    ledger.playbook_init(SPEC)
    ledger.playbook_import(root / "playbook.yaml")
    ledger.close()


def situations(count: int) -> list[bytes]:
    """Return lines a second apart. Each fires a rule, which is the most that a router can log."""
    start = datetime(2026, 1, 1, tzinfo=UTC)
    lines = []
    for number in range(count):
        middle_of_band = _LOWEST_RATIO + (number % _RULES + 0.5) * _BAND_WIDTH
        axial = round(middle_of_band * _NORMAL_LEVELS["axial_mean_24h"], 1)
        situation = {
            "entity": f"pump-{number % _PUMPS}",
            "at": (start + timedelta(seconds=number)).isoformat(),
            "features": _NORMAL_LEVELS | {"axial_mean_15m": axial},
        }
        lines.append(json.dumps(situation).encode() + b"\n")
    return lines


def piped(root: Path, options: list[str]) -> str:
    """Return the rate at which a file of situations is answered."""
    (root / "in.jsonl").write_bytes(b"".join(situations(_PIPED)))
    with (root / "in.jsonl").open("rb") as source:
        started = time.perf_counter()
        done = subprocess.run(
            [*_COMMAND, *options], cwd=root, stdin=source, capture_output=True, check=True
        )
    seconds = time.perf_counter() - started
    assert done.stdout.count(_FIRED) == _PIPED
    return f"{_PIPED / seconds:,.0f} a second, start-up included"


def one_by_one(root: Path, options: list[str]) -> str:
    """Return the times from one line in to its answer out."""
    milliseconds = []
    with subprocess.Popen(
        [*_COMMAND, *options], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for line in situations(_ONE_BY_ONE):
            started = time.perf_counter()
            process.stdin.write(line)
            process.stdin.flush()
            assert _FIRED in process.stdout.readline()
            milliseconds.append(1000 * (time.perf_counter() - started))
    return ", ".join(
        f"p{percent} {percentile(milliseconds, percent):.2f} ms" for percent in (50, 95, 99)
    )


def _rule(band: int) -> dict[str, Any]:
    ratio = "features.axial_mean_15m / features.axial_mean_24h"
    low = _LOWEST_RATIO + band * _BAND_WIDTH
    high = low + _BAND_WIDTH
    return {
        "id": f"band-{band}",
        "version": 1,
        "diagnosisCode": "misalignment",
        "when": f"features.axial_mean_24h > 0.0 && {ratio} >= {low:.1f} && {ratio} < {high:.1f}",
        "recommend": {"intent": "schedule_maintenance", "preset": "misalignment"},
        "envelope": {},
        "cap": {"axial_mean_15m": {"min": 2, "max": 5}, "current_mean_15m": {"min": 25, "max": 35}},
        "pinnedKind": {"name": "pump", "digest": FIRST_PROBES.kind_digest},
        "mode": "active",
        "rateCapPerHour": 1000,
        "provenance": {"sourceEpisodes": []},
    }


if __name__ == "__main__":
    for measure in (piped, one_by_one):
        for options in ([], ["--dry-run"]):
            with tempfile.TemporaryDirectory() as folder:
                ledger_with_rules(Path(folder))
                print(measure.__name__, *options, measure(Path(folder), options))
