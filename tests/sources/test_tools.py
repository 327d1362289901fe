"""Each tool's rule files govern what that tool attaches them to."""

import subprocess
import sys

import pytest

from akinator.formats.scope import globs
from tests.ledgers import ids
from tests.sources.reading import clean, read

FILES = {
    "claude": ".claude/rules/a.md",
    "cursor": ".cursor/rules/a.mdc",
    "copilot": ".github/instructions/a.instructions.md",
    "agents": "AGENTS.md",
    "ledger": "rules/01-a.md",
}
PATHS = ["a.py", "src/a.py", "web/src/a.py", "web/Makefile", "web/docs/a.txt"]


@pytest.mark.parametrize(
    ("kind", "fields", "governed"),
    [
        ("claude", 'paths: ["*.py"]', PATHS[:3]),
        ("claude", 'paths: "*.{py,js}"', PATHS[:3]),
        ("claude", 'paths: "{*.txt,src/*}"', ["src/a.py", "web/docs/a.txt"]),
        ("claude", "paths: [Makefile, docs/]", PATHS[3:]),
        ("claude", "paths: [docs]", PATHS[4:]),
        ("claude", 'paths: ["src/*.py"]', ["src/a.py"]),
        ("claude", 'paths: ["/*.py"]', ["a.py"]),
        ("copilot", 'applyTo: "*.py"', PATHS[:3]),
        ("copilot", 'applyTo: "*"', PATHS),
        ("copilot", 'applyTo: "src/*.py"', PATHS[1:3]),
        ("cursor", "globs: *.py", ["a.py"]),
        ("ledger", 'scope: "*.py"', ["a.py"]),
    ],
)
def test_globs_match_as_their_own_tool_matches_them(kind, fields, governed):
    rule = clean(fields, kind=kind, file=FILES[kind])
    assert [path for path in PATHS if globs.matches(rule.matched_scope, path)] == governed


def test_copilots_folders_govern_at_any_depth_and_still_do_not_overlap(repo):
    for folder, order in {"web": "Always use tabs.", "api": "Never use tabs."}.items():
        repo.write(f"apps/{folder}/a.ts", "")
        text = f"---\napplyTo: {folder}/**\n---\n{order}\n"
        repo.write(f".github/instructions/{folder}.instructions.md", text)
    assert ids(repo.json("rule", "list", "--for", "apps/web/a.ts")) == [
        "rule/.github/instructions/web.instructions.md"
    ]
    assert repo.json("check") == repo.json("conflicts") == []


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("claude", "globs: src/**"),
        ("claude", "applyTo: src/**"),
        ("claude", "scope: src/**"),
        ("claude", "alwaysApply: false"),
        ("cursor", "paths: [src/**]"),
        ("cursor", "applyTo: src/**"),
        ("copilot", "globs: src/**"),
        ("copilot", "apply_to: src/**"),
        ("copilot", "alwaysApply: true"),
        ("agents", "paths: [src/**]"),
        ("ledger", "applyTo: src/**"),
    ],
)
def test_a_field_that_the_tool_ignores_gets_a_warning(kind, fields):
    rule, findings = read(fields, kind=kind, file=FILES[kind])
    assert (rule.scope, findings) == ((), [("bad-scope", 2)])


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("claude", "paths: [src/**]\nglobs: src/**\nalwaysApply: false"),
        ("claude", "description: Style\nglobs:\nalwaysApply: true"),
        ("claude", "globs: **/*"),
        ("claude", "scope: project"),
        ("cursor", "paths: [src/**]\nglobs: src/**"),
        ("agents", 'applyTo: "**"'),
    ],
)
def test_an_ignored_field_that_changes_nothing_gets_none(kind, fields):
    assert read(fields, kind=kind, file=FILES[kind])[1] == []


@pytest.mark.parametrize(
    ("value", "agents"),
    [('"Cloud-Agent"', ("cloud-agent",)), ("[a, b]", ("a", "b")), ("", ())],
)
def test_the_agents_that_a_file_is_kept_from_are_read(value, agents):
    rule = clean(f"excludeAgent: {value}", kind="copilot", file=FILES["copilot"])
    assert rule.excluded_agents == agents


def test_listing_files_imports_no_parser():
    script = "import sys, akinator.store.listing; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    parsers = ("akinator.formats.reading", "akinator.formats.markdown", "akinator.formats.adr")
    assert [name for name in done.stdout.split() if name.startswith(parsers)] == []
