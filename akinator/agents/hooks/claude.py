"""Adding the hook to a project's Claude Code settings."""

import json
import re
from typing import Any, TypeVar

from akinator.model.errors import Refusal
from akinator.store.context import Context

T = TypeVar("T", list[Any], dict[str, Any])

SETTINGS = ".claude/settings.json"
_EVENTS = {"SessionStart": {}, "PreToolUse": {"matcher": "Read|Write|Edit|MultiEdit|NotebookEdit"}}
_OURS = (
    r"\bakinator(?:\.exe)?[\"']?\s(?:.*\s)?hook\b"  # also through `uv run`, a full path or `--root`
)


def install_hooks(ctx: Context) -> list[str]:
    """Merge the hook and the worker's role into the settings, keeping all that is there. Gives notes for people."""
    before = ctx.write.read(SETTINGS) or ""
    settings = _parse(before)
    for event, matcher in _EVENTS.items():
        groups = _part(_part(settings, "hooks", {}), event, [])
        if not any(map(_runs_the_hook, groups)):
            groups.append({**matcher, "hooks": [{"type": "command", "command": "akinator hook"}]})
    role = _part(settings, "env", {}).setdefault("AKINATOR_ROLE", "worker")

    if settings == _parse(before):
        notes = [f"{SETTINGS} already runs the hook."]
    else:
        ctx.write.put(SETTINGS, _in_style_of(before, settings))
        notes = [f"Added the hook to {SETTINGS}."]
    if role != "worker":
        notes.append(
            f"{SETTINGS} sets AKINATOR_ROLE to {role}, which was kept. Set it to worker to limit the agent."
        )
    if settings.get("disableAllHooks"):
        notes.append(
            f"{SETTINGS} sets disableAllHooks, so the hook will not run until that is removed."
        )
    if ctx.git.ignore_line(SETTINGS):
        notes.append(f"git ignores {SETTINGS}, so other clones will not get the hook.")
    return notes


def _parse(text: str) -> dict[str, Any]:
    try:
        settings = json.loads(
            text.removeprefix("\ufeff").rstrip() or "{}", object_pairs_hook=_without_repeats
        )
    except json.JSONDecodeError as error:
        remedy = "Mend it, then run this again. JSON allows no comments and no trailing commas."
        raise Refusal(
            f"this is not JSON: {error.msg}", remedy, file=SETTINGS, line=error.lineno
        ) from None
    if not isinstance(settings, dict):
        raise Refusal(
            "the settings are not a JSON object", "Put them between { and }.", file=SETTINGS
        )
    return settings


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Writing the file again would lose all but the last of a repeated key."""
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise Refusal(
                f"the key {name!r} stands twice in one object", "Join the two.", file=SETTINGS
            )
        found[name] = value
    return found


def _part(parent: dict[str, Any], name: str, empty: T) -> T:
    if parent.get(name) is None:
        parent[name] = empty
    if not isinstance(part := parent[name], type(empty)):
        kind = "a list" if isinstance(empty, list) else "an object"
        raise Refusal(
            f"`{name}` is not {kind}", f"Make it {kind}, as Claude Code expects.", file=SETTINGS
        )
    return part


def _runs_the_hook(group: object) -> bool:
    match group:
        case {"hooks": list(hooks)}:
            return any(
                isinstance(hook, dict) and re.search(_OURS, str(hook.get("command")))
                for hook in hooks
            )
    return False


def _in_style_of(before: str, settings: dict[str, Any]) -> str:
    indent = re.search(r'(?m)^[ \t]+(?=")', before)
    text = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    text = text.encode(
        errors="backslashreplace"
    ).decode()  # half a surrogate pair stays the escape that it was
    mark = "\ufeff" if before.startswith("\ufeff") else ""
    return mark + (text.replace("\n", "\r\n") if "\r\n" in before else text)
