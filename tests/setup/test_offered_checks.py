"""`init` offers the checks that the manifests name, and turns none on."""

import tomllib

import pytest


@pytest.mark.parametrize(
    ("files", "offered"),
    [
        ({"Makefile": "test:\n\ttrue\n", "go.mod": ""}, '["make test", "go test ./..."]'),
        ({"package.json": '{"scripts": {"test": "jest"}}', "yarn.lock": ""}, '["yarn test"]'),
        ({"bin/rails": "", "spec/spec_helper.rb": ""}, '["bundle exec rspec"]'),
        ({"bin/rails": ""}, '["bin/rails test"]'),
        ({"App.sln": ""}, '["dotnet test"]'),
        ({"pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": ""}, '["uv run pytest -q"]'),
    ],
)
def test_checks_are_offered_until_some_are_named(repo, files, offered):
    for name, text in files.items():
        repo.write(name, text)
    assert f"checks = {offered}" in repo.run("init").err
    assert f"# checks = {offered}" in repo.read("akinator.toml")
    assert "agents" not in tomllib.loads(repo.read("akinator.toml"))
    repo.write("akinator.toml", f"[agents]\nchecks = {offered}\n")
    assert "checks" not in repo.run("init").err


def test_a_project_without_tests_is_offered_nothing(repo):
    repo.write("package.json", '{"scripts": {"test": "echo Error: no test specified"}}')
    repo.write("composer.json", "{broken")
    assert "checks" not in repo.run("init").err
