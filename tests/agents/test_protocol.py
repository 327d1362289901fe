"""Another agent's hooks need one class and one entry in the list."""

import json

from akinator.agents.hooks import registry
from akinator.agents.hooks.protocol import FileAccess, HookEvent, Opening


class PatchingAgent:
    """An agent with events of its own shape, which names several files at once."""

    name = "patcher"
    context_budget = 2000
    hears_twice = False

    def recognises(self, payload):
        return payload.has("conversation")

    def parse(self, payload):
        name = payload.text("step")
        step = Opening() if name == "begin" else FileAccess(tuple(payload.fields["patched"]))
        return HookEvent(name, payload.text("conversation"), (".",), (step,))

    def render(self, event, answer):
        return {"after": event.name, "context": answer.context} if answer.context else {}

    def own_loading(self, ctx, subagent):
        return lambda rule, moment: rule.file == "AGENTS.md"


def test_another_agent_gets_the_same_conversation(repo, monkeypatch):
    agent = PatchingAgent()
    monkeypatch.setattr("akinator.hook.AGENTS", (agent, *registry.AGENTS))
    monkeypatch.setitem(registry.BY_NAME, agent.name, agent)
    repo.write("AGENTS.md", "Always use tabs.\n")
    repo.write("CLAUDE.md", "Always use UTC.\n")
    for number, folder in enumerate(("api", "web"), 1):
        repo.write(f"rules/0{number}.md", f"---\nscope: {folder}\n---\nAlways test {folder}.\n")
    for number in range(10, 20):
        repo.write(f"rules/{number}.md", f"Never use {'thing ' * 80}{number}.\n")

    def hear(step, **fields):
        sent = {"conversation": "c1", "step": step, **fields}
        result = repo.run("hook", stdin=json.dumps(sent))
        assert result.err == ""
        if not result.out:
            return ""
        answer = json.loads(result.out)
        assert answer["after"] == step and len(answer["context"]) <= agent.context_budget
        return answer["context"]

    patched = [str(repo.path / file) for file in ("api/a.py", "web/b.py", "../outside.py")]
    heard = [hear("begin"), *(hear("patch", patched=patched) for _ in range(3))]
    assert "test api" in heard[1] and "test web" in heard[1]
    assert "".join(heard).count("test api") == 1
    assert heard[-1] == "" and "".join(heard).count("[rule/") == 13
    assert "UTC" in "".join(heard) and "tabs" not in "".join(heard)
