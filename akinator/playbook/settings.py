"""The `[playbook]` table of akinator.toml, and the spec that it names."""

import json
import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from akinator.formats.complaints import complaint
from akinator.formats.markdown.frontmatter import BYTE_ORDER_MARK
from akinator.formats.new_text import exact_text
from akinator.model.config import CONFIG_FILE
from akinator.model.errors import Refusal
from akinator.model.results import counted
from akinator.playbook.conditions import require_cel
from akinator.playbook.definition import DIGEST_PATTERN, RAREST_AUDITS, AuditRate, RateCap
from akinator.playbook.spec import Spec
from akinator.playbook.spec_file import read_spec, remedy_map_refusal
from akinator.store import named_files
from akinator.store.context import Context

# The runtime's own default.
_DEFAULT_AUDIT_EVERY = 3
_Name = Annotated[str, Meta(max_length=128)]

# The table ends at its last key, so that a comment above the next table stays with that table.
_TABLE_HEADER = r"^\ufeff?[ \t]*\[ *playbook *\].*\n"
_BLANK_OR_COMMENT_LINE = r"[ \t]*(?:#.*|\r?)\n"
_KEY_LINE = r"[ \t]*[^\[\s#].*\n"
_TABLE = rf"(?im){_TABLE_HEADER}(?:(?:{_BLANK_OR_COMMENT_LINE})*{_KEY_LINE})*"
_VALUE = r""""(?:\\.|[^"\\])*"|'[^']*'|[\w.+-]+"""

# An operation may load the playbook twice, and a router loads it at each change.
_cached_spec = lru_cache(maxsize=4)(read_spec)


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """The table, once it is known to be well formed."""

    # The file of the runtime's SituationSpec, with its features, diagnoses, intents and
    # `promotion`.
    spec: str
    # The playbook's name in an export. By default it is the first import's, or else the spec's.
    name: _Name = ""
    # The kind of entity. By default it is the spec's `entityType`.
    kind: _Name = ""
    # The runtime's `pinnedKind.digest`, which an export needs. By default it is the first import's.
    kind_digest: Annotated[str, Meta(pattern=rf"^\Z|{DIGEST_PATTERN}")] = ""
    # A new rule has one answer in this many audited. The runtime cannot turn audits off, so 0 gives
    # its rarest rate.
    audit_every: AuditRate = _DEFAULT_AUDIT_EVERY
    # A new rule's rate cap. By default it is its intent's `rateLimitPerHour`, or else twice the
    # rule's busiest hour and at least 6.
    rate_cap_per_hour: RateCap | None = None
    # The highest error bound at which a contradicted rule is still earned. With 0, none is.
    max_error: Annotated[float, Meta(ge=0, lt=0.5)] = 0.1

    @property
    def audit_rate(self) -> int:
        """A new rule's `auditEvery`. The runtime has no "never", and takes 0 for "always"."""
        return self.audit_every or RAREST_AUDITS


def read_settings(ctx: Context) -> Settings:
    """Return the table, or raise Refusal if it is missing or wrong."""
    if not ctx.config.playbook:
        remedy = "Set one up with `akinator playbook init SPEC`."
        raise Refusal("this ledger has no playbook", remedy)
    return _as_settings(ctx.config.playbook)


def read_spec_of(ctx: Context, settings: Settings) -> Spec:
    """Return the spec that the settings name."""
    text = named_files.read_text(ctx.location.inside(settings.spec), settings.spec)
    return _cached_spec(text, settings.spec)


def init(
    ctx: Context,
    spec_file: str | Path,
    *,
    name: str = "",
    kind: str = "",
    kind_digest: str = "",
    audit_every: int | None = None,
    max_error: float | None = None,
) -> list[str]:
    """Point the ledger at a spec, and return notes for the user."""
    ctx.require_supervisor("set up a playbook")
    require_cel()
    text = named_files.read_text(spec_file)
    spec = read_spec(text, str(spec_file))
    refusal = remedy_map_refusal(spec, str(spec_file), text)
    if refusal:
        raise refusal
    path = Path(spec_file).resolve()
    if path.is_relative_to(ctx.root):
        file = path.relative_to(ctx.root).as_posix()
        described = file
    else:
        file = path.name
        described = f"{file}, a copy in the ledger"
        _copy_in(ctx, file, text)

    values: dict[str, str | float] = {"spec": file}
    if "kind" not in ctx.config.playbook:
        values["kind"] = spec.kind or spec.name
    if "audit_every" not in ctx.config.playbook:
        values["audit_every"] = _DEFAULT_AUDIT_EVERY
    given = {"name": name, "kind": kind, "kind_digest": kind_digest}
    values |= {key: value for key, value in given.items() if value}
    if audit_every is not None:
        values["audit_every"] = audit_every
    if max_error is not None:
        values["max_error"] = max_error
    change_settings(ctx, values)

    promotable = ", ".join(code for code in spec.diagnoses if code in spec.settle)
    notes = [
        f"The playbook reads {described}: {counted(len(spec.features), 'feature')}, "
        f"and rules can be learned for {promotable or 'nothing'}.",
    ]
    if audit_every == 0:
        notes.append(f"Audits cannot be turned off, so one answer in {RAREST_AUDITS:,} gets one.")
    return [*notes, "Next: `akinator playbook record FILE`, with one case a line."]


def change_settings(ctx: Context, values: Mapping[str, str | float]) -> None:
    """Set keys of the table, and leave every other line of the file as it is."""
    before = ctx.config.playbook
    changed = {key: value for key, value in values.items() if before.get(key) != value}
    wanted = before | changed
    _as_settings(wanted)
    if not changed:
        return
    text = ctx.write.read(CONFIG_FILE) or ""
    for key, value in changed.items():
        # JSON spells these strings and numbers as TOML does.
        spelled = exact_text(json.dumps(value, ensure_ascii=False), key)
        text = _with_key(text, key, spelled)

    # The edit knows only the plain form of a table, so its result is read back.
    if _table_in(text) != wanted:
        cause = "the playbook settings are in a form that cannot be edited safely"
        remedy = f"Write it as a [playbook] table, or set {', '.join(changed)} by hand."
        raise Refusal(cause, remedy, file=CONFIG_FILE)
    ctx.write.put(CONFIG_FILE, text)
    # The settings are read from the disk, where this change has not landed yet.
    ctx.config = msgspec.structs.replace(ctx.config, playbook=wanted)


def _copy_in(ctx: Context, file: str, text: str) -> None:
    """Copy a spec into the root, so that every clone has it. Only an older copy is replaced."""
    if ctx.write.read(file) == text:
        return
    if ctx.config.playbook.get("spec") == file:
        ctx.write.put(file, text)
    else:
        ctx.write.create(file, text)


def _with_key(text: str, key: str, value: str) -> str:
    """Return the file's text with one key of the table set, adding the table if need be."""
    newline = "\r\n" if "\r\n" in text else "\n"
    new_line = f"{key} = {value}{newline}"
    if not text:
        return f"[playbook]{newline}{new_line}"
    if not text.endswith("\n"):
        text += newline
    table = re.search(_TABLE, text)
    if not table:
        return f"{text}{newline}[playbook]{newline}{new_line}"

    assignment = rf"(?m)^([ \t]*{key}[ \t]*=[ \t]*)(?:{_VALUE})"
    edited, replaced = re.subn(assignment, lambda match: match[1] + value, table[0])
    if not replaced:
        edited += new_line
    return text[: table.start()] + edited + text[table.end() :]


def _table_in(text: str) -> object:
    """Return the table as TOML reads it, or None if the text has none or is not TOML."""
    try:
        tables = tomllib.loads(text.removeprefix(BYTE_ORDER_MARK))
    except tomllib.TOMLDecodeError:
        return None
    return {name.lower(): table for name, table in tables.items()}.get("playbook")


def _as_settings(table: dict[str, object]) -> Settings:
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        cause = complaint(error)
        if cause.startswith("kind_digest"):
            cause = "kind_digest is not `sha256:` and 64 hex digits"
        if cause.startswith("max_error"):
            cause = "max_error is not a share from 0 to under 0.5, such as 0.1 for 10%"
        remedy = f"The table takes: {', '.join(Settings.__struct_fields__)}."
        raise Refusal(f"[playbook] {cause}", remedy, file=CONFIG_FILE) from None
