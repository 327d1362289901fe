import random
import signal
import subprocess
import sys
import time

import pytest

from tests.ledgers import errors, failure, ids, line, rule, statuses
from tests.survival.harness import answers, begin, fresh_index, launch, posix_only, size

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
            f"log/bulk-{number % 2}.jsonl", "".join(line(f"o-{number}x{it}") for it in range(300))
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
    assert [it["refs"] for it in repo.json("log") if it["class"] == "supersession"] == [
        ["rule/07", "rule/12"]
    ]
    assert not list(repo.path.rglob("*.tmp"))
