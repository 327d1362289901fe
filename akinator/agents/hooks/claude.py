"""Claude Code's hooks. Other agents copy the shape of its events and answers."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from akinator.agents.hooks import protocol
from akinator.agents.hooks.payload import Payload
from akinator.agents.hooks.protocol import HookAnswer, HookEvent, LoadsItself, Step
from akinator.agents.hooks.tools import ReadsEnding, ToolUse

if TYPE_CHECKING:
    from akinator.store.context import Context

_SETTINGS = ".claude/settings.json"
_PERSONAL_SETTINGS = ".claude/settings.local.json"
_EDITORS = "Write|Edit|MultiEdit|NotebookEdit"
_SHELLS = "Bash|PowerShell"
# Each event that the hook answers, with the tools that it is for.
_EVENTS = {
    "SessionStart": "",
    "SubagentStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": f"Read|{_EDITORS}|{_SHELLS}",
    "PostToolUse": f"{_EDITORS}|{_SHELLS}",
    "PostToolUseFailure": _SHELLS,
    "Stop": "",
}
# These subagents get no `CLAUDE.md`, and none of the project's rule files.
_BARE_SUBAGENTS = ("Explore:", "Plan:")


class ClaudeCodeHooks:
    """The hooks in `.claude/settings.json`."""

    name = "claude"
    signs: tuple[str, ...] = (".claude", "CLAUDE.md")
    context_budget = 9000  # it drops most of a context that passes 10,000 characters
    hears_twice = False

    def recognises(self, payload: Payload) -> bool:
        return payload.has("hook_event_name")

    def parse(self, payload: Payload) -> HookEvent:
        return parse_event(payload, _ended_command)

    def render(self, event: HookEvent, answer: HookAnswer) -> dict[str, object]:
        return render_answer(event, answer)

    def install(self, ctx: Context) -> list[str]:
        from akinator.agents.hooks.json_settings import (
            JsonSettings,
            mentions_the_hook,
            note_on_role,
        )

        settings = JsonSettings(ctx, _SETTINGS, reader="Claude Code")
        settings.add_grouped_hooks(_EVENTS)
        role = settings.part(settings.values, "env", {}).setdefault("AKINATOR_ROLE", "worker")
        notes = settings.save() + note_on_role(_SETTINGS, role)
        if mentions_the_hook(ctx, _PERSONAL_SETTINGS):
            notes.append(f"{_PERSONAL_SETTINGS} runs the hook too. Take it out of that file.")
        return notes

    def own_loading(self, ctx: Context, subagent: str) -> LoadsItself:
        from akinator.agents.hooks import own_loading

        if subagent.startswith(_BARE_SUBAGENTS):
            return lambda rule, moment: False
        return own_loading.of_claude(ctx).loads


def parse_event(payload: Payload, ended_command: ReadsEnding) -> HookEvent:
    """Return an event that has Claude Code's shape.

    :param ended_command: Reads how a shell command ended, which is where agents differ.
    """
    name = payload.text("hook_event_name", "hookEventName")
    cwd = payload.text("cwd") or "."
    subagent = payload.text("agent_id")
    return HookEvent(
        name,
        session=payload.text("session_id", "sessionId", "transcript_path"),
        folders=(cwd, os.environ.get("CLAUDE_PROJECT_DIR") or cwd),
        steps=_steps(name, payload, cwd, ended_command),
        subagent=subagent and f"{payload.text('agent_type')}:{subagent}",
        # Text in answer to a stop would set the agent going again.
        takes_context=name not in ("Stop", "PreCompact"),
    )


def render_answer(event: HookEvent, answer: HookAnswer) -> dict[str, object]:
    """Return an answer in Claude Code's shape."""
    specific = {}
    if answer.context:
        specific["additionalContext"] = answer.context
    if answer.denial:
        specific["permissionDecision"] = "deny"
        specific["permissionDecisionReason"] = answer.denial
    output: dict[str, object] = {}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
    if answer.message:
        output["systemMessage"] = answer.message
    return output


def _steps(name: str, payload: Payload, cwd: str, ended_command: ReadsEnding) -> tuple[Step, ...]:
    if name == "SessionStart":
        return (protocol.opening_for(payload.text("source")),)
    if name == "SubagentStart" and payload.has("agent_id"):
        return (protocol.Opening(),)
    if name == "UserPromptSubmit":
        return (protocol.UserPrompt(payload.text("prompt")),)
    if name == "Stop":
        return (protocol.Stopping(),)
    tool = ToolUse(payload, cwd)
    if name == "PreToolUse":
        return tool.before() + tool.access()
    if name in ("PostToolUse", "PostToolUseFailure") and tool.is_shell:
        return ended_command(payload, tool)
    if name == "PostToolUse":
        return tool.edited()
    return ()


def _ended_command(payload: Payload, tool: ToolUse) -> tuple[Step, ...]:
    if payload.flag("is_interrupt"):
        return tool.ended(None, payload.text("error"))
    if payload.text("hook_event_name") == "PostToolUseFailure":
        return tool.ended_stating(r"\AExit code (\d{1,9})\s*", payload.text("error"))
    response = payload.encoded_part("tool_response", plain="text")
    if response.has("text"):
        # Claude Code sends an object. Another host sends this event for a failure too.
        return tool.ended(None, response.text("text"))
    output = "\n".join(filter(None, [response.text("stdout"), response.text("stderr")]))
    if response.flag("interrupted") or response.has("backgroundTaskId"):
        return tool.ended(None, output)
    return tool.ended(0, output)
