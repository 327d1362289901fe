"""Files behind `@path`."""

from tests.agents.test_hook import begin, touch

TABS = "- Always use tabs for indentation.\n"


def scopes(repo, *paths):
    rules = repo.json("rule", "list", *(f"--for={path}" for path in paths))
    return {rule["file"]: rule["scope"] for rule in rules if rule["source"] == "import"}


def test_a_conflict_with_an_imported_file_is_found_and_is_old_at_the_base(repo):
    repo.write("CLAUDE.md", "@docs/a.md\n\n" + TABS)
    repo.write("docs/a.md", "@b.md\n")
    repo.write("docs/b.md", "- Never use tabs for indentation.\n")
    assert repo.run("conflicts").code == 1
    repo.commit()
    assert repo.run("conflicts", "--since", "HEAD").code == 0


def test_an_imported_file_follows_its_importers(repo):
    repo.write("docs/a.md", TABS)
    repo.write("api/CLAUDE.md", "@../docs/a.md\n")
    repo.write(".claude/rules/a.md", "---\npaths: [web/**]\n---\n@../../docs/a.md\n")
    assert scopes(repo) == {"docs/a.md": ["api/**", "web/**"]}
    assert scopes(repo, "db/a.py") == {}
    repo.write("GEMINI.md", "@docs/a.md\n")
    assert scopes(repo, "db/a.py") == {"docs/a.md": []}
    for file in ("GEMINI.md", "api/CLAUDE.md", ".claude/rules/a.md"):
        repo.write(file, TABS)
    assert scopes(repo) == {}


def test_a_chain_ends_at_a_cycle_and_at_its_tools_limit(repo):
    for number in range(1, 8):
        repo.write(f"{number}.md", f"@{number + 1}.md @1.md @CLAUDE.md\n")
    repo.write("CLAUDE.md", "@1.md\n")
    assert list(scopes(repo)) == ["1.md", "2.md", "3.md", "4.md"]
    assert "Skipped 5.md: imported through more files" in repo.run("check").err
    repo.write("GEMINI.md", "@1.md\n")
    assert list(scopes(repo)) == ["1.md", "2.md", "3.md", "4.md", "5.md"]


def test_only_prose_inside_the_root_is_read_and_each_file_once(repo):
    outside = repo.path.parent / "outside.md"
    outside.write_text(TABS)
    (repo.path / "leak.md").symlink_to(outside)
    (repo.path / "alias.md").symlink_to("AGENTS.md")
    for file in ("AGENTS.md", "package.json", "node_modules/a/a.md", ".git/a.md", "b.md"):
        repo.write(file, TABS)
    repo.write(".cursor/rules/a.mdc", "@../../b.md\n")
    repo.write(
        "CLAUDE.md",
        f"@../outside.md @{outside} @leak.md @alias.md @AGENTS.md @package.json\n"
        "@node_modules/a/a.md @.git/a.md @gone.md\n",
    )
    assert scopes(repo) == {}


def test_what_claude_imports_is_neither_exported_nor_told_to_it(repo):
    repo.write(".gitignore", "mine.md\n")
    repo.write("CLAUDE.md", "@docs/a.md @rules/01-a.md @mine.md\n")
    repo.write("docs/a.md", "- Always wear a hat.\n")
    repo.write("mine.md", "- Always call me Al.\n\n@rules/02-b.md\n")
    repo.write("rules/01-a.md", "# Tabs\n\n" + TABS)
    repo.write("rules/02-b.md", "# Main\n\n- Never push to main.\n")
    assert "Always" not in begin(repo) + touch(repo, "a.py")

    repo.ok("export")
    assert [file.name for file in (repo.path / ".claude/rules/akinator").iterdir()] == [
        "rule-02.md"
    ]
    block = repo.read("AGENTS.md")
    assert "tabs" in block
    assert "call me" not in block


def test_an_import_that_its_tool_may_miss_is_still_told(repo):
    repo.write("CLAUDE.md", "See @docs/a.md, and obey.\n")
    repo.write("docs/a.md", "- Always wear a hat.\n")
    assert "hat" in begin(repo)


def test_kiro_and_cursor_refer_to_files_from_the_root(repo):
    for name in "abc":
        repo.write(f"docs/{name}.md", TABS)
    repo.write(".kiro/steering/a.md", "Follow #[[file:docs/a.md]].\n")
    repo.write(".cursor/rules/b.mdc", "---\nglobs: web/**\n---\nFollow @docs/b.md\n")
    repo.write(".cursor/rules/c.mdc", "---\ndescription: On request\n---\nFollow @docs/c.md\n")
    assert scopes(repo) == {"docs/a.md": [], "docs/b.md": ["web/**"]}
