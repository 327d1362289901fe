"""docs/evaluation.md does what it says."""

import json
import shlex
import shutil
import sys

import pytest

from tests.evaluation.datasets import PLANT
from tests.pages import blocks, run_page

PAGE = "docs/evaluation.md"


def test_the_console_examples_run_as_written(repo):
    pytest.importorskip("cel_expr_python")
    shutil.copytree(PLANT, repo.path / "docs" / "examples" / "plant")
    run_page(PAGE, repo.path)
    receipt = json.loads(repo.read("receipt.json"))
    names = [arm["name"] for arm in receipt["candidates"]]
    assert names == ["rules", "rules+briefing", "fake", "fake+briefing"]


def test_the_manuals_candidate_passes_the_manuals_dataset(repo):
    _, valves = blocks(PAGE, "json")
    [program] = blocks(PAGE, "python")
    repo.write("valves.json", valves)
    repo.write("mine.py", program)
    candidate = f"mine={shlex.quote(sys.executable)} mine.py"
    receipt = repo.json("eval", "run", "valves.json", "--candidate", candidate)
    assert [arm["passed"] for arm in receipt["candidates"]] == [1, 1]


def test_the_manuals_plain_task_is_a_dataset(repo):
    plain, _ = blocks(PAGE, "json")
    repo.write("plain.json", plain)
    receipt = repo.json("eval", "run", "plain.json", "--candidate", "fake")
    assert receipt["candidates"][0]["total"] == 1
