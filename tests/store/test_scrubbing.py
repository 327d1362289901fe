import pytest

from tests.ledgers import TOKEN, errors, ids, log_files, logged, rule
from tests.store.trees import holders_of, outbox, throw_away, work_tree
from tests.survival.harness import answers, index_of

# Nothing marks it as a credential, so it is not redacted when it is written.
SECRET = "hunter2zq9"


def edit(files, secret=SECRET):
    for file in files:
        file.write_text(file.read_text().replace(secret, "[REDACTED]"))


def delete_line(files):
    for file in files:
        lines = file.read_text().splitlines(keepends=True)
        file.write_text("".join(line for line in lines if SECRET not in line))


def delete_file(files):
    for file in files:
        file.unlink()


def leak(repo):
    repo.ok("start", "job")
    outcome = repo.ok("outcome", "job", "--result", "failed", "--note", f"Tried {SECRET} twice")
    repo.ok("sync")
    answers(repo, ["search twice", "check"])
    return outcome


@pytest.mark.parametrize("take_out", [edit, delete_line, delete_file])
@pytest.mark.parametrize("is_committed", [True, False])
def test_a_correction_leaves_no_copy_and_nothing_writes_it_back(repo, take_out, is_committed):
    repo.commit()
    other = work_tree(repo, "other")
    outcome = leak(repo)
    other.ok("log")
    if is_committed:
        repo.commit()
    take_out(log_files(repo))
    repo.ok("correct", outcome, "--why", "Scrubbed a secret")
    assert holders_of(repo, SECRET) == []
    for tree in (repo, other):
        tree.ok("sync")
        assert holders_of(tree, SECRET) == []
    assert repo.json("log", "--type", "act")


def test_the_copy_of_the_past_and_an_index_that_saw_only_the_edit(repo):
    decision = repo.ok("decide", f"Log in with {SECRET}")
    repo.commit()
    edit(log_files(repo))
    repo.run("check", "--since", "HEAD")
    repo.ok("correct", decision, "--why", "Scrubbed a secret")
    assert holders_of(repo, SECRET) == []


def test_a_committed_deletion_is_enough_for_sync(repo):
    leak(repo)
    repo.commit()
    delete_line(log_files(repo))
    repo.commit()
    repo.ok("sync")
    assert holders_of(repo, SECRET) == []


def test_an_uncommitted_deletion_is_not_written_back_and_not_lost_either(repo):
    outcome = leak(repo)
    delete_line(log_files(repo))
    repo.ok("sync")
    repo.ok("decide", "Go on", "--refs", outcome)
    assert outcome not in logged(repo)
    assert outcome in ids(repo.json("log"))
    repo.ok("scrub", SECRET)
    assert holders_of(repo, SECRET) == []


def test_a_line_that_an_earlier_version_copied(repo):
    outcome = leak(repo)
    (repo.path / ".git/akinator/copies").unlink()
    repo.commit()
    delete_line(log_files(repo))
    repo.ok("correct", outcome, "--why", "Scrubbed a secret")
    assert holders_of(repo, SECRET) == []


def test_a_line_edited_in_the_outbox_itself(repo):
    seen = repo.ok("--as", "worker", "observe", f"Saw {SECRET}")
    repo.ok("log")
    edit(repo.files())
    repo.ok("correct", seen, "--why", "Scrubbed a secret")
    assert holders_of(repo, SECRET) == []


def test_an_ordinary_correction_keeps_the_record_and_the_index(repo):
    repo.commit()
    tree = work_tree(repo, "job")
    seen = tree.ok("--as", "worker", "observe", "Wrong")
    tree.ok("sync")
    repo.ok("log")
    with index_of(repo).open("rb"):
        inode = index_of(repo).stat().st_ino
        repo.ok("correct", seen, "--why", "It was not so")
        repo.ok("sync")
        assert index_of(repo).stat().st_ino == inode
    assert seen in logged(repo)
    assert len(outbox(repo)) == 1


def test_scrub_after_an_edit_of_markdown(repo):
    file = rule(repo, "01-login", mandate=f"Always log in with {SECRET}.")
    repo.commit()
    answers(repo, ["search log", "conflicts", "check --since HEAD"])
    edit([file])
    repo.ok("rule", "list")
    repo.ok("scrub", SECRET)
    assert holders_of(repo, SECRET) == []


def test_sync_is_enough_for_a_secret_that_check_reported(repo):
    file = rule(repo, "01-login", mandate=f"Always send {TOKEN}.")
    repo.run("check")
    edit([file], TOKEN)
    repo.ok("sync")
    assert holders_of(repo, TOKEN[4:]) == []


@pytest.mark.parametrize(("take_out", "surviving"), [(edit, 1), (delete_file, 0)])
def test_scrub_reaches_the_copy_of_a_workers_proposal(repo, take_out, surviving):
    repo.commit()
    tree = work_tree(repo, "job")
    tree.ok("--as", "worker", "knowledge", "add", "--statement", "Log in", "--how", SECRET)
    take_out(list(tree.path.glob("knowledge/*")))
    tree.ok("scrub", SECRET)
    throw_away(repo, tree)
    repo.ok("sync")
    assert len(repo.json("knowledge", "list")) == surviving
    assert holders_of(repo, SECRET) == []


def test_scrub_keeps_what_this_tree_merely_lacks(repo):
    repo.commit()
    tree = work_tree(repo, "job")
    tree.ok("--as", "worker", "failure", "add", "It broke", "--symptom", "Smoke")
    throw_away(repo, tree)
    repo.ok("scrub", SECRET)
    repo.ok("sync")
    assert len(repo.json("failure", "list")) == len(logged(repo)) == 1


def test_a_workers_failure_is_scrubbed_from_its_line_too(repo):
    repo.ok("--as", "worker", "failure", "add", "Boom", "--symptom", f"Used {SECRET} twice")
    edit(repo.path.glob("failures/*"))
    repo.ok("scrub", SECRET)
    repo.ok("sync")
    assert holders_of(repo, SECRET) == []
    assert [row["detail"] for row in repo.json("log")] == ["Boom: Used redacted twice"]


@pytest.mark.parametrize("is_committed", [True, False])
def test_scrub_after_the_whole_log_file_was_removed(repo, is_committed):
    leak(repo)
    if is_committed:
        repo.commit()
    delete_file(log_files(repo))
    repo.ok("scrub", SECRET)
    repo.ok("sync")
    assert holders_of(repo, SECRET) == []
    assert len(logged(repo)) == 2


@pytest.mark.parametrize("secret", [SECRET, 'Hunter"2\\Zq9', "Hünter 2 zq9"])
def test_a_secret_that_only_the_outbox_holds_is_scrubbed_from_texts_and_names(repo, secret):
    repo.commit()
    tree = work_tree(repo, "job")
    tree.ok("--as", "worker", "failure", "add", f"Login with {secret} fails", "--symptom", "Smoke")
    tree.ok("--as", "worker", "observe", f"Saw {secret.upper()}")
    throw_away(repo, tree)
    repo.ok("scrub", "-", stdin=f"{secret}\n")
    repo.ok("sync")
    assert holders_of(repo, "zq9") == list(repo.path.rglob("*zq9*")) == []
    assert [row["count"] for row in repo.json("failure", "list")] == [1]
    assert errors(repo) == []


def test_scrub_names_every_file_that_still_holds_the_secret_and_fails(repo):
    repo.commit()
    elsewhere = work_tree(repo, "job").write("notes.txt", SECRET)
    repo.ok("--as", "worker", "knowledge", "add", "--statement", f"Log in with {SECRET}")
    [lesson] = repo.path.glob("knowledge/*")
    edit([lesson])
    result = repo.run("scrub", SECRET)
    assert result.code == 1
    assert result.out.splitlines() == [f"knowledge/{lesson.name}", str(elsewhere)]
    elsewhere.unlink()
    renamed = lesson.rename(lesson.with_name("log-in.md"))
    repo.ok("scrub", SECRET)
    repo.ok("sync")
    assert list(repo.path.glob("knowledge/*")) == [renamed]
    assert holders_of(repo, SECRET) == []


def test_scrubbing_before_editing_neither_doubles_a_line_nor_loses_one(repo):
    leak(repo)
    assert repo.run("scrub", SECRET).code == 1
    repo.ok("sync")
    edit(log_files(repo))
    repo.ok("scrub", SECRET)
    repo.ok("sync")
    assert len(logged(repo)) == 2
    assert holders_of(repo, SECRET) == []


def test_a_short_text_is_refused(repo):
    leak(repo)
    assert "at least 6 characters" in repo.refused("scrub", "ed")
