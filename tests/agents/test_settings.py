import json

import pytest

SETTINGS = ".claude/settings.json"
HOOK = {"type": "command", "command": "akinator hook"}


def test_a_new_project_gets_both_events_and_the_workers_role(repo):
    repo.ok("init", "--hooks")
    assert json.loads(repo.read(SETTINGS)) == {
        "hooks": {
            "SessionStart": [{"hooks": [HOOK]}],
            "PreToolUse": [{"matcher": "Read|Write|Edit|MultiEdit|NotebookEdit", "hooks": [HOOK]}],
        },
        "env": {"AKINATOR_ROLE": "worker"},
    }
    before = repo.files()
    assert "already runs the hook" in repo.run("init", "--hooks").err
    assert repo.files() == before


def test_keeps_what_is_there_in_its_own_style(repo):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint"}]}
    own = {"hooks": [{"type": "command", "command": "uv run akinator --root docs hook"}]}
    settings = {
        "model": "café",
        "env": {"A": "1"},
        "hooks": {"PreToolUse": [theirs], "SessionStart": [own]},
    }
    repo.write(
        SETTINGS,
        json.dumps(settings, indent="\t", ensure_ascii=False)
        .replace("\n", "\r\n")
        .encode("utf-8-sig"),
    )
    repo.ok("init", "--hooks")
    assert repo.read(SETTINGS).startswith('\ufeff{\r\n\t"model": "café",\r\n')
    merged = json.loads(repo.read(SETTINGS)[1:])
    assert merged["env"] == {"A": "1", "AKINATOR_ROLE": "worker"}
    assert merged["hooks"]["SessionStart"] == [own]
    assert [group["hooks"] for group in merged["hooks"]["PreToolUse"]] == [theirs["hooks"], [HOOK]]


def test_says_what_would_defeat_it(repo):
    repo.write(".gitignore", ".claude/\n")
    repo.write(SETTINGS, '{"env": {"AKINATOR_ROLE": "owner"}, "disableAllHooks": true}')
    said = repo.run("init", "--hooks").err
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
