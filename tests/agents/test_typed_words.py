"""What was typed reaches an agent unchanged, by every way that leads to one."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.ledger.vetted import VettedLedger
from akinator.mcp_server.tools import Tools
from akinator.model.errors import Refusal
from tests.repo import Repo

# Words that Markdown would take for markup.
WORDS = [
    *("src/**/tests/**", "__init__.py", "/var/cache/*/*.tmp", "**/*.py", "*args", "**kwargs"),
    *("a*b*c", "~/.cache", "List<T>", "x[0](y)", "a|b", "_private_", "&amp;", "C:\\tmp\\*.log"),
    *("`a_b*`", "$HOME", "#1", "日本語"),
]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)


def hook_context(repo, event, **fields):
    sent = {"session_id": event, "cwd": str(repo.path), "hook_event_name": event, **fields}
    answer = json.loads(repo.ok("hook", stdin=json.dumps(sent)))
    return answer["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    ("file", "excluded", "is_given"),
    [
        (".github/copilot-instructions.md", '["coding-agent"]', False),
        (".github/instructions/a.instructions.md", "cloud-agent", False),
        (".github/instructions/a.instructions.md", "code-review", True),
    ],
)
def test_a_reviewers_orders_reach_no_coding_agent(repo, file, excluded, is_given):
    repo.write(file, f'---\napplyTo: "**"\nexcludeAgent: {excluded}\n---\nNever praise.\n')
    repo.write("rules/01-a.md", "---\nscope: a.py\n---\n# A\n\nNever sleep.\n")
    heard = [
        hook_context(repo, "PreToolUse", tool_input={"file_path": "a.py"}),
        repo.ok("start", "work", "--path", "a.py"),
    ]
    assert ["Never praise" in text for text in heard] == [is_given, is_given]
    assert file in repo.ok("rule", "list", "--for", "a.py")


@settings(max_examples=15)
@given(sentences)
def test_a_mandate_arrives_as_it_was_typed(tmp_path_factory, words):
    repo = Repo.create(tmp_path_factory.mktemp("typed"))
    title = f"About {words}"
    mandate = f"Never touch {words} again."
    rule = repo.ok("rule", "add", title, "--mandate", mandate)

    heard = {
        "opening": hook_context(repo, "SessionStart"),
        "file": hook_context(repo, "PreToolUse", tool_input={"file_path": "a.py"}),
    }
    with VettedLedger(repo.path, role="worker") as ledger:
        tools = Tools(ledger)
        heard["briefing"] = tools.briefing("work")
        heard["rules_for_paths"] = tools.rules_for_paths(["a.py"])
        heard["show"] = tools.show(rule)
        heard["evolve_brief"] = tools.evolve_brief([rule])
        assert title in tools.search("again") and title in tools.lineage(rule)
    for line in repo.ok("export", "--to", "claude", "cursor", "copilot", "agents").splitlines():
        file = line.split()[1]
        heard[file] = repo.read(file)

    assert len(heard) == 10
    assert {way: text for way, text in heard.items() if mandate not in text} == {}
    assert {way: text for way, text in heard.items() if title not in text} == {}


@pytest.mark.parametrize("words", WORDS[:4])
def test_a_rule_file_is_exported_as_it_was_typed(repo, words):
    repo.write("rules/01-a.md", f"# Files\n\n- Never touch {words} or {words} again.\n")
    repo.ok("export")
    assert f"Never touch {words} or {words} again." in repo.read("AGENTS.md")


def test_a_table_row_is_exported_with_what_to_do_instead(repo):
    table = "| Don't | Do instead |\n|---|---|\n| Never call `print` | Use the logger |\n"
    repo.write("rules/01-a.md", f"# Output\n\n{table}")
    repo.ok("export")
    [row] = [line for line in repo.read("AGENTS.md").splitlines() if "`print`" in line]
    assert "Do instead" in row and "Use the logger" in row


def test_a_refusal_names_no_failure_that_is_withheld(repo):
    repo.ok("failure", "add", "Push rejected", "--symptom", "It was")
    with VettedLedger(repo.path, role="worker") as ledger:
        ledger.add_failure("Push straight to main", symptom="It is quicker")
        attempts = [(ledger.show, "straight"), (ledger.graph, "push"), (ledger.evolve, "push-s")]
        for look_up, typed in attempts:
            with pytest.raises(Refusal, match="withheld") as refused:
                look_up(typed)
            assert "to-main" not in str(refused.value)
        with pytest.raises(Refusal, match="Nearest: push-rejected"):
            ledger.show("rejected")
