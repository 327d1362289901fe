"""The reasons to doubt that a removed path is a mistake, each beside a case that it spares."""

from tests.stale.test_paths import move_away


def names(repo):
    return [finding["name"] for finding in repo.json("check")]


def test_a_report_in_a_skill_is_a_sample_and_a_command_is_not(repo):
    fence = "```\n| docs/plan.md | outdated |\nChecked: docs/plan.md\npython docs/build.py\n```\n"
    repo.write(".claude/skills/docs/SKILL.md", fence)
    move_away(repo, ["docs/index.md"], ["docs/plan.md", "docs/build.py"])
    assert names(repo) == ["docs/build.py"]


def test_a_tree_of_invented_names_is_an_illustration(repo):
    invented = "```\nsrc/\n├── Button.ts\n├── Modal.ts\n├── Form.ts\n└── index.ts\n```\n"
    drawn = "```\nsrc/\n├── main.ts\n├── Form.ts\n└── proxy.ts\n```\n"
    repo.write("AGENTS.md", invented + drawn)
    move_away(repo, ["src/main.ts"], ["src/index.ts", "src/proxy.ts"])
    assert names(repo) == ["proxy.ts"]


def test_neither_a_module_nor_a_folder_of_the_same_name_stands_in(repo):
    repo.write("AGENTS.md", "Journeys live in `e2e/`.\n\nBuild with `scripts/build.sh`.\n")
    kept = ["lib/e2e.rake", "extras/scripts/scripts/build.sh"]
    move_away(repo, kept, ["e2e/login.js", "scripts/build.sh"])
    assert names(repo) == ["e2e/", "scripts/build.sh"]


def test_an_emptied_tray_is_not_missed_but_a_dismantled_package_is(repo):
    repo.write("AGENTS.md", "Plans wait in `docs/open/`.\n\nRetries are in `src/policy/`.\n")
    for number in range(5):
        repo.write(f"docs/open/{number}.md", "A plan")
        repo.write(f"src/policy/{number}.py", "retries = 1")
    repo.commit()
    for number in range(5):
        repo.git("rm", "-q", f"docs/open/{number}.md", f"src/policy/{number}.py")
        repo.commit()
    assert names(repo) == ["src/policy/"]


def test_a_subpath_of_a_package_is_no_folder_unless_it_was_named_while_there(repo):
    repo.write("AGENTS.md", "Fixtures are in `auth/data`.\n")
    move_away(repo, [], ["packages/auth/test/a.ts", "packages/auth/data/a.ts"])
    repo.write("AGENTS.md", "Fixtures are in `auth/data`.\n\nTake `client` from `auth/test`.\n")
    assert names(repo) == ["auth/data"]


def test_a_glob_of_notes_may_match_nothing_but_not_a_glob_of_code(repo):
    repo.write("AGENTS.md", "Commit a `.changeset/*.md`.\n\nReview `src/*.js` with care.\n")
    move_away(repo, [".changeset/config.json", "src/a.ts"], [".changeset/a.md", "src/b.js"])
    assert names(repo) == ["src/*.js"]


def test_an_imported_changelog_or_plan_is_a_record_and_a_guide_is_not(repo):
    imported = ["web/CHANGELOG.md", "MIGRATION.md", "docs/plans/queue.md", "docs/style.md"]
    repo.write("CLAUDE.md", "".join(f"@{file}\n" for file in imported))
    for file in [*imported, ".claude/rules/migration.md"]:
        repo.write(file, "Route requests through `src/proxy.py`.\n")
    move_away(repo, [], ["src/proxy.py"])
    files = [finding["file"] for finding in repo.json("check")]
    assert files == [".claude/rules/migration.md", "docs/style.md"]


def test_the_header_of_a_library_that_was_copied_in_is_not_missed(repo):
    repo.write("AGENTS.md", "Include `yaml/yaml.h` and `shop/cart.h`.\n")
    move_away(repo, [], ["deps/yaml/yaml.h", "include/shop/cart.h"])
    assert names(repo) == ["shop/cart.h"]
