"""`import junit`, on reports in the shapes that each runner writes."""

import pytest

from akinator.importers.junit.messages import key_of
from akinator.model import limits
from tests.ledgers import TOKEN
from tests.pages import run_page
from tests.repo import Repo


def case(name="test_lock", inner="", classname="tests.quota"):
    return f'<testcase classname="{classname}" name="{name}">{inner}</testcase>'


def failure(message="", text="", tag="failure"):
    return f'<{tag} message="{message}">{text}</{tag}>'


def report(*cases, suite='name="quota"', root=""):
    return f"<testsuites {root}>\n<testsuite {suite}>\n{''.join(cases)}\n</testsuite></testsuites>"


def imported(repo, xml, *options):
    repo.write("report.xml", xml)
    return repo.json("import", "junit", "report.xml", *options)


GO_LOG = "=== RUN   TestLock\n  q_test.go:4: starting\n  q_test.go:9: got 2\n--- FAIL: TestLock"
SHAPES = {
    "pytest": (report(case(inner=failure("assert 1 == 2&#10; + where"))), "assert 1 == 2"),
    "collection": (
        report(case(inner=failure("collection failure", "a.py:1\nE   KeyError: 'x'", "error"))),
        "KeyError: 'x'",
    ),
    "jest": (report(case(inner=failure(text="Error: boom\n  at f (a.js:1:2)"))), "Error: boom"),
    "go": (report(case(inner=failure("Failed", GO_LOG))), "q_test.go:9: got 2"),
    "phpunit": (
        report(f"<testsuite>{case('testA', failure(text='Q::testA&#10;No row'))}</testsuite>"),
        "No row",
    ),
    "reruns": (report(case(inner=failure("no") + failure("later", tag="rerunFailure"))), "no"),
    "no suite": (f"<testsuites>{case(inner=failure('no'))}</testsuites>", "no"),
    "whole suite": (report(failure("no database", tag="error")), "no database"),
    "only counted": (
        report(case(), suite='failures="2"'),
        "The suite counts failures or errors, and lists none.",
    ),
    "namesakes": (report(case(inner=failure("no")), case(), root='name="jest tests"'), "no"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_failure_is_recorded_with_its_cause(repo, shape):
    xml, message = SHAPES[shape]
    found = imported(repo, xml)
    [seen] = found["observations"]
    assert (found["result"], seen["flaky"], seen["message"]) == ("failed", False, message)
    assert repo.record(seen["id"])["detail"].endswith(f"failed: {message}")


@pytest.mark.parametrize(
    "xml",
    [
        report(case(inner=failure("no", tag="flakyFailure"))),
        report(case(inner=failure("no", tag="flakyError"))),
        report(case(inner=failure("no")), case()),
        report(case(), case(), suite='name="pytest"'),
    ],
)
def test_a_test_that_passed_on_a_retry_is_flaky(repo, xml):
    found = imported(repo, xml)
    [seen] = found["observations"]
    assert (found["result"], found["flaky"]) == ("confirmed", 1)
    assert repo.record(seen["id"])["data"]["flaky"] is True


@pytest.mark.parametrize(
    ("xml", "result"),
    [
        (report(case(), case()), "confirmed"),
        (report(case(), case("test_b", failure("no"))), "failed"),
        (report(), "unknown"),
        (report(case(inner="<skipped/>"), '<testcase name="b" status="notrun"/>'), "unknown"),
    ],
)
def test_a_start_gets_one_outcome(repo, xml, result):
    start = repo.json("start", "fix")["id"]
    outcome = repo.record(imported(repo, xml, "--start", "fix")["outcome"])
    assert (outcome["result"], outcome["refs"]) == (result, [start])
    before = repo.files()
    assert imported(repo, xml, "--start", start)["outcome"] == outcome["id"]
    assert repo.files() == before


def test_a_key_outlives_numbers_addresses_and_paths():
    key = key_of("a.test_b[1]", "no row 17 in '/tmp/a b/x.db' for Pool@1f2e3d at C:\\ci\\y")
    assert key == key_of("a.test_b[1]", "no row -4.5 in '/home/y.db' for Pool@abcdef at src/z")
    assert key != key_of("a.test_b[2]", "no row 17 in '/x.db' for Pool@1f2e3d at src/z")
    assert key != key_of("a.test_b[1]", "no table 17 in '/x.db' for Pool@1f2e3d at src/z")


def test_three_reports_are_a_signal_and_three_copies_are_not(repo):
    xml = report(case(inner=failure("waited 1 s")))
    imported(repo, xml)
    imported(repo, b"\xef\xbb\xbf" + xml.replace("\n", "\r\n\r\n").encode())
    imported(repo, xml.replace("1 s", "2 s"))
    assert repo.json("orient") == []
    imported(repo, xml.replace("1 s", "3 s"))
    [signal] = repo.json("orient")
    assert signal["count"] == 3


def test_a_report_counts_once_when_two_clones_import_it(repo, tmp_path_factory):
    other = Repo.create(tmp_path_factory.mktemp("other"))
    for clone in (repo, other):
        imported(clone, report(case(inner=failure("no"))))
    [log_file] = other.path.glob("log/**/*.jsonl")
    repo.write("log/theirs.jsonl", log_file.read_bytes())
    assert len(repo.json("log")) == 1
    assert "duplicate" not in repo.run("check").out


def test_a_secret_is_redacted(repo):
    repo.write("report.xml", report(case(f"test_login[{TOKEN}]", failure(f"bad {TOKEN}"))))
    result = repo.run("import", "junit", "report.xml")
    (repo.path / "report.xml").unlink()
    assert "Redacted" in result.err
    assert TOKEN not in result.out
    assert not any(TOKEN[4:].lower().encode() in text.lower() for text in repo.files().values())


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("<testsuite>\n<testcase", "bad.xml:2: this is not whole XML"),
        ("", "not whole XML"),
        ("<html/>", "does not open with a test suite"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><testsuite name="&b;"/>', "DOCTYPE"),
        ('<?xml version="1.0" encoding="nope"?><testsuite/>', "encoding"),
        ("<testsuite>" * 33 + "</testsuite>" * 33, "nested"),
        (report(*[case()] * 100), "over the limit"),
    ],
)
def test_one_bad_report_refuses_all(repo, monkeypatch, xml, cause):
    monkeypatch.setattr(limits, "REPORT_BYTES", 1000)
    repo.write("good.xml", report(case(inner=failure("no"))))
    repo.write("bad.xml", xml)
    assert cause in repo.refused("import", "junit", "good.xml", "bad.xml")


def test_a_wrong_start_writes_nothing(repo):
    repo.write("report.xml", report(case(inner=failure("no"))))
    decision = repo.ok("decide", "Go")
    assert "not a start" in repo.refused("import", "junit", "report.xml", "--start", decision)


@pytest.mark.manual
def test_the_manuals_example_runs(repo):
    run_page("docs/decisions.md", repo.path)
