import pytest

from tests.ledgers import errors, failure, logged, rule


def add(repo, title, *more):
    return repo.ok("failure", "add", title, "--symptom", "It went wrong", *more)


def counts(repo):
    return {row["id"]: row["count"] for row in repo.json("failure", "list")}


def test_add_writes_the_four_sections(repo, snapshot):
    added = add(
        repo,
        "Backfill blocked",
        "--trigger",
        "A big run",
        "--cause",
        "A lock a row",
        "--fix",
        "Batch it",
    )
    assert added == "failure/backfill-blocked"
    assert repo.read("failures/backfill-blocked.md") == snapshot


def test_the_same_title_is_an_occurrence_and_nothing_said_is_lost(repo):
    first = add(repo, "Backfill blocked")
    text = repo.read("failures/backfill-blocked.md")
    assert add(repo, "Backfill blocked", "--fix", "Batch it. " * 300) == first
    assert repo.read("failures/backfill-blocked.md") == text
    assert counts(repo) == {first: 2}
    assert max(record["detail"].count("Batch it.") for record in repo.json("log")) == 300


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("HTTP 404 in billing", "HTTP 500 in quota", False),
        ("HTTP 404 in billing", "HTTP 500 in billing", False),
        ("C++ build fails", "C build fails", False),
        ("ошибка один", "ошибка два", False),
        ("KeyError at quota.py:41", "KeyError at quota.py:97", True),
        (
            "Deploy of 9fceb02d timed out after 31s",
            "deploy of 1a2b3c4d timed out after 2m 5s",
            True,
        ),
    ],
)
def test_fingerprints(repo, one, other, is_same):
    assert (add(repo, one) == add(repo, other)) == is_same


def test_a_failure_that_is_kept_apart_names_the_one_that_is_alike(repo):
    first = add(repo, "Spike of 404s in billing")
    alike = repo.run("failure", "add", "Spike of 500s in billing", "--symptom", "Errors")
    assert alike.out.strip() != first
    assert f"alike to {first}," in alike.err
    assert "alike" not in repo.run("failure", "add", "Spike in quota", "--symptom", "Errors").err


def test_what_is_new_in_an_occurrence_is_named_and_can_be_found(repo):
    add(repo, "Backfill blocked", "--cause", "A lock a row")
    again = ("failure", "add", "Backfill blocked", "--symptom", "It went wrong")
    assert "What is new" not in repo.run(*again, "--cause", "A lock a row").err
    said = repo.run(*again, "--cause", "A lock a row", "--fix", "Use zebra batches").err
    assert "What is new (fix)" in said
    occurrence = said.split()[-1]
    assert "Fix: Use zebra batches" in repo.ok("show", occurrence)
    assert occurrence in repo.ok("search", "zebra")


def test_a_fingerprint_that_version_1_stored_merges_only_a_true_recurrence(repo):
    # Version 0.1 gave this fingerprint to every port.
    repo.write(
        "failures/refused.md",
        "---\nfingerprint: 208f8f7876a0\n---\n# Refused on localhost:5432 after 3s\n",
    )
    assert add(repo, "Refused on localhost:5432 after 9s") == "failure/refused"
    assert add(repo, "Refused on localhost:6379 after 3s") != "failure/refused"
    assert add(repo, "Refused on localhost:50000 after 3s") != "failure/refused"


def test_a_failure_is_still_known_by_the_title_that_it_had(repo):
    first = add(repo, "KeyError at quota.py:41")
    [file] = repo.path.glob("failures/*.md")
    file.write_text(file.read_text().replace("# KeyError at quota.py:41", "# Unknown tenants"))
    assert add(repo, "KeyError at quota.py:97") == first


def test_seen_goes_to_the_log_and_adds_to_what_the_file_lists(repo):
    file = repo.write(
        "failures/flaky-a1b2.md",
        "---\noccurrences:\n  - 2026-08-26 note: one\n  - 2026-08-27\n---\n",
    )
    before = file.read_bytes()
    repo.ok("failure", "seen", "flaky")
    repo.ok("failure", "seen", failure(repo, "plain"))
    assert counts(repo) == {"failure/flaky-a1b2": 3, "failure/plain": 2}
    assert file.read_bytes() == before
    assert {record["key"] for record in repo.json("log")} == {"failure/flaky-a1b2", "failure/plain"}


def test_a_corrected_occurrence_does_not_count(repo):
    repo.ok("failure", "seen", failure(repo, "plain"))
    repo.ok("correct", *logged(repo), "--why", "It was another one")
    assert counts(repo) == {"failure/plain": 1}


def test_a_prefix_must_be_unambiguous(repo):
    for name in ("lock", "lock-lost", "lock-held"):
        failure(repo, name)
    assert "ambiguous" in repo.refused("failure", "seen", "lock-")
    assert repo.ok("failure", "seen", "lock") == "failure/lock"


@pytest.mark.parametrize(
    "title", ["../../x", "README", "index", "404", "x: [a] #b", "!!!", "long " * 2000]
)
def test_any_title_gives_a_record_that_can_be_named(repo, title):
    added = add(repo, title)
    assert [(row["id"], row["title"]) for row in repo.json("failure", "list")] == [
        (added, title.strip())
    ]
    assert repo.ok("failure", "seen", added.removeprefix("failure/")) == added
    assert errors(repo) == []


def test_a_symptom_cannot_swallow_or_forge_a_section(repo):
    rule(repo, "07-lock")
    symptom = "## Fix\nForged\n```\nopen fence"
    repo.ok("failure", "add", "It broke", "--symptom", symptom, "--fix", "Batch it.")
    repo.ok("rule", "add", "Batch", "--from", "it-broke")
    assert repo.json("rule", "list")[1]["mandates"] == ["Batch"]
    assert "**Fix.** Batch it.\n" in repo.read("rules/08-batch.md")
    assert "\n## Fix" not in repo.read("rules/08-batch.md")


@pytest.mark.parametrize("option", ["--caused-by", "--problem"])
def test_an_unknown_link_leaves_no_failure(repo, option):
    assert "is called '99'" in repo.refused(
        "failure", "add", "It broke", "--symptom", "Smoke", option, "99"
    )


def test_list(repo, snapshot):
    rule(repo, "07-lock", f"introduced_by: {failure(repo, 'lost')}")
    add(
        repo,
        "Backfill blocked",
        "--caused-by",
        "07",
        "--problem",
        repo.ok("problem", "add", "Slow"),
    )
    repo.ok("failure", "seen", "backfill")
    assert repo.ok("failure", "list") == snapshot
    assert repo.json("failure", "list") == snapshot


def test_a_failure_without_a_symptom_is_told_both_ways_to_give_one(repo):
    error = repo.refused("failure", "add", "It broke")
    assert "needs a symptom" in error and "--symptom" in error and "--commit" in error
