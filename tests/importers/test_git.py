import json

import pytest

from tests.ledgers import errors, rule
from tests.repo import Repo

CACHE = "numbers = read_through_cache(account)\n"


def change(repo, message, file="src/quota.py", text=None):
    """Commit a change to one file, and return the commit's id."""
    repo.write(file, message if text is None else text)
    repo.commit(message)
    return repo.git("rev-parse", "HEAD")


def reverted(repo, reason="It served stale quotas to paying users."):
    """Commit a change and its revert, and return both ids."""
    change(repo, "Start", text="import os\n")
    cause = change(repo, "Cache quotas (#7)", text=f"import os\n{CACHE}")
    message = f'Revert "Cache quotas (#7)"\n\nThis reverts commit {cause}.\n\n{reason}'
    return cause, change(repo, message, text="import os\n")


def imported(repo, *options):
    return repo.json("import", "git", *options)["failures"]


def clone_of(repo, folder, *options):
    repo.git("clone", "-q", "--template=", *options, repo.path.as_uri(), folder)
    return Repo(folder)


def test_a_revert_becomes_a_failure_once(repo):
    cause, fix = reverted(repo, "It served stale quotas.\n\nSigned-off-by: A <a@example.com>")
    date = repo.git("log", "-1", "--format=%as")
    before = repo.files()
    [planned] = imported(repo, "--dry-run")
    assert repo.files() == before

    [failure] = imported(repo)
    assert failure == planned
    assert failure["id"] == f"failure/cache-quotas-7-{fix[:8]}"
    record = repo.json("show", fix[:7])["record"]
    assert record["symptom"] == "It served stale quotas."
    assert record["commits"] == {"cause": cause, "fix": fix}
    assert (record["date"], record["paths"]) == (date, ["src/quota.py"])
    assert not failure["came_back"]

    written = repo.files()
    assert "0 new failures from 3 commits. The ledger had 1" in repo.run("import", "git").err
    assert repo.files() == written


def test_a_cause_is_found_by_each_of_its_names_also_before_since(repo):
    cause = change(repo, "Cache quotas (#7)")
    change(repo, "Tidy up")
    for message in (
        f"Lock the cache\n\nFixes: {cause[:10]} (Cache quotas)",
        "Expire the cache\n\nA regression from #7.",
        "revert: Cache quotas\n\nIt broke billing.",
        'Revert "Cache quotas" (#9)\n\nThis reverts commit 0123456789.\n\nIt broke a job.',
        f'Jobs\n\n* Tidy\n\n* Revert "Cache quotas"\n\nThis reverts commit {cause}.\n\nIt crashed.',
    ):
        change(repo, message)
    change(repo, "Clear the cache\n\nA regression from #8.")
    change(repo, "Size the cache\n\nFixes: 1234567")
    causes = [failure["commits"]["cause"] for failure in imported(repo, "--since", "HEAD~7")]
    assert causes == [cause] * 5 + [""]
    assert "no commit 'nowhere'" in repo.refused("import", "git", "--since", "nowhere")


def test_two_branches_import_and_merge_without_a_repeat(repo):
    reverted(repo)
    repo.git("branch", "other")
    for branch, day in (("other", "2027-01-01"), ("main", "2027-02-02")):
        repo.git("checkout", "-q", branch)
        repo.ok("--now", day, "import", "git")
        repo.commit(f"Import on {branch}")
    repo.git("merge", "-q", "--no-edit", "other")
    assert [row["count"] for row in repo.json("failure", "list")] == [1]


def test_branches_on_either_side_of_a_reland_merge(repo):
    reverted(repo)
    repo.git("branch", "other")
    change(repo, "Make reads faster", text=CACHE)
    for branch, is_back in (("other", False), ("main", True)):
        repo.git("checkout", "-q", branch)
        assert [failure["came_back"] for failure in imported(repo)] == [is_back]
        repo.commit(f"Import on {branch}")
    repo.git("merge", "-q", "--no-edit", "other")
    assert repo.json("show", "cache-quotas")["record"]["came_back"]
    assert errors(repo) == []


def test_a_dismissed_failure_keeps_its_text_and_is_not_imported_again(repo):
    reverted(repo)
    [failure] = imported(repo)
    text = repo.read(failure["file"])
    repo.ok("failure", "dismiss", "cache-quotas")
    assert repo.read(failure["file"].replace(".md", ".dismissed")) == text
    assert imported(repo) == []
    assert repo.json("failure", "list") == []


def test_a_failure_that_is_cited_or_was_typed_is_not_dismissed(repo):
    reverted(repo)
    imported(repo)
    repo.ok("rule", "add", "Never cache", "--from", "cache-quotas")
    assert "rule/01 names" in repo.refused("failure", "dismiss", "cache-quotas")
    repo.ok("failure", "add", "Slow start", "--symptom", "It took a minute")
    assert "not imported" in repo.refused("failure", "dismiss", "slow-start")


def test_what_names_no_fault_is_left_out_and_counted(repo):
    cause = change(repo, "Cache quotas")
    faultless = [
        change(repo, message)
        for message in (
            f"Fix a bug caused by {cause[:9]}",
            f"Fix a typo in a comment\n\nFixes: {cause}",
            'Revert "Release 1.2.0"\n\nThe upload failed.',
            'Revert "Cache quotas"\n\nIt was causing some bugs.',
            'Revert "Cache quotas"',
        )
    ]
    change(repo, f"Merge pull request #9 from a/b\n\nFix a typo in the key\n\nFixes: {cause}")
    assert "Left out 5 commits" in repo.run("import", "git", "--dry-run").err
    result = repo.json("import", "git")
    assert result["left_out"] == faultless
    [failure] = result["failures"]
    assert failure["title"] == "Fix a typo in the key"
    assert failure["trigger"].endswith(": Cache quotas")


def test_a_fix_that_was_squashed_since_is_not_added_again(repo):
    cause = change(repo, "Cache quotas")
    change(repo, f"Lock the cache\n\nRegression from {cause}")
    assert len(imported(repo)) == 1
    repo.git("commit", "-q", "--amend", "-m", f"Lock the cache (#8)\n\nRegression from {cause}")
    assert imported(repo) == []


@pytest.mark.parametrize(
    ("message", "text", "is_back"),
    [
        ('Reapply "Cache quotas (#7)"', "written_anew()\n", True),
        ('Revert "Undo"\n\nThis reverts commit {fix}.', "written_anew()\n", False),
        ('Revert "Revert "Cache quotas""\n\nThis reverts commit {fix}.', "written_anew()\n", True),
        ("Make reads faster", CACHE, True),
    ],
)
def test_a_change_that_comes_back_is_marked(repo, message, text, is_back):
    _, fix = reverted(repo)
    imported(repo)
    change(repo, message.format(fix=fix), text=text)
    again = repo.json("import", "git", "--since", "HEAD~1")
    assert (again["failures"], len(again["marked"])) == ([], is_back)
    assert [row["came_back"] for row in repo.json("failure", "list")] == [is_back]


def test_imports_flood_nothing(repo):
    cause = change(repo, "Cache quotas")
    for number in range(3):
        fix = change(repo, f"Lock cache {number}\n\nRegression from {cause}")
    before = repo.json("orient")
    assert len(imported(repo)) == 3
    assert repo.json("orient") == before
    assert errors(repo) == []
    repo.ok("rule", "add", "Lock every cache", "--from", fix[:8])
    assert len(repo.json("graph")["nodes"]) == 2
    assert "And 2 imported failures tied to no rule" in repo.ok("graph")


def test_odd_messages_stay_text_and_lose_their_secrets(repo):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
    cause = change(repo, "Start")
    title = "Fix *all* <b>of</b> [it]: \x1b[31m #"
    body = f"---\n## Fix\nSent {token}\n```\n" + "Some filler.\n" * 400
    change(repo, f"{title}\n\n{body}\nRegression from {cause}", file='a: "b", [c].py', text="x")
    result = repo.run("import", "git")
    assert "Redacted" in result.err
    assert "\x1b" not in result.out
    [row] = repo.json("failure", "list")
    assert (row["title"], row["paths"]) == (title, ['a: "b", [c].py'])
    text = repo.read(row["file"])
    assert f"Regression from {cause}" in text
    assert "Sent [" in text
    assert token not in text
    assert len(text) < 3000


def test_a_shallow_clone_writes_only_what_a_full_one_would(repo, tmp_path):
    cause, _ = reverted(repo)
    change(repo, f"Expire the cache\n\nRegression from {cause[:9]}", file="other.py")
    shallow = clone_of(repo, tmp_path / "shallow", "--depth=2")
    result = shallow.json("import", "git")
    assert result["failures"] == []
    assert "2 statements" in result["notes"][0]
    shallow.git("fetch", "-q", "--unshallow")
    assert imported(shallow) == imported(repo)


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing(repo, tmp_path, left_out):
    reverted(repo)
    change(repo, "Move on")
    repo.git("config", "uploadpack.allowFilter", "true")
    partial = clone_of(repo, tmp_path / "partial", f"--filter={left_out}")
    objects = partial.git("count-objects", "-v")
    result = partial.run("import", "git", "--json")
    assert partial.git("count-objects", "-v") == objects
    if left_out == "blob:none":
        assert json.loads(result.out)["failures"] == imported(repo)
    else:
        assert "git fetch --refetch" in result.err


def test_a_ledger_in_a_subfolder_takes_its_own_commits(repo):
    cause = change(repo, "Start", file="api/main.py")
    change(repo, f"Mend the site\n\nFixes: {cause}", file="site/page.js")
    change(repo, f"Mend the API\n\nFixes: {cause}", file="api/main.py")
    [failure] = repo.json("--root", "api", "import", "git")["failures"]
    assert (failure["title"], failure["paths"]) == ("Mend the API", ["main.py"])


def test_what_cannot_be_imported_is_said(repo):
    assert imported(repo) == []
    reverted(repo)
    assert "a worker may not" in repo.refused("--as", "worker", "import", "git")
    repo.write(".gitignore", "cache-*\n")
    result = repo.json("import", "git")
    assert result["failures"] == []
    assert "git would ignore" in result["notes"][0]


def test_add_takes_what_git_knows_from_a_commit(repo):
    cause, fix = reverted(repo)
    rule(repo, "01", "scope: [src/**]")
    rule(repo, "02", "scope: [docs/**]")
    result = repo.run("failure", "add", "Stale quotas", "--commit", "HEAD")
    assert "Suspects, since they govern its paths: rule/01. " in result.err
    record = repo.json("show", "stale-quotas")["record"]
    assert record["commits"] == {"cause": cause, "fix": fix}
    assert record["symptom"] == "It served stale quotas to paying users."
    assert repo.ok("failure", "add", "--commit", fix[:8]) == "failure/stale-quotas"
    assert imported(repo) == []
    [row] = repo.json("failure", "list")
    assert (row["count"], row["caused_by"]) == (1, [])
    assert "no commit 'abcdef1'" in repo.refused("failure", "add", "--commit", "abcdef1")


def test_add_gives_a_known_failure_its_commit(repo):
    known = repo.ok("failure", "add", "Stale quotas", "--symptom", "Old numbers")
    _, fix = reverted(repo, reason="")
    assert repo.ok("failure", "add", "Stale quotas", "--commit", fix) == known
    assert repo.json("show", known)["record"]["commits"]["fix"] == fix


def test_two_records_of_one_commit_merge_into_one_occurrence(repo):
    reverted(repo)
    [failure] = imported(repo)
    added = repo.run("failure", "add", "Old numbers", "--commit", "HEAD")
    assert f"alike to {failure['id']}" in added.err
    repo.ok("failure", "merge", "old-numbers", failure["id"])
    assert imported(repo) == []
    assert [row["count"] for row in repo.json("failure", "list")] == [1]


def test_a_fix_that_another_request_made_is_not_this_commits(repo):
    change(repo, "Cache quotas (#7)")
    told = "PR #8 fixes a regression introduced by PR #7."
    change(repo, f"Expire the cache (#8)\n\n{told}")
    change(repo, f"Reword the notes (#9)\n\n{told}")
    assert [failure["title"] for failure in imported(repo)] == ["Expire the cache (#8)"]


def test_a_wrapped_task_or_quotation_is_left_out_whole(repo):
    reverted(
        repo,
        "- [ ] Run the nightly backfill on the staging cluster and confirm that\n"
        "nothing is refused\n\n"
        "> Low risk: this only takes out the cache, and so it changes how the\n"
        "quotas are read.\n"
        "> Why?\n"
        "It served stale quotas.",
    )
    assert [failure["quote"] for failure in imported(repo)] == ["It served stale quotas."]
