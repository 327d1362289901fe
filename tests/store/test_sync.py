import pytest

from tests.ledgers import errors, ids, log_files, logged
from tests.repo import Repo
from tests.store.trees import outbox, throw_away, work_tree


def test_five_work_trees_of_which_two_are_thrown_away(repo):
    repo.commit()
    recorded = []
    for number, result in enumerate(["confirmed"] * 3 + ["failed"] * 2):
        tree = work_tree(repo, f"job-{number}")
        start = tree.json("start", f"job-{number}")["id"]
        recorded += [start, tree.ok("outcome", start, "--result", result)]
        assert tree.git("status", "--porcelain") == ""
        if result == "failed":
            repo.git("worktree", "remove", tree.path)
            repo.git("branch", "-D", f"job-{number}")
    assert sorted(ids(repo.json("log"))) == sorted(recorded)
    assert logged(repo) == []
    for _ in range(2):
        repo.ok("sync")
        assert sorted(logged(repo)) == sorted(ids(repo.json("log"))) == sorted(recorded)
    assert errors(repo) == []


def test_the_outbox_lets_go_only_of_what_the_default_branch_holds(repo):
    repo.commit()
    tree = work_tree(repo, "side")
    first = tree.ok("--as", "worker", "observe", "One")
    tree.ok("sync")
    tree.commit()
    tree.ok("sync")
    second = tree.ok("--as", "worker", "observe", "Two")
    assert len(outbox(repo)) == 2
    repo.git("merge", "-q", "side")
    assert "Released 1 line" in repo.run("sync").err
    assert len(outbox(repo)) == 1
    third = tree.ok("--as", "worker", "observe", "Three")
    assert sorted(ids(repo.json("log"))) == sorted([first, second, third])


def test_with_a_remote_the_outbox_waits_for_the_push(repo, tmp_path):
    repo.commit()
    repo.git("clone", "-q", "--bare", ".", tmp_path / "origin")
    repo.git("remote", "add", "origin", tmp_path / "origin")
    repo.git("fetch", "-q")
    repo.ok("start", "job")
    repo.ok("sync")
    repo.commit()
    repo.ok("sync")
    assert outbox(repo)
    repo.git("push", "-q", "origin", "main")
    repo.ok("sync")
    assert not outbox(repo)


def test_a_record_brings_along_what_it_cites(repo):
    seen, _unrelated = (repo.ok("--as", "worker", "observe", text) for text in ("One", "Two"))
    problem = repo.ok("--as", "worker", "problem", "add", "Slow", "--refs", seen)
    decision = repo.ok("decide", "Go", "--on", problem)
    assert logged(repo) == [seen, problem, decision]


def test_a_change_and_a_failure_bring_their_problem_along(repo):
    first, second = (repo.ok("--as", "worker", "problem", "add", text) for text in ("One", "Two"))
    repo.ok("problem", "set", first, "--status", "verifying")
    repo.ok(
        "--as", "worker", "failure", "add", "It broke", "--symptom", "Smoke", "--problem", second
    )
    assert logged(repo) == [first, first, second]


def test_an_outcome_that_is_brought_along_brings_its_start(repo):
    start = repo.json("start", "job")["id"]
    outcome = repo.ok("outcome", start, "--result", "failed")
    repo.ok("decide", "Try again", "--refs", outcome)
    assert logged(repo)[:2] == [start, outcome]


def test_a_line_torn_in_the_outbox_does_not_stay_for_ever(repo):
    seen = repo.ok("--as", "worker", "observe", "One")
    [file] = repo.files()
    file.write_bytes(file.read_bytes() + b'{"id":')
    repo.ok("sync")
    assert logged(repo) == [seen]
    assert repo.json("check") == []


def test_a_worker_syncs_so_a_throwaway_clone_keeps_its_records(repo, monkeypatch):
    monkeypatch.setenv("AKINATOR_ROLE", "worker")
    problem = repo.ok("problem", "add", "Prod is down")
    repo.ok("sync")
    repo.commit()
    repo.git("clone", "-q", ".", repo.path.parent / "next")
    assert Repo(repo.path.parent / "next").record(problem)["role"] == "worker"


@pytest.mark.parametrize("undoing", ["clean -fdq", "stash -u", "revert", "switch"])
def test_a_line_that_the_branch_merely_lacks_is_copied_again(repo, undoing):
    repo.commit()
    repo.git("switch", "-qc", "side")
    seen = repo.ok("--as", "worker", "observe", "One")
    repo.ok("sync")
    if undoing == "revert":
        repo.commit()
        repo.git("revert", "--no-edit", "HEAD")
    elif undoing == "switch":
        repo.commit()
        repo.git("switch", "-q", "main")
    else:
        repo.git(*undoing.split())
    assert logged(repo) == []
    repo.ok("sync")
    assert logged(repo) == [seen]


def test_a_line_torn_in_the_tree_is_copied_again(repo):
    seen = repo.ok("--as", "worker", "observe", "One")
    repo.ok("sync")
    [file] = log_files(repo)
    file.write_bytes(file.read_bytes()[:40])
    repo.ok("sync")
    file.unlink()
    assert logged(repo) == [seen]


def propose(tree):
    worker = ("--as", "worker")
    return [
        tree.ok(*worker, "knowledge", "add", "--statement", "Drain the queue first"),
        tree.ok(*worker, "failure", "add", "The queue broke", "--symptom", "Smoke"),
        tree.ok(*worker, "rule", "add", "Drain queues"),
    ]


def test_a_workers_proposals_outlive_its_work_tree_and_stay_unreviewed(repo, debts):
    repo.commit()
    tree = work_tree(repo, "job")
    lesson, failure, draft = propose(tree)
    throw_away(repo, tree)
    assert "3 proposed files" in debts("uncommitted")[0].text
    assert repo.run("sync").err.count("which a worker proposed") == 3
    assert [(row["id"], row["status"]) for row in repo.json("knowledge", "list")] == [
        (lesson, "candidate")
    ]
    assert [(row["id"], row["count"]) for row in repo.json("failure", "list")] == [(failure, 1)]
    assert [(row["id"], row["status"]) for row in repo.json("rule", "list", "--all")] == [
        (draft, "draft")
    ]
    assert "queue" not in repo.ok("--as", "worker", "start", "drain").replace("drain", "")
    assert errors(repo) == []


def test_a_proposal_is_let_go_once_the_default_branch_holds_it(repo):
    repo.commit()
    lesson, *_ = propose(repo)
    repo.ok("knowledge", "accept", lesson)
    assert "proposed" not in repo.run("sync").err
    assert len(list(repo.path.glob(".git/akinator/proposals/*"))) == 3
    repo.commit()
    repo.ok("sync")
    assert list(repo.path.glob(".git/akinator/proposals/*")) == []


def test_a_proposal_that_was_renamed_or_deleted_by_a_commit_does_not_come_back(repo):
    repo.commit()
    repo.git("switch", "-qc", "side")
    propose(repo)
    [lesson] = repo.path.glob("knowledge/*")
    lesson.rename(lesson.with_name("queues.md"))
    repo.commit()
    repo.git("rm", "-rq", "rules")
    assert "proposed" not in repo.run("sync").err


def test_drafts_of_two_work_trees_get_different_numbers(repo):
    repo.commit()
    for name in ("one", "two"):
        work_tree(repo, name).ok("--as", "worker", "rule", "add", name)
    repo.ok("sync")
    assert ids(repo.json("rule", "list", "--all")) == ["rule/01", "rule/02"]


def test_a_proposed_failure_reaches_no_tree_without_the_line_that_names_its_worker(repo):
    repo.commit()
    behind = work_tree(repo, "behind")
    repo.ok("--as", "worker", "failure", "add", "The queue broke", "--symptom", "Smoke")
    repo.ok("sync")
    repo.git("add", "log")
    repo.git("commit", "-qm", "The log alone")
    repo.ok("sync")
    behind.ok("sync")
    assert len(behind.json("failure", "list")) == 1
    assert [row["role"] for row in behind.json("log")] == ["worker"]


def propose_failure(tree, number):
    told = ("--symptom", "Smoke", "--cause", f"cause{number}", "--fix", f"fix{number}")
    tree.ok("--as", "worker", "failure", "add", "Boom", *told)


def add_to_failure(tree, text):
    [file] = tree.path.glob("failures/*")
    file.write_text(f"{file.read_text()}\n{text}\n")
    tree.ok("--as", "worker", "sync")


def settled_text(repo):
    """Sync and commit until nothing waits, and return all that the tree then holds."""
    for _ in range(3):
        repo.ok("sync")
        repo.commit()
    assert not outbox(repo)
    assert list(repo.path.glob(".git/akinator/proposals/*")) == []
    assert errors(repo) == []
    return b"".join(repo.files().values()).decode()


@pytest.mark.parametrize("names", [("one", "two"), ("same", "same")])
def test_two_workers_accounts_of_one_failure_both_survive(repo, names):
    repo.commit()
    for number, name in enumerate(names):
        tree = work_tree(repo, name)
        propose_failure(tree, number)
        add_to_failure(tree, f"later{number}")
        throw_away(repo, tree)
    text = settled_text(repo)
    assert all(f"{word}{number}" in text for word in ("cause", "fix", "later") for number in (0, 1))
    assert [row["count"] for row in repo.json("failure", "list")] == [2]


def test_a_workers_account_survives_a_namesake_that_is_already_merged(repo):
    repo.commit()
    tree = work_tree(repo, "job")
    repo.ok("failure", "add", "Boom", "--symptom", "Smoke")
    repo.commit()
    propose_failure(tree, 1)
    throw_away(repo, tree)
    assert "fix1" in settled_text(repo)


@pytest.mark.parametrize("meanwhile", ["nothing", "synced", "committed", "edited"])
def test_a_workers_edit_of_its_proposal_outlives_its_work_tree(repo, meanwhile):
    repo.commit()
    tree = work_tree(repo, "job")
    propose_failure(tree, 1)
    if meanwhile != "nothing":
        repo.ok("sync")
    if meanwhile == "committed":
        repo.commit()
    add_to_failure(tree, "LATER")
    throw_away(repo, tree)
    if meanwhile == "edited":
        add_to_failure(repo, "MINE")
    text = settled_text(repo)
    assert text.count("LATER") == 1
    assert ("Another version" in text) == ("MINE" in text) == (meanwhile == "edited")


def test_an_acceptance_does_not_travel_in_the_copy(repo):
    repo.commit()
    other = work_tree(repo, "other")
    lesson, *_ = propose(repo)
    repo.ok("knowledge", "accept", lesson)
    repo.ok("sync")
    other.ok("sync")
    assert [row["status"] for row in other.json("knowledge", "list")] == ["candidate"]


@pytest.mark.parametrize(
    ("name", "title"), [("01-b.md", "Drain"), ("01-b.md", "Flush"), ("07-drain.md", "Drain")]
)
def test_a_draft_that_is_renamed_before_its_first_commit_does_not_come_back(repo, name, title):
    repo.ok("--as", "worker", "rule", "add", "Drain")
    [draft] = repo.path.glob("rules/*")
    renamed = repo.write(f"rules/{name}", draft.read_text().replace("Drain", title))
    draft.unlink()
    repo.commit()
    settled_text(repo)
    assert list(repo.path.glob("rules/*")) == [renamed]
