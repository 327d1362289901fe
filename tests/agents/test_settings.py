import json
import subprocess
import tomllib

import pytest

SETTINGS = ".claude/settings.json"
HOOK = {"type": "command", "command": "akinator hook; exit 0"}
FILES = {
    "claude": SETTINGS,
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/akinator.json",
}


def set_up(repo):
    return [name for name, file in FILES.items() if (repo.path / file).exists()]


def hooks(repo, file=SETTINGS):
    return json.loads(repo.read(file).removeprefix("\ufeff"))["hooks"]


def test_each_agent_gets_its_settings_once(repo, snapshot):
    options = [f"--agent={name}" for name in FILES]
    repo.ok("init", *options)
    assert {file: json.loads(repo.read(file)) for file in FILES.values()} == snapshot
    before = repo.files()
    assert repo.run("init", "--hooks", *options).err.count("already runs the hook") == len(FILES)
    assert repo.files() == before


@pytest.mark.parametrize(
    ("signs", "expected"),
    [
        ([], ["claude"]),
        (["GEMINI.md", ".cursor/rules/a.mdc"], ["gemini", "cursor"]),
        (["CLAUDE.md", ".codex/x", ".github/instructions/x"], ["claude", "codex", "copilot"]),
    ],
)
def test_sets_up_the_agents_that_have_files_here(repo, signs, expected):
    for file in signs:
        repo.write(file, "")
    repo.ok("init", "--hooks")
    assert set_up(repo) == expected


def test_sets_up_only_those_named(repo):
    repo.write("CLAUDE.md", "")
    assert "codex" in repo.refused("init", "--agent", "codecs")
    repo.ok("init", "--hooks", "--agent", "codex")
    assert set_up(repo) == ["codex"]


def test_the_command_succeeds_for_a_teammate_without_akinator():
    assert subprocess.run(["/bin/sh", "-c", HOOK["command"]], env={"PATH": "/none"}).returncode == 0


def test_brings_the_hook_of_the_first_release_up_to_date(repo):
    repo.ok("init", "--hooks")
    fresh = hooks(repo)
    old = [{"type": "command", "command": "akinator hook"}]
    before_tool = {"matcher": "Read|Write|Edit|MultiEdit|NotebookEdit", "hooks": old}
    former = {"SessionStart": [{"hooks": old}], "PreToolUse": [before_tool]}
    repo.write(SETTINGS, json.dumps({"hooks": former}))
    repo.ok("init", "--hooks")
    assert hooks(repo) == fresh


@pytest.mark.parametrize(
    "form",
    [
        {"command": "uv run akinator --root docs hook"},
        {"command": "akinator", "args": ["hook"]},
        {"command": '"C:\\bin\\akinator.exe" hook'},
    ],
)
def test_keeps_what_is_there_in_its_own_style(repo, form):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint"}]}
    own = {"hooks": [{"type": "command", **form}]}
    settings = {
        "model": "café",
        "env": {"A": "1"},
        "hooks": {"PreToolUse": [theirs], "SessionStart": [own]},
    }
    text = json.dumps(settings, indent="\t", ensure_ascii=False)
    repo.write(SETTINGS, text.replace("\n", "\r\n").encode("utf-8-sig"))
    repo.ok("init", "--hooks")
    assert repo.read(SETTINGS).startswith('\ufeff{\r\n\t"model": "café",\r\n')
    assert json.loads(repo.read(SETTINGS)[1:])["env"] == {"A": "1", "AKINATOR_ROLE": "worker"}
    merged = hooks(repo)
    assert merged["SessionStart"] == merged["Stop"] == [own]
    assert [group["hooks"] for group in merged["PreToolUse"]] == [theirs["hooks"], own["hooks"]]


@pytest.mark.parametrize(
    "before",
    [
        "",
        '# Mine\r\nmodel = "o3"',
        '[shell_environment_policy]\ninherit = "core"\n',
        '[shell_environment_policy.set]\nA = "1"\n[tui]\n',
    ],
)
def test_gives_codex_the_workers_role_and_keeps_its_settings(repo, before):
    repo.write(".codex/config.toml", before.encode())
    repo.ok("init", "--hooks")
    after = repo.read(".codex/config.toml")
    assert tomllib.loads(after)["shell_environment_policy"]["set"]["AKINATOR_ROLE"] == "worker"
    assert set(before.splitlines()) <= set(after.splitlines())


def test_neither_spreads_nor_widens_what_the_user_wrote(repo):
    chained = {"matcher": "Edit", "hooks": [{"command": "./lint && akinator hook"}]}
    other = {"hooks": [{"command": "akinator check && sh hook.sh"}]}
    repo.write(SETTINGS, json.dumps({"hooks": {"PreToolUse": [chained], "Stop": [other]}}))
    assert "every step, add Read|Write|MultiEdit" in repo.run("init", "--hooks").err
    assert hooks(repo)["PreToolUse"] == [chained]
    assert hooks(repo)["Stop"] == [other, {"hooks": [HOOK]}]


def test_leaves_codex_what_its_own_file_already_has(repo):
    before = """shell_environment_policy = { set = {} }
        [[hooks.Stop]]
        hooks = [{ type = "command", command = "akinator hook" }]"""
    repo.write(".codex/config.toml", before.encode())
    assert "To limit the agent, add" in repo.run("init", "--hooks").err
    assert repo.read(".codex/config.toml") == before
    assert "Stop" not in hooks(repo, FILES["codex"])


@pytest.mark.parametrize(
    ("agent", "variable"),
    [("gemini", "GEMINI_CLI"), ("cursor", "CURSOR_AGENT"), ("copilot", "COPILOT_CLI")],
)
def test_an_agents_shell_is_a_workers_once_it_has_the_hook(repo, monkeypatch, agent, variable):
    monkeypatch.setenv(variable, "1")
    repo.ok("init", "--agent", agent)
    assert "a worker may not" in repo.refused("decide", "Go")
    repo.write("inner/akinator.toml", "")
    assert "a worker may not" in repo.refused("--root", "inner", "decide", "Go")
    monkeypatch.delenv(variable)
    repo.ok("decide", "Go")


def test_says_what_would_defeat_it(repo):
    repo.write(".gitignore", ".claude/\n")
    repo.write(SETTINGS, '{"env": {"AKINATOR_ROLE": "owner"}, "disableAllHooks": true}')
    repo.write(".claude/settings.local.json", json.dumps({"hooks": {"Stop": [{"hooks": [HOOK]}]}}))
    said = repo.run("init", "--hooks").err
    assert "settings.local.json runs the hook too" in said
    assert all(
        words in said
        for words in ("to owner, which was kept", "disableAllHooks", "git ignores .claude")
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('\n{"a": 1,\n// note\n}', "settings.json:3: this is not JSON"),
        ("[]", "not a JSON object"),
        ('{"hooks": []}', "`hooks` is not an object"),
        ('{"hooks": {"PreToolUse": {}}}', "`PreToolUse` is not a list"),
        ('{"env": {"A": "1"}, "env": {}}', "'env' stands twice"),
    ],
)
def test_refuses_settings_that_it_could_damage(repo, text, cause):
    repo.write(SETTINGS, text.encode())
    assert cause in repo.refused("init", "--hooks")
