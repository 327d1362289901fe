"""The example plant, and the choice of the ledger that a dataset runs on."""

import json
import shlex
import shutil
import sys
from collections import Counter

import pytest

from tests.evaluation.datasets import PLANT
from tests.repo import Repo

SCRIPTED = f"scripted={shlex.quote(sys.executable)} -IS {shlex.quote(str(PLANT / 'scripted.py'))}"


@pytest.fixture
def plant(tmp_path):
    return Repo(shutil.copytree(PLANT, tmp_path / "plant"))


def test_fifteen_families_each_have_a_positive_and_an_adversarial_case():
    cases = json.loads((PLANT / "cases.json").read_bytes())["cases"]
    assert len({(case["family"], case["kind"]) for case in cases}) == len(cases) == 30
    assert set(Counter(case["family"] for case in cases).values()) == {2}


def test_the_plant_cases(plant, snapshot):
    pytest.importorskip("cel_expr_python")
    shown = plant.run(
        "eval", "run", "cases.json", "--candidate", "rules", "fake", SCRIPTED, "--context", "none"
    )
    assert shown.out.partition("\n")[2] == snapshot
    assert "Running rules on 30 cases." in shown.err


def test_the_briefing_answers_the_plain_questions_from_the_ledger_beside_them(
    plant, repo, snapshot
):
    command = "eval", "run", plant.path / "questions.json", "--candidate", "fake"
    assert repo.ok(*command).partition("\n")[2] == snapshot
    assert repo.json("--root", ".", *command)["comparisons"][0]["wins"] == []


def test_the_ledger_of_the_current_folder_is_used_unless_the_dataset_brings_its_own(plant):
    def root_used(folder, dataset):
        """Return the root that a run names, and whether it says that the dataset chose it."""
        result = Repo(folder).run(
            "eval", "run", dataset, "--candidate", "fake", "--context", "none"
        )
        _, _, root = result.out.splitlines()[0].partition("on the ledger in ")
        return root, "--root names another" in result.err

    inner = plant.path / "inner"
    plant.write("inner/akinator.toml", "")
    plant.write("inner/loose/questions.json", plant.read("questions.json"))
    assert root_used(plant.path, "inner/loose/questions.json") == (str(plant.path), False)
    assert root_used(inner, "../questions.json") == (str(inner), False)
    plant.write("inner/questions.json", plant.read("questions.json"))
    assert root_used(plant.path, "inner/questions.json") == (str(inner), True)


def test_a_root_in_the_environment_wins_over_the_datasets_own(plant, repo, monkeypatch):
    monkeypatch.setenv("AKINATOR_ROOT", str(repo.path))
    output = repo.ok("eval", "run", plant.path / "questions.json", "--candidate", "fake")
    assert output.splitlines()[0].endswith(f"on the ledger in {repo.path}")
