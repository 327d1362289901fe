import shutil

import pytest

from tests.ledgers import ids, log_files, logged
from tests.repo import Repo
from tests.store.trees import work_tree


def ledger_at(repo, folder):
    repo.write(f"{folder}/akinator.toml", "")
    return Repo(repo.path / folder)


def start(ledger):
    return ledger.json("start", "job")["id"]


@pytest.mark.parametrize("move", ["by hand", "staged", "committed", "twice"])
def test_a_moved_ledger_finds_its_outbox(repo, move):
    started = start(ledger_at(repo, "svc/a"))
    repo.commit()
    if move == "by hand":
        (repo.path / "svc/a").rename(repo.path / "svc/b")
    else:
        # An outbox of version 0.1 has no such note, which leaves only git's word.
        [home] = repo.path.glob(".git/akinator/*/home.json")
        home.unlink()
        repo.git("mv", "svc/a", "svc/b")
    if move == "twice":
        repo.git("mv", "svc/b", "svc/c")
        repo.commit()
        repo.git("mv", "svc/c", "svc/b")
    if move in ("committed", "twice"):
        repo.commit()
    moved = Repo(repo.path / "svc/b")
    assert "before this ledger was moved" in moved.run("orient").out
    outcome = moved.ok("outcome", "job", "--result", "failed")
    moved.ok("sync")
    assert logged(moved) == [started, outcome]


def test_a_ledger_with_no_settings_moves_from_the_top_into_a_folder(repo):
    repo.ok("rule", "add", "One")
    started = start(repo)
    repo.commit()
    moved = ledger_at(repo, "docs")
    repo.git("mv", "rules", "docs")
    repo.commit()
    moved.ok("sync")
    assert logged(moved) == [started]


def test_two_ledgers_that_swap_order_each_keep_their_own(repo):
    starts = [start(ledger_at(repo, name)) for name in ("a", "b")]
    repo.commit()
    repo.git("mv", "a", "z")
    repo.git("mv", "b", "y")
    repo.commit()
    for name, started in zip(("z", "y"), starts, strict=True):
        Repo(repo.path / name).ok("sync")
        assert logged(Repo(repo.path / name)) == [started]


def test_a_branch_from_before_the_move_keeps_its_starts(repo):
    ledger_at(repo, "a")
    repo.commit()
    old = Repo(work_tree(repo, "old").path / "a")
    started = start(old)
    repo.git("mv", "a", "b")
    repo.commit()
    moved = Repo(repo.path / "b")
    moved.ok("sync")
    outcome = old.ok("outcome", "job", "--result", "failed")
    moved.ok("sync")
    assert sorted(logged(moved)) == sorted([started, outcome])
    repo.commit()
    moved.ok("sync")
    assert "moved" not in moved.run("orient").out


def test_a_new_ledger_takes_neither_a_neighbours_outbox_nor_a_deleted_ones(repo):
    neighbour = ledger_at(repo, "a")
    started = start(neighbour)
    start(ledger_at(repo, "gone"))
    repo.commit()
    repo.git("rm", "-rq", "gone")
    repo.commit()
    new = ledger_at(repo, "b")
    repo.commit()
    new.ok("sync")
    assert new.json("log") == []
    assert ids(neighbour.json("log")) == [started]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_ledger_that_was_copied_and_then_removed_is_found(repo, is_committed):
    repo.commit()
    (repo.path / "svc/a").mkdir(parents=True)
    repo.ok("--root", "svc/a", "init")
    started = start(Repo(repo.path / "svc/a"))
    if is_committed:
        repo.commit()
    shutil.copytree(repo.path / "svc/a", repo.path / "svc/b", copy_function=shutil.copy)
    moved = Repo(repo.path / "svc/b")
    assert "moved" not in moved.run("orient").out
    shutil.rmtree(repo.path / "svc/a")
    assert "before this ledger was moved" in moved.run("orient").out
    moved.ok("sync")
    assert logged(moved) == [started]


def test_an_uncommitted_ledger_is_no_copy_of_one_that_this_branch_lacks(repo):
    repo.commit()
    repo.git("switch", "-qc", "side")
    start(ledger_at(repo, "a"))
    repo.commit()
    repo.git("switch", "-q", "main")
    new = ledger_at(repo, "b")
    new.ok("sync")
    assert new.json("log") == []


def test_a_line_that_is_taken_out_after_a_move_stays_out(repo):
    ledger = ledger_at(repo, "a")
    ledger.ok("--as", "worker", "observe", "One")
    kept = ledger.ok("--as", "worker", "observe", "Two")
    ledger.ok("sync")
    moved = Repo(ledger.path.rename(repo.path / "b"))
    [file] = log_files(moved)
    later = moved.ok("observe", "Three")
    file.write_text(file.read_text().partition("\n")[2])
    moved.ok("sync")
    assert sorted(logged(moved)) == sorted([kept, later])
