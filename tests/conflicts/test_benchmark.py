"""The accuracy benchmark fails below its floors."""

import json
import subprocess
import sys

import pytest

from tests.conflicts.rule_files import ALWAYS, NEVER
from tests.repo import PROJECT


@pytest.mark.parametrize(
    ("other", "is_conflict", "shortfall"),
    [
        ("Sign commits.", False, ""),
        ("Sign commits.", True, "recall is 0.50 (1/2), below the floor"),
        ("No row locks.", False, "precision is 0.50 (1/2), below the floor"),
    ],
)
def test_a_figure_below_its_floor_fails_the_run(tmp_path, other, is_conflict, shortfall):
    pairs = [
        {"a": ALWAYS, "b": NEVER, "conflict": True},
        {"a": ALWAYS, "b": other, "conflict": is_conflict},
    ]
    file = tmp_path / "held-out.jsonl"
    file.write_text("\n".join(map(json.dumps, pairs)), "utf-8")
    script = PROJECT / "benchmarks" / "conflicts" / "score.py"
    done = subprocess.run([sys.executable, script, file], capture_output=True, encoding="utf-8")
    assert done.returncode == (1 if shortfall else 0)
    assert shortfall in done.stderr
