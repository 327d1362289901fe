"""Running the real Codex and Gemini CLI against the scripted model, with nothing of the user's."""

import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from tests.real_agents.scripted_model import ScriptedModel, ToolCall
from tests.repo import PROJECT

_LONGEST_RUN_SECONDS = 180


class Codex:
    """Codex CLI, in its usual sandbox."""

    name = "codex"

    def shell(self, command):
        return ToolCall("exec_command", {"cmd": command})

    def replace(self, file, old, new):
        lines = ["*** Begin Patch", f"*** Update File: {file}", "@@", f"-{old}", f"+{new}"]
        return ToolCall("apply_patch", "\n".join([*lines, "*** End Patch", ""]))

    def prepare(self, home, project, model_url):
        """Write the user's settings, and return the variables that the agent needs."""
        settings = f"""
            model = "gpt-5.5"
            model_provider = "scripted"
            check_for_update_on_startup = false
            allow_login_shell = false
            analytics.enabled = false
            projects.{json.dumps(str(project))}.trust_level = "trusted"
            [model_providers.scripted]
            name = "scripted"
            base_url = "{model_url}/v1"
            wire_api = "responses"
        """
        _write(home / ".codex/config.toml", settings)
        return {}

    def command(self, prompt):
        # Nobody is there to trust the hook under /hooks, and this test wrote it.
        trusting = "--dangerously-bypass-hook-trust"
        return ["codex", "exec", trusting, "--sandbox", "workspace-write", prompt]


class Gemini:
    """Gemini CLI, which asks before no tool."""

    name = "gemini"

    def shell(self, command):
        return ToolCall("run_shell_command", {"command": command})

    def replace(self, file, old, new):
        swap = {"old_string": old, "new_string": new, "instruction": "Change the line."}
        return ToolCall("replace", {"file_path": file, **swap})

    def prepare(self, home, project, model_url):
        """Write the user's settings, and return the variables that the agent needs."""
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        _write(home / ".gemini/settings.json", json.dumps(settings))
        _write(home / ".gemini/trustedFolders.json", json.dumps({str(project): "TRUST_FOLDER"}))
        return {"GOOGLE_GEMINI_BASE_URL": model_url, "GEMINI_API_KEY": "unused"}

    def command(self, prompt):
        return ["gemini", "--yolo", "--model", "gemini-2.5-pro", "--prompt", prompt]


def converse(agent, project, home, prompt, script):
    """Run one conversation, and return the requests that the model got, in order."""
    with ScriptedModel(script) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        environment = _bare_environment(agent, home) | agent.prepare(home, project, model.url)
        try:
            done = subprocess.run(
                agent.command(prompt),
                cwd=project,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=_LONGEST_RUN_SECONDS,
            )
        finally:
            model.shutdown()
    assert (done.returncode, model.remaining) == (0, []), done.stderr
    return model.requests


def _bare_environment(agent, home):
    programs = [sys.executable, shutil.which(agent.name), shutil.which("node")]
    assert all(programs), f"node and {agent.name} must be on the PATH. Run `make test-agents`."
    folders = [*map(os.path.dirname, programs), os.defpath]
    return {"HOME": str(home), "PATH": os.pathsep.join(folders), "PYTHONPATH": str(PROJECT)}


def _write(path: Path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
