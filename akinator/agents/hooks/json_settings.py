"""Adding the hook to an agent's JSON settings, keeping all that is there."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from akinator.formats.markdown.frontmatter import BYTE_ORDER_MARK, line_end_of
from akinator.formats.strict_json import RepeatedKey, loads_without_repeats
from akinator.model.errors import Refusal
from akinator.store.context import Context

Part = TypeVar("Part", list[Any], dict[str, Any])

_BARE_COMMAND = "akinator hook"
# Copilot denies a tool if a hook fails, as this one does for a teammate without akinator. The
# ending means the same in a POSIX shell and in PowerShell.
_ENDING = "; exit 0"
# People also run it through `uv run`, by its full path, or with options before `hook`.
_ANY_SPELLING = r"\bakinator(?:-ledger|\.exe)?[\"']?(?:\s+--[^;&|]*?)?\s+hook(?![\w./-])"
# A command line that runs one program, and may then hide its exit code.
_ONE_PROGRAM = r"[^;&|]*(?:; *exit 0|\|\| *true)?"
_COMMAND_FIELDS = ("command", "bash", "powershell", "exec")
# The tools for which release 0.1 installed the hook.
_FORMER_MATCHER = "Read|Write|Edit|MultiEdit|NotebookEdit"
_USUAL_INDENT = "  "


class JsonSettings:
    """A settings file being edited. Change `values`, then `save`."""

    def __init__(self, ctx: Context, file: str, reader: str, option: str = "") -> None:
        """Read a file, or raise Refusal if writing it back would damage it.

        :param reader: The agent that reads the file, as messages name it.
        :param option: The name by which the command tells the hook who calls, for an agent whose
            events can look like another's.
        """
        self._ctx = ctx
        self._file = file
        self._reader = reader
        named = option and f" --agent {option}"
        self._command = _BARE_COMMAND + named + _ENDING
        self._cautions: list[str] = []
        self._before = ctx.write.read(file) or ""
        self.values = self._parse()

    def add_grouped_hooks(self, matchers: dict[str, str]) -> None:
        """Run the hook at some events, in the shape that Claude Code, Codex and Gemini CLI share.

        :param matchers: Each event, with the tools that it is for, or "" for all.
        """
        hooks = self.part(self.values, "hooks", {})
        handler = self._handler_to_add(hooks, {"type": "command", "command": self._command})
        for event, matcher in matchers.items():
            groups = self.part(hooks, event, [])
            for group in filter(runs_the_hook, groups):
                _widen_former_matcher(group, matcher)
            self._note_missed_tools(event, matcher, list(filter(runs_the_hook, groups)))
            if not runs_the_hook(groups):
                groups.append(_with_matcher(matcher, {"hooks": [handler]}))

    def add_flat_hooks(self, matchers: dict[str, str], shells: Sequence[str] = ()) -> None:
        """Run the hook at some events, in the shape that Cursor and Copilot share.

        :param shells: The fields that hold a command for each shell, if `command` is not enough.
        """
        self.values.setdefault("version", 1)
        hooks = self.part(self.values, "hooks", {})
        commands = dict.fromkeys(shells or ["command"], self._command)
        handler = self._handler_to_add(hooks, {"type": "command", **commands})
        for event, matcher in matchers.items():
            handlers = self.part(hooks, event, [])
            if not runs_the_hook(handlers):
                handlers.append(_with_matcher(matcher, handler))

    def _note_missed_tools(self, event: str, matcher: str, groups: list[Any]) -> None:
        """Note the tools that the user's own matchers keep from the hook."""
        chosen = [str(group.get("matcher") or "*") for group in groups if isinstance(group, dict)]
        if not chosen or {"*", ".*"} & set(chosen):
            return
        named = re.findall(r"\w+", " ".join(chosen))
        if missed := [tool for tool in re.findall(r"\w+", matcher) if tool not in named]:
            self._cautions.append(
                f"The hook's matcher for {event} in {self._file} was kept. "
                f"To have it see every step, add {'|'.join(missed)}."
            )

    def _handler_to_add(self, hooks: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
        """Return the way in which the file already runs the hook, or else the usual one."""
        present = list(_handlers_of_the_hook(hooks))
        for handler in present:
            if handler.get("command") == _BARE_COMMAND:
                handler["command"] = self._command
        # A line that also runs something of the user's must not spread to other events.
        if not present or not re.fullmatch(_ONE_PROGRAM, _command_line(present[0])):
            return usual
        # Its other fields, such as a condition, were meant for its own event.
        wanted = ("type", "args", *_COMMAND_FIELDS)
        return {name: value for name, value in present[0].items() if name in wanted}

    def part(self, parent: dict[str, Any], name: str, empty: Part) -> Part:
        """Return the list or object under a key, which is set to `empty` if it has none."""
        if parent.get(name) is None:
            parent[name] = empty
        part = parent[name]
        if not isinstance(part, type(empty)):
            kind = "a list" if isinstance(empty, list) else "an object"
            remedy = f"Make it {kind}, as {self._reader} expects."
            raise Refusal(f"`{name}` is not {kind}", remedy, file=self._file)
        return part

    def save(self, *advice: str) -> list[str]:
        """Write the file if its values changed, and return notes for people, with any advice."""
        if self.values == self._parse():
            notes = [f"{self._file} already runs the hook."]
        else:
            self._ctx.write.put(self._file, _in_style_of(self._before, self.values))
            notes = [f"Added the hook to {self._file}.", *advice]
        if self.values.get("disableAllHooks"):
            notes.append(
                f"{self._file} sets disableAllHooks, so the hook cannot run until that is removed."
            )
        if self._ctx.git.ignore_line(self._file):
            notes.append(f"git ignores {self._file}, so other clones will not get the hook.")
        return notes + self._cautions

    def _parse(self) -> dict[str, Any]:
        text = self._before.removeprefix(BYTE_ORDER_MARK).rstrip() or "{}"
        try:
            values = loads_without_repeats(text)
        except RepeatedKey as error:
            # Writing the file again would lose all but the key's last value.
            cause = f"the key {error.key!r} stands twice in one object"
            raise Refusal(cause, "Join the two.", file=self._file) from None
        except json.JSONDecodeError as error:
            cause = f"this is not JSON: {error.msg}"
            remedy = "Mend it, then run this again. JSON allows no comments and no trailing commas."
            raise Refusal(cause, remedy, file=self._file, line=error.lineno) from None
        if not isinstance(values, dict):
            cause = "the settings are not a JSON object"
            raise Refusal(cause, "Put them between { and }.", file=self._file)
        return values


def note_on_role(file: str, role: object) -> list[str]:
    """Return a note if a settings file gives the agent another role than the worker's."""
    if role == "worker":
        return []
    kept = f"{file} sets AKINATOR_ROLE to {role}, which was kept."
    return [f"{kept} Set it to worker to limit the agent."]


def mentions_the_hook(ctx: Context, file: str) -> bool:
    """Return whether a settings file that is not being edited runs the hook."""
    try:
        return runs_the_hook(JsonSettings(ctx, file, reader="").values.get("hooks"))
    except Refusal:
        return False


def runs_the_hook(settings: object) -> bool:
    """Return whether any part of some settings runs the hook, in any form."""
    return any(_handlers_of_the_hook(settings))


def _handlers_of_the_hook(settings: object) -> Iterator[dict[str, Any]]:
    """Yield the objects, at any depth, whose command is the hook."""
    if isinstance(settings, list):
        for item in settings:
            yield from _handlers_of_the_hook(item)
    elif isinstance(settings, dict):
        if re.search(_ANY_SPELLING, _command_line(settings)):
            yield settings
        else:
            yield from _handlers_of_the_hook(list(settings.values()))


def _command_line(handler: dict[str, Any]) -> str:
    words = [handler.get(name) for name in _COMMAND_FIELDS]
    if isinstance(handler.get("args"), list):
        words += handler["args"]
    return " ".join(word for word in words if isinstance(word, str))


def _with_matcher(matcher: str, entry: dict[str, Any]) -> dict[str, Any]:
    return {"matcher": matcher, **entry} if matcher else entry


def _widen_former_matcher(group: object, matcher: str) -> None:
    """Give a group that release 0.1 wrote today's tools. One that a user chose stays."""
    if isinstance(group, dict) and group.get("matcher") == _FORMER_MATCHER:
        handlers = group.get("hooks", [])
        if matcher and all(map(runs_the_hook, handlers)):
            group["matcher"] = matcher


def _in_style_of(before: str, values: dict[str, Any]) -> str:
    """Return JSON with the indent, line ends and byte order mark that a file had."""
    indented = re.search(r'(?m)^[ \t]+(?=")', before)
    indent = indented[0] if indented else _USUAL_INDENT
    text = json.dumps(values, indent=indent, ensure_ascii=False) + "\n"
    # Half a surrogate pair stays the escape that it was.
    text = text.encode(errors="backslashreplace").decode()
    text = text.replace("\n", line_end_of(before))
    if before.startswith(BYTE_ORDER_MARK):
        text = BYTE_ORDER_MARK + text
    return text
