"""Records as text for an agent's context, in a briefing's words."""

import posixpath
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import Entry
from akinator.model.results import clipped
from akinator.store.context import Context
from akinator.store.gaps import Gap, describe_gaps, find_gaps
from akinator.store.index import RULES

_LONGEST_WARNING = 600


class Excerpt(NamedTuple):
    """Text for an agent, and the ids of the records that it accounts for."""

    text: str
    record_ids: list[str]


def in_words(
    ctx: Context, records: Sequence[Rule | Knowledge], room: int, start: Entry | None = None
) -> Excerpt:
    """Return as many of the records as fit. Nothing is drawn for a trial, or logged."""
    from akinator.briefing import fitting
    from akinator.briefing.selection import Work, select

    work = Work()
    if start:
        work = Work(category=start.category, env=start.env).for_chosen_lessons()
    rules = [record for record in records if isinstance(record, Rule)]
    knowledge = [record for record in records if isinstance(record, Knowledge)]
    fitted = fitting.fit(select(ctx, work, rules, knowledge), room)
    return Excerpt(fitted.text, [item.record.id for item, _ in fitted.printed])


def rules_in_words(ctx: Context, paths: Sequence[str], budget: int) -> str:
    """Return the rules in force for files or folders, which need not exist.

    The text is empty only if every rule file was read, and none governs them.
    """
    relative_paths = [ctx.location.relative(path) for path in paths]
    inner = inner_ledgers(ctx, paths)
    share = budget // (len(inner) + 1)
    texts = [_own_rules_in_words(ctx, relative_paths, share)]
    for root in inner:
        texts.append(_inner_rules_in_words(ctx, root, relative_paths, share))
    return "\n\n".join(filter(None, texts))


def inner_ledgers(ctx: Context, paths: Sequence[str]) -> list[str]:
    """Return the roots of the ledgers inside this one that also govern some paths."""
    return ctx.location.inner_roots(map(ctx.location.relative, paths))


def _inner_rules_in_words(ctx: Context, root: str, paths: Sequence[str], budget: int) -> str:
    from akinator.export.checkout import is_within

    heading = f"# From the ledger in {root}\n\n"
    inside = [posixpath.relpath(path, root) for path in paths if is_within(path, root)]
    inner = Context(ctx.location.inside(root), role=ctx.role)
    with closing(inner.index):
        text = _own_rules_in_words(inner, inside, budget - len(heading))
    return text and heading + text


def _own_rules_in_words(ctx: Context, relative_paths: list[str], budget: int) -> str:
    from akinator.briefing.selection import in_scope

    rules, _ = in_scope(ctx, relative_paths)
    scoped_first = sorted(rules, key=lambda rule: not rule.scope)
    warning = warning_of(find_gaps(ctx, RULES, relative_paths))
    text = in_words(ctx, scoped_first, budget - len(warning)).text
    return (warning + text.lstrip()).strip()


def warning_of_unread_rules(ctx: Context) -> str:
    """Return a paragraph on every rule file that could not be read, or "" if all could."""
    ctx.index.need_all_guides()
    return warning_of(find_gaps(ctx, RULES))


def warning_of(gaps: Sequence[Gap]) -> str:
    """Return a paragraph that keeps an agent from taking unread files for no rule."""
    if not gaps:
        return ""
    causes = clipped(" ".join(describe_gaps(gaps)), _LONGEST_WARNING)
    return f"Warning: more rules may apply than are given here. {causes}\n\n"
