"""The guide to evaluation and its examples do what they say."""

import json
import shlex
import shutil
import sys

import pytest

from tests.pages import blocks, run_page
from tests.repo import PROJECT

GUIDE = "docs/evaluation.md"
VALVES = PROJECT / "docs" / "examples" / "valves"


@pytest.mark.manual
def test_the_console_examples_run_as_written(repo):
    pytest.importorskip("cel_expr_python")
    shutil.copytree(PROJECT / "docs" / "examples", repo.path / "docs" / "examples")
    run_page(GUIDE, repo.path)
    receipt = json.loads(repo.read("receipt.json"))
    assert [arm["name"] for arm in receipt["candidates"]] == ["rules", "scripted"]


def passed_by_arm(repo, dataset, program):
    repo.ok("rule", "add", "Times", "--mandate", "Store them in UTC.")
    repo.write("cases.json", dataset)
    repo.write("mine.py", program)
    candidate = f"mine={shlex.quote(sys.executable)} -IS mine.py"
    receipt = repo.json("eval", "run", "cases.json", "--candidate", candidate)
    return [arm["passed"] for arm in receipt["candidates"]]


def test_the_guides_candidate_passes_only_with_the_briefing(repo):
    [dataset] = blocks(GUIDE, "json")
    [program] = blocks(GUIDE, "python")
    assert passed_by_arm(repo, dataset, program) == [0, 1]


def test_the_example_with_actions_passes(repo):
    dataset = (VALVES / "cases.json").read_text("utf-8")
    program = (VALVES / "candidate.py").read_text("utf-8")
    assert passed_by_arm(repo, dataset, program) == [1, 1]
