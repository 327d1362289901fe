"""The `[playbook]` table of akinator.toml, and the spec that it names."""

import json
import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from akinator.formats.complaints import complaint
from akinator.formats.new_text import exact_text
from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Refusal
from akinator.model.results import counted
from akinator.playbook.conditions import require_cel
from akinator.playbook.definition import DIGEST_PATTERN
from akinator.playbook.spec import Spec, read_spec
from akinator.store import named_files
from akinator.store.context import Context

_Name = Annotated[str, Meta(max_length=128)]
_read_spec = lru_cache(maxsize=4)(read_spec)


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    spec: str
    name: _Name = ""
    kind: _Name = ""
    kind_digest: Annotated[str, Meta(pattern=rf"^\Z|{DIGEST_PATTERN}")] = ""
    audit_every: Annotated[int, Meta(ge=0, le=1000)] = 10
    rate_cap_per_hour: Annotated[int, Meta(ge=1, le=100_000)] | None = None


def read_settings(ctx: Context) -> tuple[Settings, Spec]:
    if not ctx.config.playbook:
        raise Refusal(
            "this ledger has no playbook", "Set one up with `akinator playbook init SPEC`."
        )
    settings = _checked(ctx.config.playbook)
    spec = _read_spec(
        named_files.read_text(ctx.place.inside(settings.spec), settings.spec), settings.spec
    )
    return msgspec.structs.replace(settings, kind=settings.kind or spec.kind or spec.name), spec


def init(
    ctx: Context,
    spec_file: str | Path,
    *,
    name: str = "",
    kind: str = "",
    kind_digest: str = "",
    audit_every: int | None = None,
) -> list[str]:
    """Point the ledger at a spec. One outside the root is copied in, so that every clone has it. Gives notes."""
    ctx.require_supervisor("set up a playbook")
    require_cel()
    text = named_files.read_text(spec_file)
    spec = read_spec(text, str(spec_file))
    path = Path(spec_file).resolve()
    inside = path.is_relative_to(ctx.root)
    file = path.relative_to(ctx.root).as_posix() if inside else path.name
    if not inside and ctx.write.read(file) != text:
        (ctx.write.put if ctx.config.playbook.get("spec") == file else ctx.write.create)(file, text)
    defaults: dict[str, str | int] = {"kind": spec.kind or spec.name, "audit_every": 10}
    missing = {key: value for key, value in defaults.items() if key not in ctx.config.playbook}
    given = {"name": name, "kind": kind, "kind_digest": kind_digest, "audit_every": audit_every}
    change_settings(
        ctx,
        {"spec": file}
        | missing
        | {key: it for key, it in given.items() if it is not None and it != ""},
    )
    promotable = [code for code in spec.diagnoses if code in spec.settle]
    return [
        f"The playbook reads {file}{'' if inside else ', a copy in the ledger'}: "
        f"{counted(len(spec.features), 'feature')}, and rules can be learned for {', '.join(promotable) or 'nothing'}.",
        "Next: `akinator playbook record FILE`, with one case a line.",
    ]


def change_settings(ctx: Context, values: dict[str, str | int]) -> None:
    """Set keys of the table, and leave every other line of the file as it is."""
    changed = {key: value for key, value in values.items() if ctx.config.playbook.get(key) != value}
    wanted = ctx.config.playbook | changed
    _checked(wanted)
    if not changed:
        return
    text = ctx.write.read(CONFIG_FILE) or ""
    for key, value in changed.items():
        text = _with_key(text, key, exact_text(json.dumps(value, ensure_ascii=False), key))
    try:
        written = {
            key.lower(): table for key, table in tomllib.loads(text.removeprefix("\ufeff")).items()
        }
    except tomllib.TOMLDecodeError:
        written = {}
    if written.get("playbook") != wanted:
        remedy = f"Write it as a [playbook] table, or set {', '.join(changed)} by hand."
        raise Refusal(
            "the playbook settings are in a form that cannot be edited safely",
            remedy,
            file=CONFIG_FILE,
        )
    ctx.write.put(CONFIG_FILE, text)
    ctx.config = msgspec.structs.replace(ctx.config, playbook=wanted)


def _with_key(text: str, key: str, value: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    text += newline if text and not text.endswith("\n") else ""
    table = re.search(
        r"(?im)^\ufeff?[ \t]*\[ *playbook *\].*\n(?:(?:[ \t]*(?:#.*|\r?)\n)*[ \t]*[^\[\s#].*\n)*",
        text,
    )
    if not table:
        return f"{text}{newline if text else ''}[playbook]{newline}{key} = {value}{newline}"
    old = rf"""(?m)^([ \t]*{key}[ \t]*=[ \t]*)(?:"(?:\\.|[^"\\])*"|'[^']*'|\w+)"""
    edited, found = re.subn(old, lambda match: match[1] + value, table[0])
    return (
        text[: table.start()]
        + (edited if found else f"{edited}{key} = {value}{newline}")
        + text[table.end() :]
    )


def _checked(table: dict[str, object]) -> Settings:
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        cause = complaint(error)
        if cause.startswith("kind_digest"):
            cause = "kind_digest is not `sha256:` and 64 hex digits"
        remedy = f"The table takes: {', '.join(Settings.__struct_fields__)}."
        raise Refusal(f"[playbook] {cause}", remedy, file=CONFIG_FILE) from None
