"""Which rules and knowledge apply to a piece of work, best first."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from msgspec import Struct

from akinator.formats.scope import globs
from akinator.knowledge import environment
from akinator.knowledge.validity import Validity
from akinator.model.documents import Knowledge, Rule
from akinator.store.context import Context
from akinator.store.worktree import is_folder

UNREADABLE = "unreadable (see `akinator check`)"
SHORTLIST = 240  # four for each slot of a briefing; only these are looked at closely
_MOST_KEYWORDS = 24
_BINDING = ("constraint", "ban")
D = TypeVar("D", Rule, Knowledge)


class Work(Struct, frozen=True):
    """With no paths the work may touch any file. `words` are its name and what it is about."""

    words: str = ""
    paths: tuple[str, ...] = ()
    category: str = ""
    env: dict[str, str] = {}


class Selection(Struct):
    rules: list[Rule]
    knowledge: list[Knowledge]
    doubts: dict[str, list[str]]  # the labels of knowledge that may not be true here
    left_out: Counter[str]  # by reason


def in_scope(ctx: Context, paths: Sequence[str]) -> tuple[list[Rule], list[Knowledge]]:
    """What is in force, or might be if its file could be read, for these paths; or anywhere if there are none."""
    if paths and not any(is_folder(ctx.place, path) for path in paths):
        rules, knowledge = ctx.docs.rules_for(paths), ctx.docs.knowledge_for(paths)
    else:
        reaches = cache(
            lambda scope: not (paths and scope) or any(_reaches(ctx, scope, path) for path in paths)
        )
        rules = [it for it in ctx.docs.rules() if not it.on_request and reaches(it.scope)]
        knowledge = [it for it in ctx.docs.knowledge() if reaches(it.scope)]
    rules = [it for it in rules if it.binds_people or it.status == "invalid"]
    return rules, [it for it in knowledge if it.status in ("accepted", "invalid")]


def _reaches(ctx: Context, scope: tuple[str, ...], path: str) -> bool:
    if not is_folder(ctx.place, path):
        return globs.matches(scope, path)
    from akinator.formats.scope.overlap import example

    return path == "." or example(scope, (f"{globs.escape(path)}/**",)) is not None


def select(ctx: Context, work: Work, rules: list[Rule], knowledge: list[Knowledge]) -> Selection:
    """Narrow what is in scope by category, expiry and environment, and rank it."""
    validity, category = Validity(ctx), work.category.casefold()
    unreadable = sum(not it.in_force for it in rules) + sum(not it.in_force for it in knowledge)
    rules = [it for it in rules if it.in_force]
    knowledge = [it for it in knowledge if it.in_force and it.category.casefold() in ("", category)]
    current = [it for it in knowledge if not validity.has_expired(it)]
    holding = environment.holding(ctx, current, work.env)
    left_out = Counter(
        {
            "expired": len(knowledge) - len(current),
            "for another environment": len(current) - len(holding),
        }
    )
    left_out[UNREADABLE] = unreadable

    newest_first = sorted(holding, key=lambda it: it.created, reverse=True)
    ranked = _ranked(ctx, work, newest_first, lambda it: (it.kind in _BINDING, bool(it.category)))
    shortlist = ranked[:SHORTLIST]
    seen = environment.seen_in(ctx, [it for it in shortlist if not it.env])
    away = {
        it: envs for it, envs in seen.items() if envs and not environment.is_among(envs, work.env)
    }
    true_here = [it for it in shortlist if not (it.kind == "fact" and it.id in away)]
    left_out["for another environment"] += len(shortlist) - len(true_here)
    doubts = {
        it.id: labels
        for it in true_here
        if (labels := _doubts(it, validity, away.get(it.id), work))
    }
    true_here.sort(key=lambda it: it.id in doubts and it.kind not in _BINDING)
    return Selection(
        _ranked(ctx, work, rules, lambda it: (False, False)),
        true_here + ranked[SHORTLIST:],
        doubts,
        left_out,
    )


def _doubts(
    it: Knowledge, validity: Validity, learned_in: list[environment.Env] | None, work: Work
) -> list[str]:
    labels = [f"stale: {reason}"] if (reason := validity.staleness(it)) else []
    if learned_in:
        differing = {
            name: value for name, value in learned_in[0].items() if work.env.get(name) != value
        }
        labels.append(f"learned in {environment.spelled(differing)}, not confirmed here")
    return labels


def _ranked(
    ctx: Context, work: Work, records: list[D], standing: Callable[[D], tuple[bool, bool]]
) -> list[D]:
    """First what binds, then what was meant for this work or speaks of it, then the rest in the order given."""
    scores: dict[str, float] = {}
    if work.words and len(records) > 1:
        from akinator.knowledge.wording import keywords
        from akinator.search.relevance import relevance

        scores = relevance(ctx.index, records[0].type, keywords(work.words, _MOST_KEYWORDS))
    has_paths = bool(work.paths)

    def merit(it: D) -> tuple[bool, int, float, bool]:
        binds, is_of_category = standing(it)
        score, is_scoped = scores.get(it.id, 0), bool(it.scope)
        surely_applies = has_paths or not is_scoped
        return (
            binds and surely_applies,
            is_of_category + (is_scoped and has_paths) + (score > 0),
            score,
            surely_applies,
        )

    return sorted(records, key=merit, reverse=True)
