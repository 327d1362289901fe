"""An index that has seen an earlier state of the repository answers as a new one does."""

import os

import pytest

from akinator import Ledger
from akinator.stale import change_log, finders
from akinator.stale.current import stale_statements
from akinator.stale.repository import Repository
from akinator.store.context import Context
from akinator.store.git import Git
from akinator.store.location import INDEX_FILE
from tests.repo import Repo, git_that_fails_for

GUIDE = "# Guide\n\n- Use `SyncJob`.\n- Read `src/old.py`.\n- Run `npm run lint`.\n"
ALL = {"SyncJob": "Drop", "src/old.py": "Drop", "npm run lint": "Drop"}


def fill(repo, folder=""):
    repo.write(f"{folder}src/jobs.py", "class SyncJob:\n    pass\n")
    repo.write(f"{folder}src/old.py", "OLD = 1\n")
    repo.write(f"{folder}package.json", '{"scripts": {"lint": "x"}}')


def drop(repo, subject, folder=""):
    repo.write(f"{folder}src/jobs.py", "class Mailers:\n    pass\n")
    (repo.path / folder / "src/old.py").unlink()
    repo.write(f"{folder}package.json", '{"scripts": {"test": "x"}}')
    repo.commit(subject)


def blamed(root):
    """Return the subject that each finding blames, once a new index has found the same."""
    warm = Context(root)
    findings = stale_statements(warm)
    warm.index.close()
    index = warm.location.state / INDEX_FILE
    kept = index.rename(index.with_name("kept"))
    fresh = Context(root)
    assert stale_statements(fresh) == findings
    fresh.index.close()
    kept.replace(index)
    return {finding.name: finding.commit.subject for finding in findings if finding.commit}


@pytest.fixture
def stale(repo):
    repo.write("AGENTS.md", GUIDE)
    fill(repo)
    repo.commit("Start")
    drop(repo, "Drop")
    assert blamed(repo.path) == ALL
    return repo


def test_a_reset_a_switch_a_merge_and_a_rebase(stale):
    stale.git("branch", "first")
    stale.git("reset", "--hard", "HEAD^")
    assert blamed(stale.path) == {}
    drop(stale, "Again")
    assert blamed(stale.path) == dict.fromkeys(ALL, "Again")
    # The files are the same on both branches, and only their history differs.
    stale.git("checkout", "first")
    assert blamed(stale.path) == ALL
    stale.git("merge", "--no-edit", "-")
    assert blamed(stale.path).keys() == ALL.keys()
    stale.git("reset", "--hard", "HEAD^")
    stale.git("rebase", "-")
    assert blamed(stale.path) == dict.fromkeys(ALL, "Again")


def test_an_edit_that_keeps_the_size_and_time_of_a_file(stale):
    file = stale.path / "src/jobs.py"
    stale.write("src/jobs.py", "class Senders:\n    pass\n")
    assert "SyncJob" in blamed(stale.path)
    before = file.stat()
    stale.write("src/jobs.py", "class SyncJob:\n    pass\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "SyncJob" not in blamed(stale.path)
    stale.git("checkout", "src")
    assert blamed(stale.path) == ALL


def test_a_name_that_comes_back_in_a_ledger_below_the_top(repo):
    repo.write("app/akinator.toml", "")
    repo.write("app/AGENTS.md", GUIDE)
    fill(repo, "app/")
    repo.commit("Start")
    # A name is unused only while this edit lasts.
    repo.write("app/src/jobs.py", "")
    assert "SyncJob" in blamed(repo.path / "app")
    repo.git("checkout", "app")
    assert blamed(repo.path / "app") == {}
    drop(repo, "Drop", "app/")
    assert blamed(repo.path / "app") == ALL
    fill(repo, "app/")
    repo.commit("Restore")
    assert blamed(repo.path / "app") == {}


def test_a_shallow_clone_that_is_deepened(stale, tmp_path_factory):
    stale.git("commit", "--allow-empty", "-m", "Later")
    clone = Repo(tmp_path_factory.mktemp("shallow"))
    stale.git("clone", "--depth=2", stale.path.as_uri(), str(clone.path))
    assert blamed(clone.path) == {}
    clone.git("fetch", "--deepen=1")
    assert blamed(clone.path) == ALL


def test_an_old_head_that_git_has_pruned(stale):
    stale.git("commit", "--amend", "-m", "Again")
    stale.git("reflog", "expire", "--expire=now", "--all")
    stale.git("prune")
    assert blamed(stale.path) == dict.fromkeys(ALL, "Again")


def test_a_reset_brings_older_removals_within_the_limit(stale, monkeypatch):
    monkeypatch.setattr(change_log, "_MOST_REMOVALS", 1)
    monkeypatch.setattr(change_log, "_COMMITS_IN_A_ROUND", 1)
    stale.git("rm", "package.json")
    stale.commit("Later")
    assert "src/old.py" not in blamed(stale.path)
    stale.git("reset", "--hard", "HEAD^")
    assert blamed(stale.path) == ALL


def test_after_a_commit_only_its_files_and_its_changes_are_read(stale, monkeypatch):
    stale.write("src/new.py", "NEW = 1\n")
    stale.commit("Add")
    head = stale.git("rev-parse", "HEAD").strip()
    read, walks = [], []
    read_each, run, stream = Repository.read_each, Git.run, Git.stream

    def noting_files(self, paths):
        read.extend(paths)
        return read_each(self, paths)

    def noting_walks(self, *args, stdin=b"", **options):
        if "--patch" in args:
            walks.append(stdin.decode().strip())
        return run(self, *args, stdin=stdin, **options)

    def noting_comparisons(self, *args, stdin, **options):
        if "diff-tree" in args:
            walks.append(stdin.decode().strip())
        return stream(self, *args, stdin=stdin, **options)

    monkeypatch.setattr(Git, "stream", noting_comparisons)
    monkeypatch.setattr(Repository, "read_each", noting_files)
    monkeypatch.setattr(Git, "run", noting_walks)
    assert len(stale_statements(Context(stale.path))) == len(ALL)
    # The other file is where the class that took the old one's place was last seen.
    assert (read, walks) == (["src/new.py", "src/jobs.py"], [head])


def test_an_edit_of_code_reruns_only_the_search_for_names(stale, monkeypatch):
    before = stale_statements(Context(stale.path))
    monkeypatch.setattr(finders, "OTHER_FINDERS", [])
    stale.write("src/jobs.py", "class SyncJob:\n    pass\n")
    after = stale_statements(Context(stale.path))
    assert after == [finding for finding in before if finding.name != "SyncJob"]


def test_an_edit_of_a_manifest_that_is_code(repo):
    repo.write("AGENTS.md", "# Guide\n\n- This project uses Elixir 1.15.\n")
    repo.write("mix.exs", 'def project do\n  [\n    elixir: "~> 1.15"\n  ]\nend\n')
    repo.commit("Start")
    assert blamed(repo.path) == {}
    repo.write("mix.exs", 'def project do\n  [\n    elixir: "~> 1.18"\n  ]\nend\n')
    assert blamed(repo.path) == {"Elixir 1.15": ""}
    repo.git("checkout", "mix.exs")
    assert blamed(repo.path) == {}


def test_an_edit_that_takes_a_dropped_tool_out_of_the_code(repo):
    repo.write("AGENTS.md", "# Guide\n\n- Tests run with Jest.\n")
    repo.write("package.json", '{"devDependencies": {"vitest": "^1"}}')
    repo.write("test.sh", "jest\n")
    repo.commit("Start")
    assert [finding.possible for finding in stale_statements(Context(repo.path))] == [True]
    repo.write("test.sh", "vitest\n")
    assert [finding.possible for finding in stale_statements(Context(repo.path))] == [False]


def test_a_new_file_that_is_edited_into_a_moved_one(stale):
    stale.write("AGENTS.md", "# Guide\n\n- Read `src/jobs.py`.\n")
    stale.commit("Point to the jobs")
    moved = (stale.path / "src/jobs.py").read_text()
    (stale.path / "src/jobs.py").unlink()
    stale.write("lib/jobs.py", "")
    assert [finding.replacement for finding in stale_statements(Context(stale.path))] == [""]
    stale.write("lib/jobs.py", moved)
    [finding] = stale_statements(Context(stale.path))
    assert finding.replacement == "lib/jobs.py"


@pytest.mark.parametrize("edits_code", [False, True])
@pytest.mark.parametrize("command", ["log", "rev-list", "diff-tree", "cat-file"])
def test_what_was_found_while_git_failed_is_not_repeated(
    repo, tmp_path_factory, command, edits_code
):
    repo.write("AGENTS.md", GUIDE)
    fill(repo)
    repo.commit("Start")
    drop(repo, "Drop")
    with git_that_fails_for(command, tmp_path_factory.mktemp("bin")):
        while_failing = repo.json("check")
    if edits_code:
        repo.write("src/jobs.py", "class Senders:\n    pass\n")
    assert repo.json("check") != while_failing
    assert blamed(repo.path) == ALL


def test_an_edit_that_git_failed_to_report_is_forgotten_once_undone(stale, tmp_path_factory):
    stale.git("reset", "--hard", "HEAD^")
    stale.write("package.json", '{"scripts": {"test": "x"}}')
    stale.write("src/jobs.py", "")
    with git_that_fails_for("status", tmp_path_factory.mktemp("bin")):
        assert stale.json("check")
    stale.git("checkout", ".")
    assert stale.json("check") == []


def test_what_was_found_while_git_worked_is_kept(stale, monkeypatch):
    # That git has no past for a page is no failure.
    stale.write("CLAUDE.md", GUIDE + "- `SyncJob` replaces the cron job.\n- Call `Unknown`.\n")
    found = stale.json("check")
    monkeypatch.setattr(finders, "CODE_FINDERS", [])
    monkeypatch.setattr(finders, "OTHER_FINDERS", [])
    assert stale.json("check") == found


@pytest.mark.parametrize("command", ["log", "rev-list", "diff-tree", "cat-file"])
def test_check_says_when_git_failed_to_give_the_history(repo, tmp_path_factory, command):
    repo.write("AGENTS.md", GUIDE)
    fill(repo)
    assert "Git failed" not in repo.run("check").err
    repo.commit("Start")
    drop(repo, "Drop")
    with git_that_fails_for(command, tmp_path_factory.mktemp("bin")):
        assert "Git failed to give some of the history" in repo.run("check").err
    assert "Git failed" not in repo.run("check").err


@pytest.fixture
def partial(stale, tmp_path_factory):
    folder = tmp_path_factory.mktemp("partial")
    stale.git("config", "uploadpack.allowFilter", "true")
    stale.git("clone", "-q", "--filter=blob:none", stale.path.as_uri(), folder)
    return Repo(folder)


def test_check_fetches_nothing_in_a_partial_clone_and_says_what_it_lacks(partial):
    objects = partial.git("count-objects", "-v")
    result = partial.run("check")
    assert "`src/old.py` is gone" in result.out
    assert "If this is a partial clone" in result.err
    assert partial.git("count-objects", "-v") == objects


@pytest.mark.parametrize("setting", ["blame.ignoreRevsFile", "diff.prose.textconv"])
def test_a_setting_that_names_something_absent_is_no_lack_of_history(repo, setting):
    repo.write("AGENTS.md", "# Guide\n\n- Call `NeverThere`.\n")
    repo.write(".gitattributes", "*.md diff=prose\n")
    fill(repo)
    repo.commit()
    repo.git("config", setting, "absent")
    assert "No findings" in repo.run("check").err


def test_a_broken_link_with_a_removed_files_name_is_no_lack_of_history(repo):
    repo.write("AGENTS.md", GUIDE)
    fill(repo)
    repo.commit()
    (repo.path / "src/old.py").unlink()
    (repo.path / "old.py").symlink_to("nowhere")
    assert "Git failed" not in repo.run("check").err


def test_a_review_lists_missing_history_among_its_gaps(partial):
    assert [gap["kind"] for gap in partial.json("review", "HEAD")["gaps"]] == ["history"]


def test_missing_history_is_reported_only_by_the_call_that_needed_it(partial):
    gaps = []
    with Ledger(partial.path, on_gaps=gaps.extend) as ledger, ledger.batch():
        ledger.check()
        ledger.rules()
    assert [gap.kind for gap in gaps] == ["history"]
