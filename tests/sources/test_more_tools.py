"""The rule files of Gemini CLI, Codex, Windsurf, Cline, Roo Code and Kiro."""

import pytest

from akinator.sources import documents
from tests.agents.test_hook import begin

TABS = "- Always use tabs.\n"


def with_fields(*lines):
    return "---\n" + "\n".join(lines) + "\n---\n" + TABS


def test_each_tools_files_are_scoped_as_it_scopes_them(repo):
    on_request = "on request"
    files = {
        "GEMINI.md": (TABS, []),
        "api/GEMINI.md": (TABS, ["api/**"]),
        "api/AGENTS.override.md": (TABS, ["api/**"]),
        ".windsurfrules": (TABS, []),
        ".windsurf/rules/a.md": (with_fields("trigger: always_on", "globs: *.ts"), []),
        ".windsurf/rules/b.md": (
            with_fields("trigger: glob", "globs: *.ts,a/**"),
            ["**/*.ts", "a/**"],
        ),
        ".windsurf/rules/c.md": (TABS, on_request),
        ".devin/rules/a.md": (with_fields("trigger: model_decision"), on_request),
        "web/.windsurf/rules/a.md": (with_fields("trigger: always_on"), ["web/**"]),
        ".clinerules/a.txt": (TABS, []),
        ".clinerules/b.md": (with_fields("paths: [src/**]"), ["src/**"]),
        ".cline/rules/c.md": (with_fields("paths: []"), on_request),
        ".roorules": (TABS, []),
        ".roorules-code": (TABS, on_request),
        ".roo/rules/a.md": (TABS, []),
        ".roo/rules-debug/a.md": (TABS, on_request),
        ".kiro/steering/a.md": (TABS, []),
        ".kiro/steering/b.md": (
            with_fields("inclusion: fileMatch", "fileMatchPattern: ['*.py']"),
            ["**/*.py"],
        ),
        ".kiro/steering/c.md": (with_fields("inclusion: manual"), on_request),
    }
    for file, (text, _) in files.items():
        repo.write(file, text)
    for other in (".clinerules/workflows/a.md", ".roo/commands/a.md", ".kiro/specs/a.md"):
        repo.write(other, TABS)
    listed = {
        rule["file"]: on_request if rule["on_request"] else rule["scope"]
        for rule in repo.json("rule", "list")
    }
    assert listed == {file: scope for file, (_, scope) in files.items()}
    repo.commit()
    assert repo.json("check", "--since", "HEAD") == []


def test_clines_older_file_has_its_folders_name(repo):
    repo.write(".clinerules", TABS)
    assert [rule["source"] for rule in repo.json("rule", "list", "--for", "a.py")] == ["cline"]


@pytest.mark.parametrize(
    ("kind", "field", "said"),
    [
        ("kiro", "fileMatchPattern: a/**", "Add `inclusion: fileMatch`"),
        ("windsurf", "globs: a/**", "Add `trigger: glob`"),
        ("windsurf", "trigger: sometimes", "always_on"),
    ],
)
def test_a_missing_or_unknown_trigger_is_reported(kind, field, said):
    [finding] = documents.parse(kind, "a.md", with_fields(field).encode()).findings
    assert said in finding.message


@pytest.mark.parametrize(
    "file", [".windsurf/rules/a.md", ".kiro/steering/a.md", ".clinerules/a.md"]
)
def test_a_scope_is_written_as_its_tool_reads_it(repo, file):
    repo.write(file, TABS)
    repo.ok("rule", "set", file, "--scope", "api/**", "--scope", "web/**", "--why", "Narrower")
    [rule] = repo.json("rule", "list")
    assert (rule["scope"], rule["on_request"]) == (["api/**", "web/**"], False)


def test_guides_that_are_titled_alike_are_told_apart(repo):
    for file in ("CLAUDE.md", "api/CLAUDE.md", "web/AGENTS.md"):
        repo.write(file, "# CLAUDE.md\n\n" + TABS)
    repo.write("db/CLAUDE.md", TABS)
    repo.write("ui/CLAUDE.md", "# Widgets\n\n" + TABS)
    rules = repo.json("rule", "list")
    titles = {"CLAUDE.md", "api/CLAUDE.md", "web/AGENTS.md", "db/CLAUDE.md", "Widgets"}
    assert {rule["title"] for rule in rules} == titles
    assert {mandate for rule in rules for mandate in rule["mandates"]} == {"Always use tabs."}


def test_a_rule_that_is_kept_for_several_tools_is_exported_once(repo):
    repo.write(".claude/rules/a.md", TABS)
    repo.write(".kiro/steering/a.md", TABS)
    repo.write("AGENTS.md", "- Never push to main.\n")
    repo.write(".windsurfrules", "- Never push to main.\n")
    repo.ok("export", "--to", "agents", "--to", "claude")
    assert repo.read("AGENTS.md").count("tabs") == repo.read("AGENTS.md").count("push") == 1
    assert not (repo.path / ".claude/rules/akinator").exists()


def test_claude_is_not_told_another_tools_copy_of_its_own_guide(repo):
    repo.write("CLAUDE.md", TABS)
    repo.write("GEMINI.md", TABS)
    repo.write(".windsurfrules", "- Never push to main.\n")
    briefing = begin(repo)
    assert "push" in briefing
    assert "tabs" not in briefing


@pytest.mark.parametrize("command", ["check", "conflicts"])
def test_the_summary_says_what_was_read_and_skipped(repo, command):
    repo.write("CLAUDE.md", "@docs/style.md @~/mine.md @alice\n")
    repo.write("docs/style.md", TABS)
    for name in ("0001-a.md", "0002-b.md", "0003-c.rst", "template.md", "README.md"):
        repo.write(f"docs/adr/{name}", "# Queues\n")
    repo.write(".cursor/rules/a.md", TABS)
    repo.write(".roo/rules-code/a.xml", "<a/>")
    repo.write(".roo/rules-code/b.xml", "<a/>")
    assert [line for line in repo.run(command).err.splitlines() if line[:4] in "Read Skip"] == [
        "Read 2 ADRs, 1 agent guide, 1 imported file.",
        "Skipped .cursor/rules/a.md: Cursor takes only .mdc files as rules.",
        "Skipped .roo/rules-code/a.xml and 1 other file: "
        "only the .md and .txt rules of Roo Code are read.",
        "Skipped docs/adr/0003-c.rst: only Markdown ADRs are read.",
        "Skipped docs/adr/template.md: a template or an index.",
        "Skipped ~/mine.md: imported from outside the root.",
    ]
