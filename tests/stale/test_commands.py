"""Commands whose script or target is gone, and the many that only look so."""

import json

import pytest

from akinator.stale.current import stale_statements
from akinator.store.context import Context


def package(*scripts, **fields):
    return json.dumps({"scripts": {name: f"run-{name}" for name in scripts}, **fields})


def findings(repo, files=()):
    for name, content in dict(files).items():
        repo.write(name, content)
    found = stale_statements(Context(repo.path))
    return [finding for finding in found if finding.code == "stale-command"]


def certain(found):
    return [finding.name for finding in found if not finding.possible]


def shell(*lines):
    return "\n".join(["# Commands", "", "```sh", *lines, "```", ""])


def test_a_renamed_script_comes_with_its_commit_and_its_new_name(repo):
    repo.write("AGENTS.md", "Run `npm run lint -- --fix` before you push.\n")
    repo.write("package.json", '{"scripts": {"lint": "eslint ."}}')
    repo.commit()
    assert findings(repo) == []
    repo.write("package.json", '{"scripts": {"lint:js": "eslint ."}}')
    repo.commit("Name the linter's language")
    repo.write("package.json", '{"scripts": {"lint:js": "eslint .", "lint:css": "stylelint"}}')
    repo.commit("Lint styles")
    [finding] = findings(repo)
    assert (finding.name, finding.replacement) == ("npm run lint", "npm run lint:js")
    assert finding.commit.subject == "Name the linter's language"
    assert finding.edit


def test_a_script_that_the_work_tree_removes_is_put_down_to_it(repo):
    repo.write("AGENTS.md", "Run `pnpm seed`.\n")
    repo.write("package.json", package("seed"))
    repo.commit()
    [finding] = findings(repo, {"package.json": package("build")})
    assert "not committed yet" in finding.message
    assert not finding.possible
    assert not finding.edit


def test_a_removed_makefile_takes_its_targets_along(repo):
    repo.write("AGENTS.md", "Run `make lint`, and `make sure` that it passes.\n")
    repo.write("Makefile", "lint:\n\truff check\n")
    repo.commit()
    repo.git("rm", "-q", "Makefile")
    repo.commit("Drop make")
    [finding] = findings(repo)
    assert (finding.name, finding.commit.subject) == ("make lint", "Drop make")


WORKSPACE = {
    "package.json": package("build", devDependencies={"vitest": "1"}),
    "apps/web/package.json": package("dev", name="@shop/web"),
}
GROUPS = "[dependency-groups]\ndev = []\n"
MAKE = {
    "Makefile": "PARTS = mk\ninclude $(PARTS)/*.mk\n-include .env\na1 a2:\n\tcc\nimage-%:\n\tcc\n",
    "mk/go.mk": "FLAGS := a:b\nvet:\n\tgo vet\n",
    "docs/Makefile": "html:\n\tsphinx\n",
}
JUST = {
    "justfile": "import 'more.just'\nmod db\nalias t := test\nport := '1'\n@test a='x:y':\n  go\n",
    "more.just": "fmt:\n  go fmt\n",
}
TASK = {
    "Taskfile.yml": "includes: {api: ./api, far: 'https://x.test/t.yml'}\n"
    "tasks: {build: {aliases: [bd]}, 'run-*': {}}\n",
    "api/Taskfile.yml": "tasks: {gen: {}}\n",
}


@pytest.mark.parametrize(
    ("files", "right", "wrong"),
    [
        (
            WORKSPACE,
            [
                "npm run build  # or npm run other",
                "pnpm build && yarn build && bun run build",
                "pnpm vitest && pnpm tsc && bun test && bun run index.ts",
                "pnpm --filter @shop/web dev && pnpm -F web dev && pnpm -r dev",
                "yarn workspace @shop/web dev && npm run dev -w apps/web",
                "npm --prefix apps/web run dev",
                "npm run <script> && npm run other --if-present",
                "cd apps/web",
                "npm run dev",
                "cd ~/elsewhere",
                "npm run other",
            ],
            ["npm run lint", "npm test", "pnpm db:seed", "pnpm --filter web build"],
        ),
        (
            MAKE,
            ["make a2 vet V=1 -j 4", "make image-api", "make -C docs html", "make out/a.o"],
            ["make lint", "make -C docs vet"],
        ),
        (
            JUST,
            ["just test unit", "just t", "just fmt", "just db::up", "just --list"],
            ["just port"],
        ),
        (TASK, ["task bd api:gen", "task run-x", "task far:x", "task -d api gen"], ["task api:go"]),
        (
            {"composer.json": package("test")},
            ["composer test", "composer install", "composer normalize"],
            ["composer run fix", "composer lint"],
        ),
        (
            {"pyproject.toml": "[project.optional-dependencies]\nai=[]\n" + GROUPS},
            ["pip install -e '.[ai]'", "uv sync --extra ai --group dev", "pip install other[dev]"],
            ['pip install -e ".[dev]"', "uv sync --group docs"],
        ),
        (
            {"mise.toml": "[tasks.build]\nalias = 'bd'\n", "mise-tasks/db/seed.sh": ""},
            ["mise run build", "mise run bd", "mise run db:seed", "mise install"],
            ["mise run lint"],
        ),
    ],
    ids=["node", "make", "just", "task", "composer", "python", "mise"],
)
def test_each_tool_is_held_to_its_manifest(repo, files, right, wrong):
    found = findings(repo, {**files, "AGENTS.md": shell(*right) + shell(*wrong)})
    assert [finding.name for finding in found] == certain(found) == wrong


def test_a_script_that_never_existed_needs_no_other_command_beside_it(repo):
    files = {"package.json": package("build"), "AGENTS.md": "Run `npm run lint`.\n"}
    assert certain(findings(repo, files)) == ["npm run lint"]


def test_a_computed_task_is_missing_only_if_it_was_once_declared(repo):
    declared = {
        "build.gradle.kts": 'tasks.register<Zip>("ship") {}\n',
        "lib/tasks/db.rake": "namespace :db do\n  task prune: :environment\nend\n",
        "mix.exs": '[\n  "assets.pack": ["esbuild"]\n]\n',
        "Rakefile": "require 'rake'\n",
    }
    wrong = ["./gradlew ship", "rake db:prune", "mix assets.pack"]
    guide = shell(*wrong, "./gradlew test", "bundle exec rake db:migrate", "mix deps.get")
    assert findings(repo, {**declared, "AGENTS.md": guide}) == []
    repo.commit()
    assert certain(findings(repo, dict.fromkeys(declared, "# Nothing\n"))) == wrong


def test_a_renamed_workspace_package_is_found(repo):
    repo.write("AGENTS.md", shell("cargo test -p engine", "cargo update -p serde"))
    repo.write("crates/a/Cargo.toml", '[package]\nname = "engine"\n')
    repo.commit()
    found = findings(repo, {"crates/a/Cargo.toml": '[package]\nname = "motor"\n'})
    assert certain(found) == ["cargo test -p engine"]


def test_a_script_of_another_package_is_possible_unless_the_text_names_that_package(repo):
    guide = "Start it with `npm run dev`.\n\n## Web\n\nStart it with `npm run dev`.\n"
    [finding] = findings(repo, {**WORKSPACE, "AGENTS.md": guide})
    assert (finding.line, finding.possible) == (1, True)


def test_a_packages_guide_may_give_commands_of_the_top(repo):
    assert findings(repo, {**WORKSPACE, "apps/web/AGENTS.md": shell("npm run build")}) == []


@pytest.mark.parametrize("rest", ["include $(shell find-rules)", "$(eval $(RULES))", "%:\n\t@:"])
def test_a_makefile_that_must_be_run_to_be_known_gives_only_a_possible_finding(repo, rest):
    files = {"Makefile": f"all:\n\tcc\n{rest}\n", "AGENTS.md": shell("make all", "make lint")}
    assert [finding.possible for finding in findings(repo, files)] == [True]


def test_a_broken_manifest_is_reported_and_its_command_is_only_possible(repo):
    files = {"package.json": "{\n,", "AGENTS.md": shell("cd . && npm run lint")}
    assert [finding.possible for finding in findings(repo, files)] == [True]
    [finding] = repo.json("check")
    assert (finding["code"], finding["file"], finding["line"]) == (
        "bad-manifest",
        "package.json",
        2,
    )


def test_prose_bans_and_other_languages_are_not_commands(repo):
    guide = """
        Run `make vet`. Never run `make deploy`.

        ```
        make sure it works
        ```

        ```python
        make = 1; make lint
        ```
        """
    assert findings(repo, {**MAKE, "AGENTS.md": guide}) == []


def test_a_script_is_followed_into_the_only_package_that_had_it(repo):
    repo.write("AGENTS.md", shell("npm run lint"))
    repo.write("ui/package.json", package("lint"))
    repo.commit()
    [finding] = findings(repo, {"ui/package.json": package("build")})
    assert not finding.possible
    assert "ui/package.json" in finding.message


def test_a_subshell_and_a_choice_of_scripts_are_left_alone(repo):
    guide = shell("(cd apps/web && npm run dev) && npm run build", "npm run build/test")
    assert findings(repo, {**WORKSPACE, "AGENTS.md": guide}) == []


def test_a_long_line_of_variables_in_a_makefile_is_read(repo):
    makefile = "all:\n\tcc\nexport " + "$(A) " * 60
    found = findings(repo, {"Makefile": makefile, "AGENTS.md": shell("make all lint")})
    assert certain(found) == ["make all lint"]
