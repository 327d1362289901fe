"""Adding to and taking from the lists of ids in a rule's frontmatter."""

from akinator.formats.markdown.editing import get_list
from akinator.model import ids
from akinator.model.documents import LinkField, Rule
from akinator.store.context import Context


def targets(ctx: Context, rule: Rule, field: LinkField) -> list[str]:
    """The ids that a field's items resolve to."""
    found = (ctx.docs.resolve(rule.id, "rule", field, ref) for ref in rule.refs(field))
    return list(dict.fromkeys(matches[0] for matches in found if len(matches) == 1))


def link(ctx: Context, rule: Rule, field: LinkField, target: str) -> bool:
    """Add an id, unless the field already names it in any spelling."""
    if target in targets(ctx, rule, field):
        return False
    items = [*_items(ctx, rule, field), target]
    return ctx.write.set_field(
        rule, field, target if field == "superseded_by" and len(items) == 1 else items
    )


def unlink(ctx: Context, rule: Rule, field: LinkField, target: str) -> bool:
    """Take out an id in any spelling, or as it is written if it names nothing."""
    items = _items(ctx, rule, field)
    written = (target, ids.short(target))
    kept = [
        it
        for it in items
        if it not in written and ctx.docs.resolve(rule.id, "rule", field, it) != [target]
    ]
    return kept != items and ctx.write.set_field(rule, field, kept or None)


def _items(ctx: Context, rule: Rule, field: LinkField) -> list[str]:
    return (
        get_list(ctx.write.read(rule.file) or "", field)
        if rule.refs(field) or ctx.write.is_staged(rule)
        else []
    )
