"""Claude Code's hooks."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, get_args

from akinator.agents.hooks.payload import Payload
from akinator.agents.hooks.protocol import (
    EndedCommand,
    EndedEdit,
    FileAccess,
    FileEdit,
    HookAnswer,
    HookEvent,
    LoadsItself,
    Moment,
    Opening,
    PlannedCommand,
    PlannedEdit,
    Step,
    Stopping,
    TextSwap,
    UserPrompt,
)
from akinator.model.choices import OpeningReason

if TYPE_CHECKING:
    from akinator.model.documents import Rule
    from akinator.store.context import Context

_SETTINGS = ".claude/settings.json"
_FILE_TOOLS = "Read|Write|Edit|MultiEdit|NotebookEdit"
_REASONS = {reason: reason for reason in get_args(OpeningReason)}


class ClaudeCodeHooks:
    """The hooks in `.claude/settings.json`."""

    name = "claude"
    context_budget = 9000  # it drops most of a context that passes 10,000 characters

    def recognises(self, payload: Payload) -> bool:
        return payload.has("hook_event_name")

    def parse(self, payload: Payload) -> HookEvent:
        name = payload.text("hook_event_name")
        cwd = payload.text("cwd") or "."
        # The agent's shell may have moved into a submodule, or out of the project.
        project = os.environ.get("CLAUDE_PROJECT_DIR") or cwd
        steps = _steps(name, payload, cwd)
        session = payload.text("session_id")
        return HookEvent(name, session, (cwd, project), steps, payload.text("agent_id"))

    def render(self, event: HookEvent, answer: HookAnswer) -> dict[str, object]:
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
        from functools import cache

        from akinator.export.current import CurrentExport
        from akinator.sources.claude import ClaudeCode
        from akinator.sources.registry import source_of, tools_that_load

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


def _steps(name: str, payload: Payload, cwd: str) -> tuple[Step, ...]:
    if name in ("SessionStart", "SubagentStart"):
        return (Opening(_REASONS.get(payload.text("source"), "startup")),)
    if name == "UserPromptSubmit":
        return (UserPrompt(payload.text("prompt")),)
    if name == "Stop":
        return (Stopping(),)
    if payload.text("tool_name") == "Bash":
        return _command_steps(name, payload)
    return _file_steps(name, payload, cwd)


def _command_steps(name: str, payload: Payload) -> tuple[Step, ...]:
    arguments = payload.part("tool_input")
    command = arguments.text("command")
    if name == "PreToolUse":
        return (PlannedCommand(command),)
    if name == "PostToolUseFailure":
        error = payload.text("error")
        stated = re.match(r"Exit code (\d{1,9})\s*", error)
        if stated is None or payload.flag("is_interrupt"):
            return (EndedCommand(command, None, error),)
        return (EndedCommand(command, int(stated[1]), error[stated.end() :]),)
    if name == "PostToolUse":
        response = payload.part("tool_response")
        output = response.text("stdout") + response.text("stderr")
        still_runs = arguments.flag("run_in_background") or response.has("backgroundTaskId")
        if still_runs or response.flag("interrupted"):
            return (EndedCommand(command, None, output),)
        return (EndedCommand(command, 0, output),)
    return ()


def _file_steps(name: str, payload: Payload, cwd: str) -> tuple[Step, ...]:
    arguments = payload.part("tool_input")
    named = arguments.text("file_path", "notebook_path")
    if not named:
        return ()
    file = os.path.abspath(os.path.join(cwd, named))
    is_read = payload.text("tool_name") == "Read"
    if name == "PreToolUse" and is_read:
        return (FileAccess((file,), is_read=True),)
    if name == "PreToolUse":
        return (PlannedEdit((_edit(file, arguments),)), FileAccess((file,)))
    if name == "PostToolUse" and not is_read:
        return (EndedEdit((file,)),)
    return ()


def _edit(file: str, arguments: Payload) -> FileEdit:
    if arguments.has("content"):
        return FileEdit(file, whole_text=arguments.text("content"))
    swaps = [
        TextSwap(each.text("old_string"), each.text("new_string"), each.flag("replace_all"))
        for each in arguments.parts("edits") or [arguments]
    ]
    return FileEdit(file, swaps=tuple(swaps))
