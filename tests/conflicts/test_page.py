"""docs/conflicts.md does what it says."""

import re

import pytest

from tests.conflicts.pairs import clash
from tests.conflicts.rule_files import NEVER, pairs, rule
from tests.pages import blocks, run_page
from tests.repo import PROJECT

PAGE = "docs/conflicts.md"


@pytest.mark.manual
def test_the_console_examples_run_as_written(repo):
    run_page(PAGE, repo.path)


def test_each_pair_in_the_table_of_kinds_is_a_conflict_of_that_kind():
    section = (PROJECT / PAGE).read_text("utf-8").partition("## What it finds")[2]
    rows = re.findall(r"(?m)^\| `(\w+)` \| ([^|{]+) \| ([^|]+) \|$", section)
    assert len(rows) == 8
    for kind, one, other in rows:
        text, _, heading = other.partition(", under the heading ")
        found = clash(one, (text, heading.strip('"')))
        assert (found.kind, found.certain) == (kind, True), one


def test_the_vocabulary_example_is_read(repo):
    [vocabulary] = blocks(PAGE, "toml")
    repo.write("akinator.toml", vocabulary)
    rule(repo, 1, "Use foomq.")
    rule(repo, 2, "Use barmq.")
    assert pairs(repo) == [("01", "02")]


def test_the_stated_claims_are_compared_with_each_other_and_not_with_prose(repo):
    [claims] = blocks(PAGE, "yaml")
    rule(repo, 1, "Sign commits.", front=claims)
    rule(repo, 2, NEVER, front="claims:\n  - {subject: queue, is: sqs, when: tests}\n")
    assert [match["kind"] for match in repo.json("conflicts")] == ["stated"]
