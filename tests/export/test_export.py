import pytest

from akinator.formats.markdown import marks
from akinator.formats.scope import globs
from akinator.sources import documents

RULE = """
    ---
    scope: ["src/**/*.{ts,tsx}", "db", "my docs/*.md"]
    ---
    # Rule 07 - Typed: "strictly"

    ## Mandatory rules

    1. Every export has a type,
       also in tests.

    ### Do NOT

    - Use `any`.
"""
FILES = {
    "claude": ".claude/rules/akinator/rule-07.md",
    "cursor": ".cursor/rules/akinator/rule-07.mdc",
    "copilot": ".github/instructions/akinator/rule-07.instructions.md",
}
EVERY_TARGET = ("--to", "claude", "cursor", "copilot", "agents")


@pytest.fixture
def repo(repo):
    repo.write("rules/07-typed.md", RULE)
    return repo


def drift(repo, *options):
    found = repo.json("export", "--check", *options)["drift"]
    return {entry["file"]: entry["state"] for entry in found}


def test_writes_each_tools_format(repo, snapshot):
    repo.write("rules/08-review.md", "# Review\n\nEvery change must be reviewed.\n")
    written = [line.split()[1] for line in repo.ok("export", *EVERY_TARGET).splitlines()]
    assert "".join(f"== {file}\n{repo.read(file)}" for file in written) == snapshot
    assert not (repo.path / "CLAUDE.md").exists()


@pytest.mark.parametrize("tool", FILES)
def test_each_tool_gets_the_same_scope(repo, tool):
    repo.ok("export", "--to", tool)
    unmarked = repo.read(FILES[tool]).replace(marks.GENERATED, "<!--")
    rule, _ = documents.parse(tool, FILES[tool], unmarked.encode())
    paths = ["src/a/b.tsx", "src/a.ts", "db/x/y.sql", "my docs/a.md", "src/a.js", "dbx/y"]
    assert [path for path in paths if globs.matches(rule.scope, path)] == paths[:4]


def test_a_second_export_changes_nothing_and_finds_no_more_rules(repo):
    assert repo.run("export", "--check").code == 1
    assert not (repo.path / "AGENTS.md").exists()
    repo.ok("export")
    before = repo.files()
    assert repo.json("export") == {"rules": 1, "drift": [], "notes": []}
    assert repo.run("export", "--check").code == 0
    assert repo.files() == before


def test_a_superseded_rule_is_drift_and_its_files_are_removed(repo):
    repo.ok("export", *EVERY_TARGET)
    mine = repo.write(".claude/rules/akinator/mine.md", "---\nstatus: draft\n---\nBe kind.\n")
    repo.write("rules/08-new.md", "---\nsupersedes: 07\n---\n# New\n")
    states = drift(repo, *EVERY_TARGET)
    assert [states[file] for file in FILES.values()] == ["stale"] * 3
    assert states["AGENTS.md"] == "outdated"
    repo.ok("export", *EVERY_TARGET)
    assert mine.exists()
    assert not any((repo.path / file).exists() for file in FILES.values())
    assert "Typed" not in repo.read("AGENTS.md")


def test_only_rules_that_bind_people_are_exported(repo):
    repo.write("rules/08-a.md", "---\nstatus: draft\n---\n# Drafted\n")
    repo.write("rules/09-b.md", "---\nplaybook: {diagnosis: x}\n---\n# Promoted\n")
    repo.write("rules/10-c.md", "---\nscope: [a\n---\n# Broken\n")
    repo.write(".cursor/rules/asked.mdc", "---\nalwaysApply: false\n---\nUse tabs.\n")
    done = repo.json("export")
    assert done["rules"] == 1
    assert "rules/10-c.md cannot be read" in done["notes"][0]


def test_one_tools_rule_reaches_the_others_but_not_itself(repo):
    repo.write(".cursor/rules/tabs.mdc", "---\nglobs: **/*.go\n---\nUse tabs.\n")
    copies = [file for file in drift(repo, *EVERY_TARGET) if "tabs" in file]
    assert [file.split("/")[0] for file in copies] == [".claude", ".github"]


@pytest.mark.parametrize(
    "prose",
    [
        "# Ours\n\nBe kind.\n",
        "# Ours\r\rBe kind.",
        "\ufeff# Ours\r\n\r\nno final newline",
        f"Café\n\n```\n{marks.BLOCK_BEGIN}\nan example\n{marks.BLOCK_END}\n```\n",
    ],
)
def test_prose_keeps_every_byte(repo, prose):
    repo.write("AGENTS.md", prose.encode())
    repo.ok("export")
    repo.write("AGENTS.md", (repo.read("AGENTS.md") + "After.").encode())
    repo.write("rules/07-typed.md", "# Reworded\n")
    repo.ok("export")
    text = repo.read("AGENTS.md")
    assert text.startswith(prose) and text.endswith("\nAfter.")
    assert "Reworded" in text and "Typed" not in text
    assert text.count("\r\n") in (0, text.count("\n"))


@pytest.mark.parametrize(
    ("prose", "cause"),
    [
        (f"Intro\n{marks.BLOCK_BEGIN}\nMy prose.\n", "AGENTS.md:2: the marks"),
        (f"{marks.BLOCK_END}\nMy prose.\n{marks.BLOCK_BEGIN}\n", "AGENTS.md:3: the marks"),
        ("```\nopen\n", "code fence is never closed"),
    ],
)
def test_refuses_a_file_whose_block_has_no_safe_place(repo, prose, cause):
    repo.write("AGENTS.md", prose)
    assert cause in repo.refused("export")


def test_refuses_to_replace_a_file_that_it_did_not_write(repo):
    repo.write(FILES["cursor"], "Mine.\n")
    assert "export did not write this file" in repo.refused("export", "--to", "cursor")


def test_refuses_shared_ids_unknown_tools_and_workers(repo):
    assert "a worker may not export" in repo.refused("--as", "worker", "export")
    assert "claude, cursor, copilot, agents" in repo.refused("export", "--to", "vim")
    repo.write("rules/07-twin.md", "# Twin\n")
    assert "has the id rule/07 too" in repo.refused("export")


def test_writes_nothing_outside_the_root(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (repo.path / ".cursor").symlink_to(tmp_path / "elsewhere")
    assert "outside the ledger's root" in repo.refused("export")


def test_a_rule_cannot_end_the_block(repo):
    repo.write(
        "rules/08-x.md",
        f"---\ntitle: '{marks.BLOCK_END}'\n---\n## Mandatory rules\n\n- `{marks.BLOCK_END}`\n",
    )
    repo.ok("export")
    assert marks.without_blocks(repo.read("AGENTS.md"))[0].strip() == ""
    assert drift(repo) == {}


def test_a_windows_checkout_is_not_drift_but_an_edit_is(repo):
    repo.ok("export", *EVERY_TARGET)
    for file in (*FILES.values(), "AGENTS.md"):
        repo.write(file, repo.read(file).replace("\n", "\r\n").encode())
    repo.write(FILES["claude"], (repo.read(FILES["claude"]) + "- More.\n").encode())
    assert drift(repo, *EVERY_TARGET) == {FILES["claude"]: "outdated"}
    assert drift(repo, "--to", "cursor", "agents") == {}


def test_the_block_fits_what_agents_read_and_says_what_it_left_out(repo):
    repo.write("AGENTS.md", "Prose.\n" * 3800)
    for number in range(10, 60):
        repo.write(f"rules/{number}-x.md", f"# Rule about topic {number}\n\nNever do {number}.\n")
    assert "32 KiB" in repo.json("export", "--to", "agents")["notes"][0]
    assert len(repo.read("AGENTS.md").encode()) <= 32 * 1024
    assert "Not listed for lack of room" in repo.read("AGENTS.md")
    assert drift(repo, "--to", "agents") == {}


def test_says_when_git_ignores_the_output(repo):
    repo.write(".gitignore", ".cursor/\n")
    assert repo.json("export")["notes"] == []
    assert repo.json("export", *EVERY_TARGET)["notes"] == [
        "git ignores .cursor/rules/akinator, so other clones will not get those files."
    ]
    repo.write(".gitignore", "AGENTS.md\n")
    assert "git ignores AGENTS.md" in repo.json("export")["notes"][0]
