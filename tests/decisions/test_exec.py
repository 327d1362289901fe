import os
import signal
import subprocess
import sys

import pytest

from tests.repo import COMMAND

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture
def start(repo):
    return repo.json("start", "fix-backfill")["id"]


def python(code, *words):
    return ["--exec", "--", sys.executable, "-S", "-c", code, *words]


def outcomes(repo):
    return repo.json("log", "--type", "observation")


@pytest.mark.parametrize(
    ("code", "result"), [(0, "confirmed"), (1, "failed"), (7, "failed"), (130, "unknown")]
)
def test_the_exit_code_decides_and_is_passed_on(repo, start, code, result):
    script = f"import sys; print('out'); print('err', file=sys.stderr); sys.exit({code})"
    done = repo.run("outcome", "fix-backfill", "--cost", "tokens=9", *python(script))
    [outcome] = outcomes(repo)
    assert (done.code, done.out.split()) == (code, ["out"])
    assert done.err.splitlines() == ["err", f"Recorded {outcome['id']}: {result} for {start}."]
    assert (outcome["result"], outcome["refs"], set(outcome["cost"])) == (
        result,
        [start],
        {"seconds", "tokens"},
    )
    assert set(outcome["detail"].splitlines()[1:]) == {"out", "err"}
    assert repo.git("status", "--porcelain") == ""


def test_the_commands_words_reach_it_untouched(repo, start):
    words = ["a,b", "--root", "x", "--", "$(id)", "", "--help"]
    assert repo.ok("outcome", start, *python("import sys; print(sys.argv[1:])", *words)) == str(
        words
    )


def test_the_tail_is_bounded_plain_and_redacted(repo, start):
    token = "ghp_" + "a1B2" * 9
    script = (
        r"import sys; print('x\n' * 99999, 'y' * 99999, "
        r"'\n10%\r100%\n\x1b[31m' + sys.argv[1], end='')"
    )
    assert token in repo.ok("outcome", start, *python(script, token))
    [outcome] = outcomes(repo)
    assert outcome["detail"].endswith("y\n100%\n[REDACTED]")
    assert "a1B2" not in str(outcome) and len(outcome["detail"]) < 2400


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        (["sh", "-c", "PGPASSWORD='§' true"], "[REDACTED]'\"'\"' true"),
        (["sh", "-c", "PGPASSWORD=§ true"], "'PGPASSWORD=[REDACTED] true'"),
        (["true", "--password", "§ §", "last"], "--password '[REDACTED]' last"),
        (["env", "DB_PASS=§ §", "true"], "'DB_PASS=[REDACTED]' true"),
        (["sh", "-c", 'echo "refused $2"', "sh", "--token", "§"], "refused [REDACTED]"),
    ],
)
def test_a_secret_in_the_command_is_redacted_however_it_is_quoted(repo, start, words, kept):
    secret = "Zq8v" + "Lm2xRt5k"
    words = [word.replace("§", secret) for word in words]
    assert "Redacted" in repo.run("outcome", start, "--exec", "--", *words).err
    [outcome] = outcomes(repo)
    assert secret not in outcome["detail"]
    assert kept in outcome["detail"]


def test_a_secret_that_the_cut_would_split_is_redacted(repo, start):
    script = "print('pass' + 'word=' + 'Zq9' * 900)"
    repo.ok("outcome", start, *python(script))
    assert "Zq9Zq9" not in outcomes(repo)[0]["detail"]


def test_a_mistake_is_refused_before_anything_runs(repo, start):
    touch = python("open('ran', 'w')")
    assert "no-such-work" in repo.refused("outcome", "no-such-work", *touch)
    assert "tokens=many" in repo.refused("outcome", start, "--cost", "tokens=many", *touch)
    assert "one of --result and --exec" in repo.refused(
        "outcome", start, "--result", "failed", *touch
    )
    assert "one of --result and --exec" in repo.refused("outcome", start)
    assert "no command" in repo.refused("outcome", start, "--exec")
    assert "cannot be run" in repo.refused("outcome", start, "--exec", "--", "no-such-program")


def test_the_command_may_use_the_ledger_and_a_later_start_takes_no_credit(repo, start):
    repo.ok("outcome", "fix-backfill", "--exec", "--", *COMMAND, "start", "fix-backfill")
    assert outcomes(repo)[0]["refs"] == [start]


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_output_streams_and_an_interruption_is_unknown(repo, start, stop):
    # Python notices a signal that comes just before a sleep only once that sleep is over.
    waiting = "import time; print('ready', flush=True); [time.sleep(0.1) for _ in range(600)]"
    command = [
        *COMMAND,
        "outcome",
        start,
        *python(waiting),
    ]
    options = {
        "start_new_session": True,
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    }
    with subprocess.Popen(command, cwd=repo.path, stdout=subprocess.PIPE, **options) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(stop)
        assert process.wait(20) == 128 + stop
    assert outcomes(repo)[0]["result"] == "unknown"


@posix_only
def test_a_crash_is_a_failure(repo, start):
    assert (
        repo.run("outcome", start, "--exec", "--", "sh", "-c", "ulimit -c 0; kill -SEGV $$").code
        == 139
    )
    assert outcomes(repo)[0]["result"] == "failed"


@posix_only
def test_does_not_wait_for_what_the_command_left_running(repo, start):
    left_running = int(
        repo.ok("outcome", start, "--exec", "--", "sh", "-c", "sleep 60 2>/dev/null & echo $!")
    )
    os.kill(left_running, signal.SIGTERM)
    assert outcomes(repo)[0]["result"] == "confirmed"


def test_a_mistyped_work_is_refused_with_the_nearest(repo):
    repo.ok("start", "migrate-billing")
    assert "Nearest: migrate-billing." in repo.refused(
        "outcome", "migrate-biling", "--exec", "--", "git", "--version"
    )
    assert "no act, decision or problem" in repo.refused("outcome", "zzz", "--result", "failed")
