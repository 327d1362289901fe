"""Versions, package managers and dependencies that the manifests contradict."""

import json

import pytest

from akinator.stale.current import stale_statements
from akinator.stale.versions.ranges import parse_ranges, parse_version
from akinator.store.context import Context


def package(**dependencies):
    return json.dumps({"dependencies": dependencies})


def findings(repo, files=()):
    for name, content in dict(files).items():
        repo.write(name, content)
    found = stale_statements(Context(repo.path))
    return [finding for finding in found if finding.code == "stale-version"]


def certain(found):
    return [finding.name for finding in found if not finding.possible]


def stack(*items):
    return "# Stack\n\n" + "".join(f"- {item}\n" for item in items)


@pytest.mark.parametrize(
    ("requirement", "inside", "outside"),
    [
        ("^19.2.1", "19 19.2 19.9", "18 19.1 20"),
        ("^0.4", "0.4.9", "0.5"),
        ("~1.2.3", "1.2", "1.3"),
        ("~> 7.1", "7 7.2", "7.0 8"),
        (">=3.10,<3.13,!=3.11.1", "3 3.10 3.12", "3.9 3.13"),
        (">=2.0.0 <3.0.0", "2.9", "3"),
        ("^18 || 20.x", "18 20.3", "19"),
    ],
)
def test_ranges(requirement, inside, outside):
    ranges = parse_ranges(requirement)
    versions = f"{inside} {outside}".split()
    admitted = [text for text in versions if any(r.admits(parse_version(text)) for r in ranges)]
    assert admitted == inside.split()


@pytest.mark.parametrize("requirement", ["*", "latest", "workspace:^1", "github:a/b#v2", ""])
def test_a_tag_or_a_place_is_no_range(requirement):
    assert parse_ranges(requirement) == []


def test_an_upgrade_comes_with_its_commit_and_the_new_version(repo):
    repo.write("AGENTS.md", "Write components for React 18.\n")
    for version in ("^18.2.0", "^19.0.0", "^19.2.0"):
        repo.write("web/package.json", package(react=version))
        repo.commit(f"Use {version}")
    [finding] = findings(repo)
    assert (finding.name, finding.replacement) == ("React 18", "React 19")
    assert finding.commit.subject == "Use ^19.0.0"
    assert finding.edit


def test_each_ecosystem_is_held_to_its_manifests(repo):
    files = {
        "package.json": json.dumps(
            {"engines": {"node": ">=20"}, "dependencies": {"next": "15.1.0", "vue": "catalog:"}}
        ),
        "pnpm-workspace.yaml": "catalog:\n  vue: ^3.5\n",
        ".nvmrc": "v22.1.0\n",
        "pyproject.toml": '[project]\nrequires-python = ">=3.10"\ndependencies = ["Django~=5.1"]\n',
        "go.mod": "module a\n\ngo 1.25.1\n",
        "Cargo.toml": '[workspace.package]\nrust-version = "1.85"\nedition = "2024"\n',
        "Gemfile": 'gem "rails"\n',
        "Gemfile.lock": "GEM\n  specs:\n    rails (8.0.2)\n",
        ".tool-versions": "ruby 3.4.1\n",
        "composer.json": '{"require": {"php": "^8.3", "laravel/framework": "^12.0"}}',
        "pom.xml": "<java.version>21</java.version>",
        "build.gradle.kts": 'plugins { id("org.springframework.boot") version "3.5.0" }',
        "src/App.csproj": "<TargetFramework>net10.0</TargetFramework>",
        "pubspec.yaml": "environment:\n  sdk: ^3.8.1\n",
        "mix.exs": '  elixir: "~> 1.18",\n  {:phoenix, "~> 1.8.0"},\n',
    }
    right = """Node 22|Node.js 20+|Next.js 15|Next.js 14+|Vue 3|Python 3.12|Python >= 3.10|Django 5
        |Go 1.25|Rust 1.85+|edition 2024|Rails 8|Ruby 3.4|PHP 8.4|Laravel 12|Java 21|Java 21+
        |Spring Boot 3.x|.NET 10|Dart 3.8.1+|Elixir 1.18|Phoenix 1.8""".split("|")
    wrong = """Node 18+|Node.js 16|Next.js**: 14|Vue 2|Python 3.9+|Django 4.2|Go 1.24+|Rust 1.70
        |edition 2021|Rails 7|Ruby 3.3|PHP 8.1+|Laravel v11|JDK 17|Spring Boot 2.7|.NET 9|Dart 2
        |Elixir 1.15+|Phoenix 1.7""".split("|")
    wrong = [item.strip() for item in wrong]
    found = findings(repo, {**files, "AGENTS.md": stack(*right, *wrong)})
    assert [finding.name for finding in found] == certain(found) == wrong
    assert not any(finding.edit for finding in found)


def test_other_versions_and_other_numbers_are_left_alone(repo):
    guide = stack(
        "Suspense was introduced in React 18.",
        "React 18 or 19",
        "Do not use React 17 patterns.",
        "Read the next 3 steps.",
        "React Native 0.74",
        "UUID v4",
    )
    manifest = package(react="^19.0.0", next="^15.0.0", uuid="^9.0.0")
    assert findings(repo, {"package.json": manifest, "AGENTS.md": guide}) == []


def test_any_package_may_bear_a_version_out_but_no_fixture(repo):
    files = {
        "package.json": package(react="^19.0.0", vite="^7.0.0"),
        "site/package.json": package(react="^18.0.0"),
        "fixtures/old/package.json": package(vite="^5.0.0"),
        "AGENTS.md": stack("React 18", "Vite 5"),
    }
    assert certain(findings(repo, files)) == ["Vite 5"]


def test_a_patch_release_is_only_possible(repo):
    found = findings(repo, {"go.mod": "go 1.21.5\n", "AGENTS.md": stack("Go 1.21.3")})
    assert [finding.possible for finding in found] == [True]


def test_a_version_that_dates_a_feature_outlives_an_upgrade(repo):
    guide = """
        - Language: Go 1.21
        - Log with `slog` (Go 1.21).
        - Use Go 1.21 features.
        - Manage dependencies with `go get` (Go 1.21).
        - Call `clear` in Go 1.21+.
        - Go 1.21+: do not write your own `min`.
        - Go 1.21+ has `max` too.
        """
    repo.write("AGENTS.md", guide)
    repo.write("go.mod", "go 1.21\n")
    repo.commit()
    repo.write("go.mod", "go 1.25\n")
    repo.commit("Use a later Go")
    [finding] = findings(repo)
    assert (finding.line, finding.possible, finding.commit.subject) == (1, False, "Use a later Go")


def test_an_upgrade_fails_the_review_until_the_patch_is_applied(repo):
    repo.write("AGENTS.md", stack("React 18", "Run `npm run lint`."))
    repo.write("package.json", '{"dependencies": {"react": "^18.0.0"}, "scripts": {"lint": "x"}}')
    repo.commit()
    repo.write("package.json", '{"dependencies": {"react": "^19.0.0"}, "scripts": {"vet": "x"}}')
    repo.commit()
    found = json.loads(repo.run("check", "--since", "HEAD~", "--json").out)
    assert [(item["code"], item["severity"]) for item in found] == [
        ("stale-version", "error"),
        ("stale-command", "error"),
    ]
    repo.git("apply", repo.write("../mend.patch", repo.run("check", "--diff").out.encode()))
    assert repo.read("AGENTS.md") == stack("React 19", "Run `npm run vet`.")


def test_a_change_of_package_manager(repo):
    guide = """
        - Package manager: npm
        - Run `npm install`.
        - Get the tool with `npm install -g tool`.
        - Use `pnpm install` or `npm install`.
        """
    repo.write("AGENTS.md", guide)
    repo.write("package.json", "{}")
    repo.write("package-lock.json", "{}")
    repo.commit()
    assert findings(repo, {"pnpm-lock.yaml": "lockfileVersion: 9\n"}) == []
    repo.git("rm", "-q", "package-lock.json")
    repo.commit("Move to pnpm")
    found = findings(repo)
    assert sorted(certain(found)) == ["npm", "npm install"]
    assert {(item.commit.subject, item.replacement) for item in found} == {("Move to pnpm", "pnpm")}


def test_a_dropped_dependency(repo):
    repo.write("AGENTS.md", stack("Test with Jest.", "Format with Prettier."))
    repo.write("package.json", package(jest="^29.0.0", prettier="^3.0.0"))
    repo.write("format.sh", "npx prettier .\n")
    repo.commit()
    repo.write("package.json", package(vitest="^3.0.0"))
    repo.commit("Move to Vitest")
    found = findings(repo)
    assert [(item.name, item.possible) for item in found] == [("Jest", False), ("Prettier", True)]
    assert (found[0].commit.subject, found[0].replacement) == ("Move to Vitest", "Vitest")


def test_a_tool_that_the_project_has_a_rival_of(repo):
    guide = stack("Query with Prisma.", "Drizzle is our Prisma.", "Validate with Zod.")
    guide += "\n#### Decorators (for TypeORM)\n"
    files = {"package.json": package(**{"drizzle-orm": "1"}), "AGENTS.md": guide}
    assert [(item.line, item.possible) for item in findings(repo, files)] == [(3, False)]


def test_containers_and_ci_count_only_where_no_manifest_speaks(repo):
    files = {
        "AGENTS.md": stack("Node 18", "PostgreSQL 15", "Python 3.11", "Go 1.24", "CMake 3.20+"),
        "Dockerfile": "FROM node:22-alpine AS build\nFROM golang:1.25\n",
        "compose.yaml": "services:\n  db:\n    image: postgres:17\n",
        ".github/workflows/ci.yml": "python-version: ['3.11', '3.12']\n",
        "go.mod": "go 1.24\n",
        "CMakeLists.txt": "cmake_minimum_required(VERSION 4.0)\n",
    }
    assert certain(findings(repo, files)) == ["Node 18", "PostgreSQL 15", "CMake 3.20+"]


def test_a_package_that_lags_behind_bears_out_only_the_lines_about_it(repo):
    repo.write("AGENTS.md", "This is a React 18 app.\n\nThe site is on React 18.\n")
    repo.write("package.json", package(react="^18.0.0"))
    repo.write("site/package.json", package(react="^18.0.0"))
    repo.commit()
    [finding] = findings(repo, {"package.json": package(react="^19.0.0")})
    assert (finding.line, finding.possible) == (1, False)


def test_a_version_beside_two_names_and_a_choice_of_managers_are_silent(repo):
    text = (
        "| React + TypeScript | 18.3.1 |\n| React | 17.0.2 |\n\n"
        "Set up a package manager (npm, pip, etc.).\n"
    )
    files = {
        "AGENTS.md": text,
        "package.json": package(react="^18.3.1", typescript="^5.8.3"),
        "pnpm-lock.yaml": "",
    }
    assert [finding.line for finding in findings(repo, files)] == [2]
