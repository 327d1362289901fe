import pytest

from akinator.store.context import Context
from akinator.store.diffs import commit_diffs, work_tree_diffs

LONG = "".join(f"line {number}\n" for number in range(1, 21))
ODD_NAME = 'a b/"é"\t.txt'
SETTINGS = {
    "diff.noprefix": "true",
    "diff.external": "false",
    "diff.renames": "false",
    "diff.interHunkContext": "9",
    "diff.upper.textconv": "tr a-z A-Z <",
    "color.ui": "always",
    "log.showRoot": "false",
    "format.pretty": "oneline",
}


def lines_of(files):
    return {(file.old_path, file.path): (file.removed, file.added) for file in files}


@pytest.mark.parametrize("folder", [".", "sub"])
def test_a_change_gives_the_same_lines_committed_or_not_whatever_the_settings(repo, folder):
    for name, value in SETTINGS.items():
        repo.git("config", name, value)
    repo.write(".gitattributes", "*.txt diff=upper\n")
    repo.write(f"{folder}/old.txt", LONG)
    repo.write(f"{folder}/ends.txt", b"one\ntwo\n")
    repo.commit("First")
    root = repo.path / folder
    (root / "old.txt").unlink()
    repo.write(f"{folder}/new.txt", LONG.replace("line 3\n", "++ b/x\n"))
    repo.write(f"{folder}/ends.txt", b"one\r\ntwo\r\nthree\r\n")
    repo.write(f"{folder}/{ODD_NAME}", b"\xef\xbb\xbfdiff --git a b\n@@ -1 +1 @@")
    repo.write(f"{folder}/image.png", b"\0\1\n")
    (root / "link").symlink_to("new.txt")
    expected = {
        ("old.txt", "new.txt"): ([(3, "line 3")], [(3, "++ b/x")]),
        ("ends.txt", "ends.txt"): ([], [(3, "three")]),
        (ODD_NAME, ODD_NAME): ([], [(1, "diff --git a b"), (2, "@@ -1 +1 @@")]),
        ("image.png", "image.png"): ([], []),
        ("link", "link"): ([], []),
    }
    ctx = Context(root)
    status = repo.git("status", "--porcelain")

    assert lines_of(work_tree_diffs(ctx, repo.git("rev-parse", "HEAD"))) == expected
    assert repo.git("status", "--porcelain") == status

    repo.commit("Second")
    second, first = commit_diffs(ctx, "HEAD")
    assert (second.subject, lines_of(second.files())) == ("Second", expected)
    assert {file.is_new for file in first.files()} == {True}


def test_an_attribute_does_not_hide_the_lines_of_a_text_file(repo):
    repo.write(".gitattributes", "*.js -diff\n")
    repo.commit()
    repo.write("app.js", "run()\n")

    [file] = work_tree_diffs(Context(repo.path), repo.git("rev-parse", "HEAD"))

    assert file.added == [(1, "run()")]


def test_a_file_whose_old_content_git_lacks_does_not_hide_the_rest(repo):
    repo.write("large.txt", LONG)
    repo.commit()
    blob = repo.git("rev-parse", "HEAD:large.txt")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    (repo.path / "large.txt").unlink()
    repo.write("app.js", "run()\n")

    [file] = work_tree_diffs(Context(repo.path), repo.git("rev-parse", "HEAD"))

    assert file.path == "app.js"
