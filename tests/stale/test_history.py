"""One walk of the history, and one status, answer as git's own questions would."""

import pytest

from akinator.stale import change_log
from akinator.stale.blame import blame
from akinator.stale.current import stale_statements
from akinator.stale.history import GitHistory
from akinator.stale.symbols import code, search
from akinator.store import worktree
from akinator.store.context import Context

LINT = '{"scripts": {"lint": "x"}}'
NO_LINT = '{"scripts": {}}'


def head(repo):
    return repo.git("rev-parse", "HEAD").strip()


def writers(repo, file, lines):
    return {each.commit_id for each in blame(GitHistory(Context(repo.path)), file, lines)}


@pytest.mark.parametrize(("strategy", "blamed"), [("ort", "Drop"), ("ours", None)])
def test_a_merged_change_is_blamed_unless_the_merge_discarded_it(repo, strategy, blamed):
    repo.write("AGENTS.md", "# Guide\n\n- Run `npm run lint`.\n")
    repo.write("package.json", NO_LINT if blamed is None else LINT)
    repo.commit("Start")
    repo.git("checkout", "-b", "side")
    repo.write("package.json", LINT + "\n")
    repo.commit("Edit")
    repo.write("package.json", NO_LINT + "\n")
    repo.commit("Drop")
    repo.git("checkout", "-")
    repo.git("merge", "--no-ff", "--no-edit", "-s", strategy, "side")
    [finding] = stale_statements(Context(repo.path))
    assert (finding.commit and finding.commit.subject) == blamed


def test_a_manifest_is_followed_past_the_end_of_the_walk(repo, monkeypatch):
    monkeypatch.setattr(change_log, "_MOST_REMOVALS", 0)
    monkeypatch.setattr(change_log, "_COMMITS_IN_A_ROUND", 1)
    repo.write("package.json", LINT)
    repo.commit("Start")
    repo.write("package.json", NO_LINT)
    repo.commit("Drop")
    repo.write("AGENTS.md", "# Guide\n\n- Run `npm run lint`.\n")
    repo.commit("Describe")
    [finding] = stale_statements(Context(repo.path))
    assert finding.commit.subject == "Drop"


def test_each_line_has_its_writer_through_a_rename_a_merge_and_an_edit(repo):
    kept = "".join(f"Line {number} stays as it is.\n" for number in range(5))
    repo.write("CLAUDE.md", kept)
    repo.commit("Start")
    first = head(repo)
    repo.git("mv", "CLAUDE.md", "AGENTS.md")
    repo.commit("Rename")
    repo.git("checkout", "-b", "side")
    repo.write("AGENTS.md", f"{kept}Added\n")
    repo.commit("Add")
    added = head(repo)
    repo.git("checkout", "-")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    repo.write("AGENTS.md", f"{kept}Added\nMerged\n")
    repo.commit("Merge")
    repo.write("AGENTS.md", f"New\n{kept}Added\nMerged\n".replace("\n", "\r\n"))
    found = [writers(repo, "AGENTS.md", [line]) for line in (1, 2, 7, 8)]
    assert found == [set(), {first}, {added}, {head(repo)}]


def test_the_listing_is_that_of_git_in_a_work_tree_with_every_kind_of_change(repo):
    for name in ("kept", "by hand", "by git", "forgotten", "ignored", "in conflict"):
        repo.write(name, name)
    repo.commit("Start")
    repo.git("checkout", "-b", "side")
    repo.write("in conflict", "theirs")
    repo.commit("Theirs")
    repo.git("checkout", "-")
    repo.git("rm", "in conflict")
    repo.commit("Ours")
    repo.git("read-tree", "-m", "-u", "HEAD^", "HEAD", "side")
    repo.write("in conflict", "both")
    (repo.path / "by hand").unlink()
    repo.git("rm", "by git")
    repo.git("rm", "--cached", "forgotten", "ignored")
    repo.write(".gitignore", "ignored\n")
    repo.write("new/file", "")
    ctx = Context(repo.path)
    assert worktree.files(ctx) == ctx.git.files()
    assert {"forgotten", "in conflict", "new/file"} <= set(worktree.files(ctx))


def test_files_are_read_from_a_sparse_checkout_but_not_through_a_link_that_leaves_it(
    repo, tmp_path_factory
):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "secret").write_text("secret")
    contents = {"far/a": b"a", "near/large": b"x" * 100_000, "far/b": b"b"}
    for name, content in contents.items():
        repo.write(name, content.decode())
    repo.commit("Start")
    repo.git("sparse-checkout", "set", "near")
    (repo.path / "link").symlink_to(outside)
    read = worktree.read_each(Context(repo.path), [*contents, "link/secret"])
    assert list(read) == [*contents.values(), b""]


def test_the_sieve_lets_through_just_what_a_plain_search_finds(monkeypatch):
    monkeypatch.setattr(search, "_BYTES_WORTH_A_SIEVE", 0)
    monkeypatch.setattr(search, "_BYTES_SIEVED_AT_ONCE", 20)
    files = {"a": b"JobRunner()", "b": b"// Job", "c": b"\xff\xe9Mailer", "d": b"Job", "e": b"Job"}
    names = search.NameSearch({b"Job", b"Mailer", b"Runner"}, code.uses)
    names.read(files, files.values())
    assert (names.found_in, names.wanted) == ({b"Mailer": "c", b"Job": "d"}, {b"Runner"})
