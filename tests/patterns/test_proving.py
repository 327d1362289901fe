"""A rule gets patterns, is proven on history, is waived, and evolves."""

import shlex

import pytest

from akinator.rules.removed_code import removed_code
from tests.review.ledgers import TOKEN, rule

SAFE = "def write(row):\n    lock(row)\n"
SLEEPY = SAFE + "    time.sleep(5)  # let the replica catch up\n"


@pytest.fixture
def history(repo):
    """A sleep that came and was fixed, one that was only moved, and the failure behind the fix."""
    repo.write("src/writer.py", SAFE)
    repo.commit("Start")
    repo.write("src/writer.py", SLEEPY)
    repo.write("tests/test_a.py", "time.sleep(1)\n")
    repo.commit("Wait for the replica")
    repo.git("mv", "src/writer.py", "src/quota.py")
    repo.commit("Rename")
    repo.write("src/quota.py", SAFE)
    repo.commit("Stop sleeping")
    fix = repo.git("rev-parse", "HEAD")
    repo.write("failures/slow.md", f"---\ncommits: {{fix: '{fix}'}}\n---\n# A sleep timed out\n")
    return repo


def add(repo, *options):
    return repo.run("rule", "add", "No sleep", "--from", "slow", "--scope", "src/**", *options)


def test_a_rule_is_proven_and_names_what_it_would_have_blocked(history):
    add(history, "--forbid-code", "time.sleep($$$)", "--forbid-regex", r"\bnap\(")
    history.write("src/old.py", f"time.sleep(2)  # {TOKEN}\n")
    proof = history.json("rule", "test", "01")
    assert proof["proven"] is True
    assert [(each["subject"], each["files"]) for each in proof["blocked"]] == [
        ("Wait for the replica", ["src/writer.py"])
    ]
    assert [each["text"] for each in proof["existing"]] == ["time.sleep(2)  # [REDACTED]"]
    assert proof["unproven"] == [{"regex": r"\bnap\("}]
    assert r"unproven    `\bnap\(` has never matched" in history.ok("rule", "test", "01")

    recent = history.json("rule", "test", "01", "--last", "2")
    assert (recent["proven"], recent["commits"], recent["blocked"]) == (True, 2, [])


@pytest.mark.parametrize(("text", "before", "after"), [("lock(row)", 1, 1), ("nap", 0, 0)])
def test_a_pattern_that_the_fix_did_not_remove_proves_nothing(history, text, before, after):
    add(history, "--forbid", text)
    proof = history.json("rule", "test", "01")
    [failure] = proof["failures"]
    assert (proof["proven"], failure["before"], failure["after"]) == (False, before, after)


def test_a_shallow_clone_blames_no_commit_for_its_whole_tree(history, tmp_path):
    add(history, "--forbid", "lock(row)")
    history.commit()
    history.git("clone", "-q", "--depth=2", history.path.as_uri(), tmp_path / "shallow")
    proof = history.json("--root", tmp_path / "shallow", "rule", "test", "01")
    assert proof["blocked"] == []
    assert "does not hold" in proof["failures"][0]["untested"]


def test_patterns_from_the_fix_are_offered_and_not_written(history):
    notes = add(history).err.splitlines()
    offered = [shlex.split(line)[1:] for line in notes if line.startswith("  akinator")]
    assert [words[3:] for words in offered] == [
        ["--forbid", "time.sleep(5)"],
        ["--forbid-code", "time.sleep($$$)", "--language", "python"],
    ]
    assert "would have blocked 1 commit; 0 existing" in notes[-1]
    assert "forbids no pattern" in history.refused("rule", "test", "01")
    history.ok(*offered[1])
    assert history.json("rule", "test", "01")["proven"]


def test_a_scope_that_misses_the_fix_is_named_as_the_cause(history):
    history.write("lib/a.py", "")
    fix = history.git("rev-parse", "HEAD")
    history.git("clean", "-qf", "failures")
    notes = history.run("rule", "add", "No sleep", "--from", fix, "--scope", "lib/**").err
    assert "none of the files of failure/stop-sleeping" in notes
    assert "To give it one: akinator rule set 01 --forbid" in notes
    history.ok("rule", "set", "01", "--forbid", "sleep")
    assert "Its scope has no file that" in history.ok("rule", "test", "01")
    notes = history.run("rule", "add", "No naps", "--from", fix, "--scope", "src/**").err
    assert "none of the files" not in notes
    assert "no pattern" not in notes


def test_a_pull_requests_number_is_told_from_a_failures_name(repo):
    assert "id of the commit" in repo.refused("rule", "add", "No sleep", "--from", "#12")


def test_a_second_pattern_says_that_the_first_one_stays(history):
    add(history)
    assert "earlier" not in history.run("rule", "set", "01", "--forbid", "nap").err
    notes = history.run("rule", "set", "01", "--forbid", "doze").err
    assert "It keeps 1 earlier pattern. To take one out: akinator rule set 01 --remove nap" in notes


def test_a_call_that_the_code_makes_all_over_is_not_offered(history):
    history.write("src/waits.py", "time.sleep(1)\n" * 4)
    notes = add(history).err
    assert "--forbid 'time.sleep(5)'" in notes
    assert "--forbid-code" not in notes


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("verify: false", ["verify: false"]),
        ("USER root", ["USER root"]),
        ("if socket_name is None:", ["if socket_name is None:"]),
        ("os.system(command)", ["os.system(command)", "os.system($$$)"]),
        ("rows = rows.filter(name)", ["rows = rows.filter(name)"]),
        ("and self.socket_name is None", []),
        ("total = price +", []),
        ("rows = dict(", []),
        ("key, self.service, error", []),
        ("log('Could not reach the server')", []),
        ("def helper(row):", []),
        ("aligned   = 1", []),
    ],
)
def test_only_whole_statements_and_shared_calls_can_be_offered(line, offered):
    removed = removed_code("a.py", f"import os\n{line}\n".encode(), b"import os\naligned = 1\n")
    patterns = [pattern for code in removed for pattern in (code.line, *code.calls) if pattern]
    assert [pattern.value for pattern in patterns] == offered


def test_of_a_larger_fix_only_what_its_failure_tells_of_is_offered(repo):
    repo.write("src/client.py", "verify_tls = False\nretries = 10\nsend(tls, verify)\nport = 80\n")
    repo.write("tests/test_client.py", "assert not verify_tls\n")
    repo.commit("Start")
    repo.write("src/client.py", "retries = 3\nsend(tls, verify, log)\n")
    repo.write("tests/test_client.py", "")
    repo.commit("Verify TLS again")
    fix = repo.git("rev-parse", "HEAD")
    notes = repo.run("rule", "add", "Check certificates", "--from", fix).err.splitlines()
    offered = [shlex.split(line)[-1] for line in notes if line.startswith("  akinator rule set")]
    assert offered == ["verify_tls = False"]


def test_setting_patterns_keeps_the_authors_lines(repo):
    fields = "forbid:\n  # It hangs.\n  - text: 'nap' # since May\n  - text: doze\n  - oops\n"
    repo.write("rules/01-a.md", rule(fields))
    options = ["--forbid-code", "a: $B", "--language", "ts", "--remove", "doze", "--except", "t/**"]
    repo.ok("rule", "set", "01", *options)
    assert repo.read("rules/01-a.md") == rule(
        "forbid:\n  # It hangs.\n  - text: 'nap' # since May\n  - oops\n"
        '  - code: "a: $B"\n    language: ts\nexcept:\n  - t/**\n'
    )
    assert "ts code: a: $B" in repo.ok("show", "01")
    assert repo.refused("rule", "test", "01").startswith("error: rules/01-a.md:5:")
    removals = [f"--remove={text}" for text in ("nap", "oops", "a: $B", "t/**")]
    repo.ok("rule", "set", "01", *removals)
    assert repo.read("rules/01-a.md") == rule()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--forbid", " "], "empty"),
        (["--forbid", "x" * 1001], "limit"),
        (["--forbid", TOKEN], "looks like"),
        (["--forbid-regex", "(?<=a)b"], "cannot be read"),
        (["--forbid-code", "sleep("], "not one piece"),
        (["--forbid-code", "a", "--language", "sql"], "cannot be parsed"),
        (["--forbid", "a", "--language", "go"], "only a code pattern"),
        (["--except", "tests/**"], "has none"),
    ],
)
def test_a_pattern_that_cannot_work_is_refused(repo, options, cause):
    assert cause in repo.refused("rule", "add", "No sleep", *options)


def waive(repo, *names):
    for name in names:
        repo.write(f"src/jobs/{name}.py", "time.sleep(pause)\n")
        notes = repo.run("waive", f"src/jobs/{name}.py:1", "--why", f"Job {name} backs off").err
    return notes


def test_three_waivers_lead_to_a_draft_that_can_be_tested(history):
    add(history, "--forbid-code", "time.sleep($$$)")
    waive(history, "a", "b")
    assert history.json("evolve") == []
    assert "awaits evolution" in waive(history, "c")
    assert [debt["id"] for debt in history.json("evolve")] == ["rule/01"]
    assert "`src/jobs/b.py:1`, `time.sleep(pause)`" in history.ok("evolve", "01")
    assert "Job b backs off" in history.ok("evolve", "01")

    def verdict():
        proof = history.json("rule", "test", "02")
        return proof["stops_first_failure"], [case["freed"] for case in proof["waived"]]

    history.ok("evolve", "01", "--draft")
    (history.path / "src/jobs/c.py").unlink()
    assert verdict() == (True, [False] * 3)
    history.ok("rule", "set", "02", "--except", "src/jobs/**")
    assert verdict() == (True, [True] * 3)
    assert "It does not stop" not in history.run("rule", "test", "02").out
    history.ok("rule", "set", "02", "--remove", "time.sleep($$$)", "--forbid", "nap")
    assert verdict() == (False, [True] * 3)
    assert "It does not stop failure/slow." in history.run("rule", "test", "02").out


def test_keeping_a_rule_or_withdrawing_a_waiver_settles_the_debt(history):
    add(history, "--forbid", "time.sleep")
    waive(history, "a", "b", "c")
    history.ok("correct", history.json("evolve", "01")["waivers"][0], "--why", "It was wrong")
    assert history.json("evolve") == []
    waive(history, "d")
    history.ok("evolve", "01", "--keep", "--why", "Jobs are rare")
    waive(history, "e")
    assert history.json("evolve") == []


def test_a_rule_from_a_fix_that_no_failure_names_records_one(history):
    (history.path / "failures/slow.md").unlink()
    fix = history.git("rev-parse", "HEAD")
    assert "--from COMMIT" in history.run("import", "git").err
    assert "no failure is called" in history.refused("rule", "add", "No sleep", "--from", "abcdef1")
    history.refused("rule", "add", "No sleep", "--from", fix[:7], "--forbid-regex", "(")
    assert history.json("failure", "list") == []

    added = history.run("rule", "add", "No sleep", "--from", fix[:7])
    assert f"Wrote failures/stop-sleeping-{fix[:8]}.md." in added.err
    assert "--forbid 'time.sleep(5)'" in added.err
    history.ok("rule", "set", "01", "--from", fix, "--forbid", "time.sleep(5)")
    assert history.json("rule", "test", "01")["proven"]
    assert [row["count"] for row in history.json("failure", "list")] == [1]
    assert history.ok("start", "work").count("No sleep") == 1


def test_a_proof_fits_a_terminal_and_names_a_file_that_git_lacks(history):
    add(history, "--forbid", "lock(row)")
    blob = history.git("rev-parse", "HEAD~2:src/writer.py")
    assert max(map(len, history.screen("rule", "test", "01", columns=50).splitlines())) <= 50
    (history.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert "such as src/quota.py." in history.run("rule", "test", "01").err
