"""An agent at work, as Claude Code's events tell it to the hook."""

import json
from dataclasses import dataclass

from tests.repo import Repo


@dataclass
class Agent:
    """One conversation. Each method returns what the hook tells the agent."""

    repo: Repo
    session: str = "s1"

    def send(self, name, **fields):
        event = {"session_id": self.session, "cwd": str(self.repo.path), "hook_event_name": name}
        result = self.repo.run("hook", stdin=json.dumps(event | fields))
        assert (result.code, result.err) == (0, "")
        if not result.out:
            return ""
        return json.loads(result.out)["hookSpecificOutput"]["additionalContext"]

    def opens(self):
        return self.send("SessionStart", source="startup")

    def plans(self, command):
        return self.send("PreToolUse", tool_name="Bash", tool_input={"command": command})

    def passes(self, command, output="ok", **arguments):
        call = {"tool_name": "Bash", "tool_input": {"command": command, **arguments}}
        return self.send("PostToolUse", tool_response={"stdout": output}, **call)

    def fails(self, command, output="", **fields):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return self.send("PostToolUseFailure", error=f"Exit code 1\n{output}", **call, **fields)

    def edits(self, file):
        path = self.repo.write(file, "edited")
        return self.send("PostToolUse", tool_name="Write", tool_input={"file_path": str(path)})

    def stops(self):
        return self.send("Stop")
