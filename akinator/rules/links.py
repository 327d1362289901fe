"""Reading and changing the lists of ids in a rule's frontmatter."""

from akinator.formats.markdown.editing import get_list
from akinator.model import ids
from akinator.model.documents import Failure, LinkField, Rule
from akinator.store.context import Context


def targets(ctx: Context, rule: Rule, field: LinkField) -> list[str]:
    """Return the ids that a field names. An item that names no single record is left out."""
    found = []
    for ref in rule.refs(field):
        matches = ctx.docs.resolve(rule.id, "rule", field, ref)
        if len(matches) == 1 and matches[0] not in found:
            found.append(matches[0])
    return found


def failures_in(ctx: Context, rule: Rule, field: LinkField) -> list[Failure]:
    """Return the failures that a rule's `caused` or `introduced_by` names.

    Each is followed by those that were merged into it, which have words and commits of their own.
    """
    found = []
    for failure_id in targets(ctx, rule, field):
        found += [ctx.records.failure(failure_id), *ctx.docs.merges.merged_into([failure_id])]
    return found


def link(ctx: Context, rule: Rule, field: LinkField, target: str) -> bool:
    """Add an id, unless the field already names it in any spelling. Tell whether it was added."""
    if target in targets(ctx, rule, field):
        return False
    items = _items_as_written(ctx, rule, field)
    # A rule nearly always has one successor, which reads better without brackets.
    if field == "superseded_by" and not items:
        return ctx.write.set_field(rule, field, target)
    return ctx.write.set_field(rule, field, [*items, target])


def unlink(ctx: Context, rule: Rule, field: LinkField, target: str) -> bool:
    """Take out an id in any spelling, even one that names nothing. Tell whether it was there."""
    items = _items_as_written(ctx, rule, field)
    kept = [item for item in items if not _names(ctx, rule, field, item, target)]
    if kept == items:
        return False
    return ctx.write.set_field(rule, field, kept or None)


def _names(ctx: Context, rule: Rule, field: LinkField, item: str, target: str) -> bool:
    """Tell whether an item of a field is a spelling of the target's id."""
    if item in (target, ids.short(target)):
        return True
    return ctx.docs.resolve(rule.id, "rule", field, item) == [target]


def _items_as_written(ctx: Context, rule: Rule, field: LinkField) -> list[str]:
    """Return a field's items in their author's spelling, with what this change has added."""
    # The rule is looked up again, since this change may have given it its first link.
    if not ctx.records.rule(rule.id).links:
        return []
    return get_list(ctx.write.read(rule.file) or "", field)
