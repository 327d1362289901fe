import pytest

from tests.ledgers import errors, failure, ids, rule, statuses
from tests.repo import steady


@pytest.fixture
def scarred(repo, monkeypatch):
    monkeypatch.setenv("AKINATOR_NOW", "2027-01-02")
    rule(repo, "04-retry", f"caused: {failure(repo, 'retry-storm')}", "Retry every quota write.")
    repo.write(
        "rules/07-single-writer.md",
        """
        ---
        scope: src/quota/**
        supersedes: 04
        introduced_by: lost-updates
        ---
        # Single writer

        ## Purpose

        Two writers must not lose each other's updates.

        ## Mandatory rules

        1. Route every quota write
           through the function
           that locks the row.

        ```
        ## Enforcement
        ```

        2. Never write to the table directly.
        """,
    )
    failure(repo, "lost-updates")
    repo.write(
        "failures/backfill-blocked.md",
        """
        # Backfill blocked

        Found on a Sunday.

        ## Symptom

        8 hours, then a timeout.

        ## Root Cause

        - A lock a row
        - Ten million rows

        ## Cost

        A day of stale quotas.
        """,
    )
    repo.ok("caused", "07", "backfill")
    return repo


def test_the_brief_holds_both_sides(scarred, snapshot):
    scarred.ok("decide", "Lock in the importer too", "--on", "07")
    scarred.ok("correct", scarred.ok("decide", "A mistake", "--on", "07"), "--why", "Wrong")
    scarred.ok("knowledge", "add", "--statement", "Locks are slow", "--evidence", "07", "--accept")
    assert steady(scarred.ok("evolve", "07")) == snapshot


def test_alone_it_lists_the_rules_in_force_that_await_it(scarred, snapshot):
    assert scarred.ok("evolve") == snapshot


def test_a_draft_carries_the_constraints_and_binds_no_one(scarred, snapshot):
    assert (
        scarred.ok("evolve", "07", "--draft") == scarred.ok("evolve", "07", "--draft") == "rule/08"
    )
    assert scarred.read("rules/08-single-writer-revised.md") == snapshot
    assert ids(scarred.json("rule", "list")) == ["rule/07"]
    assert "akinator supersede 07 --by 08" in scarred.ok("evolve")
    scarred.ok("supersede", "07", "--by", "08")
    assert scarred.json("evolve") == []
    assert errors(scarred) == []


def test_keep_holds_until_another_failure_or_a_correction(scarred):
    kept = scarred.ok("evolve", "07", "--keep", "--why", "Backfills are rare")
    assert scarred.json("evolve") == []
    assert "Backfills are rare" in scarred.ok("evolve", "07")
    scarred.ok("caused", "07", failure(scarred, "deadlock"))
    [debt] = scarred.json("evolve")
    assert debt["text"].endswith("caused failure/deadlock")
    scarred.ok("correct", kept, "--why", "They are weekly")
    assert "backfill-blocked" in scarred.json("evolve")[0]["text"]


def test_two_rules_get_one_successor_that_keeps_each_prohibition(repo):
    repo.write(
        "rules/01-types.md", "---\nscope: web/**\n---\n# Types\n\n## Do NOT\n\n- Use `any`\n"
    )
    rule(repo, "02-lock", "scope: db/**")
    assert "#### Do NOT\n\n1. Use `any`" in repo.ok("evolve", "01", "02")
    repo.ok("supersede", "01", "02", "--by", repo.ok("evolve", "01", "02", "--draft"))
    [row] = repo.json("rule", "list")
    assert row["scope"] == ["web/**", "db/**"]
    assert row["mandates"] == ["Always take the row lock.", "Do NOT: Use `any`"]
    assert statuses(repo)["rule/01"] == "superseded"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["99"], "no rule"),
        (["--draft"], "name one rule"),
        (["04", "07", "09"], "name one rule"),
        (["04", "--draft"], "rule/07"),
        (["07", "--keep"], "the reason is empty"),
        (["07", "--keep", "--draft", "--why", "Both"], "--keep"),
        (["09", "--keep", "--why", "Fine"], "no failure"),
    ],
)
def test_refusals(scarred, arguments, cause):
    rule(scarred, "09-clean")
    assert cause in scarred.refused("evolve", *arguments)


def test_a_cycle_or_a_dangling_failure_does_not_stop_the_brief(repo):
    rule(repo, "01-a", "supersedes: 02\ncaused: gone")
    rule(repo, "02-b", "supersedes: 01")
    assert "failure/gone, which names no single failure" in repo.ok("evolve", "01")


def test_the_whole_story_on_files_that_were_written_by_hand(repo):
    repo.write(
        "rules/11-prove-checks.md",
        """
        # Rule 11 - Every check has a test that makes it fire

        ## Purpose

        A broken check and a clean tree **look the same**.

        ## Applies to

        - **In scope:** every check.

        ## Mandatory rules

        1. Each check has a test with a tree
           that breaks it.
        2. Never trust a run with no findings.
        """,
    )
    repo.write(
        "failures/quiet-check-0a1b2c3d4e5f.md",
        """
        ---
        kind: failure
        id: quiet-check-0a1b2c3d4e5f
        title: a check passed on a broken tree
        occurrences:
          - 2026-08-24 (self-report)
          - 2026-08-25 (self-report) - again, with a folder in front
          - 2026-08-26 (self-report)
        sources:
          - self-report
        ---

        # a check passed on a broken tree

        ## Symptom

        it exits 0

        ## Fix

        compare whole paths
        """,
    )
    repo.ok("rule", "set", "11", "--from", "failure/quiet-check")
    slow = ("Mutation tests doubled the CI time", "--symptom", "Slow")
    repo.ok("failure", "add", *slow, "--caused-by", "11")
    brief = repo.ok("evolve", "11")
    [row] = repo.json("rule", "list")
    assert len(row["mandates"]) == 2
    for part in (*row["mandates"], "seen 3 times", "compare whole paths", "doubled the CI time"):
        assert part in brief
