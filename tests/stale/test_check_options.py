"""What `check` does with a stale statement: its fields, the patch, `--since` and the cache."""

import pytest

from tests.pages import run_page
from tests.repo import Repo

LINE = "Route requests through `src/proxy.py`.\n"


@pytest.fixture
def project(repo):
    repo.write("AGENTS.md", LINE)
    repo.write("src/proxy.py", "def route(): ...\n")
    repo.write("src/main.py", "")
    repo.commit()
    return repo


def apply_patch(repo):
    result = repo.run("check", "--diff")
    (repo.path / ".git/fix.patch").write_bytes(result.out.encode())
    repo.git("apply", ".git/fix.patch")


@pytest.mark.manual
def test_the_manual_runs_as_written(repo):
    run_page("docs/stale.md", repo.path)


def test_a_finding_gives_the_commit_and_follows_renames(project):
    project.git("mv", "src/proxy.py", "src/relay.py")
    project.commit("Call it a relay")
    commit, date = project.git("log", "-1", "--format=%H %cs").split()
    project.git("mv", "src/relay.py", "src/gateway.py")
    project.commit()
    [finding] = project.json("check")
    assert (finding["severity"], finding["name"]) == ("warning", "src/proxy.py")
    assert finding["commit"] == {"id": commit[:10], "date": date, "subject": "Call it a relay"}
    assert finding["replacement"] == "src/gateway.py"


def test_the_patch_changes_the_name_and_no_other_byte(project):
    page = "\ufeff# Café\r\n\r\nSee [it](../src/{0}), not my/../src/proxy.py.bak.\r\nUse `src/{0}`"
    project.write("a b/CLAUDE.md", page.format("proxy.py").encode())
    project.git("mv", "src/proxy.py", "src/relay.py")
    apply_patch(project)
    assert project.read("a b/CLAUDE.md") == page.format("relay.py")
    assert project.json("check") == []


def test_the_patch_follows_a_folder_that_was_moved_by_hand(project):
    project.write("AGENTS.md", "The proxy is `src/proxy.py`.\n")
    (project.path / "src").rename(project.path / "lib")
    apply_patch(project)
    assert project.read("AGENTS.md") == "The proxy is `lib/proxy.py`.\n"


def test_doubtful_ones_are_counted_and_listed_on_request(project):
    project.write("AGENTS.md", "Keep modules small, like `src/proxy.py`.\n")
    project.git("mv", "src/proxy.py", "src/relay.py")
    result = project.run("check")
    assert (result.out, "1 more is possible" in result.err) == ("", True)
    assert "AGENTS.md:1: possible:" in project.ok("check", "--possible")
    assert project.json("check", "--possible")[0]["possible"]
    assert project.ok("check", "--possible", "--diff") == ""
    assert project.ok("check", "--since", "HEAD") == ""


@pytest.mark.parametrize("option", ["--json", "--format=sarif", "--format=github", "--diff"])
def test_doubtful_ones_are_counted_in_every_format(project, option):
    project.write("AGENTS.md", "Keep modules small, like `src/proxy.py`.\n")
    assert "possible" not in project.run("check", option).err
    project.git("mv", "src/proxy.py", "src/relay.py")
    counted = "1 more is possible. To see which: akinator check --possible"
    assert project.run("check", option).err.splitlines().count(counted) == 1


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_change_that_breaks_a_statement_is_an_error(project, is_committed):
    project.git("checkout", "-qb", "work")
    project.git("rm", "-q", "src/proxy.py")
    if is_committed:
        project.commit()
    assert project.run("check").code == 0
    [finding] = project.json("check", "--since", "main")
    assert finding["severity"] == "error"


def test_an_old_statement_blocks_no_change_and_a_new_one_is_a_warning(project):
    project.git("rm", "-q", "src/proxy.py")
    project.commit()
    project.write("AGENTS.md", f"Start at `src/proxy.py`.\n\n{LINE}")
    [finding] = project.json("check", "--since", "main")
    assert (finding["severity"], finding["line"]) == ("warning", 1)


def test_the_answer_follows_the_work_tree(project):
    assert project.json("check") == []
    (project.path / "src/proxy.py").unlink()
    assert len(project.json("check")) == 1
    project.commit()
    assert project.json("check")[0]["commit"]["id"]
    project.write("src/proxy.py", "")
    assert project.json("check") == []


def test_a_shallow_clone_says_what_it_could_not_judge(project, tmp_path_factory):
    project.git("rm", "-q", "src/proxy.py")
    project.commit()
    clone = Repo(tmp_path_factory.mktemp("clone"))
    clone.git("clone", "-q", "--depth=1", project.path.as_uri(), ".")
    assert "shallow" in clone.run("check").err
    assert "shallow" not in project.run("check").err
    clone.git("fetch", "-q", "--unshallow")
    assert len(clone.json("check")) == 1
