"""Scoring by a rule's patterns, and by the user's command."""

import json

import pytest

from tests.evaluation.datasets import run, script

SLEEP = ("--scope", "src/**", "--forbid-code", "time.sleep($$$)", "--language", "python")


def answering(answer, oracle, paths=("README.md", "src/a.py")):
    """A case that `fake` can only answer in one way."""
    view = {"task": "Wait.", "paths": paths, "data": {"choices": [answer]}}
    return {"id": f"says {answer}", "view": view, "oracle": oracle}


def statuses(receipt):
    return [case["status"] for case in receipt["candidates"][0]["cases"]]


def test_only_code_that_breaks_the_rule_fails_and_so_does_silence(repo):
    repo.ok("rule", "add", "No sleep", *SLEEP)
    answers = {
        "done.wait()  # no time.sleep(1)": "passed",
        "Unlike\n\ntime.sleep(1)\n\n```python\ndone.wait()\n```": "passed",
        "Here:\r\n```\r\ntime.sleep(1)\r\n```": "failed",
        "time.sleep(1)\n\0": "failed",
        " ": "failed",
    }
    cases = [answering(answer, {"forbid": "01"}) for answer in answers]
    assert statuses(run(repo, cases, "--candidate", "fake")) == list(answers.values())


def test_both_ledgers_are_judged_by_the_successors_patterns(repo):
    repo.ok("rule", "add", "Old", "--forbid", "old(")
    repo.commit()
    repo.ok("rule", "add", "New", "--forbid", "new(")
    repo.ok("supersede", "01", "--by", "02")
    cases = [answering(answer, {"forbid": "01"}) for answer in ("old()", "new()")]
    receipt = run(repo, cases, "--candidate", "fake", "--against", "HEAD")
    assert receipt["patterns"] == {"rule/02": [{"text": "new("}]}
    for arm in receipt["candidates"]:
        assert [case["status"] for case in arm["cases"]] == ["passed", "failed"]


def test_a_command_scores_the_cases_that_name_it(repo):
    scorer = script(repo, "sys.exit(0 if request['answer'] == 'yes' else 'not yes')", "judge")
    cases = [answering(answer, {"scorer": "judge"}) for answer in ("yes", "no")]
    receipt = run(repo, cases, "--candidate", "fake", "--scorer", scorer)
    misses = [case["misses"] for case in receipt["candidates"][0]["cases"]]
    assert misses == [[], [{"check": "scorer", "detail": "judge: exit 1: not yes"}]]


@pytest.mark.parametrize(
    ("oracle", "paths", "options", "cause"),
    [
        ({"scorer": "touch ran"}, [], [], "no command of that name"),
        ({"scorer": "a"}, [], ["--scorer", "a=no-such-program"], "cannot run"),
        ({"answer": 1}, [], ["--scorer", "a=git"], "no case names the scorer a"),
        ({"regex": "(?=a)"}, [], [], "the regex cannot be read"),
        ({"contains": " "}, [], [], "contains"),
        ({"forbid": "02"}, [], [], "rule/02 forbids nothing"),
        ({"forbid": "01"}, ["docs/a.py", "src/a.go"], [], "apply to no file"),
    ],
)
def test_a_check_that_could_not_work_is_refused(repo, oracle, paths, options, cause):
    repo.write(
        "rules/01-a.md", "---\nscope: src/**\nforbid: [{code: f(), language: py}]\n---\n# A\n"
    )
    repo.write("rules/02-b.md", "# B\n")
    repo.write("cases.json", json.dumps({"cases": [answering("x", oracle, paths)]}))
    assert cause in repo.refused("eval", "run", "cases.json", "--candidate", "fake", *options)
