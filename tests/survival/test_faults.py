"""A full disk, a read-only checkout, a corrupt index, a closed pipe and Ctrl-C each end cleanly."""

import json
import os
import random
import shlex
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from akinator.store import disk
from tests.ledgers import failure, ids, lesson, line, logged, rule
from tests.repo import COMMAND
from tests.survival.harness import IS_LONG, answers, begin, index_of, launch, posix_only, size

pytestmark = pytest.mark.survival
SOME_READS = ("log", "rule list", "search lock")


@pytest.fixture
def repo(repo):
    rule(repo, "01-lock")
    rule(repo, "02-batch", "status: draft")
    failure(repo, "lost")
    lesson(repo, "k-1")
    repo.write(
        "log/a.jsonl",
        "".join(line(f"o-{number:04}", detail=f"A lock {number}") for number in range(400)),
    )
    return repo


def unshared(*options):
    """A prefix that runs a command in namespaces of its own."""
    prefix = ["unshare", *options]
    if (
        not shutil.which("unshare")
        or subprocess.run([*prefix, "true"], capture_output=True).returncode
    ):
        pytest.skip("needs user namespaces")
    return prefix


@posix_only
@pytest.mark.parametrize("is_appending", [True, False])
def test_a_write_that_does_not_fit_changes_nothing(repo, is_appending):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))

    if is_appending:
        repo.ok("observe", "Opens the file")
    before = repo.files()
    result = repo.spawn("supersede", "01", "--by", "02", "--why", "word " * 1000, preexec_fn=cap)
    assert (result.code, result.out) == (3, "")
    assert "free space" in result.err
    assert repo.files() == before
    repo.ok("supersede", "01", "--by", "02")


def test_a_full_disk_refuses_writes_and_still_serves_reads(repo, tmp_path):
    (tmp_path / "disk").mkdir()
    script = f"""
        mount -t tmpfs -o size=2m none ../disk && cp -r . ../disk && cd ../disk || exit 77
        akinator() {{ {shlex.join(COMMAND)} "$@"; }}
        akinator observe Before >/dev/null
        cat /dev/zero >filler 2>/dev/null
        akinator failure add Broke --symptom Smoke --caused-by 01; echo "$?" >&2
        akinator log --json
        rm filler && akinator observe After >/dev/null &&
            diff -r rules ../repo/rules && diff -r failures ../repo/failures
    """
    done = subprocess.run(
        [*unshared("-rm"), "sh", "-c", script], cwd=repo.path, capture_output=True, text=True
    )
    if done.returncode == 77:
        pytest.skip("cannot mount a small file system")
    assert done.returncode == 0, done
    assert "No space left on device" in done.stderr
    assert done.stderr.endswith("\n3\n")
    assert len(json.loads(done.stdout)) == 401


@posix_only
@pytest.mark.parametrize("index", ["stale", *(["absent", "current"] * IS_LONG)])
def test_a_read_only_checkout_answers_and_says_why_it_cannot_write(repo, index):
    prefix = unshared("--user") if os.geteuid() == 0 else []  # root would write regardless
    if index != "absent":
        repo.ok("log")
    if index != "current":
        repo.write("log/b.jsonl", line("o-new"))
    subprocess.run(["chmod", "-R", "a-w", repo.path], check=True)
    try:
        read, write = (
            subprocess.run(
                [*prefix, *COMMAND, *words], cwd=repo.path, capture_output=True, text=True
            )
            for words in (["log", "--json"], ["observe", "Seen"])
        )
    finally:
        subprocess.run(["chmod", "-R", "u+w", repo.path], check=True)
    assert (read.returncode, read.stderr) == (0, "")
    assert json.loads(read.stdout) == repo.json("log")
    assert (write.returncode, write.stdout) == (3, "")
    assert "Permission denied" in write.stderr


@posix_only
@pytest.mark.parametrize("has_lock_file", [True, False])
def test_with_git_read_only_writes_go_to_the_tree_and_none_is_lost(repo, has_lock_file):
    prefix = unshared("--user") if os.geteuid() == 0 else []
    expected = []
    if has_lock_file:
        expected.append(repo.json("start", "job")["id"])
    repo.commit()
    commands = [
        ["--as", "worker", "observe", "Seen"],
        ["--as", "worker", "failure", "add", "It broke", "--symptom", "Smoke"],
        ["rule", "retire", "01", "--why", "Gone"],
        ["rule", "add", "One"],
        ["rule", "add", "Two"],
        ["sync"],
    ]
    subprocess.run(["chmod", "-R", "a-w", repo.path / ".git"], check=True)
    try:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        racing = [
            subprocess.Popen([*prefix, *COMMAND, *words], cwd=repo.path, **pipes)
            for words in commands
        ]
        outputs = [process.communicate() for process in racing]
    finally:
        subprocess.run(["chmod", "-R", "u+w", repo.path], check=True)
    assert [process.returncode for process in racing] == [0] * len(commands), outputs
    assert not (repo.path / ".akinator.tmp").exists()
    expected.append(outputs[0][0].strip())
    repo.ok("sync")
    assert set(expected) < set(logged(repo))
    assert len(logged(repo)) == 403 + has_lock_file
    assert ids(repo.json("rule", "list")) == ["rule/03", "rule/04"]


def execute(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


def overwrite(path, offset, content):
    with path.open("r+b") as stream:
        stream.seek(offset)
        stream.write(content)


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "not a database": lambda path: path.write_bytes(b"junk" * 5000),
    "cut in half": lambda path: os.truncate(path, path.stat().st_size // 2),
    "zeroed after the header": lambda path: overwrite(
        path, 4096, bytes(path.stat().st_size - 4096)
    ),
    "a junk journal": lambda path: path.with_name(f"{path.name}-wal").write_bytes(b"junk" * 5000),
    "a folder": lambda path: (path.unlink(), path.mkdir()),
    "a table gone": lambda path: execute(path, "DROP TABLE entries"),
    "another version's": lambda path: execute(path, "DELETE FROM docs; PRAGMA user_version = 7"),
    "junk documents": lambda path: execute(path, "UPDATE docs SET data = x'c1'"),
    "a junk line": lambda path: execute(path, "UPDATE entries SET data = '{' WHERE id = 'o-0399'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_changes_no_answer(repo, damage):
    expected = answers(repo, SOME_READS)
    DAMAGE[damage](index_of(repo))
    assert answers(repo, SOME_READS) == expected
    if index_of(repo).is_file():
        DAMAGE[damage](index_of(repo))
    decision = repo.ok("decide", "Go", "--on", "01", "--refs", "o-0399")
    assert ids(repo.json("log", "--type", "decision")) == [decision]


def test_any_one_page_of_the_index_may_be_overwritten(repo):
    chance = random.Random(1)
    expected = answers(repo, SOME_READS)
    whole = index_of(repo).read_bytes()
    pages = range(0, len(whole), 4096)
    for offset in chance.sample(pages, size(6, len(pages))):
        index_of(repo).write_bytes(whole)
        overwrite(index_of(repo), offset, chance.randbytes(4096))
        assert answers(repo, SOME_READS) == expected, offset


@posix_only
@pytest.mark.parametrize("words", [["log", "--json"], ["observe", "Kept all the same"]])
def test_a_closed_pipe_ends_quietly(repo, words):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *words], cwd=repo.path, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
    assert len(repo.json("log")) == 400 + (words[0] == "observe")


@posix_only
def test_ctrl_c_ends_the_wait_for_the_lock(repo):
    before = repo.files()
    with disk.locked(repo.path / ".git/akinator/lock"):
        process = launch(repo, [["rule", "list"], ["observe", "Never written"]])
        begin(process)
        process.stdout.readline()
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == ("", 130)
    assert repo.files() == before
