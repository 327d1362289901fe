"""Codex CLI's hooks, which have Claude Code's shape."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from akinator.agents.hooks import claude
from akinator.agents.hooks.payload import MalformedEvent, Payload
from akinator.agents.hooks.protocol import HookAnswer, HookEvent, LoadsItself, Step
from akinator.agents.hooks.tools import ToolUse

if TYPE_CHECKING:
    from akinator.store.context import Context

_SETTINGS = ".codex/hooks.json"
_TOOLS = "Bash|apply_patch"
_EVENTS = {
    "SessionStart": "",
    "SubagentStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": _TOOLS,
    "PostToolUse": _TOOLS,
    "Stop": "",
}
# Some versions put a header before the output. A line of the output itself proves nothing.
_STATED_EXIT_CODE = (
    r"\A(?:(?:Chunk ID|Wall time): .*\n)*(?:Exit code:|Process exited with code) (\d{1,9})\b\n?"
)
_TRANSCRIPT_TAIL_BYTES = 2 * 1024 * 1024
# Codex writes its transcript in the background, and may not have done so yet.
_PAUSES_SECONDS = (0, 0.02, 0.1)


class CodexHooks:
    """The hooks in `.codex/hooks.json`."""

    name = "codex"
    signs: tuple[str, ...] = (".codex", "AGENTS.override.md")
    context_budget = 9000  # it takes 2,500 tokens, and counts four bytes as one
    hears_twice = False

    def recognises(self, payload: Payload) -> bool:
        transcript = os.path.basename(payload.text("transcript_path"))
        is_patch = payload.text("tool_name") == "apply_patch" and not payload.has("timestamp")
        return payload.has("turn_id") or transcript.startswith("rollout-") or is_patch

    def parse(self, payload: Payload) -> HookEvent:
        return claude.parse_event(payload, _ended_command)

    def render(self, event: HookEvent, answer: HookAnswer) -> dict[str, object]:
        return claude.render_answer(event, answer)

    def install(self, ctx: Context) -> list[str]:
        from akinator.agents.hooks import codex_settings
        from akinator.agents.hooks.json_settings import JsonSettings

        settings = JsonSettings(ctx, _SETTINGS, reader="Codex", option=self.name)
        settings.add_grouped_hooks(codex_settings.events_without_hook(ctx, _EVENTS))
        advice = "Codex runs a hook only once you have trusted it, under /hooks."
        return settings.save(advice) + codex_settings.set_worker_role(ctx)

    def own_loading(self, ctx: Context, subagent: str) -> LoadsItself:
        from akinator.agents.hooks import own_loading

        return own_loading.of_codex(ctx).loads


def _ended_command(payload: Payload, tool: ToolUse) -> tuple[Step, ...]:
    output = payload.fields.get("tool_response")
    if not isinstance(output, str):
        response = payload.part("tool_response")
        return tool.ended(response.number("exit_code"), response.text("output", "stdout"))
    exit_code = _exit_code_in(payload.text("transcript_path"), payload.text("tool_use_id"))
    if exit_code is None:
        return tool.ended_stating(_STATED_EXIT_CODE, output)
    return tool.ended(exit_code, output)


def _exit_code_in(transcript: str, call_id: str) -> int | None:
    """Return a command's exit code from the transcript, since no field of the event holds it."""
    if not call_id or not os.path.isfile(transcript):
        return None
    for pause in _PAUSES_SECONDS:
        time.sleep(pause)
        try:
            line = _last_line_with(f'"{call_id}"'.encode(), transcript)
            item = Payload.from_json(line).part("payload").part("item")
            if item.text("id") == call_id:
                return item.number("exit_code")
        except (OSError, MalformedEvent):
            continue
    return None


def _last_line_with(call_id: bytes, transcript: str) -> bytes:
    """Return the transcript's last line that names a call and an exit code, or b""."""
    with open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_TAIL_BYTES))
        lines = reversed(stream.read().split(b"\n"))
    return next((line for line in lines if call_id in line and b'"exit_code"' in line), b"")
