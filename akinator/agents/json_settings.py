"""Adding the hook to an agent's JSON settings, keeping all that is there."""

import json
import re
from typing import Any, TypeVar

from akinator.formats.strict_json import RepeatedKey, loads_without_repeats
from akinator.model.errors import Refusal
from akinator.store.context import Context

Part = TypeVar("Part", list[Any], dict[str, Any])

COMMAND = "akinator hook"
# People also run it through `uv run`, by its full path, or with options before `hook`.
_ANY_SPELLING = r"\bakinator(?:\.exe)?[\"']?\s(?:.*\s)?hook\b"
_BYTE_ORDER_MARK = "\ufeff"
_USUAL_INDENT = "  "


class JsonSettings:
    """A settings file being edited. Change `values`, then `save`."""

    def __init__(self, ctx: Context, file: str, reader: str) -> None:
        """Read a file, or raise Refusal if writing it back would damage it.

        :param reader: The agent that reads the file, as messages name it.
        """
        self._ctx = ctx
        self._file = file
        self._reader = reader
        self._before = ctx.write.read(file) or ""
        self.values = self._parse()

    def add_hook(self, event: str, matcher: str = "") -> None:
        """Run the hook at an event, in the shape that Claude Code, Codex and Gemini CLI share."""
        groups = self.part(self.part(self.values, "hooks", {}), event, [])
        if any(map(_runs_the_hook, groups)):
            return
        group: dict[str, Any] = {"matcher": matcher} if matcher else {}
        group["hooks"] = [{"type": "command", "command": COMMAND}]
        groups.append(group)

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

    def save(self) -> list[str]:
        """Write the file if its values changed, and return notes for people."""
        if self.values == self._parse():
            notes = [f"{self._file} already runs the hook."]
        else:
            self._ctx.write.put(self._file, _in_style_of(self._before, self.values))
            notes = [f"Added the hook to {self._file}."]
        if self._ctx.git.ignore_line(self._file):
            notes.append(f"git ignores {self._file}, so other clones will not get the hook.")
        return notes

    def _parse(self) -> dict[str, Any]:
        text = self._before.removeprefix(_BYTE_ORDER_MARK).rstrip() or "{}"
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


def _runs_the_hook(group: object) -> bool:
    match group:
        case {"hooks": list(hooks)}:
            commands = [str(hook.get("command")) for hook in hooks if isinstance(hook, dict)]
            return any(re.search(_ANY_SPELLING, command) for command in commands)
    return False


def _in_style_of(before: str, values: dict[str, Any]) -> str:
    """Return JSON with the indent, line ends and byte order mark that a file had."""
    indented = re.search(r'(?m)^[ \t]+(?=")', before)
    indent = indented[0] if indented else _USUAL_INDENT
    text = json.dumps(values, indent=indent, ensure_ascii=False) + "\n"
    # Half a surrogate pair stays the escape that it was.
    text = text.encode(errors="backslashreplace").decode()
    if "\r\n" in before:
        text = text.replace("\n", "\r\n")
    if before.startswith(_BYTE_ORDER_MARK):
        text = _BYTE_ORDER_MARK + text
    return text
