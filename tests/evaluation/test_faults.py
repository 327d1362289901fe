"""Each capability holds under each fault, and its row fails when its part is broken."""

import json
import shutil
from unittest import mock

import pytest

from akinator.evaluation import faults, injection, playbook_copies, replay
from akinator.evaluation.journal import ReplayJournal
from akinator.model.errors import Refusal
from akinator.playbook.router import Router
from akinator.store import disk
from tests.evaluation.datasets import PLANT, script

pytest.importorskip("cel_expr_python")


def test_every_capability_holds_under_every_fault(repo, snapshot):
    result = repo.run("eval", "faults")
    assert (result.code, result.err, repo.files()) == (0, "", {})
    assert result.out == snapshot


def forgets_its_sends(journal, restart=ReplayJournal.restart):
    restart(journal)
    for step in journal.actions.values():
        step.act = None


def drops_its_playbook(router):
    router._table = router._load()


@pytest.mark.parametrize(
    ("fault", "owner", "name", "broken", "failing"),
    [
        ("restart", ReplayJournal, "restart", forgets_its_sends, "actions"),
        ("authority expired", replay, "authority_objection", lambda *_: "", "actions"),
        ("controller withdrawn", Router, "_reload", drops_its_playbook, "rule answers"),
        ("restart", disk, "append", lambda path, content: path.write_bytes(content), "facts"),
        ("normal", Router, "_reload", drops_its_playbook, "failed save"),
        ("normal", Router, "route_all", mock.Mock(side_effect=KeyError("lost")), "hand-over"),
    ],
)
def test_a_broken_part_fails_its_row_and_drops_none(
    repo, monkeypatch, fault, owner, name, broken, failing
):
    monkeypatch.setattr(faults, "FAULTS", {fault: injection.FAULTS[fault]})
    monkeypatch.setattr(owner, name, broken)
    result = repo.run("eval", "faults", "--json")
    statuses = {row["capability"]: row["status"] for row in json.loads(result.out)}
    assert (result.code, statuses[failing], len(statuses)) == (1, "failed", 6)


def test_without_the_playbook_extra_its_rows_are_unmeasured(repo, monkeypatch):
    monkeypatch.setattr(faults, "FAULTS", {"restart": injection.FAULTS["restart"]})
    monkeypatch.setattr(
        playbook_copies, "require_cel", mock.Mock(side_effect=Refusal("CEL is not installed"))
    )
    measured = [
        row["capability"] for row in repo.json("eval", "faults") if row["status"] != "unmeasured"
    ]
    assert measured == ["facts", "actions"]


def test_the_users_playbook_is_copied_and_a_broken_rule_is_a_row(repo, monkeypatch):
    monkeypatch.setattr(faults, "FAULTS", {"restart": injection.FAULTS["restart"]})
    shutil.copytree(PLANT, repo.path, dirs_exist_ok=True)
    file = "rules/misalignment.md"
    repo.write(file, repo.read(file).replace("features.", "features.no_"))
    before = repo.files()
    rows = repo.json("eval", "faults")
    [failed] = [row["observed"] for row in rows if row["status"] == "failed"]
    assert failed.startswith(f"{file} does not load")
    assert (rows[0]["playbook"], rows[0]["status"], repo.files()) == ("own", "measured", before)


def test_a_candidate_is_cut_off_saturated_and_starved(repo, monkeypatch):
    names = ("model unreachable", "model saturated", "feed lost")
    monkeypatch.setattr(faults, "FAULTS", {name: injection.FAULTS[name] for name in names})
    monkeypatch.setattr(faults, "CAPABILITIES", [faults.HAND_OVER])
    candidate = script(repo, "reply(answer=request['situation']['features']['temperature'])")
    rows = repo.json("eval", "faults", "--candidate", candidate)
    assert [row["status"] for row in rows] == ["measured", "measured", "failed"]
    missing = repo.json("eval", "faults", "--candidate", "mine=no-such-program")
    assert {row["status"] for row in missing} == {"unmeasured"}
