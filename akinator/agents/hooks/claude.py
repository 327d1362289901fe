"""Claude Code's hooks."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

import msgspec

from akinator.agents.hooks.protocol import (
    FileAccess,
    HookEvent,
    LoadsItself,
    Moment,
    Opening,
)
from akinator.model.choices import OpeningReason
from akinator.model.documents import Rule
from akinator.sources.claude import ClaudeCode
from akinator.sources.registry import source_of, tools_that_load
from akinator.store.context import Context

_SETTINGS = ".claude/settings.json"
_FILE_TOOLS = "Read|Write|Edit|MultiEdit|NotebookEdit"
_REASONS = {reason: reason for reason in get_args(OpeningReason)}


class _ToolInput(msgspec.Struct):
    file_path: str = ""
    notebook_path: str = ""


class _Payload(msgspec.Struct):
    hook_event_name: str
    session_id: str
    cwd: str = "."
    source: str = "startup"
    agent_id: str | None = None
    tool_name: str = ""
    tool_input: _ToolInput | None = None


class ClaudeCodeHooks:
    """`SessionStart` and `PreToolUse`, installed in `.claude/settings.json`."""

    name = "claude"
    context_budget = 9000  # it drops most of a context that passes 10,000 characters

    def recognises(self, payload: Mapping[str, Any]) -> bool:
        return "hook_event_name" in payload

    def parse(self, payload: Mapping[str, Any]) -> Opening | FileAccess | None:
        sent = msgspec.convert(payload, _Payload)
        if sent.hook_event_name == "SessionStart":
            return Opening(
                name=sent.hook_event_name,
                session=sent.session_id,
                folders=(sent.cwd,),
                reason=_REASONS.get(sent.source, "startup"),
            )
        if sent.hook_event_name == "PreToolUse":
            return _file_access(sent)
        return None

    def render(self, event: HookEvent, context: str) -> bytes:
        output = {"hookEventName": event.name, "additionalContext": context}
        return msgspec.json.encode({"hookSpecificOutput": output})

    def install(self, ctx: Context) -> list[str]:
        from akinator.agents.json_settings import JsonSettings

        settings = JsonSettings(ctx, _SETTINGS, reader="Claude Code")
        settings.add_hook("SessionStart")
        settings.add_hook("PreToolUse", matcher=_FILE_TOOLS)
        role = settings.part(settings.values, "env", {}).setdefault("AKINATOR_ROLE", "worker")
        notes = settings.save()
        if role != "worker":
            notes.append(
                f"{_SETTINGS} sets AKINATOR_ROLE to {role}, which was kept. "
                "Set it to worker to limit the agent."
            )
        if settings.values.get("disableAllHooks"):
            notes.append(
                f"{_SETTINGS} sets disableAllHooks, so the hook will not run until that is removed."
            )
        return notes

    def own_loading(self, ctx: Context) -> LoadsItself:
        from akinator.export.current import CurrentExport

        export = CurrentExport(ctx, ClaudeCode.export_format)

        @cache
        def own_texts() -> set[tuple[str, tuple[str, ...]]]:
            own = [rule for rule in ctx.docs.rules() if self.name in tools_that_load(rule)]
            return {(rule.digest, rule.scope) for rule in own}

        def has_same_words(rule: Rule) -> bool:
            # People keep one text under several names, such as `CLAUDE.md` and `GEMINI.md`.
            return not source_of(rule).is_record and (rule.digest, rule.scope) in own_texts()

        def loads_itself(rule: Rule, moment: Moment) -> bool:
            # It loads a path's rules when it reads a file, so it misses them for a new one.
            attaches = not rule.scope or moment == "existing-file"
            if self.name in tools_that_load(rule) or has_same_words(rule):
                return attaches
            return export.has_section(rule) or (attaches and export.has_file(rule))

        return loads_itself


def _file_access(sent: _Payload) -> FileAccess | None:
    if sent.tool_input is None:
        return None
    file = sent.tool_input.file_path or sent.tool_input.notebook_path
    if not file:
        return None
    # The agent's shell may have moved into a submodule, or out of the project.
    project = os.environ.get("CLAUDE_PROJECT_DIR") or sent.cwd
    return FileAccess(
        name=sent.hook_event_name,
        session=sent.session_id,
        folders=(sent.cwd, project),
        files=(os.path.abspath(os.path.join(sent.cwd, file)),),
        is_read=sent.tool_name == "Read",
        subagent=sent.agent_id or "",
    )
