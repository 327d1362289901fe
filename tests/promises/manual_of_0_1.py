"""A script that follows version 0.1's manual still works, apart from what the changelog names.

Both versions run the same steps, and today's must give every exit code and value that 0.1's does.
"""

import inspect
import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from akinator import Ledger
from tests.promises.differences import as_data, differences
from tests.promises.releases import TODAY
from tests.repo import Repo

HERE = Path(__file__).parent
SCRIPT = (HERE / "script.txt").read_text("utf-8")


class Change(NamedTuple):
    """Regexes for the steps and fields that differ, and the changelog's words for that."""

    step: str
    field: str
    words: str


CHANGES = [
    Change("search", ".*", "`partial`"),
    Change("start|briefing", r"\.omitted", "`omitted`"),
    Change("log --type observation", r"\.result", "`outcome --exec`"),
    Change("show", r"\.mandates\[\]\[\]", "`mandates`"),
    Change("orient|dashboard.data", r"\.other\[\]|\.totals\.", "`orient` lists conflicts"),
    Change("export (--check )?--json", r"\.drift", "`akinator export`"),
    Change("playbook run", r"\.audit", "by a hash"),
    Change("eval", "hash", "hashes"),
    Change("sarif", r"\.driver\.rules\[\]", "`stale-path`"),
    Change(r"\d+: init$", r"^\[\]", "init --hooks"),
]
# What no two runs share: measured times and memory, commit ids, and the names of log files.
UNSTEADY = re.compile(r"seconds|\.resources\.\w+\.(value|status)|\.commit$|\.trust\[\]\.file")
# The hook's plumbing, which the changelog withdraws.
GONE = re.compile("vetted_.*|loaded|staged")

# The pages that have `console` blocks, and the example in whose copy each is run.
EXAMPLE_BY_PAGE = {
    "README.md": "docs/examples/quota",
    "docs/checks.md": "docs/examples/quota",
    "docs/conflicts.md": "docs/examples/quota",
    "docs/effect.md": None,
    "docs/evaluation.md": ".",
    "docs/playbooks.md": "docs/examples/pumps",
    "docs/tutorial.md": None,
}


def unnamed_differences(old_results, new_results):
    """Return each difference that the changelog does not account for."""
    assert list(new_results) == list(old_results)
    return [
        f"{step}: {field} {how}"
        for step in old_results
        for field, how in differences(old_results[step], new_results[step])
        if not UNSTEADY.search(field) and not is_named(step, field)
    ]


def is_named(step, field):
    return any(
        re.search(change.step, step) and re.search(change.field, field) for change in CHANGES
    )


def for_a_script(results):
    """Return the exit code and the data of each step, without the words for people."""
    return {
        step: {"code": result["code"], "out": as_data(result["out"])}
        for step, result in results.items()
    }


@pytest.fixture
def run_in_both(old, tmp_path, monkeypatch):
    """Run a command under 0.1 and under today's code, each in its own copy of an example."""
    monkeypatch.setenv("EXAMPLES", str(old.folder / "docs/examples"))

    def run(command, example, stdin=""):
        for name, release in {"old": old, "new": TODAY}.items():
            repo = Repo.create(tmp_path / name / "repo")
            if example:
                no_package = shutil.ignore_patterns("akinator")
                shutil.copytree(
                    old.folder / example, repo.path, dirs_exist_ok=True, ignore=no_package
                )
            result = release.run(command, repo.path, stdin)
            assert result.code == 0, result.err
            yield result.out

    return run


def test_the_changelog_names_each_change():
    changelog = " ".join(TODAY.page("CHANGELOG.md").split())
    assert [change.words for change in CHANGES if change.words not in changelog] == []


def test_a_lost_field_or_another_value_is_a_difference():
    old = {"step": {"code": 0, "rows": [{"id": "rule/07", "count": 2, "text": "Some words"}]}}
    reworded = {"id": "rule/07", "count": 2, "text": "Other words", "added": 1}
    assert unnamed_differences(old, {"step": {"code": 0, "rows": [reworded]}}) == []
    broken = {"step": {"code": 1, "rows": [{"id": "rule/08", "text": "Some words"}]}}
    assert len(unnamed_differences(old, broken)) == 3


def test_every_page_with_a_console_block_is_run(old):
    pages = [path for path in old.folder.rglob("*.md") if "```console" in path.read_text("utf-8")]
    assert {page.relative_to(old.folder).as_posix() for page in pages} == set(EXAMPLE_BY_PAGE)


@pytest.mark.parametrize("page", EXAMPLE_BY_PAGE)
def test_the_console_blocks_give_the_same(old, run_in_both, page):
    console = "".join(re.findall(r"(?ms)^```console\n(.*?)^```$", old.page(page)))
    commands = re.findall(r"(?ms)^\$ (.*?[^\\])\n", console)
    script = "".join(f'{command}\necho "@@ exit $?"\n' for command in commands)

    def results_in(output):
        printed = re.findall(r"(?s)(.*?)@@ exit (\d+)\n", output)
        return for_a_script(
            {
                f"{number}: {commands[number]}": {"code": int(code), "out": out}
                for number, (out, code) in enumerate(printed)
            }
        )

    before, after = map(results_in, run_in_both(["bash", "-c", script], EXAMPLE_BY_PAGE[page]))
    assert len(before) == len(commands)
    assert all(result["code"] in (0, 1, 2) for result in before.values())
    assert unnamed_differences(before, after) == []


def test_the_script_has_every_command_and_option_of_the_reference(old):
    sections = re.findall(r"(?ms)^### (.+?)\n(.*?)(?=^##|\Z)", old.page("docs/commands.md"))
    assert sections
    for command, section in sections:
        uses = re.findall(rf"(?m)^(?:\w+ = )?(?:--\w+ \S+ )?{command}(?: .*)?$", SCRIPT)
        assert uses, command
        options = set(re.findall(r"(?m)^\| `(--[\w-]+)", section))
        assert options <= set(" ".join(uses).split()), command


def test_every_command_and_option_gives_the_same(run_in_both):
    outputs = run_in_both(["python", HERE / "run_script.py"], "docs/examples/quota", SCRIPT)
    before, after = (for_a_script(json.loads(output)) for output in outputs)
    # A step that both versions refuse shows nothing, unless the script means it to be refused.
    refused = [step for step, result in before.items() if result["code"] == 2]
    assert refused == [step for step in before if step.endswith("# refused")]
    assert unnamed_differences(before, after) == []

    # The upgrade step for `search` gives back exactly the old hits.
    [search] = [step for step in before if 'search "row lock"' in step]
    whole_hits = [hit for hit in after[search]["out"] if not hit["partial"]]
    assert list(differences(before[search]["out"], whole_hits)) == []


def test_the_api_example_runs(old, run_in_both):
    [example] = re.findall(r"(?ms)^```python\n(.*?)^```$", old.page("docs/api.md"))
    before, after = run_in_both(["python", "-c", example], None)
    # It asserts the rest itself. The remedy that follows the cause no longer names a flag.
    assert before.startswith("no rule is called '99'")
    assert after.startswith("no rule is called '99'")


def documented_methods(release):
    """Return the parameters of each method that is not withdrawn, as the manual writes them."""
    rows = re.findall(r"(?m)^\| `(\w+)\((.*?)\) -> ", release.page("docs/api.md"))
    assert rows
    return {name: parameters for name, parameters in rows if not GONE.fullmatch(name)}


def test_every_method_keeps_its_parameters_and_their_defaults(old):
    for name, parameters in documented_methods(old).items():
        before = inspect.signature(eval(f"lambda self, {parameters}: None")).parameters
        after = inspect.signature(getattr(Ledger, name)).parameters
        for position, was in enumerate(before.values()):
            if GONE.fullmatch(was.name):
                continue
            assert was.name in after, (name, was)
            if was.kind != was.KEYWORD_ONLY:
                assert list(after)[position] == was.name, (name, was)
            # The default of `evaluate` now depends on a new parameter, and is the same without it.
            if was.default is not was.empty and (name, was.name) != ("evaluate", "context"):
                assert (after[was.name].default or None) == (was.default or None), (name, was)
        added = [after[parameter] for parameter in after.keys() - before.keys()]
        assert all(parameter.default is not parameter.empty for parameter in added), name


def test_every_method_gives_the_same(old, run_in_both):
    outputs = run_in_both(["python", HERE / "run_api.py"], "docs/examples/quota")
    before, after = map(json.loads, outputs)
    assert {step.split()[-1] for step in before} >= documented_methods(old).keys()
    assert unnamed_differences(before, after) == []
