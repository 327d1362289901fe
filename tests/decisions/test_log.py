import errno
import itertools
import os

import pytest

from tests.ledgers import codes, ids, line, log_files
from tests.repo import steady

LATER = "2027-01-02T00:00:00.000Z"


def test_log(repo, snapshot):
    problem = repo.ok("--now", "2027-01-01", "problem", "add", "Slow")
    decision = repo.ok("--now", "2027-01-02", "decide", "Batch it", "--on", problem)
    repo.ok("--now", "2027-01-03", "outcome", decision, "--result", "confirmed")
    assert steady(repo.ok("log")) == snapshot
    assert ids(repo.json("log", "--type", "Decision")) == [decision]
    assert (
        repo.json("log", "--type", "act")
        == repo.json("log", "--type", "act", "--id", problem)
        == []
    )
    assert "observation, problem, decision, act" in repo.refused("log", "--type", "rule")


def test_lines_fold_by_new_then_seq_then_time_then_bytes_in_any_order(repo):
    lines = [
        line("p-1", at=LATER, title="Slow", status="open"),
        line("p-1", "set", LATER, seq=2, status="mitigating", severity="a"),
        line("p-1", "set", seq=10, status="verifying", title="Z"),
        line("p-1", "set", LATER, seq=10, title="A") + line("p-1", "set", LATER, seq=10, title="B"),
    ]
    for order in itertools.permutations(lines):
        repo.write("log/a.jsonl", "".join(order[:2]))
        repo.write("log/deep/b.jsonl", "".join(order[1:]))
        [record] = repo.json("log")
        assert (
            record.items()
            >= {"title": "B", "status": "verifying", "severity": "a", "at": LATER}.items()
        )


def test_knowledge_digests_and_trial_accumulate_and_the_rest_is_replaced(repo):
    def fields(name):
        return {
            "knowledge": ["k-0", name],
            "digests": {name: "ab"},
            "trial": {name: 0.5},
            "refs": [name],
        }

    repo.write(
        "log/a.jsonl", line("a-1", **fields("k-1")) + line("a-1", "set", seq=1, **fields("k-2"))
    )
    record = repo.record("a-1")
    assert (record["knowledge"], record["refs"]) == (["k-0", "k-1", "k-2"], ["k-2"])
    assert list(record["digests"]) == list(record["trial"]) == ["k-1", "k-2"]


def test_a_change_is_no_record_until_its_first_line_arrives(repo):
    repo.write("log/a.jsonl", line("p-1", "set", seq=1, status="resolved"))
    assert repo.json("log") == []
    repo.write("log/b.jsonl", line("p-1", status="open"))
    assert repo.record("p-1")["status"] == "resolved"


def test_readers_keep_going_past_what_they_do_not_know(repo):
    odd = (
        line("o-1", mood="calm")
        + line("o-2", result="maybe")
        + line("o-3", refs=7)
        + line("o-4", op="merge")
    )
    repo.write(
        "log/a.jsonl",
        odd + line("o-5").replace("observation", "wish") + "<<<<<<< HEAD\n[]\n" + line("o-6"),
    )
    assert ids(repo.json("log")) == ["o-1", "o-2", "o-3", "o-6"]
    assert repo.record("o-1")["mood"] == "calm"
    assert {finding["line"] for finding in repo.json("check")} >= {1, 2, 3, 4, 5, 6, 7}


def test_a_log_saved_by_windows_reads_alike(repo):
    text = line("o-1", detail="é") + line("o-2")
    repo.write("log/a.jsonl", text)
    clean = repo.json("log")
    repo.write("log/a.jsonl", ("\ufeff" + text.replace("\n", "\r\n\r\n").rstrip()).encode())
    assert repo.json("log") == clean
    assert repo.json("check") == []


def test_a_write_after_a_torn_line_survives(repo):
    first = repo.ok("observe", "One")
    with log_files(repo)[0].open("ab") as stream:
        stream.write(b'{"id":')
    second = repo.ok("observe", "Two")
    assert set(ids(repo.json("log"))) == {first, second}
    assert "torn-line" in codes(repo)


@pytest.mark.parametrize(
    ("steps", "files"),
    [
        ([], 1),
        (["add log"], 2),
        (["commit --allow-empty -m Moved"], 2),
        (["switch -c other"], 2),
        (["stash -u", "stash pop"], 2),
        (["add log", "commit -m Shared", "branch shared", "reset HEAD~"], 2),
    ],
)
def test_a_file_is_appended_to_only_while_no_one_else_can_have_it(repo, steps, files):
    repo.commit()
    repo.ok("observe", "One")
    for step in steps:
        repo.git(*step.split())
    repo.ok("observe", "Two")
    assert len(log_files(repo)) == files


def test_keywords_in_another_letter_case_mean_the_same(repo):
    repo.write("log/a.jsonl", line("o-1", role=" Worker", result="FAILED"))
    assert repo.record("o-1").items() >= {"role": "worker", "result": "failed"}.items()


def test_an_id_is_printed_only_after_its_line_is_flushed(repo, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.EIO, "Input/output error")

    kept = repo.ok("observe", "One")
    monkeypatch.setattr(os, "fsync", fail)
    for _ in ("appending", "opening a new file"):
        result = repo.run("observe", "Two")
        assert (result.code, result.out) == (3, "")
        assert ids(repo.json("log")) == [kept]
