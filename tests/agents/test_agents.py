"""Each agent's events, as its documents give them or as it was seen to send them."""

import json

import pytest

from akinator import Ledger
from akinator.agents.hooks.payload import Payload
from akinator.agents.hooks.protocol import EndedCommand
from akinator.agents.hooks.registry import AGENTS

FILE = "src/a.py"
PATCH = f"*** Begin Patch\n*** Update File: {FILE}\n@@\n-go()\n+sleep(1)\n*** End Patch\n"
SWAP = {"old_string": "go()", "new_string": "sleep(1)"}
STAMP = "2026-01-01T00:00:00Z"


def claude(name, **fields):
    return {"session_id": "s", "hook_event_name": name, **fields}


def codex(name, **fields):
    return claude(name, transcript_path="/none/rollout-1.jsonl", **fields)


def gemini(name, **fields):
    return claude(name, timestamp=STAMP, transcript_path="/none/.gemini/chat.jsonl", **fields)


def cursor(name, **fields):
    return {"conversation_id": "s", "cursor_version": "2.5", "hook_event_name": name, **fields}


def copilot(**fields):
    return {"sessionId": "s", "timestamp": 1767225600000, **fields}


def vs_code(name, **fields):
    return {"sessionId": "s", "timestamp": STAMP, "hookEventName": name, **fields}


def using(name, **arguments):
    return {"tool_name": name, "tool_input": arguments}


def send(repo, event):
    result = repo.run("hook", stdin=json.dumps(event))
    assert (result.code, result.err) == (0, "")
    return json.loads(result.out or "{}")


def at(answer, path):
    for key in path.split("."):
        answer = answer.get(key, {})
    return answer or ""


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    repo.write("rules/01.md", "# Review\n\nEvery change must be reviewed.\n")
    repo.write("rules/07.md", '---\nscope: src\nforbid: [{text: "sleep("}]\n---\nNever sleep.\n')
    repo.write(FILE, "go()\n")
    return repo


NESTED = "hookSpecificOutput.additionalContext"
NESTED_DENIAL = "hookSpecificOutput.permissionDecisionReason"
COPILOT_EDIT = json.dumps({"path": FILE, "old_str": "go()", "new_str": "sleep(1)"})
# An opening, a forbidden edit and an access to the file, with where context and a denial stand.
CONVERSATIONS = {
    "claude": (
        claude("SessionStart", source="startup"),
        claude("PreToolUse", **using("MultiEdit", file_path=FILE, edits=[SWAP])),
        claude("PreToolUse", **using("Read", file_path=FILE)),
        NESTED,
        NESTED_DENIAL,
    ),
    "codex": (
        codex("SessionStart", source="startup"),
        codex("PreToolUse", **using("apply_patch", command=PATCH)),
        codex("PreToolUse", **using("apply_patch", command=PATCH.replace("sleep", "wait"))),
        NESTED,
        NESTED_DENIAL,
    ),
    "gemini": (
        gemini("SessionStart", source="startup"),
        gemini("BeforeTool", **using("replace", file_path=FILE, **SWAP)),
        gemini("AfterTool", **using("read_file", file_path=FILE)),
        NESTED,
        "reason",
    ),
    "cursor": (
        cursor("sessionStart"),
        cursor("preToolUse", **using("Write", file_path=FILE, content="sleep(1)")),
        cursor("postToolUse", **using("Read", file_path=FILE)),
        "additional_context",
        "agent_message",
    ),
    "copilot": (
        copilot(source="new"),
        copilot(toolName="edit", toolArgs=COPILOT_EDIT),
        copilot(toolName="view", toolArgs={"path": FILE}, toolResult={"resultType": "success"}),
        "additionalContext",
        "permissionDecisionReason",
    ),
    "vs-code": (
        vs_code("SessionStart", source="new"),
        vs_code("PreToolUse", **using("create_file", filePath=FILE, content="sleep(1)")),
        vs_code("PreToolUse", **using("read_file", filePath=FILE)),
        NESTED,
        NESTED_DENIAL,
    ),
}


@pytest.mark.parametrize("agent", CONVERSATIONS)
def test_is_briefed_stopped_and_told_of_a_files_rules(repo, agent):
    opening, edit, access, context, denial = CONVERSATIONS[agent]
    assert "must be reviewed" in at(send(repo, opening), context)
    stopped = send(repo, edit)
    assert "Never sleep" in at(stopped, denial) and '"deny"' in json.dumps(stopped)
    told = send(repo, access)
    assert "Never sleep" in at(told, context) and "ermission" not in json.dumps(told)
    assert send(repo, access) == {}


def shell(name="Bash", **more):
    return using(name, command="make", **more)


def gemini_ended(text):
    response = {"llmContent": f"<untrusted_context>\n{text}\n</untrusted_context>"}
    return gemini("AfterTool", **shell("run_shell_command"), tool_response=response)


def copilot_ended(text):
    result = {"textResultForLlm": text}
    return copilot(toolName="bash", toolArgs={"command": "make"}, toolResult=result)


def ending_of(event):
    payload = Payload(event)
    [step] = next(agent for agent in AGENTS if agent.recognises(payload)).parse(payload).steps
    return step._replace(output=step.output.strip())


@pytest.mark.parametrize(
    ("event", "exit_code"),
    [
        (claude("PostToolUse", **shell(), tool_response={"stdout": "out"}), 0),
        (claude("PostToolUseFailure", **shell(), error="Exit code 2\nout"), 2),
        (claude("PostToolUseFailure", **shell(), error="out", is_interrupt=True), None),
        (claude("PostToolUse", **shell(run_in_background=True), tool_response="out"), None),
        (codex("PostToolUse", **shell(), tool_response="out"), None),
        (codex("PostToolUse", **shell(), tool_response="Exit code: 2\nout"), 2),
        (gemini_ended("Output: out\nProcess Group PGID: 7"), 0),
        (gemini_ended("Output: out\nExit Code: 0\nExit Code: 2\nProcess Group PGID: 7"), 2),
        (gemini_ended("Output: out\nSignal: 9"), None),
        (gemini_ended("out"), None),
        (cursor("postToolUse", **shell("Shell"), tool_output='{"exitCode":0,"stdout":"out"}'), 0),
        (cursor("postToolUseFailure", **shell(), error_message="out", failure_type="error"), 1),
        (
            cursor("postToolUseFailure", **shell(), error_message="out", failure_type="timeout"),
            None,
        ),
        (copilot_ended("out\n<exited with exit code 2>"), 2),
        (copilot_ended("out\n<shellId: 0 completed with exit code 0>\n"), 0),
        (vs_code("PostToolUse", **shell("run_in_terminal"), tool_response="out"), None),
    ],
)
def test_reads_how_a_command_ended(event, exit_code):
    assert ending_of(event) == EndedCommand("make", exit_code, "out")


def test_takes_codexs_exit_code_from_its_transcript(tmp_path):
    transcript = tmp_path / "rollout-1.jsonl"
    items = [{"id": "call-1", "exit_code": 3}, {"id": "call-2", "exit_code": 0}]
    transcript.write_text("".join(json.dumps({"payload": {"item": i}}) + "\n" for i in items))
    event = codex("PostToolUse", **shell(), tool_use_id="call-1", tool_response="Exit code: 0")
    assert ending_of(event | {"transcript_path": str(transcript)}).exit_code == 3


def test_a_host_that_runs_two_settings_files_is_told_once(repo):
    assert "reviewed" in at(send(repo, copilot(source="new")), "additionalContext")
    assert send(repo, claude("SessionStart", timestamp=STAMP, source="new")) == {}
    assert len(repo.json("log", "--type", "act")) == 1


def test_text_waits_for_an_event_that_can_carry_it(repo):
    send(repo, cursor("sessionStart"))
    assert send(repo, cursor("preCompact")) == send(repo, cursor("preCompact")) == {}
    after_tool = cursor("postToolUse", **shell("Shell"), tool_output='{"exitCode":0}')
    assert at(send(repo, after_tool), "additional_context").count("must be reviewed") == 1
    assert send(repo, after_tool) == {}


@pytest.mark.parametrize(
    ("opening", "files", "given"),
    [
        (claude, "AGENTS.md", ""),
        (claude, "AGENTS.md CLAUDE.md", "AGENTS.md"),
        (codex, "AGENTS.md CLAUDE.md", "CLAUDE.md"),
        (codex, "AGENTS.md AGENTS.override.md", "AGENTS.md"),
        (gemini, "AGENTS.md GEMINI.md", "AGENTS.md"),
    ],
)
def test_gives_the_guides_that_the_agent_skips(repo, opening, files, given):
    for file in files.split():
        repo.write(file, f"Always obey {file}!\n")
    told = at(send(repo, opening("SessionStart")), NESTED)
    assert [file for file in files.split() if f"obey {file}!" in told] == given.split()


def test_a_subagent_is_briefed_and_one_without_guides_gets_those_too(repo):
    repo.write("CLAUDE.md", "Always use tabs.\n")
    send(repo, claude("SessionStart"))
    for kind, lacks_guides in (("general-purpose", False), ("Explore", True)):
        told = at(send(repo, claude("SubagentStart", agent_id=kind, agent_type=kind)), NESTED)
        assert "must be reviewed" in told and ("use tabs" in told) == lacks_guides


def test_an_edit_without_a_read_gets_the_rules_that_load_on_a_read(repo):
    repo.write(".claude/rules/py.md", '---\npaths: ["**/*.py"]\n---\nAlways add types.\n')
    edit = claude("PreToolUse", **using("Edit", file_path=FILE, old_string="go", new_string="do"))
    assert "add types" in at(send(repo, edit), NESTED)


def test_a_file_gets_the_rules_of_each_ledger_above_it_in_its_work_tree(repo, tmp_path):
    repo.write("src/svc/akinator.toml", "")
    repo.write("src/svc/rules/01.md", "---\nscope: b.py\n---\nAlways use cents.\n")
    repo.commit()
    repo.git("worktree", "add", "-q", "trees/one")
    repo.git("clone", "-q", ".", tmp_path / "stranger")

    def told(file):
        event = claude("PreToolUse", **using("Read", file_path=str(file)), session_id=str(file))
        return at(send(repo, event), NESTED)

    for tree in (repo.path, repo.path / "trees/one"):
        assert "use cents" in told(tree / "src/svc/b.py")
        assert "Never sleep" in told(tree / "src/svc/c.py")
    assert "src/svc has a ledger" in repo.run("rule", "list", "--for", "src/svc/b.py").err
    with Ledger(repo.path) as ledger:
        assert "use cents" in ledger.rules_in_words("src/svc/b.py", 2000)
    assert told(tmp_path / "stranger/src/svc/b.py") == ""


def test_the_start_gets_its_outcome_after_the_shell_moves_into_a_nested_ledger(repo):
    repo.write("akinator.toml", '[agents]\nchecks = ["make"]\n')
    inner = repo.write("svc/akinator.toml", "").parent
    send(repo, codex("SessionStart"))
    send(repo, codex("PreToolUse", **using("Read", file_path="a.py"), cwd=str(inner)))
    send(repo, codex("PostToolUse", **shell(), tool_response="Exit code: 0", cwd=str(inner)))
    send(repo, codex("Stop", cwd=str(inner)))
    assert [each["result"] for each in repo.json("log", "--type", "observation")] == ["confirmed"]


@pytest.mark.parametrize(
    "event",
    [
        claude("PreToolUse", tool_name="Write", tool_input=[1]),
        claude("PreToolUse", **using("Write", file_path="a\0b", content="sleep(")),
        claude("PreToolUse", **using("Write", file_path=FILE, content=3)),
        claude("PreToolUse", **using("mcp__fs__write", path=FILE, content="sleep(")),
        codex("PreToolUse", **using("apply_patch", command="*** Update File:\n@@\n+")),
        cursor("preToolUse", workspace_roots="/", **using("Write")),
        copilot(toolName="edit", toolArgs="{"),
    ],
)
def test_an_odd_event_denies_nothing(repo, event):
    result = repo.run("hook", stdin=json.dumps(event))
    assert result.code == 0 and "deny" not in result.out
