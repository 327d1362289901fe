"""Where the default export puts each rule, through links too, and what fits in AGENTS.md."""

import pytest

from tests.repo import Repo

MANDATE = "Always take the row lock."
RULE = f"# Lock\n\n{MANDATE}\n"
CODEX_BYTES = 32 * 1024
# What each tool loads besides AGENTS.md.
FOLDERS = {
    "Codex": [],
    "Claude Code": [".claude/rules"],
    "Cursor": [".cursor/rules"],
    "Copilot": [".github/instructions"],
    "VS Code": [".claude/rules", ".github/instructions"],
}
ONCE = dict.fromkeys(FOLDERS, 1)


def loads(repo, words=MANDATE, claude_reads_agents_md=True):
    """Return how many times each tool is given some words."""
    counts = {}
    for tool, folders in FOLDERS.items():
        files = [file for folder in folders for file in (repo.path / folder).rglob("*.md*")]
        if tool != "Claude Code" or claude_reads_agents_md:
            files.append(repo.path / "AGENTS.md")
        counts[tool] = sum(file.read_text().count(words) for file in files)
    return counts


def link(repo, name, target):
    path = repo.path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def add_long_rules(repo, count):
    for number in range(10, 10 + count):
        mandate = f"Always keep {'item tidy and ' * 60}stop at {number}."
        repo.write(f"rules/{number}-long.md", f"---\nscope: src\n---\n# Long\n\n{mandate}\n")


@pytest.mark.parametrize(
    "guide",
    [{}, {"CLAUDE.md": "See @AGENTS.md first.\n"}, {".claude/CLAUDE.md": "@../AGENTS.md\n"}],
)
def test_each_tool_gets_a_rule_once(repo, guide):
    repo.write("rules/01-lock.md", RULE)
    for file, text in guide.items():
        repo.write(file, text)
    assert repo.json("export")["notes"] == []
    assert loads(repo) == ONCE


@pytest.mark.parametrize(
    "text", ["Be kind.\n", "`@AGENTS.md`\n", "```\n@AGENTS.md\n```\n", "<!-- @AGENTS.md -->\n"]
)
def test_claude_code_gets_files_when_a_guide_of_its_own_hides_agents_md(repo, text):
    repo.write("rules/01-lock.md", RULE)
    repo.write("CLAUDE.md", text)
    repo.ok("export")
    assert loads(repo, claude_reads_agents_md=False) == ONCE | {"VS Code": 2}


def test_a_guide_above_the_ledger_hides_agents_md_too(repo):
    repo.write("CLAUDE.md", "Be kind.\n")
    repo.write("svc/rules/01-lock.md", RULE)
    assert ".claude/rules/akinator/rule-01.md" in repo.ok("--root", "svc", "export")


def test_a_personal_guide_changes_no_shared_file(repo):
    repo.write("rules/01-lock.md", RULE)
    repo.write(".gitignore", "CLAUDE.local.md\n")
    repo.write("CLAUDE.local.md", "Be kind.\n")
    [note] = repo.json("export")["notes"]
    assert "CLAUDE.local.md" in note and "@AGENTS.md" in note
    assert loads(repo) == ONCE


@pytest.mark.parametrize("has_claude_md", [False, True])
@pytest.mark.parametrize(
    "file", [".claude/rules/a.md", ".cursor/rules/a.mdc", ".github/instructions/a.instructions.md"]
)
def test_no_tool_loads_another_tools_rule_three_times(repo, file, has_claude_md):
    repo.write(file, f'---\napplyTo: "**"\nalwaysApply: true\n---\n{RULE}')
    if has_claude_md:
        repo.write("CLAUDE.md", "Be kind.\n")
    repo.ok("export")
    counts = loads(repo, claude_reads_agents_md=not has_claude_md)
    assert counts.pop("Codex") or f"Read `{file}`" in repo.read("AGENTS.md")
    assert set(counts.values()) <= {1, 2}


def test_the_default_export_removes_the_copies_that_naming_every_target_made(repo):
    repo.write("rules/01-lock.md", RULE)
    repo.ok("export", "--to", "claude", "cursor", "copilot", "agents")
    assert loads(repo)["VS Code"] == 3
    repo.ok("export")
    assert loads(repo) == ONCE


def test_a_rule_that_does_not_fit_goes_to_each_tools_folder(repo):
    add_long_rules(repo, 45)
    repo.write("rules/99-lock.md", RULE)
    assert "by title and file alone" in repo.json("export")["notes"][0]
    assert loads(repo) == ONCE
    assert loads(repo, "stop at 10.") == ONCE
    assert loads(repo, "stop at 54.") == ONCE | {"Codex": 0, "VS Code": 2}
    assert "Read `rules/54-long.md`" in repo.read("AGENTS.md")
    assert repo.run("export", "--check").code == 0


def test_the_block_leaves_room_for_the_longest_chain_of_nested_files(repo):
    add_long_rules(repo, 25)
    assert repo.json("export")["notes"] == []
    chain = ["AGENTS.md", "svc/AGENTS.md", "svc/api/AGENTS.override.md"]
    for file in (*chain[1:], "svc/api/AGENTS.md", "web/AGENTS.md"):
        repo.write(file, "Some prose.\n" * 600)
    assert "32 KiB" in repo.json("export")["notes"][0]
    total = sum(len(repo.read(file).encode()) for file in chain)
    assert CODEX_BYTES - 3000 < total <= CODEX_BYTES


def test_says_when_codex_cannot_get_the_rules(repo):
    repo.write("rules/01-lock.md", RULE)
    repo.write("svc/AGENTS.md", "Some prose.\n" * 3000)
    repo.write("AGENTS.override.md", "Be kind.\n")
    notes = " ".join(repo.json("export")["notes"])
    assert "bytes over" in notes and "Codex reads AGENTS.override.md" in notes
    assert loads(repo)["Cursor"] == 1


def test_writes_nothing_through_a_link_into_the_ledgers_rules(repo):
    repo.write("rules/01-lock.md", RULE)
    link(repo, ".claude/rules", "../rules")
    assert "leads into rules" in repo.json("export", "--to", "claude")["notes"][0]
    assert [path.name for path in (repo.path / "rules").iterdir()] == ["01-lock.md"]


@pytest.mark.parametrize(
    ("linked", "real"),
    [(".github/instructions", ".claude/rules"), (".claude/rules", ".github/instructions")],
)
def test_two_tools_that_share_a_folder_get_one_file(repo, linked, real):
    repo.write("rules/01-lock.md", RULE)
    (repo.path / real).mkdir(parents=True)
    link(repo, linked, f"../{real}")
    repo.ok("export", "--to", "claude", "copilot")
    assert len(list((repo.path / real).rglob("*.md"))) == 1
    assert repo.run("export", "--check", "--to", "claude", "copilot").code == 0


@pytest.mark.parametrize("links_are_text", [False, True])
@pytest.mark.parametrize(
    ("linked", "real"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")]
)
def test_linked_guides_get_one_block_and_stay_links(repo, linked, real, links_are_text):
    repo.write("rules/01-lock.md", RULE)
    repo.write(real, "Be kind.\n")
    link(repo, linked, real)
    repo.commit()
    clone = Repo(repo.path.parent / "clone")
    repo.git("clone", "-q", "-c", f"core.symlinks={not links_are_text}", ".", clone.path)
    assert clone.ok("export").split() == ["updated", real]
    assert clone.git("status", "--porcelain") == f"M {real}"
    assert clone.read(real).count(MANDATE) == 1


def test_a_tools_own_rule_is_not_repeated_in_a_guide_that_is_loaded_under_two_names(repo):
    repo.write(".claude/rules/lock.md", RULE)
    repo.write("CLAUDE.md", "Be kind.\n")
    link(repo, "AGENTS.md", "CLAUDE.md")
    assert "three times" in repo.json("export")["notes"][0]
    assert loads(repo) == ONCE | {"Codex": 0, "VS Code": 2}
    assert "Read `.claude/rules/lock.md`" in repo.read("AGENTS.md")


def test_a_folder_link_checked_out_as_text_is_followed(repo):
    repo.write("rules/01-lock.md", RULE)
    repo.write("tools/cursor/notes.txt", "")
    link(repo, ".cursor", "tools/cursor")
    repo.ok("export", "--to", "cursor")
    repo.commit()
    clone = Repo(repo.path.parent / "clone")
    repo.git("clone", "-q", "-c", "core.symlinks=false", ".", clone.path)
    assert clone.json("export", "--to", "cursor")["drift"] == []


@pytest.mark.parametrize(
    ("target", "cause"), [("CLAUDE.md", "no file"), ("rules/01-lock.md", "a record of the ledger")]
)
def test_refuses_an_agents_md_that_links_to_no_place_for_a_block(repo, target, cause):
    repo.write("rules/01-lock.md", RULE)
    link(repo, "AGENTS.md", target)
    assert cause in repo.refused("export")
