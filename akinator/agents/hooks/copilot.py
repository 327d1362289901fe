"""GitHub Copilot's hooks: in its CLI, its cloud agent and VS Code.

All three also run Claude Code's settings or copy their shape. Under an event name in camel case,
the CLI sends fields in camel case and leaves the event's name out.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from akinator.agents.hooks import claude, protocol
from akinator.agents.hooks.payload import Payload
from akinator.agents.hooks.protocol import HookAnswer, HookEvent, LoadsItself, Step
from akinator.agents.hooks.tools import ToolUse

if TYPE_CHECKING:
    from akinator.store.context import Context

_SETTINGS = ".github/hooks/akinator.json"
# The tools' names differ between its programs, so no event is limited to some of them.
_EVENTS = """
    sessionStart subagentStart userPromptSubmitted preToolUse postToolUse postToolUseFailure
    preCompact agentStop
""".split()
# The field that tells each unnamed event from those after it, and Claude Code's name for it.
_TELLING_FIELDS = {
    "toolResult": "PostToolUse",
    "error": "PostToolUseFailure",
    "toolName": "PreToolUse",
    "source": "SessionStart",
    "prompt": "UserPromptSubmit",
    "trigger": "PreCompact",
    "response": "SubagentStop",
    "agentName": "SubagentStart",
    "stopReason": "Stop",
}
_CLI_TAKES_CONTEXT = ("SessionStart", "SubagentStart", "PostToolUse")
# The last line of a command's result: the CLI's two forms, and VS Code's.
_STATED_EXIT_CODE = (
    r"(?m)^(?:<exited|<shellId: \S+ completed|Command exited) with (?:exit )?code (\d{1,9})>?\s*\Z"
)


class CopilotHooks:
    """The hooks in `.github/hooks/akinator.json`."""

    name = "copilot"
    signs: tuple[str, ...] = (
        ".github/copilot-instructions.md",
        ".github/instructions",
        ".github/hooks",
        ".github/copilot",
    )
    context_budget = 9000  # it takes 10 KB after a tool
    hears_twice = True

    def recognises(self, payload: Payload) -> bool:
        return payload.has("timestamp", "sessionId", "hookEventName")

    def parse(self, payload: Payload) -> HookEvent:
        name = _name_of(payload)
        named = Payload({**payload.fields, "hook_event_name": name})
        event = claude.parse_event(named, _ended_command)
        if name == "PreCompact":
            return event._replace(steps=(protocol.Opening("compact"),))
        if _is_vs_code(payload):
            return event
        return _as_the_cli_takes_it(event, payload)

    def render(self, event: HookEvent, answer: HookAnswer) -> dict[str, object]:
        # VS Code reads Claude Code's shape, and the CLI reads the same fields at the top level.
        output = claude.render_answer(event, answer)
        if answer.denial:
            output |= {"permissionDecision": "deny", "permissionDecisionReason": answer.denial}
        elif event.takes_context and (text := answer.all_for_the_model()):
            output["additionalContext"] = text
        return output

    def install(self, ctx: Context) -> list[str]:
        from akinator.agents.hooks.json_settings import JsonSettings

        settings = JsonSettings(ctx, _SETTINGS, reader="Copilot")
        settings.add_flat_hooks(dict.fromkeys(_EVENTS, ""), shells=("bash", "powershell"))
        return settings.save()

    def own_loading(self, ctx: Context, subagent: str) -> LoadsItself:
        from akinator.agents.hooks import own_loading

        return own_loading.of_copilot(ctx).loads


def _name_of(payload: Payload) -> str:
    if name := payload.text("hook_event_name", "hookEventName"):
        return name
    return next((name for field, name in _TELLING_FIELDS.items() if payload.has(field)), "")


def _is_vs_code(payload: Payload) -> bool:
    # The CLI's tools have names of one word there, and its events around them name no transcript.
    has_own_tool = "_" in payload.text("tool_name")
    return has_own_tool or payload.has("hookEventName", "transcript_path")


def _as_the_cli_takes_it(event: HookEvent, payload: Payload) -> HookEvent:
    """Return an event with a file's rules moved to after the tool, where the CLI takes them."""
    event = event._replace(takes_context=event.name in _CLI_TAKES_CONTEXT)
    if event.name == "SubagentStart":
        # It gives a subagent no id.
        subagent = f"{payload.text('agentName')}:{payload.fields.get('timestamp')}"
        return event._replace(steps=(protocol.Opening(),), subagent=event.subagent or subagent)
    if event.name == "PreToolUse":
        return event._replace(steps=ToolUse(payload, event.folders[0]).before())
    if event.name == "PostToolUse":
        return event._replace(steps=event.steps + ToolUse(payload, event.folders[0]).access())
    return event


def _ended_command(payload: Payload, tool: ToolUse) -> tuple[Step, ...]:
    result = payload.encoded_part("toolResult", "tool_result", "tool_response", plain="text")
    output = result.text("textResultForLlm", "text_result_for_llm", "text")
    return tool.ended_stating(_STATED_EXIT_CODE, output or payload.text("error"))
