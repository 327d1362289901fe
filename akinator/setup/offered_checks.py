"""The commands that seem to test a project, read from the manifests at its root."""

from collections.abc import Iterator

from akinator.stale.commands import composer, just, make, node, taskfile
from akinator.stale.commands.protocol import TargetKind
from akinator.stale.manifests import Manifests
from akinator.stale.repository import Repository
from akinator.store.context import Context

# The first of these names that a manifest defines is taken.
_TARGET_NAMES = ("test", "tests", "check")
_RUNNERS = (
    ("make", make.TARGET),
    ("just", just.RECIPE),
    ("task", taskfile.TASK),
    ("composer", composer.SCRIPT),
)
_NODE_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun run",
    "bun.lockb": "bun run",
}
_PYTHON_LOCK_FILES = {"uv.lock": "uv run ", "poetry.lock": "poetry run "}
_MAY_NAME_PYTEST = (
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "requirements.txt",
    "requirements-dev.txt",
)
# A file that is enough to know the command by. Of each group, the first that exists is taken.
_BY_FILE = (
    {"Cargo.toml": "cargo test"},
    {"go.mod": "go test ./..."},
    {"mvnw": "./mvnw test", "pom.xml": "mvn test"},
    {"gradlew": "./gradlew test", "build.gradle": "gradle test", "build.gradle.kts": "gradle test"},
    {"mix.exs": "mix test"},
    {
        ".rspec": "bundle exec rspec",
        "spec/spec_helper.rb": "bundle exec rspec",
        "bin/rails": "bin/rails test",
    },
    {"Package.swift": "swift test"},
)


def found_in_manifests(ctx: Context) -> list[str]:
    """Return a test command for each tool that the project uses."""
    return list(_test_commands(Manifests(Repository(ctx))))


def _test_commands(manifests: Manifests) -> Iterator[str]:
    for program, kind in _RUNNERS:
        targets = _targets(manifests, kind)
        if name := next((name for name in _TARGET_NAMES if name in targets), ""):
            yield f"{program} {name}"
    # `npm init` writes a script that only says that there are no tests.
    script = _targets(manifests, node.SCRIPT).get("test")
    if script and "no test specified" not in script:
        yield f"{_by_file(manifests, _NODE_LOCK_FILES) or 'npm'} test"
    if _uses_pytest(manifests):
        yield f"{_by_file(manifests, _PYTHON_LOCK_FILES)}pytest -q"
    if any("/" not in path for path in manifests.named("*.sln", "*.slnx")):
        yield "dotnet test"
    yield from filter(None, (_by_file(manifests, commands) for commands in _BY_FILE))


def _targets(manifests: Manifests, kind: TargetKind) -> dict[str, str]:
    manifest = manifests.inside("", kind.manifests)
    return kind.read(manifests, manifest).bodies if manifest else {}


def _by_file(manifests: Manifests, choices: dict[str, str]) -> str:
    """Return the choice for the first of some files that the root holds, or ""."""
    return choices.get(manifests.inside("", choices) or "", "")


def _uses_pytest(manifests: Manifests) -> bool:
    if manifests.inside("", ("pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py")):
        return True
    return any("pytest" in manifests.text(file) for file in _MAY_NAME_PYTEST)
