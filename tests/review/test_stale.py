import pytest

HEADING = "### Statements that this change makes stale"


@pytest.fixture
def repo(repo):
    repo.write("AGENTS.md", "- Queue work through `SyncJob`.\n- Route through `src/proxy.py`.\n")
    repo.write("src/jobs.py", "class SyncJob:\n    pass\n")
    repo.write("src/proxy.py", "")
    repo.commit()
    repo.git("rm", "-q", "src/proxy.py")
    repo.commit("Drop the proxy")
    repo.git("switch", "-qc", "work")
    return repo


def rename_the_job(repo):
    repo.write("src/jobs.py", "class ImportJob:\n    pass\n")
    repo.commit("Rename it for @team")


def test_what_was_stale_before_is_left_out(repo):
    assert "stale" not in repo.ok("review", "main")


def test_a_renamed_class_is_shown_and_is_an_error(repo):
    rename_the_job(repo)
    page = repo.ok("review", "main")
    assert "**It makes 1 statement stale.**" in page
    assert f"{HEADING}\n\n- `AGENTS.md:1` `SyncJob` is gone" in page
    assert "`@team" in page
    assert "`akinator check --since main --diff`" in page
    [finding] = repo.json("check", "--since", "main")
    assert (finding["severity"], finding["replacement"]) == ("error", "ImportJob")
    assert repo.json("review", "main")["stale"] == [finding]


def test_a_waiver_moves_it_to_what_widens_trust(repo):
    rename_the_job(repo)
    repo.ok("waive", "AGENTS.md:1", "--why", "The name comes back")
    page = repo.ok("review", "main")
    assert HEADING not in page
    assert "**Finding waived**" in page
    assert repo.json("check", "--since", "main") == []
