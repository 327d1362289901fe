import itertools
import os
import random
import shlex
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from akinator import Ledger
from tests.ledgers import errors, failure, ids, lesson, line, logged, rule, statuses
from tests.repo import Repo
from tests.survival.harness import answers, begin, fresh_index, index_of, launch, posix_only, size

pytestmark = pytest.mark.survival

CUT = """
import os, sys
from akinator.cli.main import main

left, replace = int(sys.argv[1]), os.replace
def replace_or_die(*paths):
    global left
    if (left := left - 1) < 0:
        os._exit(9)
    replace(*paths)

os.replace = replace_or_die
main(sys.argv[2:])
"""


@posix_only
@pytest.mark.parametrize(("name", "rounds"), [("SIGKILL", size(6, 500)), ("SIGINT", size(3, 100))])
def test_a_signal_at_a_random_moment_loses_nothing(repo, name, rounds):
    chance = random.Random(name)
    file = rule(repo, "01-lock", mandate="Always take the row lock. " * 200)
    old = file.read_bytes()
    repo.ok("caused", "01", failure(repo, "lost"))
    versions = (old, file.read_bytes())
    printed = set()
    for number in range(rounds):
        repo.write(
            f"log/bulk-{number % 2}.jsonl",
            "".join(line(f"o-{number}x{part}") for part in range(300)),
        )
        work = [
            ["observe", "Seen"],
            ["--as", "worker", "observe", "Seen"],
            ["decide", "Go", "--on", "01"],
            ["caused", "01", "lost"],
            ["caused", "01", "lost", "--undo"],
        ]
        process = launch(repo, [["caused", "01", "lost"], *chance.choices(work, k=500)])
        begin(process)
        process.stderr.readline()  # it is past its imports, and has not yet read the changed log
        time.sleep(chance.uniform(0, 0.08))
        process.send_signal(getattr(signal, name))
        out, err = process.communicate()
        assert process.returncode in (-signal.SIGKILL, 130), err
        assert "Traceback" not in err

        printed |= {*out.split(), repo.ok("observe", "The next command works")}
        assert printed <= set(ids(repo.json("log")))
        assert file.read_bytes() in versions
    assert errors(repo) == []
    warm = answers(repo)
    with fresh_index(repo):
        assert answers(repo) == warm


@posix_only
def test_a_kill_during_the_first_index_of_a_large_log_loses_nothing(repo):
    rule(repo, "01-lock")
    # This outgrows SQLite's cache, so that pages reach the index before the commit.
    lines = [line(f"o-{number}", detail="word " * 1000) for number in range(10_000)]
    repo.write("log/large.jsonl", "".join(lines))
    process = launch(repo, [["search", "lock"]])
    begin(process)
    while not index_of(repo).exists() or index_of(repo).stat().st_size < 5_000_000:
        assert process.poll() is None
        time.sleep(0.005)
    process.kill()
    process.communicate()

    assert index_of(repo).with_name("index.sqlite-journal").exists()
    assert statuses(repo) == {"rule/01": "active"}
    assert len(repo.json("log")) == len(lines)


@pytest.mark.parametrize("files_written", [0, 1, 2])
def test_supersede_cut_off_between_its_files_leaves_a_valid_ledger(repo, files_written):
    old = rule(repo, "07-old")
    rule(repo, "12-new", "status: draft")
    words = ["supersede", "07", "--by", "12"]
    assert (
        subprocess.run(
            [sys.executable, "-c", CUT, str(files_written), *words], cwd=repo.path
        ).returncode
        == 9
    )
    assert list(statuses(repo).values()) == (
        ["superseded", "active"] if files_written else ["active", "draft"]
    )
    assert errors(repo) == []
    repo.ok(*words)
    assert "superseded_by: rule/12" in old.read_text()
    assert [row["refs"] for row in repo.json("log") if row["class"] == "supersession"] == [
        ["rule/07", "rule/12"]
    ]
    assert not list(repo.path.rglob("*.tmp"))


def killed(work, *, before_call, of="replace"):
    """Do some work in a child that dies before a call of `os`. Return whether it got that far."""
    child = os.fork()
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    calls = itertools.count(1)
    real = getattr(os, of)
    setattr(os, of, lambda *args: os._exit(9) if next(calls) == before_call else real(*args))
    try:
        work()
    finally:
        os._exit(0)


def prepared(path):
    repo = Repo.create(path)
    rule(repo, "01-lock")
    lesson(repo, "k-1", "candidate")
    repo.write("log/a.jsonl", line("p-1", title="Slow"))
    repo.commit()
    return repo


def summary(repo):
    """What a ledger holds and what git would commit, without the random names."""
    folders = [change.split()[1].partition("/")[0] for change in changes(repo)]
    kinds = [(row["type"], row.get("class"), row.get("kind")) for row in repo.json("log")]
    return sorted(folders), sorted(kinds, key=str), statuses(repo)


def changes(repo):
    return repo.git("status", "--porcelain", "--untracked-files=all").splitlines()


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        "rule retire 01 --why Gone",
        "knowledge accept k-1",
        "knowledge add --statement 'Drain it' --accept",
        "failure add 'It broke' --symptom Smoke --caused-by 01",
        "--as worker failure add 'It broke' --symptom Smoke",
        "problem resolve p-1 --fix Done --lesson 'Drain it'",
    ],
)
def test_a_command_killed_at_any_step_is_done_once_by_running_it_again(tmp_path, command):
    words = shlex.split(command)
    undisturbed = prepared(tmp_path / "whole")
    undisturbed.ok(*words)
    for step in itertools.count(1):
        repo = prepared(tmp_path / str(step))
        if not killed(partial(repo.run, *words), before_call=step):
            break
        assert all(change.endswith(".md") for change in changes(repo))
        repo.ok(*words)
        assert summary(repo) == summary(undisturbed)
    assert step > 2


@posix_only
def test_a_half_that_was_committed_is_finished_instead(tmp_path):
    repo = prepared(tmp_path)
    assert killed(lambda: repo.run("rule", "retire", "01", "--why", "Gone"), before_call=2)
    repo.commit()
    repo.ok("observe", "Something else")
    assert statuses(repo) == {"rule/01": "retired"}
    assert [row["why"] for row in repo.json("log", "--type", "decision")] == ["Gone"]


@posix_only
def test_taking_a_half_back_is_announced_and_spares_a_later_edit(tmp_path):
    repo = prepared(tmp_path)
    words = ("failure", "add", "It broke", "--symptom", "Smoke", "--caused-by", "01")
    assert killed(lambda: repo.run(*words), before_call=3)
    edited = repo.read("rules/01-lock.md") + "\nA note.\n"
    repo.write("rules/01-lock.md", edited)
    assert "failures/it-broke.md was taken back" in repo.spawn("observe", "Seen").err
    assert repo.read("rules/01-lock.md") == edited


@posix_only
def test_a_killed_batch_is_read_whole_or_not_at_all(tmp_path):
    def import_records():
        with Ledger(repo.path) as ledger, ledger.batch():
            for title in ("Two", "Three"):
                ledger.decide("Go", on=ledger.add_rule(title).id)
            ledger.start("job")

    found = set()
    for step in itertools.count(1, size(2, 1)):
        repo = prepared(tmp_path / str(step))
        repo.ok("observe", "Opens the file that the batch appends to")
        was_killed = killed(import_records, before_call=step, of="fsync")
        found.add((len(statuses(repo)), len(repo.json("log")), len(logged(repo))))
        if not was_killed:
            break
    assert found == {(1, 2, 2), (3, 5, 4)}


@posix_only
def test_a_killed_batch_is_taken_back_after_the_repository_is_renamed(tmp_path):
    def import_records():
        with Ledger(repo.path, role="worker") as ledger, ledger.batch():
            ledger.add_rule("Two")
            ledger.add_rule("Three")

    repo = prepared(tmp_path / "before")
    assert killed(import_records, before_call=4)
    renamed = Repo(repo.path.rename(tmp_path / "after"))
    renamed.ok("sync")
    assert statuses(renamed) == {"rule/01": "active"}


@posix_only
def test_a_killed_dashboard_leaves_nothing_for_git_and_the_next_one_clears_up(tmp_path):
    repo = prepared(tmp_path)
    assert killed(lambda: repo.run("dashboard", "--output", "page.html"), before_call=1)
    assert list(repo.path.glob("*.tmp"))
    assert changes(repo) == []
    repo.ok("dashboard", "--output", "page.html")
    assert not list(repo.path.glob("*.tmp"))
