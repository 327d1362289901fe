"""The manual runs as written, lists every command, and its links lead somewhere."""

import contextlib
import re
import subprocess
from functools import partial

import pytest

from akinator.cli.commands import PANELS, commands_in
from akinator.formats import failures, knowledge, rules
from akinator.formats.reading import Reading
from tests.pages import blocks, run_page
from tests.repo import PROJECT

PAGES = sorted([PROJECT / "README.md", PROJECT / "CHANGELOG.md", *(PROJECT / "docs").glob("*.md")])


@pytest.mark.manual
def test_the_tutorial_runs_as_written(tmp_path):
    run_page("docs/tutorial.md", tmp_path)


@pytest.mark.manual
def test_the_readme_shows_real_output(tmp_path):
    subprocess.run(["sh", PROJECT / "docs/examples/small-repository.sh"], cwd=tmp_path, check=True)
    run_page("README.md", tmp_path)


@pytest.mark.parametrize("guide", ["docs/engineer.md", "docs/reviewer.md"])
@pytest.mark.manual
def test_a_guide_runs_as_written(guide, tmp_path):
    subprocess.run(["sh", PROJECT / "docs/examples/shop.sh"], cwd=tmp_path, check=True)
    run_page(guide, tmp_path)


def test_the_api_example_runs(repo, capsys):
    with contextlib.chdir(repo.path):
        exec(blocks("docs/api.md", "python")[0], {})
    assert "no rule is called '99'" in capsys.readouterr().out


def test_every_command_is_in_the_reference():
    documented = re.findall(r"(?m)^### (.+)", (PROJECT / "docs/commands.md").read_text("utf-8"))
    assert documented == [name for panel in PANELS for name in commands_in(panel)]


@pytest.mark.parametrize(
    ("module", "parse"),
    [
        (rules, partial(rules.parse_own, source="ledger")),
        (failures, failures.parse),
        (knowledge, knowledge.parse),
    ],
)
def test_the_reference_has_each_field_that_a_parser_reads(module, parse):
    asked = set()

    class WatchedReading(Reading):
        def node(self, name):
            asked.add(name)
            return super().node(name)

    parse(WatchedReading("a.md", "---\nforbid: [text: sleep]\n---\n"))
    documented = re.findall(r"(?m)^:field (\w+):", module.__doc__)
    # Other tools' names for a scope are read only to warn of them.
    assert set(documented) == asked - set(rules.GLOB_FIELDS if module is rules else ())


def anchors_of(page):
    """Return the anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    prose = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            assert anchor in anchors_of(target)
    assert page.name == "README.md" or page.name in (PROJECT / "README.md").read_text("utf-8")
