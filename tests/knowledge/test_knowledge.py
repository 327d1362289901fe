import shlex

import pytest

from akinator.knowledge.steps import dropped, steps
from akinator.search.likeness import says_the_same
from tests.trials.histories import add, given, lesson

ADD = ("knowledge", "add", "--statement")


def statuses(repo):
    return {row["id"]: row["status"] for row in repo.json("knowledge", "list")}


def test_knowledge_is_given_only_between_acceptance_and_retirement(repo):
    new = repo.ok("--as", "worker", *ADD, "Batch the writes")
    assert (statuses(repo), given(repo)) == ({new: "candidate"}, [])
    repo.ok("knowledge", "accept", new)
    assert given(repo) == [new]
    repo.ok("--as", "owner", "knowledge", "retire", new, "--why", "Rebuilt")
    assert (statuses(repo), given(repo)) == ({new: "retired"}, [])
    rulings = [
        (line["role"], line["data"]["status"]) for line in repo.json("log", "--type", "decision")
    ]
    assert rulings == [("supervisor", "accepted"), ("owner", "retired")]


@pytest.mark.parametrize("verb", ["accept", "confirm", "retire"])
def test_a_worker_only_proposes(repo, verb):
    assert "a worker may not" in repo.refused(
        "--as", "worker", "knowledge", verb, lesson(repo, "a", "Batch")
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--statement", " "], "empty"),
        (["--kind", "hunch"], "no kind"),
        (["--evidence", "o-nothing"], "o-nothing"),
        (["--expires", "01/02/2027"], "not a date"),
        (["--anchor", "missing.txt"], "not a file"),
        (["--anchor", "../outside"], "outside"),
        (["--env", "linux"], "KEY=VALUE"),
        (["--env", "db=redis://:hunter2pw@host"], "secret"),
        (["--order", "whenever"], "not an order"),
        (["--grants", "deploy"], "only the owner"),
        (["--accept", "--as", "worker"], "a worker may not"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(repo, options, cause):
    assert cause in repo.refused(*ADD, "Batch the writes", *options)


def test_secrets_reach_neither_the_file_nor_its_name(repo):
    token = "ghp_" + "a1B2" * 9
    add(repo, f"Use {token}", "--how", f"export TOKEN={token}")
    assert not any(
        token.lower()[4:20] in f"{path} {content}".lower() for path, content in repo.files().items()
    )


def test_only_the_owners_grant_approves(repo):
    repo.write("akinator.toml", 'guarded = ["deploy"]')
    grant = add(repo, "Deploy on weekdays", "--grants", "Deploy", "--as", "owner")
    plain = add(repo, "Be bold")
    repo.ok("decide", "Ship", "--class", "deploy", "--approved-by", grant)
    assert "no such grant" in repo.refused(
        "decide", "Ship", "--class", "deploy", "--approved-by", plain
    )


def test_a_successor_replaces_once_accepted_and_says_what_its_retirement_revives(repo):
    old = add(repo, "Lock each row")
    new = repo.ok(*ADD, "Lock a batch", "--supersedes", old)
    assert given(repo) == [old]
    repo.ok("knowledge", "accept", new)
    assert given(repo) == [new]
    assert new in repo.refused("knowledge", "accept", old)
    assert f"{old} is no longer superseded" in repo.run("knowledge", "retire", new).err


def test_a_near_duplicate_is_pointed_out(repo):
    first = add(repo, "Run the migrations before deploying the service")
    assert first in repo.run(*ADD, "Always run migrations before you deploy the service").err
    assert "duplicate" not in repo.run(*ADD, "Never run migrations by hand").err


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Use tabs in Python files", "Use spaces in Python files"),
        ("Restart the daemon on failure", "Don't restart the daemon on failure"),
        ("Run the backup before the upgrade", "Run the upgrade before the backup"),
        (
            "Keep every batch of quota writes under 500 rows",
            "Keep every batch of quota writes under 50 rows",
        ),
        ("Clean the tree with git clean -x first", "Clean the tree with git clean -X first"),
        (
            "Enable swap space while building large release images inside "
            "small shared runner machines",
            "Disable swap space while building large release images inside "
            "small shared runner machines",
        ),
    ],
)
def test_statements_that_differ_in_meaning_are_not_duplicates(first, second):
    assert not says_the_same(first, second)


def test_a_dropped_step_is_reported_and_travels_with_the_lesson(repo):
    seen = repo.ok("observe", "Use `whoami` to find the agent's user")
    added = repo.run(*ADD, "Preserve the agent's identity", "--evidence", seen, "--accept")
    assert "`whoami`" in added.err
    assert "`whoami`" in repo.ok("start", "sudoers")
    assert (
        "dropped"
        not in repo.run(*ADD, "Keep the user", "--how", "Run whoami", "--evidence", seen).err
    )


def test_steps_come_from_what_fixed_a_start_and_a_failed_one_is_marked(repo):
    start = repo.json("start", "rpm")["id"]
    failed = repo.ok(
        "outcome", start, "--result", "failed", "--note", "Tried `rm -rf /var/lib/rpm`"
    )
    repo.ok("outcome", start, "--result", "confirmed", "--note", "Ran rpm --rebuilddb")
    add(repo, "Mend the database", "--evidence", start, failed)
    [row] = repo.json("knowledge", "list")
    assert (
        row["how"]
        == "From the evidence: `rpm --rebuilddb`. From a failed attempt: `rm -rf /var/lib/rpm`."
    )


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Edit /etc/ssh/sshd_config.", ["/etc/ssh/sshd_config"]),
        ("It passed with --no-cache, at last", ["--no-cache"]),
        ("ran whoami and then chmod 600 ~/.ssh/id", ["whoami", "chmod 600 ~/.ssh/id"]),
        ("see src/quota/write.py", ["src/quota/write.py"]),
        ("```sh\n$ make docs\n```", ["make docs"]),
        ("Read and/or write, 24/7 - a well-known risk -- see https://example.com/a/b", []),
    ],
)
def test_steps_are_commands_paths_and_flags(text, found):
    assert steps(text) == found
    assert dropped(text, [text]) == []


def test_a_changed_or_vanished_anchor_is_stale_until_confirmed(repo, debts):
    repo.write("pool.toml", "size = 4\n")
    anchored = add(repo, "The pool holds four", "--anchor", "pool.toml")
    repo.write("pool.toml", b"size = 4\r\n")
    assert debts("stale") == []
    repo.write("pool.toml", "size = 8\n")
    assert "stale: pool.toml changed" in repo.ok("start", "work")
    [debt] = debts("stale")
    repo.ok(*shlex.split(debt.commands[0])[1:])
    assert (debt.id, debts("stale")) == (anchored, [])
    (repo.path / "pool.toml").unlink()
    assert "stale: pool.toml is gone" in repo.ok("knowledge", "list")
    repo.ok("knowledge", "confirm", anchored)
    assert "stale" not in repo.ok("start", "work")


def test_expired_knowledge_is_listed_and_not_given(repo, debts):
    expiring = lesson(repo, "a", "The mirror is down", expires="1 March 2026")
    assert given(repo, "--now", "2026-02-28") == [expiring]
    assert "1 expired" in repo.ok("start", "work", "--now", "2026-03-01")
    assert [debt.id for debt in debts("stale", "2026-03-01")] == [expiring]
    repo.ok("knowledge", "confirm", expiring, "--expires", "2026-04-01", "--now", "2026-03-02")
    assert given(repo, "--now", "2026-03-31") == [expiring]


def test_decisions_on_retired_or_reworded_knowledge_are_listed_until_taken_up(repo, debts):
    retired, reworded, kept = (
        lesson(repo, name, f"Mind the {name}") for name in ("gap", "step", "door")
    )
    first, second, _ = (
        repo.ok("decide", "Go", "--on", basis) for basis in (retired, reworded, kept)
    )
    assert debts("undermined") == []
    repo.ok("knowledge", "retire", retired)
    lesson(repo, "step", "Ignore the step")
    found = {debt.id: debt for debt in debts("undermined")}
    assert found.keys() == {first, second}
    assert "since retired" in found[first].text
    assert "since reworded" in found[second].text
    repo.ok(*shlex.split(found[first].commands[0])[1:])
    repo.ok(*shlex.split(found[second].commands[1])[1:])
    assert debts("undermined") == []


def test_a_scope_typed_for_a_shell_draws_a_note(repo):
    repo.write("src/a.py", "")
    add = ("knowledge", "add", "--statement", "Type it.", "--scope")
    assert "You may have meant: **/*.py" in repo.run(*add, "*.py").err
    assert "You may have meant" not in repo.run(*add, "src/*.py").err
