"""Cursor's hooks. It also runs those in Claude Code's settings, with these same events."""

from __future__ import annotations

from typing import TYPE_CHECKING

from akinator.agents.hooks import protocol
from akinator.agents.hooks.payload import Payload
from akinator.agents.hooks.protocol import HookAnswer, HookEvent, LoadsItself, Step
from akinator.agents.hooks.tools import ToolUse

if TYPE_CHECKING:
    from akinator.store.context import Context

_SETTINGS = ".cursor/hooks.json"
_EVENTS = {
    "sessionStart": "",
    "beforeSubmitPrompt": "",
    "preToolUse": "Write|Shell",
    "postToolUse": "Read|Write|Shell",
    "postToolUseFailure": "Shell",
    "preCompact": "",
    "stop": "",
}


class CursorHooks:
    """The hooks in `.cursor/hooks.json`."""

    name = "cursor"
    signs: tuple[str, ...] = (".cursor", ".cursorrules")
    context_budget = 9000  # it states no limit
    hears_twice = True

    def recognises(self, payload: Payload) -> bool:
        return payload.has("cursor_version", "conversation_id")

    def parse(self, payload: Payload) -> HookEvent:
        name = payload.text("hook_event_name")
        name = name[:1].lower() + name[1:]
        folders = tuple(filter(None, [payload.text("cwd"), *payload.texts("workspace_roots")]))
        folders = folders or (".",)
        return HookEvent(
            name,
            session=payload.text("conversation_id", "session_id"),
            folders=folders,
            steps=_steps(name, payload, folders[0]),
            takes_context=name in ("sessionStart", "postToolUse"),
        )

    def render(self, event: HookEvent, answer: HookAnswer) -> dict[str, object]:
        if answer.denial:
            denial = answer.denial
            return {"permission": "deny", "agent_message": denial, "user_message": denial}
        if event.takes_context and (text := answer.all_for_the_model()):
            return {"additional_context": text}
        return {}

    def install(self, ctx: Context) -> list[str]:
        from akinator.agents.hooks.json_settings import JsonSettings

        settings = JsonSettings(ctx, _SETTINGS, reader="Cursor")
        settings.add_flat_hooks(_EVENTS)
        return settings.save()

    def own_loading(self, ctx: Context, subagent: str) -> LoadsItself:
        from akinator.agents.hooks import own_loading

        return own_loading.of_cursor(ctx).loads


def _steps(name: str, payload: Payload, cwd: str) -> tuple[Step, ...]:
    if name == "sessionStart":
        return (protocol.Opening(),)
    if name == "preCompact":
        return (protocol.Opening("compact"),)
    if name == "beforeSubmitPrompt":
        return (protocol.UserPrompt(payload.text("prompt")),)
    if name == "stop":
        return (protocol.Stopping(),)
    tool = ToolUse(payload, cwd)
    if name == "preToolUse":
        return tool.before()
    if name == "postToolUseFailure" and tool.is_shell:
        return _failed_command(payload, tool)
    if name == "postToolUse" and tool.is_shell:
        result = payload.encoded_part("tool_output", plain="output")
        texts = (result.text(stream) for stream in ("output", "stdout", "stderr"))
        return tool.ended(result.number("exitCode"), "\n".join(filter(None, texts)))
    if name == "postToolUse":
        return tool.edited() + tool.access()
    return ()


def _failed_command(payload: Payload, tool: ToolUse) -> tuple[Step, ...]:
    error = payload.text("error_message")
    if payload.text("failure_type") != "error" or payload.flag("is_interrupt"):
        return tool.ended(None, error)
    # It says that the command failed, but not with which code.
    return tool.ended(1, error)
