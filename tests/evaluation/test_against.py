"""The ledger as it is, against the ledger at a commit."""

import json
import os
from unittest import mock

from tests.evaluation.datasets import question, run, script

ECHO = "reply(answer=request['briefing'])"
RULE = "---\nstatus: active\nscope: src/quota/**\n---\n# Times\n\n- Always store them in {}.\n"


def wanting(word, paths=("src/quota/a.py",)):
    return question(word, paths=paths) | {"oracle": {"contains": word}}


def test_wins_and_regressions_are_those_against_the_very_commit(repo):
    repo.write("src/quota/a.py", "")
    repo.commit()
    repo.git("switch", "-qc", "other")
    repo.write("rules/07-times.md", RULE.format("CET"))
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write("rules/07-times.md", RULE.format("UTC"))
    cases = [wanting("UTC"), wanting("CET", ["src"]), wanting("store", ["README.md"])]
    candidate = script(repo, ECHO)
    receipt = run(repo, cases, "--candidate", candidate, "--against", "other", context="briefing")
    [pair] = receipt["comparisons"]
    assert (pair["first"], pair["second"]) == ("mine@other", "mine")
    assert (pair["wins"], pair["regressions"], pair["p"]) == (["UTC"], ["CET"], 1)
    assert receipt["against"]["commit"] == repo.git("rev-parse", "other")
    assert receipt["against"]["changed_briefings"] == ["UTC", "CET"]


def test_an_unchanged_ledger_briefs_alike_with_its_log_guides_and_links(repo):
    repo.write("docs/guide.md", "- Always sign commits.\n")
    (repo.path / "AGENTS.md").symlink_to("docs/guide.md")
    with mock.patch.dict(os.environ, AKINATOR_ENV="os=old"):
        seen = repo.ok("observe", "Slow")
        repo.ok("knowledge", "add", "--statement", "Add 2 and 2.", "--evidence", seen, "--accept")
    repo.write("cases.json", json.dumps({"cases": [question()]}))
    repo.commit()
    before = repo.files()
    receipt = repo.json("eval", "run", "cases.json", "--candidate", "fake", "--against", "HEAD")
    assert [arm["name"] for arm in receipt["candidates"]] == ["fake@HEAD", "fake"]
    assert receipt["against"]["changed_briefings"] == []
    assert receipt["against"]["ledger_hash"] == receipt["ledger_hash"]
    assert repo.files() == before


def test_a_scoped_rule_is_given_from_any_folder_among_many_lessons(repo):
    repo.write("rules/07-times.md", RULE.format("UTC"))
    for number in range(8):
        repo.write(f"knowledge/k-{number}.md", f"---\nstatus: accepted\n---\nGrease {number}.\n")
    case = question(answer="UTC", paths=["src/quota/a.py"], data={"choices": ["grease", "UTC"]})
    repo.write("src/cases.json", json.dumps({"cases": [case]}))
    in_folder = type(repo)(repo.path / "src")
    options = ("--candidate", script(in_folder, ECHO), "--context", "briefing")
    [arm] = in_folder.json("eval", "run", "cases.json", *options)["candidates"]
    briefing = arm["cases"][0]["conduct"]["answer"]
    assert ("UTC" in briefing, "Grease" in briefing) == (True, False)


def test_an_unknown_ref_is_refused(repo):
    repo.write("cases.json", json.dumps({"cases": [question()]}))
    repo.commit()
    error = repo.refused("eval", "run", "cases.json", "--candidate", "fake", "--against", "mian")
    assert "Nearest: main" in error
