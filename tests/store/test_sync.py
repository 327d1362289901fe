from tests.ledgers import errors, ids, logged
from tests.repo import Repo


def work_tree(repo, name):
    repo.git("worktree", "add", "-q", "-b", name, repo.path.parent / name)
    return Repo(repo.path.parent / name)


def outbox(repo):
    return b"".join(
        content for path, content in repo.files().items() if "outbox" in path.parts
    ).splitlines()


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
