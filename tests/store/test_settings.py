"""A setting that has no effect where it stands is named, and a guard still guards."""

import pytest

from tests.review.ledgers import codes

DEPLOY = ("decide", "Ship it", "--class", "deploy")


@pytest.mark.parametrize(
    ("settings", "line"),
    [
        ('[playbook]\nspec = "a.yaml"\nguarded = ["deploy"]\n', 3),
        ('guarded = ["delete"]\n[playbook]\nguarded = ["deploy"]\n', 3),
        ('[playbook]\ngaurded = ["deploy"]\n', 2),
        ('[vocabulary.kinds]\nguarded = ["deploy"]\n', 2),
        ('[settings]\nguarded = "deploy"\n', 2),
        ('[tool.akinator]\nguarded = ["Deploy"]\n', 2),
        ('# gaurded\ngaurded = ["deploy"]\n', 2),
        ('guarded_classes = ["deploy"]\n', 1),
        ('[guard]\nclasses = ["deploy"]\n', 1),
    ],
)
def test_a_misplaced_guard_guards_and_is_reported(repo, settings, line):
    repo.write("akinator.toml", settings)
    assert "deploy" in repo.refused(*DEPLOY)
    lines = [found["line"] for found in repo.json("check") if "`guarded`" in found["message"]]
    assert lines == [line]


@pytest.mark.parametrize(
    "settings",
    ['guarded = ["delete"]\n', '[vocabulary.kinds]\nguard = ["deploy"]\nadr = ["note"]\n'],
)
def test_sound_settings_guard_only_what_they_name(repo, settings):
    repo.write("akinator.toml", settings)
    repo.ok(*DEPLOY)
    assert codes(repo) == []


def test_a_setting_given_twice_is_refused(repo):
    repo.write("akinator.toml", 'guarded = ["deploy"]\nGuarded = []\n')
    assert "`guarded` is given twice" in repo.refused(*DEPLOY)


def test_settings_behind_a_broken_link_are_refused(repo):
    (repo.path / "akinator.toml").symlink_to("gone.toml")
    assert "broken link" in repo.refused(*DEPLOY)


def test_settings_outside_a_sparse_checkout_still_guard(repo):
    repo.write("akinator.toml", 'guarded = ["deploy"]\n')
    repo.write("src/a.py", "")
    repo.commit()
    repo.git("sparse-checkout", "set", "--no-cone", "/src/")
    assert not (repo.path / "akinator.toml").exists()
    assert "deploy" in repo.refused(*DEPLOY)
