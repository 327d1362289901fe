"""Paths that are gone, and the many that only look so."""

import pytest

STAYING = ["src/app/main.py", "packages/web/lib/view.ts", ".github/pull_request_template.md"]
REMOVED = ["src/app/proxy.py", "src/jobs/sync.py", "docs/guide.md", "out/report.txt", "api/x.ts"]

STALE = {
    "src/app/proxy.py": "Route requests through `src/app/proxy.py`.",
    "app/proxy.py": "See `app/proxy.py:12`.",
    "src/jobs/": "Jobs live in src/jobs/ and are small.",
    "src/jobs/*.py": "Review `src/jobs/*.py` with care.",
    "src/{app,jobs}": "The code is in `src/{app,jobs}`.",
    "docs/guide.md": "Never skip [the guide](docs/guide.md#top).",
    "docs/absent.md": "@docs/absent.md",
    "notes.md": "Read [the notes](mdc:notes.md).",
    "src/jobs/sync.py": "```sh\npython src/jobs/sync.py\n```",
    ".github/PULL_REQUEST_TEMPLATE.md": "Fill in `.github/PULL_REQUEST_TEMPLATE.md`.",
    "src/app/router": "Every request passes `src/app/router`.",
    "notes/setup.md": "See `notes/setup.md` in `packages/web/`.",
    "src/design.md": "See `src/design.md`.",
    ".env.example": "```sh\ncp .env.example .env\n```",
    "src/jobs": "Write new jobs in `src/jobs`.",
    "api/x.ts": "Never guess a type (e.g. a date); see `api/x.ts`.",
    "DESIGN.md": "See `DESIGN.md`.",
    "src/seed.py": "```sh\npython src/seed.py\n```",
    "api/spec.yaml": "Follow #[[file:api/spec.yaml]].",
    "src/jobs/*.{py,ts}": "The jobs are `src/jobs/*.{py,ts}`.",
    "docs/plans": "Read [the plans](docs/plans).",
}
SILENT = [
    "The entry is `src/app/main.py`, and views are in `lib/view.ts` or `@/lib/view`.",
    "Name it after its job, e.g. `src/app/billing.py`.",
    "Run `pytest src/app/<name>.py` or `src/app/path/to/file.py`.",
    "Create `src/app/proxy.py` first.",
    "Never import `src/app/proxy.py`.",
    "The old `src/app/proxy.py` did this.",
    "`src/app/proxy.py` and\n`docs/guide.md` were removed.",
    "## Don't\n\n- Import `src/app/proxy.py`",
    "The report is in `out/report.txt`, and the bundle in `src/app/dist/main.js`.",
    "It is `src/app/server.py` in the upstream repository.",
    "The parser is `libs/parser/src/parse.c`.",
    "Branch from `origin/main` as `feat/thing`, and call `/api` or `/api/users`.",
    "Use `@types/node`, `net/http` and @alice's [site](https://example.com/docs/guide.md).",
    "Handlers are in `src/app/handlers/index.py`, and models in `src/app/models/index.py`.",
    "- `setup.py`: for Python\n- `build.ts`: for Node\n- `main.py`: for scripts",
    "Notes go to `src/app/sprint-N/notes.md`, and styles to `src/app/ComponentName.css`.",
    "Test the src/tests split, and call `GET /src/app/users`.",
    "It serves the `src/app/users` endpoint from `src/app/main.py`.",
    "Get it with `npm i -g docs/guide.md`.",
    "First run `/var/www/html/src/app/reset.sh`.",
    "```\n┌───────┐\n│  Packages  (web) │\n└───────┘\n```",
    "### 已删除\n\n- `src/app/proxy.py`",
    "Les captures d'écran créées vont dans `src/app/captures/`.",
    "```\nPackages (web)\n  └── a view\n  └── a form\n```",
    "```sh\n# Example\nmake\nmake\nmake\npython src/seed.py\n```",
    "The sources are `src/app/*.{js,py}`, and the entry is `src/app/main.{py,ts}`.",
    "See `notes/setup.md` in `contracts/`.",
    "Files to create:\n\n- `src/app/views/a.py`: a view",
    "- `src/jobs/` (out of scope): the nightly jobs",
    "**Example layout (src/app/proxy.py):**",
    "It is cited in the global `readme.md`.",
    '```sh\ngit checkout -b "docs/$TOPIC"\n```',
    "Open [the ticket](JIRA_BASE/browse/1).",
    "Create `src/try.py`.\n\n```sh\npython src/try.py\n```",
    "See [a](../a.md), [b](../b.md), [c](../c.md) and [d](../d.md).",
    "`src/app/proxy.py` was 900 lines long.",
    "The agent creates its notes in `src/jobs/`.",
    "It is documented in `shop-library/README.md`.",
    "Compare `shop/site` `src/app/views/a.py`.",
    "Then `src/jobs/` → `src/app/`.",
    "It automatically detects the folder:\n\n1. `src/app/`\n2. `src/jobs/`",
    "```sh\n# Or, if configured\npython src/seed.py\n```",
    "Take care with `**/jobs/**`.",
    "Read `docs/guide.md` if it exists.",
    "<!-- `src/app/proxy.py` -->",
    "```python\nopen('src/app/proxy.py')\n```",
    "Open [an issue](../../../../issues/new.md) or [`docs/guide.md`](https://example.com).",
    "It is the equivalent of Django's `src/app/proxy.py`.",
    "## 構成の例\n\n- `src/app/proxy.py`",
    "Un fichier, par exemple `src/app/proxy.py`.",
    "The cache is `src/cache.py`, so say which src/app/views to change.",
    "- `main.py`: the entry\n- `view.ts`: a view\n- `cache.py`: the cache",
]


@pytest.fixture
def project(repo):
    for name in (*STAYING, *REMOVED):
        repo.write(name, name)
    repo.write(".gitmodules", '[submodule "parser"]\n\tpath = libs/parser\n')
    repo.write("libs/README.md", "")
    repo.write("README.md", "")
    repo.commit()
    repo.git("rm", "-q", *REMOVED)
    repo.write(".gitignore", "out/\n")
    repo.commit()
    return repo


def reported(project, texts):
    """Put each text in a rule file of its own, and return the names reported in each."""
    files = {f".claude/rules/{number}.md": text for number, text in enumerate(texts)}
    names = {text: [] for text in texts}
    for file, text in files.items():
        project.write(file, f"{text}\n")
    for finding in project.json("check"):
        names[files[finding["file"]]].append(finding["name"])
    return names


def test_a_path_named_as_present_is_reported(project):
    assert reported(project, STALE.values()) == {text: [name] for name, text in STALE.items()}


def test_what_only_looks_stale_is_not(project):
    assert reported(project, SILENT) == {text: [] for text in SILENT}


def test_an_ignored_link_does_not_hide_what_else_is_ignored(project):
    project.write(".gitignore", "out/\ncache\n")
    (project.path / "src/app/cache").symlink_to(project.path / "libs")
    texts = ["It is in `src/app/cache/a.py`.", "The report is `out/report.txt`."]
    assert reported(project, texts) == {text: [] for text in texts}


def test_in_another_language_a_line_that_was_once_true_is_reported(repo):
    repo.write("AGENTS.md", "Les requêtes déjà signées passent par `src/proxy.py`.\n")
    repo.write("src/proxy.py", "a")
    repo.commit()
    repo.git("rm", "-qr", "src")
    assert [finding["name"] for finding in repo.json("check")] == ["src/proxy.py"]


def test_a_path_of_a_removed_sample_or_of_a_named_package_is_not_reported(repo):
    repo.write("AGENTS.md", "The server is `src/serve.ts`.\n")
    repo.write("src/serve.ts", "a")
    repo.write("examples/shop/config/app.php", "b")
    repo.commit()
    repo.write("packages/core/src/serve.ts", "a")
    repo.git("rm", "-qr", "src", "examples")
    repo.commit()
    assert [finding["name"] for finding in repo.json("check")] == ["src/serve.ts"]
    opening = "Edit `config/app.php`.\n\nPaths are relative to `packages/core/`.\n\n# Parts\n\n"
    repo.write("AGENTS.md", opening + "The server is `src/serve.ts`.\n")
    assert repo.json("check") == []


def test_a_short_name_counts_only_if_it_was_written_while_the_file_was_there(repo):
    repo.write("AGENTS.md", "Edit `pins.txt`.\n")
    repo.write("deps/pins.txt", "a")
    repo.write("deps/config.json", "b")
    repo.commit()
    repo.git("rm", "-qr", "deps")
    repo.commit()
    repo.write("AGENTS.md", "Edit `pins.txt`.\n\nThe user's settings are in `config.json`.\n")
    assert [finding["name"] for finding in repo.json("check")] == ["pins.txt"]


def test_lessons_and_installed_skills_are_judged_but_not_history_or_published_skills(repo):
    line = "Route requests through `src/proxy.py`.\n"
    judged = {
        ".claude/skills/route/SKILL.md": line,
        "web/.github/copilot-instructions.md": line,
        "knowledge/a.md": f"---\nid: k-a\nkind: lesson\nstatus: accepted\n---\n{line}",
    }
    passed_over = {
        "skills/route/SKILL.md": line,
        ".claude/skills/bought/AGENTS.md": line,
        ".claude/skills/bought/SKILL.md": f"---\nlicense: MIT\n---\n{line}",
        "rules/01-a.md": f"---\nstatus: retired\n---\n# Route\n\n{line}",
        "docs/adr/0001-route.md": f"# 1. Route\n\n## Status\n\nAccepted\n\n## Decision\n\n{line}",
    }
    for name, text in (judged | passed_over).items():
        repo.write(name, text)
    move_away(repo, [], ["src/proxy.py"])
    assert {finding["file"] for finding in repo.json("check")} == judged.keys()


def move_away(repo, kept, removed):
    """Commit all of these files, and then the removal of some."""
    for name in (*kept, *removed):
        repo.write(name, name)
    repo.commit()
    repo.git("rm", "-q", *removed)
    repo.commit()


def test_a_line_that_was_true_is_stale_even_on_a_page_that_has_moved(repo):
    lines = [
        "Run `cd tests && pytest`.",
        "Keep pins.toml sorted.",
        "Call `POST /api/jobs/retry`.",
        "Run `bin/ship.sh`.",
        "In tools, run `bin/ship.sh`.",
    ]
    repo.write(".cursorrules", "\n\n".join(lines))
    removed = ["tests/test_a.py", "pins.toml", "app/api/jobs/retry/route.ts", "bin/ship.sh"]
    move_away(repo, ["tools/bin/ship.sh"], removed)
    repo.git("mv", ".cursorrules", "AGENTS.md")
    repo.commit()
    assert [finding["line"] for finding in repo.json("check")] == [1, 3, 5, 7]


def test_a_vendored_library_and_the_files_that_a_skill_makes_are_not_missed(repo):
    repo.write("AGENTS.md", "Parse with `example.org/sh`.\n")
    repo.write(".claude/skills/plan/SKILL.md", "Read `plan.md`.\n")
    move_away(repo, [], ["vendor/example.org/sh/a.go", "work/1/plan.md"])
    assert repo.json("check") == []


def test_a_tree_is_certain_only_of_what_it_drew_before_that_was_removed(repo):
    tree = "```\nsrc/\n├── main.py\n├── proxy.py  # routing\n└── queue/\n```\n"
    repo.write("AGENTS.md", tree)
    move_away(repo, ["src/main.py"], ["src/proxy.py"])
    repo.write(".claude/rules/later.md", tree)
    [finding] = repo.json("check")
    assert (finding["file"], finding["name"]) == ("AGENTS.md", "proxy.py")
    assert len(repo.json("check", "--possible")) == 4


@pytest.mark.parametrize(
    "rest",
    ["└── app/   ← a copy of the\n           plugins/ folder", "└── (later on)\n    └── api/"],
)
def test_a_remark_or_a_label_in_a_tree_is_no_entry(project, rest):
    project.write("AGENTS.md", f"```\nsrc/\n├── app/\n{rest}\n```\n")
    assert project.json("check", "--possible") == []


@pytest.mark.parametrize("branch", ["├── ", "+-- ", "  "])
def test_a_name_in_a_tree_keeps_its_leading_plus(repo, branch):
    move_away(repo, ["routes/+layout.svelte", "routes/status/a.ts"], ["routes/+page.svelte"])
    entries = "".join(f"{branch}{name}\n" for name in ("status/", "+layout.svelte", "+page.svelte"))
    repo.write("AGENTS.md", f"```\nroutes/\n{entries}```\n")
    [finding] = repo.json("check", "--possible")
    assert finding["message"].startswith("`routes/+page.svelte` is gone")


def test_a_path_outside_the_root_is_not_one_that_was_removed_inside(project):
    beside = "Run `git clone https://example.com/docs.git ../docs`, and read `../docs/guide.md`."
    imported = "```ts\nimport x from '../api/x'\n```"
    assert reported(project, [beside, imported]) == {beside: [], imported: ["../api/x"]}


def test_a_glob_is_not_replaced_by_one_of_its_files(repo):
    repo.write("AGENTS.md", "Agents live in `src/agent-*.ts`.\n")
    repo.write("src/agent-a.ts", "a")
    repo.commit()
    repo.git("mv", "src/agent-a.ts", "src/a.ts")
    [finding] = repo.json("check")
    assert "replacement" not in finding


def test_an_archived_page_is_only_possible(repo):
    live = {"src/archiver/AGENTS.md", ".claude/skills/archive/SKILL.md"}
    archived = {
        "archive/2020/CLAUDE.md",
        ".claude/rules/_Old/a.md",
        "attic/.claude/skills/a/SKILL.md",
    }
    for name in live | archived:
        repo.write(name, "Route requests through `src/app/proxy.py`.\n")
    move_away(repo, [], ["src/app/proxy.py"])
    possible = {each["file"]: "possible" in each for each in repo.json("check", "--possible")}
    assert possible == {name: name in archived for name in live | archived}


def test_the_top_of_a_tree_is_the_root_or_its_namesake_as_the_entries_show(repo):
    kept = ["go/a.go", "helm/shop/Chart.yaml", "helm/shop/values.yaml"]
    move_away(repo, kept, ["go/proxy.go"])
    root = "```\nshop/\n├── go/\n│   └── proxy.go\n└── helm/\n    └── shop/\n```\n"
    chart = "```\nshop/\n├── Chart.yaml\n└── values.yaml\n```\n"
    repo.write("AGENTS.md", root + chart)
    [finding] = repo.json("check", "--possible")
    assert finding["message"].startswith("`go/proxy.go` is gone")


def test_a_branch_is_no_path_though_a_fixture_once_had_its_name(repo):
    move_away(repo, ["a.py"], ["tests/git/refs/remotes/origin/main"])
    repo.write("AGENTS.md", "Tag `origin/main`.\n")
    assert repo.json("check", "--possible") == []


def test_a_path_that_never_existed_is_only_possible_in_a_skill(project):
    project.write("AGENTS.md", "See `src/types.py`.\n")
    project.write(".claude/skills/a/SKILL.md", "See `src/types.py`.\n")
    assert [finding["file"] for finding in project.json("check")] == ["AGENTS.md"]


def test_a_line_that_has_both_names_knows_of_the_move(repo):
    repo.write("AGENTS.md", "Hooks are in `src/hooks.json`; `src/own.json` breaks them.\n")
    repo.write("src/own.json", "{}")
    repo.commit()
    repo.git("mv", "src/own.json", "src/hooks.json")
    assert repo.json("check") == []


def test_a_file_that_became_a_folder_is_not_patched(repo):
    repo.write("AGENTS.md", "Agents are served by `src/agent.py`.\n")
    repo.write("src/agent.py", "agent")
    repo.write("src/agent/stats.py", "stats")
    repo.commit()
    repo.git("mv", "src/agent.py", "src/agent/crud.py")
    [finding] = repo.json("check")
    assert finding["replacement"] == "src/agent/crud.py"
    assert "edit" not in finding


def test_a_removed_path_in_a_skill_counts_only_if_the_skill_was_there_with_it(repo):
    text = "```sh\nreview --file src/App.tsx\n```\n"
    repo.write(".claude/skills/early/SKILL.md", text)
    move_away(repo, ["src/main.rs"], ["src/App.tsx"])
    repo.write(".claude/skills/late/SKILL.md", text)
    assert [finding["file"] for finding in repo.json("check")] == [".claude/skills/early/SKILL.md"]


def test_two_words_with_a_slash_are_a_path_only_if_written_while_it_was_there(repo):
    repo.write("docs/index.md", "")
    repo.write("docs/examples/basic.md", "A first run")
    repo.write("AGENTS.md", "The samples are in docs/examples today.\n")
    repo.commit()
    repo.git("rm", "-qr", "docs/examples")
    repo.commit()
    repo.write(".claude/rules/docs.md", "Ask which docs/examples need a change.\n")
    repo.commit()
    assert [finding["file"] for finding in repo.json("check")] == ["AGENTS.md"]


def test_the_patch_mends_a_whole_path_in_a_layout_and_no_entry_of_a_folder(repo):
    layout = "```\nsrc/cli/   # Commands\n  env.rs\nsrc/config.rs   # Settings\n```\n"
    repo.write("AGENTS.md", layout)
    for name in ("src/cli/main.rs", "src/cli/env.rs", "src/config.rs", "core/lib.rs"):
        repo.write(name, name)
    repo.commit()
    repo.git("mv", "src/cli/env.rs", "src/config.rs", "core")
    repo.commit()
    assert len(repo.json("check")) == 2
    added = [line for line in repo.run("check", "--diff").out.splitlines() if line[0] == "+"]
    assert added == ["+++ b/AGENTS.md", "+core/config.rs   # Settings"]
