import random

from akinator import Ledger
from akinator.conflicts import finder, vicinity
from akinator.conflicts.grammar.parse import Parser
from tests.conflicts.rule_files import ALWAYS, NEVER, dismiss, pairs, rule

FORMS = [
    "Always encrypt {}.",
    "Never encrypt {}.",
    "Never encrypt {} in Python files.",
    "Avoid encrypting old {} during imports.",
]
THINGS = ["invoices", "refunds"]
SCOPES = ["a/**", "a/b/**", "a/b/c.py", "ab/**", "c/**", "{c,d}/*.py", "d", "e/**", "**/*.md"]


def test_since_reports_only_what_is_new(clash):
    rule(clash, 3, "Always sign releases.", scope="a/**")
    rule(clash, 4, "Never sign releases.", scope="b/**")
    clash.commit()
    clash.git("mv", "rules/02-rule.md", "rules/12-moved.md")
    rule(clash, 1, "Sign commits.", ALWAYS, scope="src/quota/**")
    assert clash.ok("conflicts", "--since", "main").startswith("No conflicts new since main")
    rule(clash, 4, "Never sign releases.")
    rule(clash, 5, NEVER)
    assert pairs(clash, "--since", "main") == [("01", "05"), ("03", "04")]
    assert "nowhere" in clash.refused("conflicts", "--since", "nowhere")


def test_a_conflict_whose_dismissal_lapsed_is_new(clash):
    dismiss(clash)
    clash.commit()
    rule(clash, 1, ALWAYS, scope="src/**")
    assert pairs(clash, "--since", "HEAD") == [("01", "02")]


def test_searching_only_near_a_change_finds_what_searching_everything_does(repo, monkeypatch):
    rng = random.Random(3)

    def write_rules(numbers):
        for number in numbers:
            mandates = [rng.choice(FORMS).format(rng.choice(THINGS)) for _ in range(2)]
            rule(repo, number, *mandates, scope=rng.choice(SCOPES))

    def report():
        with Ledger(repo.path) as ledger:
            return ledger.conflicts(since="HEAD", possible=100)

    write_rules(range(1, 25))
    one, other = pairs(repo)[0]
    repo.ok("conflicts", "dismiss", one, other, "--why", "Meant")
    repo.commit()
    for changed in ([], [3], [9, 30, 31]):
        write_rules(changed)
        of_everything = report()
        with monkeypatch.context() as patch:
            patch.setattr(vicinity, "_WORTH_LEAVING_OUT", 0)
            assert report() == of_everything
    assert of_everything.conflicts
    assert of_everything.dismissed


def test_a_review_parses_no_rule_whose_scope_is_elsewhere(clash, monkeypatch):
    monkeypatch.setattr(vicinity, "_WORTH_LEAVING_OUT", 0)
    rule(clash, 3, "Always sign releases.", scope="a/**")
    rule(clash, 4, "Always sign tags.", scope="b/**")
    clash.commit()
    rule(clash, 5, "Never sign releases.", scope="a/deep/**")
    parsed = set()
    claims = Parser.claims

    def noting_claims(parser, text, *more, **options):
        parsed.add(text)
        return claims(parser, text, *more, **options)

    monkeypatch.setattr(Parser, "claims", noting_claims)
    [conflict] = clash.json("review", "HEAD")["conflicts"]
    assert conflict["rules"] == ["rule/03", "rule/05"]
    assert "Always sign tags." not in parsed


def test_a_conflict_that_only_a_review_names_can_be_dismissed(repo, monkeypatch):
    monkeypatch.setattr(vicinity, "_WORTH_LEAVING_OUT", 0)
    # Stands for a ledger so large that the search of all its rules passes this pair over.
    monkeypatch.setattr(finder, "_clashing_pairs", lambda *arguments: [])
    rule(repo, 1, ALWAYS)
    repo.commit()
    rule(repo, 2, NEVER)
    assert pairs(repo, "--since", "HEAD") == [("01", "02")]
    repo.ok("conflicts", "dismiss", "01", "02", "--why", "Meant")
    assert pairs(repo, "--since", "HEAD") == []
