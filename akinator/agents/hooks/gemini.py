"""Gemini CLI's hooks."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from akinator.agents.hooks import claude, protocol
from akinator.agents.hooks.payload import Payload
from akinator.agents.hooks.protocol import HookAnswer, HookEvent, LoadsItself, Step
from akinator.agents.hooks.tools import ToolUse

if TYPE_CHECKING:
    from akinator.store.context import Context

_SETTINGS = ".gemini/settings.json"
_EVENTS = {
    "SessionStart": "",
    "BeforeAgent": "",
    "BeforeTool": "^(write_file|replace|run_shell_command|invoke_agent)$",
    "AfterTool": "^(read_file|write_file|replace|run_shell_command|invoke_agent)$",
    "AfterAgent": "",
}
_OWN_EVENTS = _EVENTS.keys() - {"SessionStart"}
_WRAPPER = ("<untrusted_context>\n", "\n</untrusted_context>")
# The lines that it puts after a command's output. It states an exit code only if that is not 0.
_TRAILER = r"(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)"


class GeminiHooks:
    """The hooks in `.gemini/settings.json`."""

    name = "gemini"
    signs: tuple[str, ...] = (".gemini", "GEMINI.md")
    context_budget = 9000  # it states no limit
    hears_twice = False

    def recognises(self, payload: Payload) -> bool:
        if payload.text("hook_event_name") in _OWN_EVENTS:
            return True
        has_own_transcript = f"{os.sep}.gemini{os.sep}" in payload.text("transcript_path")
        return has_own_transcript or "GEMINI_PROJECT_DIR" in os.environ

    def parse(self, payload: Payload) -> HookEvent:
        name = payload.text("hook_event_name")
        cwd = payload.text("cwd") or "."
        return HookEvent(
            name,
            session=payload.text("session_id"),
            folders=(cwd,),
            steps=_steps(name, payload, cwd),
            takes_context=name in ("SessionStart", "BeforeAgent", "AfterTool"),
        )

    def render(self, event: HookEvent, answer: HookAnswer) -> dict[str, object]:
        output = claude.render_answer(event, answer._replace(denial=""))
        if answer.denial:
            output |= {"decision": "deny", "reason": answer.denial}
        return output

    def install(self, ctx: Context) -> list[str]:
        from akinator.agents.hooks.json_settings import JsonSettings

        settings = JsonSettings(ctx, _SETTINGS, reader="Gemini CLI", option=self.name)
        settings.add_grouped_hooks(_EVENTS)
        return settings.save()

    def own_loading(self, ctx: Context, subagent: str) -> LoadsItself:
        from akinator.agents.hooks import own_loading

        return own_loading.of_gemini(ctx, _SETTINGS).loads


def _steps(name: str, payload: Payload, cwd: str) -> tuple[Step, ...]:
    if name == "SessionStart":
        return (protocol.opening_for(payload.text("source")),)
    if name == "BeforeAgent":
        return (protocol.UserPrompt(_typed_words(payload.text("prompt"))),)
    if name == "AfterAgent":
        return (protocol.Stopping(),)
    if payload.text("tool_name") == "invoke_agent":
        # A subagent's events look like its parent's. So as it begins, and again as it ends, the
        # one who speaks next is taken to have heard nothing.
        return (protocol.Opening("compact"),)
    tool = ToolUse(payload, cwd)
    if name == "BeforeTool":
        return tool.before()
    if name != "AfterTool":
        return ()
    response = payload.part("tool_response")
    if tool.is_shell:
        return _ended_command(response, tool)
    if response.has("error"):
        return tool.access()
    return tool.edited() + tool.access()


def _typed_words(prompt: str) -> str:
    """Return a prompt without the briefing, which `gemini -p` puts in front of it."""
    if prompt.startswith("<hook_context>"):
        return prompt.partition("</hook_context>")[2]
    return prompt


def _ended_command(response: Payload, tool: ToolUse) -> tuple[Step, ...]:
    opening, closing = _WRAPPER
    text = response.text("llmContent").removeprefix(opening).removesuffix(closing)
    lines = text.rstrip().split("\n")
    stated: dict[str, str] = {}
    while lines and (field := re.fullmatch(_TRAILER, lines[-1])):
        # The command's own output may end in such a line too, so the last one counts.
        stated.setdefault(field[1], field[2])
        lines.pop()
    output = "\n".join(lines).removeprefix("Output: ")
    if stated.get("Exit Code", "").isdecimal():
        return tool.ended(int(stated["Exit Code"]), output)
    # A command that was cancelled, or moved to the background, is described in other words.
    if not text.startswith("Output: ") or "Signal" in stated or response.has("error"):
        return tool.ended(None, output)
    return tool.ended(0, output)
