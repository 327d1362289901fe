import contextlib

import pytest

from tests.pages import blocks, run_page


@pytest.mark.manual
def test_the_supervisors_guide_runs_as_written(tmp_path):
    run_page("docs/supervisor.md", tmp_path)


@pytest.mark.manual
def test_the_page_on_lessons_runs_as_written(repo):
    run_page("docs/lessons.md", repo.path)


@pytest.mark.manual
def test_the_page_on_effects_runs_as_written(repo):
    run_page("docs/effect.md", repo.path)


def test_the_trial_on_the_page_reaches_its_verdict(repo, capsys):
    with contextlib.chdir(repo.path):
        exec(blocks("docs/effect.md", "python")[0], {})
    assert capsys.readouterr().out == "helps\n"
