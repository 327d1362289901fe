import shlex

from tests.conflicts.rule_files import ALWAYS, NEVER, rule

HEADING = "Rules that contradict each other"


def test_a_conflict_is_listed_until_its_command_is_pasted(repo):
    rule(repo, 1, ALWAYS)
    rule(repo, 2, NEVER)
    listed = repo.ok("orient")
    assert f"{HEADING} (1)" in listed
    assert "in rules/01-rule.md:5 and rules/02-rule.md:5" in listed
    repo.ok(*shlex.split(listed.splitlines()[-1].replace("<reason>", "Never together"))[1:])
    assert HEADING not in repo.ok("orient")


def test_repeats_of_a_disagreement_are_one_item(repo):
    rule(repo, 1, ALWAYS)
    rule(repo, 2, NEVER)
    rule(repo, 3, NEVER)
    listed = repo.ok("orient")
    assert f"{HEADING} (1)" in listed
    assert "and 1 more pair" in listed


def test_rules_for_different_files_need_no_attention(repo):
    rule(repo, 1, ALWAYS, scope="api/**\n")
    rule(repo, 2, NEVER, scope="web/**\n")
    assert repo.ok("orient") == "Nothing needs attention."
