"""Chosen records in a briefing's words, and which rules Claude Code reads without being told."""

from collections.abc import Sequence

from akinator.export import existing as generated
from akinator.export.rule_files import TOOLS
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.store.context import Context


def is_native(ctx: Context, rule: Rule) -> bool:
    """Whether Claude Code loads the rule's own file, or an up-to-date export of it."""
    if rule.source in ("claude", "agents"):
        return not rule.file.endswith("copilot-instructions.md")
    claude = TOOLS["claude"]
    exported = generated.text_of(ctx.place, claude.file(rule))
    return bool(exported) and exported == claude.text(rule)


def tell(
    ctx: Context, records: Sequence[Rule | Knowledge], room: int, start: Entry | None = None
) -> tuple[str, list[str]]:
    """The text that fits, and the ids in it. Nothing is drawn for or logged."""
    from akinator.briefing import fitting, page
    from akinator.briefing.selection import Work, select

    work = Work(category=start.category, env=start.env) if start else Work()
    rules, knowledge = (
        [it for it in records if isinstance(it, Rule)],
        [it for it in records if not isinstance(it, Rule)],
    )
    printed, _, footer = fitting.fit(select(ctx, work, rules, knowledge), room)
    return page.body([(item.heading, text) for item, text in printed]) + footer, [
        it.record.id for it, _ in printed
    ]


def rules_in_words(ctx: Context, paths: Sequence[str], budget: int) -> str:
    """The rules in force for files or folders, which need not exist."""
    from akinator.briefing.selection import in_scope

    rules, _ = in_scope(ctx, [ctx.place.relative(path) for path in paths])
    return tell(ctx, sorted(rules, key=lambda it: not it.scope), budget)[0].strip()
