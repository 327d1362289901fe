"""The guide to evaluation and its reference do what they say."""

import json
import shlex
import shutil
import sys

import pytest

from tests.pages import blocks, run_page
from tests.repo import PROJECT

GUIDE = "docs/evaluation.md"
REFERENCE = "docs/reference/evaluation.md"


def test_the_console_examples_run_as_written(repo):
    pytest.importorskip("cel_expr_python")
    shutil.copytree(PROJECT / "docs" / "examples", repo.path / "docs" / "examples")
    run_page(GUIDE, repo.path)
    receipt = json.loads(repo.read("receipt.json"))
    assert [arm["name"] for arm in receipt["candidates"]] == ["rules", "scripted"]


@pytest.mark.parametrize(("page", "passed"), [(GUIDE, [0, 1]), (REFERENCE, [1, 1])])
def test_a_pages_candidate_runs_on_its_dataset(repo, page, passed):
    repo.ok("rule", "add", "Times", "--mandate", "Store them in UTC.")
    [dataset] = blocks(page, "json")
    [program] = blocks(page, "python")
    repo.write("cases.json", dataset)
    repo.write("mine.py", program)
    candidate = f"mine={shlex.quote(sys.executable)} -IS mine.py"
    receipt = repo.json("eval", "run", "cases.json", "--candidate", candidate)
    assert [arm["passed"] for arm in receipt["candidates"]] == passed
