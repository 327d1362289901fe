"""The `[playbook]` and `[learning]` tables of akinator.toml, and the spec that they name."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from akinator.formats.complaints import complaint
from akinator.model.config import CONFIG_FILE, Learning
from akinator.model.errors import Refusal
from akinator.model.results import counted
from akinator.playbook.conditions import require_cel
from akinator.playbook.definition import DIGEST_PATTERN, RAREST_AUDITS, AuditRate, RateCap
from akinator.playbook.settings_file import set_keys
from akinator.playbook.spec import Spec
from akinator.playbook.spec_file import read_spec, remedy_map_refusal
from akinator.store import named_files
from akinator.store.context import Context

# The runtime's own default.
_DEFAULT_AUDIT_EVERY = 3
_HALF = 0.5
_Name = Annotated[str, Meta(max_length=128)]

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
    # Write it under `[learning]`, since version 0.1 refuses it here.
    max_error: float = 0.1

    @property
    def audit_rate(self) -> int:
        """A new rule's `auditEvery`. The runtime has no "never", and takes 0 for "always"."""
        return self.audit_every or RAREST_AUDITS


def read_settings(ctx: Context) -> Settings:
    """Return the settings, or raise Refusal if they are missing or wrong."""
    if not ctx.config.playbook:
        remedy = "Set one up with `akinator playbook init SPEC`."
        raise Refusal("this ledger has no playbook", remedy)
    settings = _as_settings(ctx.config.playbook)
    if ctx.config.learning.max_error is not None:
        settings = msgspec.structs.replace(settings, max_error=ctx.config.learning.max_error)
    _require_share(settings.max_error)
    return settings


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
    change_settings(ctx, values)
    if max_error is not None:
        _set_max_error(ctx, max_error)

    promotable = ", ".join(code for code in spec.diagnoses if code in spec.settle)
    notes = [
        f"The playbook reads {described}: {counted(len(spec.features), 'feature')}, "
        f"and rules can be learned for {promotable or 'nothing'}.",
    ]
    if audit_every == 0:
        notes.append(f"Audits cannot be turned off, so one answer in {RAREST_AUDITS:,} gets one.")
    return [*notes, "Next: `akinator playbook record FILE`, with one case a line."]


def change_settings(ctx: Context, values: Mapping[str, str | float]) -> None:
    """Set keys of `[playbook]`, and leave every other line of the file as it is."""
    before = ctx.config.playbook
    changed = {key: value for key, value in values.items() if before.get(key) != value}
    wanted = before | changed
    _as_settings(wanted)
    if not changed:
        return
    set_keys(ctx, "playbook", changed)
    # The settings are read from the disk, where this change has not landed yet.
    ctx.config = msgspec.structs.replace(ctx.config, playbook=wanted)


def _set_max_error(ctx: Context, max_error: float) -> None:
    _require_share(max_error)
    set_keys(ctx, "learning", {"max_error": max_error})
    ctx.config = msgspec.structs.replace(ctx.config, learning=Learning(max_error))


def _require_share(max_error: float) -> None:
    # At a half, a rule could be wrong as often as right.
    if not 0 <= max_error < _HALF:
        cause = "max_error is not a share from 0 to under 0.5"
        raise Refusal(cause, "Write 0.1 for 10%.", file=CONFIG_FILE)


def _copy_in(ctx: Context, file: str, text: str) -> None:
    """Copy a spec into the root, so that every clone has it. Only an older copy is replaced."""
    if ctx.write.read(file) == text:
        return
    if ctx.config.playbook.get("spec") == file:
        ctx.write.put(file, text)
    else:
        ctx.write.create(file, text)


def _as_settings(table: dict[str, object]) -> Settings:
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        cause = complaint(error)
        if cause.startswith("kind_digest"):
            cause = "kind_digest is not `sha256:` and 64 hex digits"
        remedy = f"The table takes: {', '.join(Settings.__struct_fields__)}."
        raise Refusal(f"[playbook] {cause}", remedy, file=CONFIG_FILE) from None
