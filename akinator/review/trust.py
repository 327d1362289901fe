"""What a change would let people, agents or rules do that they could not do before.

Anyone can type `--as owner`. What makes a role or an approval true is that a reviewer saw it, so these come first.
"""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from akinator.checks.changes import Changes
from akinator.model.config import CONFIG_FILE
from akinator.model.documents import Knowledge
from akinator.model.entries import Entry, Role

_RULINGS = {
    "grant": "Grant",
    "dismissal": "Conflict dismissed",
    "approval": "Approval",
    "playbook-approval": "Approval",
    "playbook-activation": "Rule activated",
    "playbook-resume": "Rule resumed",
    "resumption": "Rule resumed",
    "correction": "Record withdrawn",
}
_OWNER_LINE = "Written as the owner"
_OWNER_LINES_LISTED = 20  # of one file, which may hold thousands of recorded cases


class Widening(Struct, frozen=True, kw_only=True):
    kind: str
    id: str = ""
    text: str
    why: str = ""
    refs: tuple[str, ...] = ()
    by: str = ""
    role: str = ""
    file: str
    line: int = 1


def widenings(changes: Changes) -> list[Widening]:
    return [*_of_settings(changes), *_of_knowledge(changes), *_of_log(changes)]


def _of_settings(changes: Changes) -> Iterator[Widening]:
    old, new = changes.past.config, changes.ctx.config
    for name in sorted({*old.guarded} ^ {*new.guarded}):
        text = f"{name} decisions {'now' if name in new.guarded else 'no longer'} need the owner's approval"
        yield Widening(kind="Guarded classes", text=text, file=CONFIG_FILE)
    for name, effect in (
        ("folders", "which files are read"),
        ("adrs", "which files are read"),
        ("vocabulary", "which conflicts are found"),
        ("playbook", "how promoted rules act"),
    ):
        if getattr(old, name) != getattr(new, name):
            yield Widening(
                kind="Setting changed", text=f"`{name}` decides {effect}", file=CONFIG_FILE
            )


def _of_knowledge(changes: Changes) -> Iterator[Widening]:
    """Taken from the files, so that a status typed by hand shows too."""
    for old, new in changes.records:
        if not isinstance(new, Knowledge):
            continue
        if not new.in_force:
            if isinstance(old, Knowledge) and old.in_force and old.kind in ("ban", "constraint"):
                kind, why = f"{old.kind.capitalize()} lifted", f"It is now {new.status}"
                yield Widening(kind=kind, id=new.id, text=old.statement, why=why, file=new.file)
        elif not (isinstance(old, Knowledge) and old.in_force):
            yield Widening(
                kind=f"{new.kind.capitalize()} accepted",
                id=new.id,
                text=new.statement,
                file=new.file,
            )
        elif fields := [name for name in _TERMS if getattr(old, name) != getattr(new, name)]:
            why = f"Changed {', '.join(fields)}" + (
                f". It said: {old.statement}" if "statement" in fields else ""
            )
            yield Widening(
                kind=f"Accepted {new.kind} edited",
                id=new.id,
                text=new.statement,
                why=why,
                file=new.file,
            )


_TERMS = ("id", "statement", "how", "kind", "scope", "category", "env", "expires", "order")


def _of_log(changes: Changes) -> Iterator[Widening]:
    amended = {
        it.id: it
        for it in changes.ctx.log.with_ids({it.id for _, it in changes.added if it.op == "set"})
    }
    routine = []
    for line, entry in changes.added:
        record = amended.get(entry.id, entry)
        if not (
            kind := _kind(record, entry, changes.past.config.guarded + changes.ctx.config.guarded)
        ):
            continue
        widening = Widening(
            kind=kind if entry.op == "new" else f"{kind} (amended)",
            id=entry.id,
            text=f"{record.text} → {entry.status}"
            if entry.op == "set" and entry.status
            else record.text,
            why=record.why,
            refs=(*record.refs, *filter(None, [record.approved_by])),
            by=entry.by,
            role=entry.role,
            file=line.file,
            line=line.number,
        )
        if kind == _OWNER_LINE:
            routine.append(widening)
        else:
            yield widening
    for file, group in groupby(routine, key=lambda it: it.file):
        lines = list(group)
        yield from lines[:_OWNER_LINES_LISTED]
        if rest := lines[_OWNER_LINES_LISTED:]:
            yield Widening(
                kind=_OWNER_LINE, text=f"{len(rest):,} more lines", file=file, line=rest[0].line
            )


def _kind(record: Entry, line: Entry, guarded: tuple[str, ...]) -> str:
    if record.type == "decision":
        if record.grants:
            return f"Grant of {record.grants} decisions"
        if record.cls in _RULINGS:
            return _RULINGS[record.cls]
        if record.approved_by or record.cls in guarded:
            return f"Guarded {record.cls} decision"
    return _OWNER_LINE if line.role == Role.OWNER else ""
