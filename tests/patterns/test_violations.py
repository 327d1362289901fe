"""`check` reports forbidden code that a change adds, and `waive` lets one line stand."""

import json
import os
import sys

import pytest

from akinator.model import limits
from tests.review.ledgers import TOKEN, codes, rule

FIELDS = """\
scope: src/**
introduced_by: slow
forbid:
  - code: time.sleep($$$)
    language: python
  - text: "Readonly: true"
except: [src/retry.py]
"""
MANDATES = "Keep the root writable.\n- Never sleep while holding the lock."


@pytest.fixture
def project(repo):
    repo.write("rules/01-a.md", rule(FIELDS, MANDATES))
    repo.write("failures/slow.md", "# Requests timed out\n")
    repo.write("src/old.py", "import time\n\ntime.sleep(1)\n")
    repo.write("src/retry.py", "time.sleep(delay)\n")
    repo.commit()
    repo.git("switch", "-qc", "work")
    return repo


def places(repo, code="violation"):
    findings = repo.json("check", "--since", "main")
    return [f"{each['file']}:{each['line']}" for each in findings if each["code"] == code]


def test_added_code_is_an_error_with_its_mandate_and_failure(project):
    project.write("src/new.py", "# time.sleep(2)\ntime.sleep(2)\n")
    result = project.run("check", "--since", "main", "--json")
    assert result.code == 1
    assert json.loads(result.out) == [
        {
            "code": "violation",
            "severity": "error",
            "file": "src/new.py",
            "line": 2,
            "message": "rule/01 forbids `time.sleep($$$)`: Never sleep while holding the lock. "
            "It comes from failure/slow: Requests timed out.",
            "name": "time.sleep($$$)",
            "rule": "rule/01",
            "mandate": "Never sleep while holding the lock.",
            "failure": "failure/slow",
        }
    ]
    for layout in ("text", "github", "sarif"):
        printed = project.run("check", "--since", "main", "--format", layout).out
        assert "holding the lock" in printed and "failure/slow" in printed


def test_scope_exceptions_links_and_binary_files_are_respected(project):
    project.write("tests/a.py", "time.sleep(2)\n")
    project.write("src/retry.py", "time.sleep(2)\n")
    project.write("src/image.png", b"\0Readonly: true")
    (project.path / "src/link.py").symlink_to("old.py")
    assert places(project) == []


def test_a_nul_does_not_hide_a_source_file(project):
    project.write("src/new.ts", b"// \0\nconst box = { Readonly: true }\n")
    project.write("src/OLD.C", b"// \0\n// Readonly: true\n")
    assert places(project) == ["src/OLD.C:2", "src/new.ts:2"]


def test_a_list_of_rules_has_their_patterns(project):
    [row] = project.json("rule", "list")
    assert row["forbid"][1]["text"] == "Readonly: true"
    assert row["except"] == ["src/retry.py"]


def test_moved_code_is_not_new_and_a_copy_is(project):
    project.write("src/old.py", "import time\n")
    project.write("src/moved.py", "def wait():\n    time.sleep(1)\n")
    assert places(project) == []
    project.write("src/old.py", "time.sleep(1)\nimport time\n\ntime.sleep(1)\n")
    assert places(project) == ["src/moved.py:2", "src/old.py:1"]


def test_a_rename_is_not_new_unless_the_code_was_allowed_where_it_was(project):
    project.git("mv", "src/old.py", "src/renamed.py")
    project.git("mv", "src/retry.py", "src/unlisted.py")
    assert places(project) == ["src/unlisted.py:1"]


def test_plain_check_counts_what_is_there_and_passes(project):
    project.write("src/new.py", "time.sleep(2)\ntime.sleep(3)\n")
    [finding] = json.loads(project.ok("check", "--json"))
    assert (finding["file"], finding["line"], finding["count"]) == ("rules/01-a.md", 5, 3)


def test_the_ledger_and_its_exports_may_quote_a_pattern(repo):
    repo.commit()
    repo.write("rules/01-a.md", rule("forbid: {text: nap_time}\n", "Never call nap_time."))
    repo.ok("observe", "nap_time is slow")
    repo.ok("export", "--to", "cursor", "claude", "copilot", "agents")
    repo.ok("dashboard", "--output", "site/ledger.html")
    assert places(repo) == []
    repo.write("rules/engine.py", "nap_time()\n")
    assert places(repo) == ["rules/engine.py:1"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("src/retry.py", "src/retry.py, src/new.py"),
        ("time.sleep", "time.nap"),
        ("scope: src/**", "scope: src/old.py"),
        ("scope:", "status: draft\nscope:"),
    ],
)
def test_a_change_cannot_loosen_a_rule_for_itself_unnoticed(project, old, new):
    project.write("rules/01-a.md", rule(FIELDS.replace(old, new), MANDATES))
    project.write("src/new.py", "time.sleep(2)\n")
    review = project.json("review")
    assert [each["id"] for each in review["trust"]] == ["rule/01"]
    assert [each["code"] for each in review["violations"]] == ["escaped-rule"]


def test_a_stricter_rule_widens_nothing(project):
    stricter = FIELDS.replace("except: [src/retry.py]\n", "").replace("src/**", "'**'")
    project.write("rules/01-a.md", rule(stricter, MANDATES))
    project.write("src/new.py", "time.sleep(2)\n")
    review = project.json("review")
    assert review["trust"] == []
    assert [each["code"] for each in review["violations"]] == ["violation"]


def test_a_bad_pattern_hides_no_other_and_is_told_while_it_matters(repo):
    repo.write("rules/01-a.md", rule('forbid:\n  - regex: "\\bnap"\n  - regex: (\n  - text: nap\n'))
    assert [each["line"] for each in repo.json("check")] == [3, 4]
    repo.commit()
    assert codes(repo, "--since", "main") == []
    repo.write("a.py", "nap()\n")
    assert codes(repo, "--since", "main") == ["violation", "bad-pattern"]


def test_a_file_too_large_to_parse_is_named(project, monkeypatch):
    monkeypatch.setattr(limits, "PARSED_FILE_BYTES", 30)
    project.write("src/big.py", "time.sleep(2)\n# Readonly: true\n")
    project.write("src/data.txt", "time.sleep(2)\n" * 5)
    assert places(project, "unsearched-file") == ["src/big.py:1"]
    assert places(project) == ["src/big.py:2"]


def test_code_that_cannot_be_parsed_is_named_only_where_it_may_match(repo):
    patterns = "forbid:\n  - code: raw($$$)\n  - text: raw(sure)\n"
    repo.write("rules/01-a.md", rule(patterns, "Never skip escaping."))
    repo.write("old.haml", "= raw a\n")
    repo.commit()
    repo.write("old.haml", "%p drawn\n  = raw a\n= raw b\n= raw(sure)\n")
    repo.write("a.vue", '<script>\nraw(a)</script>\n<p>raw data</p>\n<p :b="raw(b)" />\n')
    repo.write("a.ipynb", '{"source": [\n"raw(a)"]}\n')
    repo.write("a.html", "<p>raw(a)</p>\n<script>raw(a)</script>\n")
    repo.write("a.txt", "raw(a)\n")
    assert places(repo, "unsearched-file") == ["a.html:2", "a.ipynb:2", "a.vue:4", "old.haml:3"]
    assert places(repo) == ["a.vue:2", "old.haml:4"]
    [count] = [each for each in repo.json("check") if each["code"] == "unsearched-file"]
    assert "and 4 more may hold" in count["message"]
    assert "5 lines may match" in repo.json("rule", "test", "01")["notes"][0]


def test_a_waiver_covers_one_line_until_it_changes(project):
    project.write("src/new.py", "time.sleep(2)\ntime.sleep(3)\n")
    project.ok("waive", "src/new.py:1", "--why", "The device needs it")
    project.write("src/new.py", "import time\ntime.sleep(2)\ntime.sleep(3)\n")
    assert places(project) == ["src/new.py:3"]
    assert project.json("check")[0]["count"] == 2
    project.write("src/new.py", "time.sleep(20)\n")
    assert places(project) == ["src/new.py:1"]
    assert "no finding" in project.refused("waive", "src/retry.py:1", "--why", "It is excepted")


def test_a_waiver_follows_a_rename_and_covers_no_other_file(project):
    project.ok("waive", "src/old.py:3", "--why", "The device needs it")
    project.git("mv", "src/old.py", "src/device.py")
    project.write("src/new.py", "lock()\ntime.sleep(1)\n")
    [violation] = project.json("rule", "test", "01")["existing"]
    assert violation["file"] == "src/new.py"
    assert places(project) == ["src/new.py:2"]


def test_a_line_of_white_space_cannot_be_waived(project):
    project.ok("rule", "set", "01", "--forbid-regex", " +$")
    project.write("src/new.py", b"go()\n  \n")
    assert places(project) == ["src/new.py:2"]
    assert "only white space" in project.refused("waive", "src/new.py:2", "--why", "It is art")


def test_a_long_mandate_is_not_cut_inside_a_secret(project):
    project.write("rules/01-a.md", rule(FIELDS, f"Never sleep{' at all' * 53} with {TOKEN}."))
    project.commit()
    project.write("src/new.py", "time.sleep(2)\n")
    [violation] = project.json("check", "--since", "HEAD")
    assert TOKEN[:8] not in violation["mandate"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name")
def test_a_file_whose_name_is_not_utf8_is_reported_as_data_too(project):
    name = os.fsdecode(b"src/caf\xe9.py")
    project.write(name, "time.sleep(2)\n")
    assert places(project) == [f"{name}:1"]
    assert "src/caf%E9.py" in project.run("check", "--since", "main", "--format", "sarif").out
    assert name in [each["file"] for each in project.json("rule", "test", "01")["existing"]]


@pytest.mark.parametrize(
    ("code", "name", "match", "miss"),
    [
        ("a.f($$$)", "a.ts", "void a.f<T>()", "void a.g<T>(a.f)"),
        ("a.f($$$)", "a.kt", "val b = 1 + a.f<T>()", "val c = a.f + g<T>()"),
        ("f($$$)", "a.py", "f(c for a in b if a for c in a if c)", "g(f for a in b for f in a)"),
        ("parseInt($$$)", "a.js", "parseInt(a)", "Number.parseInt(a)"),
        ("$A.parseInt($$$)", "a.js", "Number.parseInt(a)", "parseInt(a)"),
    ],
)
def test_a_change_fails_for_a_call_and_not_for_its_near_miss(repo, code, name, match, miss):
    repo.write("rules/90.md", f"---\nforbid: [{{code: '{code}'}}]\n---\nNever call it.\n")
    repo.commit()
    repo.write(name, f"{miss}\n{match}\n")
    findings = repo.json("check", "--since", "main")
    assert [each["line"] for each in findings if each["code"] == "violation"] == [2]
