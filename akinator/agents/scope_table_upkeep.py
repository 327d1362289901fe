"""Writing the table of scopes anew when a rule or a lesson has changed."""

import time
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from akinator.agents import scope_table
from akinator.agents.scope_table import TABLE_FILE, ByPrefix, Scoped, ScopeTable
from akinator.formats.scope import globs
from akinator.model.documents import Knowledge, Rule
from akinator.store import disk
from akinator.store.context import Context
from akinator.store.gaps import find_gaps
from akinator.store.index import RULES
from akinator.store.scanning import Stamp


def has_table(ctx: Context) -> bool:
    """Return whether the work tree has a table, current or not."""
    return (ctx.location.state / TABLE_FILE).exists()


def keep_table_current(ctx: Context) -> None:
    """Leave the work tree with a table that holds for its files, or with none."""
    table = _table_of_present_records(ctx)
    if table is None or not table.is_current(str(ctx.root)):
        _replace_table(ctx)


def keep_table_complete(ctx: Context) -> None:
    """Leave the work tree with a table of the records that the index has, or with none.

    Its stamp is not checked: the first file access that finds it old has the table replaced.
    """
    if _table_of_present_records(ctx) is None:
        _replace_table(ctx)


def _table_of_present_records(ctx: Context) -> ScopeTable | None:
    table = scope_table.read_table(str(ctx.location.state))
    if table and table.version == _version(ctx):
        return table
    return None


def _replace_table(ctx: Context) -> None:
    file = ctx.location.state / TABLE_FILE
    # Without a table the hook is only slower. A name may be one that JSON cannot hold.
    with suppress(OSError, UnicodeError):
        file.unlink(missing_ok=True)
        # No stamp shows what comes and goes outside a sparse checkout.
        if not ctx.git.outside_checkout() and (table := _new_table(ctx)):
            disk.replace(file, msgspec.json.encode(table._asdict()))


def _version(ctx: Context) -> str:
    return ctx.index.need(*RULES, "knowledge")


def _new_table(ctx: Context) -> ScopeTable | None:
    """Return a table of the files as they are, or None if one changed while they were read."""
    from akinator.store.places import places_of_records
    from akinator.store.updating import is_racy

    began_at = time.time_ns()
    ctx.reload()
    places = places_of_records(ctx)
    version = _version(ctx)
    statuses = list(scope_table.statuses(str(ctx.root), places.paths, places.folders))
    stamps = (Stamp(each.st_mtime_ns, each.st_ctime_ns, 0, 0, "") for each in statuses)
    if any(is_racy(stamp, began_at) for stamp in stamps):
        return None

    rules = [rule for rule in ctx.docs.rules() if not rule.on_request]
    binding = [rule for rule in rules if rule.binds_agents]
    lessons = [lesson for lesson in ctx.docs.knowledge() if lesson.in_force]
    return ScopeTable(
        code=scope_table.code_stamp(),
        version=version,
        stamp=scope_table.stamp_of(statuses),
        paths=places.paths,
        folders=places.folders,
        guide_names=places.guide_names,
        given_by_path=_by_prefix([*binding, *(lesson for lesson in lessons if lesson.scope)]),
        forbidding=_by_prefix(rule for rule in rules if rule.forbid),
        general_lessons={lesson.id: lesson.digest for lesson in lessons if not lesson.scope},
        unread=[gap.file for gap in find_gaps(ctx, RULES)],
    )


def _by_prefix(records: Iterable[Rule | Knowledge]) -> ByPrefix:
    table: ByPrefix = {}
    for record in records:
        is_background = isinstance(record, Rule) and record.is_background
        row = Scoped(record.id, record.digest, record.matched_scope, is_background)
        for prefix in globs.prefixes(row.scope):
            table.setdefault(prefix, []).append(row)
    return table
