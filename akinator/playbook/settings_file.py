"""Setting keys in a table of akinator.toml, and leaving every other line as it is."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from akinator.formats.markdown.frontmatter import BYTE_ORDER_MARK
from akinator.formats.new_text import exact_text
from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Refusal
from akinator.store.context import Context

_BLANK_OR_COMMENT_LINE = r"[ \t]*(?:#.*|\r?)\n"
_KEY_LINE = r"[ \t]*[^\[\s#].*\n"
# A table ends at its last key, so that a comment above the next table stays with that table.
_TABLE_BODY = rf"(?:(?:{_BLANK_OR_COMMENT_LINE})*{_KEY_LINE})*"
_VALUE = r""""(?:\\.|[^"\\])*"|'[^']*'|[\w.+-]+"""


def set_keys(ctx: Context, table: str, values: Mapping[str, str | float]) -> None:
    """Stage the file with these keys set, or raise Refusal if that cannot be done safely."""
    text = ctx.write.read(CONFIG_FILE) or ""
    wanted = {**_table_in(text, table), **values}
    for key, value in values.items():
        # JSON spells these strings and numbers as TOML does.
        spelled = exact_text(json.dumps(value, ensure_ascii=False), key)
        text = _with_key(text, table, key, spelled)

    # The edit knows only the plain form of a table, so its result is read back.
    if _table_in(text, table) != wanted:
        cause = f"the {table} settings are in a form that cannot be edited safely"
        remedy = f"Write it as a [{table}] table, or set {', '.join(values)} by hand."
        raise Refusal(cause, remedy, file=CONFIG_FILE)
    ctx.write.put(CONFIG_FILE, text)


def _with_key(text: str, table: str, key: str, value: str) -> str:
    """Return the file's text with one key set, adding its table if need be."""
    newline = "\r\n" if "\r\n" in text else "\n"
    new_line = f"{key} = {value}{newline}"
    if not text:
        return f"[{table}]{newline}{new_line}"
    if not text.endswith("\n"):
        text += newline
    found = re.search(rf"(?im)^\ufeff?[ \t]*\[ *{table} *\].*\n{_TABLE_BODY}", text)
    if not found:
        return f"{text}{newline}[{table}]{newline}{new_line}"

    assignment = rf"(?m)^([ \t]*{key}[ \t]*=[ \t]*)(?:{_VALUE})"
    edited, replaced = re.subn(assignment, lambda match: match[1] + value, found[0])
    if not replaced:
        edited += new_line
    return text[: found.start()] + edited + text[found.end() :]


def _table_in(text: str, table: str) -> dict[str, Any]:
    """Return a table as TOML reads it. It is empty if the text has none or is not TOML."""
    try:
        tables = tomllib.loads(text.removeprefix(BYTE_ORDER_MARK))
    except tomllib.TOMLDecodeError:
        return {}
    return dict({name.lower(): keys for name, keys in tables.items()}.get(table, {}))
