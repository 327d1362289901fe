"""`export` and `export --check`."""

from collections.abc import Sequence

from msgspec import Struct

from akinator.export.checkout import SharedFiles
from akinator.export.loading import TOOLS
from akinator.export.plan import Edit, Plan, State
from akinator.export.selection import publishable
from akinator.formats.new_text import choice
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.gaps import describe_gaps, find_gaps
from akinator.store.index import RULES

_BLOCK_TARGET = "agents"
TARGETS = (*TOOLS, _BLOCK_TARGET)


class Drift(Struct, frozen=True):
    """A file that differs from what the rules say. A `stale` one is no longer needed."""

    file: str
    state: State


class Export(Struct, frozen=True):
    """How many rules an export holds, the files that differ from them, and notes for people."""

    rules: int
    drift: list[Drift]
    notes: list[str]


def check(ctx: Context, *, to: Sequence[str] = ()) -> Export:
    """Return what `export` would change."""
    result, _ = _prepare(ctx, to)
    return result


def export(ctx: Context, *, to: Sequence[str] = ()) -> Export:
    """Write the rules in force, and return the drift that this mended.

    :param to: Targets, each of which gets every rule. With none, each tool gets a rule once.
    """
    ctx.require_supervisor("export rules")
    result, edits = _prepare(ctx, to)
    for edit in edits:
        ctx.write.put(edit.file, edit.text)
    return result


def _prepare(ctx: Context, to: Sequence[str]) -> tuple[Export, list[Edit]]:
    targets = {choice(name, TARGETS, "target") for name in to}
    files = SharedFiles(ctx)
    rules, held_back = publishable(ctx, files)

    plan = Plan(ctx, files)
    if not targets:
        plan.add_fewest_copies(rules)
    for name, tool in TOOLS.items():
        if name in targets:
            plan.add_files(tool, rules)
    if _BLOCK_TARGET in targets:
        plan.add_block(rules)

    notes = [*_unread_notes(ctx, files, plan), *held_back, *plan.notes]
    drift = [Drift(edit.file, edit.state) for edit in plan.edits]
    return Export(len(rules), drift, notes), plan.edits


def _unread_notes(ctx: Context, files: SharedFiles, plan: Plan) -> list[str]:
    """Return a note on each unread rule file, or raise Refusal if the plan also removes a rule.

    The rule may have gone only because it, or what keeps it in force, could not be read.
    """
    gaps = find_gaps(ctx, RULES)
    personal = files.personal(gap.file for gap in gaps)
    gaps = [gap for gap in gaps if gap.file not in personal]
    # A record in another format was never exported, and never kept a rule in force.
    may_hide_a_rule = any(gap.kind != "other-format" for gap in gaps)
    if may_hide_a_rule and plan.removes_a_rule:
        cause = "export removes nothing while it cannot read every rule"
        raise Refusal(cause, " ".join(describe_gaps(gaps)))
    unread = [gap.file for gap in gaps]
    return [f"{file} cannot be read, so it is left out. See `akinator check`." for file in unread]
