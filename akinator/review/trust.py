"""What a change would let people, agents or rules do that they could not do before.

Anyone can type `--as owner`. A role or an approval counts because a reviewer saw it, so a review
puts these first.
"""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from msgspec import Struct, structs

from akinator.checks.changes import Changes, ReadLine
from akinator.formats.markdown.code import span
from akinator.formats.secrets import redact
from akinator.model.config import CONFIG_FILE
from akinator.model.documents import Document, Knowledge, Rule
from akinator.model.entries import Entry, Role
from akinator.patterns.loosening import loosenings
from akinator.rules.chains import rules_with_ids
from akinator.rules.unguarded import unguarded
from akinator.store.context import Context

# What each setting decides.
_SETTINGS = {
    "folders": "which files are read",
    "adrs": "which files are read",
    "vocabulary": "which conflicts are found",
    "playbook": "how promoted rules act",
}
# The fields of knowledge that decide what an agent is told, and when.
_TERMS = ("id", "statement", "how", "kind", "scope", "category", "env", "expires", "order")
# The label of each class of decision that widens trust.
_RULINGS = {
    "grant": "Grant",
    "dismissal": "Conflict dismissed",
    "waiver": "Finding waived",
    "approval": "Approval",
    "playbook-approval": "Approval",
    "playbook-activation": "Rule activated",
    "playbook-resume": "Rule resumed",
    "resumption": "Rule resumed",
    "correction": "Record withdrawn",
}
_OWNER_LINE = "Written as the owner"
# One log file may hold thousands of recorded cases.
_OWNER_LINES_PER_FILE = 20


class Widening(Struct, frozen=True, kw_only=True):
    """One place where a change widens trust. `by` and `role` are given for a log line."""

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
    """Return where trust widens: in the settings, the rules, the knowledge and the log."""
    return [
        *_in_settings(changes),
        *_in_rules(changes),
        *_in_supersessions(changes),
        *_in_knowledge(changes),
        *_in_log(changes),
    ]


def _in_settings(changes: Changes) -> Iterator[Widening]:
    old = changes.past.config
    new = changes.ctx.config
    for name in sorted(set(old.guarded) ^ set(new.guarded)):
        when = "now" if name in new.guarded else "no longer"
        text = f"{name} decisions {when} need the owner's approval"
        yield Widening(kind="Guarded classes", text=text, file=CONFIG_FILE)
    for name, effect in _SETTINGS.items():
        if name == "folders" and _only_places_first_log(changes):
            continue
        if getattr(old, name) != getattr(new, name):
            text = f"`{name}` decides {effect}"
            yield Widening(kind="Setting changed", text=text, file=CONFIG_FILE)


def _only_places_first_log(changes: Changes) -> bool:
    """Tell whether no folder moved but that of a log which held nothing, and so hides nothing."""
    old = changes.past.config.folders
    new = changes.ctx.config.folders
    if old.log == new.log or structs.replace(old, log=new.log) != new:
        return False
    in_old_log = (path for path in changes.past.base.tree if path.startswith(f"{old.log}/"))
    return not any(map(old.holds_record, in_old_log))


def _in_rules(changes: Changes) -> Iterator[Widening]:
    """Yield the rules under which code now passes that they forbade."""
    for old, new in changes.records:
        if not (isinstance(old, Rule) and old.in_force and old.forbid):
            continue
        if why := _how_loosened(changes.ctx, old, new):
            file = (new or old).file
            yield Widening(kind="Rule loosened", id=old.id, text=old.title, why=why, file=file)


def _how_loosened(ctx: Context, old: Rule, new: Document | None) -> str:
    """Return what a rule, or the successor that is nearest to it, now allows."""
    if not isinstance(new, Rule):
        return "It is deleted"
    heirs = [rule for rule in (new, *rules_with_ids(ctx, list(new.successors))) if rule.in_force]
    if not heirs:
        return f"It is now {new.status}"
    ways = {heir.id: list(loosenings(old, heir)) for heir in heirs}
    nearest = min(ways, key=lambda rule_id: len(ways[rule_id]))
    if not ways[nearest]:
        return ""
    return redact(f"{nearest} {', and '.join(ways[nearest])}")


def _in_supersessions(changes: Changes) -> Iterator[Widening]:
    """Yield the failures that a rule stopped until this change superseded it."""
    for old, new in changes.records:
        if not (isinstance(new, Rule) and new.successors):
            continue
        if isinstance(old, Rule) and not old.in_force:
            continue
        # The change may have added the rule too.
        former = old if isinstance(old, Rule) else new
        for each in unguarded(changes.ctx, former, new.successors):
            # Where nothing could be tried, "Rule loosened" has said all that is known.
            if each.is_proven:
                yield Widening(
                    kind="Failure unguarded",
                    id=each.failure.id,
                    text=each.failure.title,
                    why=f"{each.text} Next: {span(each.next_command)}",
                    file=new.file,
                )


def _in_knowledge(changes: Changes) -> Iterator[Widening]:
    """Compare the files and not the log, so that a status typed by hand shows too."""
    for old, new in changes.records:
        if not isinstance(new, Knowledge):
            continue
        if isinstance(old, Knowledge) and old.in_force:
            yield from _in_accepted_knowledge(old, new)
        elif new.in_force:
            kind = f"{new.kind.capitalize()} accepted"
            yield Widening(kind=kind, id=new.id, text=new.statement, file=new.file)


def _in_accepted_knowledge(old: Knowledge, new: Knowledge) -> Iterator[Widening]:
    if not new.in_force:
        if old.kind in ("ban", "constraint"):
            kind = f"{old.kind.capitalize()} lifted"
            why = f"It is now {new.status}"
            yield Widening(kind=kind, id=new.id, text=old.statement, why=why, file=new.file)
        return
    edited = [name for name in _TERMS if getattr(old, name) != getattr(new, name)]
    if not edited:
        return
    why = f"Changed {', '.join(edited)}"
    if "statement" in edited:
        why += f". It said: {old.statement}"
    kind = f"Accepted {new.kind} edited"
    yield Widening(kind=kind, id=new.id, text=new.statement, why=why, file=new.file)


def _in_log(changes: Changes) -> Iterator[Widening]:
    """Yield the new lines that widen trust, and then the others that were written as the owner."""
    guarded = changes.past.config.guarded + changes.ctx.config.guarded
    # A `set` line holds only the fields that it changes, so its whole record is looked up.
    amended_ids = {added.entry.id for added in changes.added if added.entry.op == "set"}
    amended = {record.id: record for record in changes.ctx.log.with_ids(amended_ids)}
    owner_lines = []
    for added in changes.added:
        record = amended.get(added.entry.id, added.entry)
        if kind := _kind_of_decision(record, guarded):
            yield _of_line(kind, added, record)
        elif added.entry.role == Role.OWNER:
            owner_lines.append(_of_line(_OWNER_LINE, added, record))
    for file, group in groupby(owner_lines, key=attrgetter("file")):
        lines = list(group)
        yield from lines[:_OWNER_LINES_PER_FILE]
        if rest := lines[_OWNER_LINES_PER_FILE:]:
            text = f"{len(rest):,} more lines"
            yield Widening(kind=_OWNER_LINE, text=text, file=file, line=rest[0].line)


def _kind_of_decision(record: Entry, guarded: tuple[str, ...]) -> str:
    """Return how a decision widens trust, or "" if it does not."""
    if record.type != "decision":
        return ""
    if record.grants:
        return f"Grant of {record.grants} decisions"
    if record.cls in _RULINGS:
        return _RULINGS[record.cls]
    if record.approved_by or record.cls in guarded:
        return f"Guarded {record.cls} decision"
    return ""


def _of_line(kind: str, added: ReadLine, record: Entry) -> Widening:
    entry = added.entry
    text = record.text
    if entry.op == "set":
        kind += " (amended)"
        if entry.status:
            text += f" → {entry.status}"
    refs = record.refs
    if record.approved_by:
        refs += (record.approved_by,)
    return Widening(
        kind=kind,
        id=entry.id,
        text=text,
        why=record.why,
        refs=refs,
        by=entry.by,
        role=entry.role,
        file=added.line.file,
        line=added.line.number,
    )
