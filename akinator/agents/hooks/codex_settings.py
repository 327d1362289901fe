"""What `init` reads and writes in Codex's `config.toml`. Every byte that is there stays."""

import tomllib
from typing import Any

from akinator.agents.hooks.json_settings import note_on_role, runs_the_hook
from akinator.formats.markdown.frontmatter import BYTE_ORDER_MARK, line_end_of
from akinator.model.errors import Refusal
from akinator.store.context import Context

_FILE = ".codex/config.toml"
_ROLE_TABLE = "[shell_environment_policy.set]"
_ROLE_LINE = 'AKINATOR_ROLE = "worker"'


def events_without_hook(ctx: Context, events: dict[str, str]) -> dict[str, str]:
    """Return the events for which the file's own `[hooks]` do not already run the hook."""
    hooks = _table(_parse(ctx.write.read(_FILE) or ""), "hooks")
    return {name: tools for name, tools in events.items() if not runs_the_hook(hooks.get(name))}


def set_worker_role(ctx: Context) -> list[str]:
    """Give the agent's shell the worker's role, and return notes for people."""
    before = ctx.write.read(_FILE) or ""
    if role := _role_in(_parse(before)):
        return note_on_role(_FILE, role)
    after = _with_role(before)
    try:
        is_set = _role_in(_parse(after)) == "worker"
    except Refusal:
        # An inline table cannot be added to from outside.
        is_set = False
    if not is_set:
        return [f"To limit the agent, add {_ROLE_LINE} to {_ROLE_TABLE} in {_FILE}."]
    ctx.write.put(_FILE, after)
    return [f"Gave Codex the worker's role in {_FILE}."]


def _with_role(text: str) -> str:
    line_end = line_end_of(text)
    heading = _ROLE_TABLE + line_end
    if heading in text:
        return text.replace(heading, heading + _ROLE_LINE + line_end, 1)
    gap = line_end if text else ""
    return text + gap + heading + _ROLE_LINE + line_end


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix(BYTE_ORDER_MARK))
    except tomllib.TOMLDecodeError as error:
        remedy = "Mend it, then run this again."
        raise Refusal(f"this is not TOML: {error}", remedy, file=_FILE) from None


def _role_in(settings: dict[str, Any]) -> object:
    return _table(_table(settings, "shell_environment_policy"), "set").get("AKINATOR_ROLE")


def _table(parent: dict[str, Any], name: str) -> dict[str, Any]:
    table = parent.get(name)
    return table if isinstance(table, dict) else {}
