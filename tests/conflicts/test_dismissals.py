import pytest

from tests.conflicts.rule_files import ALWAYS, NEVER, dismiss, pairs, rule, suggested


def test_a_dismissal_is_a_decision_that_correct_withdraws(clash):
    clash.write("docs/adr/0007.md", "# Locks\n")
    decision = dismiss(clash, "2", "1", "--adr", "docs/adr/0007.md")
    record = clash.record(decision)
    assert (record["class"], record["refs"]) == ("dismissal", ["rule/02", "rule/01"])
    assert (record["why"], record["data"]["adr"]) == ("They never run together", "docs/adr/0007.md")
    assert "1 dismissed" in clash.ok("conflicts")
    assert dismiss(clash) == decision
    clash.ok("correct", decision, "--why", "They do")
    assert pairs(clash) == [("01", "02")]


@pytest.mark.parametrize(
    ("mandates", "scope", "lapses"),
    [
        (["Always acquire the row lock."], "src/quota/**", True),
        ([ALWAYS], "src/**", True),
        (["Sign commits.", ALWAYS], "src/quota/**", False),
    ],
)
def test_a_dismissal_lapses_when_its_mandate_or_scope_changes(clash, mandates, scope, lapses):
    dismiss(clash)
    rule(clash, 1, *mandates, scope=scope)
    assert bool(pairs(clash)) == lapses


def test_one_of_two_conflicts_between_two_rules_can_be_dismissed(clash):
    rule(clash, 1, ALWAYS, "Never pin dependencies.")
    assert len(pairs(clash)) == 2
    clash.ok(*suggested(clash, "dismiss"))
    assert len(pairs(clash)) == 1


def test_a_dismissed_pair_does_not_stand_for_the_others_in_a_large_group(repo):
    for number in range(20):
        rule(repo, number, (ALWAYS, NEVER)[number % 2])
    [pair] = [found for found in pairs(repo) if "18" in found]
    dismiss(repo, *pair)
    assert [found != pair for found in pairs(repo) if "18" in found] == [True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1", "3", "--why", "x"], "there is no conflict"),
        (["1", "9", "--why", "x"], "no rule is called"),
        (["1", "2", "--why", " "], "the reason is empty"),
        (["1", "2", "--why", "x", "--adr", "gone.md"], "there is no file"),
        (["1", "2", "--why", "x", "--match", "00000000"], "no match called"),
        (["1", "2", "--why", "x", "--as", "worker"], "a worker may not"),
    ],
)
def test_dismiss_refuses(clash, arguments, message):
    rule(clash, 3, "Sign commits.")
    assert message in clash.refused("conflicts", "dismiss", *arguments)


def test_orient_points_out_a_kind_of_match_dismissed_twice(clash):
    rule(clash, 3, "No row locks.")
    dismiss(clash)
    assert "dismissed 2 times" not in clash.ok("orient")
    dismiss(clash, "1", "3")
    assert 'dismissed 2 times: one requires "row lock"' in clash.ok("orient")


def test_a_dismissal_has_the_keys_that_version_0_1_stored(repo):
    rule(repo, 1, ALWAYS, scope="src/quota/**")
    rule(repo, 2, NEVER, scope="[docs/**, '**/*.py']")
    data = repo.record(dismiss(repo))["data"]
    assert data == {
        "matches": ["332f4756"],
        "kinds": {"6ba28f90": 'one requires "row lock" and the other forbids it'},
    }
