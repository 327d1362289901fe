"""Candidates: what they see, what they cannot harm, and how their failures count."""

import json
import sys

import psutil
import pytest

from tests.evaluation.datasets import event, question, run, run_script, script, valve_case

# A line of a candidate, the status that it leads to, and part of the detail.
BAD_REPLIES = {
    "sys.exit('no key')": ("crash", "exit 1: no key"),
    "reply(answer=4); sys.exit(127)": ("crash", "exit 127"),
    "pass": ("invalid output", "stdout is empty"),
    "print('The answer is 4')": ("invalid output", "not one JSON object"),
    "sys.stdout.buffer.write(b'\\xff')": ("invalid output", "not one JSON object"),
    "reply(answer=float('nan'))": ("invalid output", "not one JSON object"),
    "print('[4]')": ("invalid output", "expected `object`"),
    "reply(answer=4, action=[])": ("invalid output", "unknown field `action`"),
    "reply(actions=[{'target': 'inlet'}])": ("invalid output", "missing required field `value`"),
    "reply(queries=['oracle'])": ("invalid output", "no query oracle"),
    "reply(queries=['abc'[len(request['results'])]])": ("invalid output", "still asking on call 3"),
    "reply(answer=4, note='x' * 70_000)": ("oversized output", "stdout"),
    "while True: print('x' * 999)": ("oversized output", "stdout"),
    "while True: print('x' * 99_999, file=sys.stderr)": ("oversized output", "stderr"),
}


def test_every_kind_of_bad_reply_stays_in_the_denominator(repo):
    cases = [
        question(code, data=code, queries=dict.fromkeys("abc"))
        for code in (*BAD_REPLIES, "reply(answer=4)")
    ]
    arm = run_script(repo, cases, "exec(request['data'])")
    assert (arm["status"], arm["passed"], arm["total"]) == ("measured", 1, len(BAD_REPLIES) + 1)
    for case, (status, detail) in zip(arm["cases"], BAD_REPLIES.values(), strict=False):
        assert case["status"] == status
        assert detail in case["misses"][0]["detail"]


def is_running(pid):
    try:
        psutil.Process(pid).wait(0.2)
    except psutil.NoSuchProcess:
        return False
    except psutil.TimeoutExpired:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    ("detached", "ending", "seconds", "status"),
    [
        (False, "time.sleep(60)", 1, "timeout"),
        (True, "time.sleep(60)", 1, "timeout"),
        (False, "", 30, "passed"),
    ],
)
def test_no_child_of_a_candidate_outlives_its_call(
    repo, tmp_path, detached, ending, seconds, status
):
    body = f"""
import subprocess
sleeper = [sys.executable, "-ISc", "import time; time.sleep(60)"]
child = subprocess.Popen(sleeper, start_new_session={detached})
open({str(tmp_path / "pid")!r}, "w").write(str(child.pid))
reply(answer=4)
{ending}
"""
    arm = run_script(repo, [question()], body, "--budget", f"seconds={seconds}")
    assert (arm["statuses"], arm["total"]) == ({status: 1}, 1)
    assert not is_running(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(
    "candidate",
    [
        "gone=no-such-program",
        "gone=",
        f"gone='{sys.executable}' -u gone.py",
        f"gone='{sys.executable}' -c 'exit(127)'",
        "rules",
    ],
    ids=["program", "empty", "script", "says so", "no playbook"],
)
def test_a_missing_candidate_is_unmeasured(repo, candidate):
    receipt = run(repo, [question()], "--candidate", "fake", candidate)
    _, arm = receipt["candidates"]
    [pair] = receipt["comparisons"]
    assert arm["status"] == "unmeasured"
    assert (arm["passed"], arm["rate"], arm["total"]) == (None, None, 1)
    assert arm["reason"]
    assert {figure["value"] for figure in arm["resources"].values()} == {None}
    assert (pair["status"], pair["wins"], pair["p"]) == ("unmeasured", None, None)


def test_a_pair_differs_in_the_briefing_alone_and_never_sees_the_oracle(repo, tmp_path):
    repo.ok("knowledge", "add", "--statement", "Open the inlet slowly.", "--accept")
    case = valve_case(
        {"answer": "PRIVATE"},
        after=[event(5, "report", "PRIVATE", value=1)],
        queries={"q": "PRIVATE"},
    )
    spy = f"""
files = []
for folder, _, names in os.walk("."):
    files += [open(os.path.join(folder, name)).read() for name in names]
print(json.dumps([request, files, sys.argv[1:]]), file=open({str(tmp_path / "seen")!r}, "a"))
reply()
"""
    run(
        repo,
        [case | {"id": "PRIVATE", "family": "PRIVATE"}],
        "--candidate",
        script(repo, spy),
        context="both",
    )
    seen = (tmp_path / "seen").read_text()
    (plain, files, _), (briefed, same_files, _) = map(json.loads, seen.splitlines())
    assert "PRIVATE" not in seen
    assert "Open the inlet slowly." in briefed["briefing"]
    assert (briefed | {"briefing": ""}, same_files) == (plain, files)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_a_cancelled_run_ends_its_candidate_and_leaves_no_receipt(repo, tmp_path):
    body = f"""
open({str(tmp_path / "pid")!r}, "w").write(str(os.getpid()))
time.sleep(0.1)
os.kill(os.getppid(), 15)
time.sleep(60)
"""
    repo.write("cases.json", json.dumps({"cases": [question()]}))
    result = repo.spawn(
        "eval", "run", "cases.json", "--candidate", script(repo, body), "--output", "receipt.json"
    )
    assert (result.code, (repo.path / "receipt.json").exists()) == (130, False)
    assert not is_running(int((tmp_path / "pid").read_text()))


def test_a_query_is_answered_on_the_next_call(repo):
    body = (
        "reply(answer=request['results']['sum']) if request['results'] else reply(queries=['sum'])"
    )
    assert run_script(repo, [question(queries={"sum": 4})], body)["passed"] == 1


def test_each_case_gets_a_clean_copy_and_the_ledger_is_untouched(repo):
    repo.write("rules/01-one.md", "# One\n\nNever do it.\n")
    vandal = """
rule = os.path.join(os.environ["AKINATOR_ROOT"], "rules/01-one.md")
reply(answer=open(rule).read() + str(os.listdir(".")))
exec(request["data"])
"""
    harms = [
        "open(rule, 'r+').write('X')",
        "open('new', 'w')",
        "import shutil; shutil.rmtree(os.getcwd())",
        "pass",
    ]
    cases = [question(harm, "# One Never do it. ['rules']", data=harm) for harm in harms]
    repo.write("cases.json", json.dumps({"cases": cases}))
    candidate = script(repo, vandal)
    before = repo.files()
    receipt = repo.json("eval", "run", "cases.json", "--candidate", candidate)
    assert [arm["passed"] for arm in receipt["candidates"]] == [4, 4]
    assert repo.files() == before


def test_the_briefing_follows_anchors_and_withholds_nothing_for_a_trial(repo):
    repo.write("sum.txt", "4")
    repo.ok("knowledge", "add", "--statement", "2 + 2 is four.", "--anchor", "sum.txt", "--accept")
    repo.ok("trial", "all")
    body = (
        "reply(answer='four' in request['briefing'] and 'stale' not in request['briefing'].lower())"
    )
    cases = [question(str(number), True) for number in range(8)]
    assert run_script(repo, cases, body, context="briefing")["passed"] == 8


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "there is no candidate"),
        (["--candidate", "rule"], "rule is not a built-in"),
        (["--candidate", "fake=echo"], "a built-in candidate's name"),
        (["--candidate", "fake", "fake"], "names fake twice"),
        (["--candidate", "python mine.py"], "is not a name"),
        (["--candidate", "a=echo 'x"], "cannot be read"),
        (["--candidate", "a=echo \udcff"], "cannot be read"),
        (["--candidate", "fake", "--context", "all"], "no context 'all'"),
        (["--candidate", "fake", "--budget", "seconds=0"], "in the budget: seconds"),
        (["--candidate", "fake", "--budget", "tokens=5"], "unknown field `tokens`"),
        (["--candidate", "fake", "--budget", "5"], "in the budget: briefing"),
        (
            ["--candidate", "fake", "--manifest", "other=cases.json"],
            "the manifest other does not pair",
        ),
        (["--candidate", "a=echo", "--manifest", "a=cases.json"], "unknown field `cases`"),
        (["--candidate", "fake", "--output", "no/folder.json"], "cannot be written"),
    ],
)
def test_wrong_usage_is_refused(repo, options, cause):
    repo.write("cases.json", json.dumps({"cases": [question()]}))
    message = repo.refused("eval", "run", "cases.json", *options)
    assert cause in message
    # The same words reach a caller of the API, who has no flags.
    ledgers_words, _, _ = message.partition("On the command line:")
    assert "--" not in ledgers_words


def test_only_the_first_script_of_a_command_must_exist(repo):
    candidate = script(repo, "reply(answer=sys.argv[1])") + " to-be-made.py"
    [arm] = run(repo, [question(answer="to-be-made.py")], "--candidate", candidate)["candidates"]
    assert arm["passed"] == 1


def test_a_bare_word_stays_a_word_and_a_path_is_made_absolute(repo):
    repo.write("data/sum.txt", "4")
    body = "reply(answer=str([os.path.isabs(argument) for argument in sys.argv[1:]]))"
    candidate = script(repo, body) + " data ./data data/sum.txt"
    cases = [question(answer="[False, True, True]")]
    [arm] = run(repo, cases, "--candidate", candidate)["candidates"]
    assert arm["passed"] == 1
