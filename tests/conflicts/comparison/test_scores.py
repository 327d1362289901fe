"""Every named score has an example, which fails if the score is moved across any threshold."""

import tomllib
from pathlib import Path

import pytest

from akinator.conflicts.comparison import scores
from akinator.conflicts.comparison.clash import CERTAIN, FIRM, FLAT, POSSIBLE
from akinator.conflicts.comparison.compare import strongest
from tests.conflicts.pairs import PARSER, claims, tier

CONFLICT_IN_MANUAL = 0.7
EXAMPLES = tomllib.loads(Path(__file__).with_name("score_examples.toml").read_text("utf-8"))


def score_of(pair):
    one, other = pair
    found = strongest(claims(one), claims(other), PARSER.words)
    return round(found.score, 3) if found else 0


def just_across(threshold, score):
    return threshold if score < threshold else threshold - 0.01


def test_every_score_has_an_example():
    # These depend on the file, so test_conflicts.py and test_prose.py have their examples.
    by_file = {"SET_ASIDE_BY_ITS_FILE", "HELD_BACK_IN_PROSE"}
    assert {name for name in vars(scores) if name.isupper()} == EXAMPLES.keys() | by_file


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_gets_its_score_and_depends_on_the_named_one(name, monkeypatch):
    pair = EXAMPLES[name]["pair"]
    expected = EXAMPLES[name]["score"]
    named = getattr(scores, name)
    assert score_of(pair) == expected
    assert (expected >= CERTAIN) == (named >= CONFLICT_IN_MANUAL)
    for threshold in (POSSIBLE, CERTAIN, FIRM, FLAT):
        monkeypatch.setattr(scores, name, just_across(threshold, named))
        assert score_of(pair) != expected


def test_a_firm_clash_is_the_weakest_that_survives_unrelated_headings():
    def under_headings(name):
        one, other = EXAMPLES[name]["pair"]
        return tier((one, "Billing"), (other, "Profiling"))

    assert under_headings("SAME_PRODUCT_VERSION") == "conflict"
    assert under_headings("MOST_FOR_BAN_WITH_ROOM") == "possible"
