"""Which rules and knowledge apply to a piece of work, best first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct, structs

from akinator.briefing.page import UNREADABLE, noun_for
from akinator.formats.scope import globs
from akinator.knowledge import environment, origins
from akinator.knowledge.environment import Env
from akinator.knowledge.validity import Validity
from akinator.model import limits
from akinator.model.documents import Knowledge, Rule
from akinator.search.ranking import rank
from akinator.search.subject import subject_words
from akinator.store.context import Context
from akinator.store.worktree import is_folder

SHORTLIST = 240  # four for each slot of a briefing; only these are looked at closely
_BINDING_KINDS = ("constraint", "ban")
OTHER_CATEGORY = "for another category"
_OTHER_ENVIRONMENT = "for another environment"

RecordT = TypeVar("RecordT", Rule, Knowledge)


class Work(Struct, frozen=True):
    """A piece of work. `words` are its name and subject. With no paths it may touch any file."""

    words: str = ""
    paths: tuple[str, ...] = ()
    category: str = ""
    env: dict[str, str] = {}
    # How much the words say. A conversation's task is to come, in its prompts.
    task: Literal["named", "described", "to come"] = "named"
    takes_any_category: bool = False

    def for_chosen_lessons(self) -> "Work":
        """Return the work as it is for lessons that match its words, or that its start carries.

        If it names no category, as a conversation does not, then no category rules those out.
        """
        return structs.replace(self, takes_any_category=not self.category)


class InScope(NamedTuple):
    """The rules and the knowledge whose scope reaches some paths."""

    rules: list[Rule]
    knowledge: list[Knowledge]


class Eligible(NamedTuple):
    """The knowledge that a piece of work may be given, and a count of the rest by reason."""

    knowledge: list[Knowledge]
    left_out: Counter[str]


class Selection(Struct):
    """What applies to a piece of work, best first."""

    rules: list[Rule]
    knowledge: list[Knowledge]
    doubts: dict[str, list[str]]  # by id, the labels of knowledge that may not be true here
    left_out: Counter[str]  # by reason


class _Merit(NamedTuple):
    """A record's claim to a place. The fields are compared in this order."""

    binds: bool
    signs: int  # of being meant for this work: its category, one of its paths, one of its words
    score: float
    surely_applies: bool


def in_scope(
    ctx: Context, paths: Sequence[str], *, unscoped_among: Iterable[str] | None = None
) -> InScope:
    """Return what is in force for these paths, or anywhere if there are none.

    A record that could not be read in full is returned too, since it might be in force.

    :param unscoped_among: If given, knowledge without a scope may be left out unless it is named.
    """
    if paths and not any(is_folder(ctx.location, path) for path in paths):
        # The index can narrow by file, which spares decoding every record.
        rules = ctx.docs.rules_for(paths)
        knowledge = ctx.docs.knowledge_for(paths, unscoped_among=unscoped_among)
    else:
        reaches = cache(lambda scope: _reaches_any(ctx, scope, paths))
        always_attached = [rule for rule in ctx.docs.rules() if not rule.on_request]
        rules = [rule for rule in always_attached if reaches(rule.matched_scope)]
        knowledge = [record for record in ctx.docs.knowledge() if reaches(record.matched_scope)]
    return _possibly_in_force(rules, knowledge)


def without_scope(ctx: Context) -> InScope:
    """Return what `in_scope` does for any path at all."""
    rules = [rule for rule in ctx.docs.rules_without_scope() if not rule.on_request]
    return _possibly_in_force(rules, ctx.docs.knowledge_without_scope())


def _possibly_in_force(rules: list[Rule], knowledge: list[Knowledge]) -> InScope:
    return InScope(
        [rule for rule in rules if rule.binds_agents or rule.status == "invalid"],
        [record for record in knowledge if record.status in ("accepted", "invalid")],
    )


def _reaches_any(ctx: Context, scope: tuple[str, ...], paths: Sequence[str]) -> bool:
    if not paths or not scope:
        return True
    return any(_reaches(ctx, scope, path) for path in paths)


def _reaches(ctx: Context, scope: tuple[str, ...], path: str) -> bool:
    """Whether a scope takes in a file, or could take in any file of a folder."""
    if not is_folder(ctx.location, path):
        return globs.matches(scope, path)
    if path == ".":
        return True
    # Imported on use: the hook names only files.
    from akinator.formats.scope.overlap import example

    return example(scope, (f"{globs.escape(path)}/**",)) is not None


def eligible(ctx: Context, work: Work, knowledge: Sequence[Knowledge]) -> Eligible:
    """Narrow knowledge by status, category, expiry and the environment that it names."""
    validity = Validity(ctx)
    in_force = [record for record in knowledge if record.in_force]
    in_category = in_force
    if not work.takes_any_category:
        categories = ("", work.category.casefold())
        in_category = [record for record in in_force if record.category.casefold() in categories]
    current = [record for record in in_category if not validity.has_expired(record)]
    holding = origins.holding(ctx, current, work.env)
    left_out = {
        OTHER_CATEGORY: len(in_force) - len(in_category),
        "expired": len(in_category) - len(current),
        _OTHER_ENVIRONMENT: len(current) - len(holding),
        UNREADABLE: len(knowledge) - len(in_force),
    }
    return Eligible(holding, Counter(left_out))


def select(ctx: Context, work: Work, rules: list[Rule], knowledge: list[Knowledge]) -> Selection:
    """Narrow what is in scope by category, expiry and environment, and rank it."""
    validity = Validity(ctx)
    holding, left_out = eligible(ctx, work, knowledge)
    left_out[UNREADABLE] += sum(not rule.in_force for rule in rules)
    rules = [rule for rule in rules if rule.in_force]
    newest_first = sorted(holding, key=lambda record: record.created, reverse=True)
    ranked = _ranked(ctx, work, newest_first)

    # Following evidence and reading anchored files is slow, so only the shortlist gets it.
    shortlist = ranked[:SHORTLIST]
    learned_in = _learned_elsewhere(ctx, shortlist, work.env)
    true_here = [
        record for record in shortlist if record.kind != "fact" or record.id not in learned_in
    ]
    doubts = {}
    for record in true_here:
        if labels := _doubts(record, validity, learned_in.get(record.id), work.env):
            doubts[record.id] = labels
    true_here.sort(key=lambda record: record.id in doubts and not is_binding(record))
    chosen = true_here + ranked[SHORTLIST:]

    ranked_rules = _with_little_background(_ranked(ctx, work, rules))
    unprinted_adrs = len(rules) - len(ranked_rules)
    left_out[f"less relevant {noun_for(unprinted_adrs, 'ADR')}"] = unprinted_adrs
    left_out[_OTHER_ENVIRONMENT] += len(holding) - len(chosen)
    return Selection(ranked_rules, chosen, doubts, left_out)


def _with_little_background(ranked: list[Rule]) -> list[Rule]:
    """Return the rules that were written for agents, and after them the best few others."""
    background = [rule for rule in ranked if rule.is_background]
    foreground = [rule for rule in ranked if not rule.is_background]
    return foreground + background[: limits.BACKGROUND_RULES]


def _learned_elsewhere(ctx: Context, knowledge: list[Knowledge], here: Env) -> dict[str, Env]:
    """Return, by id, where each record was learned that has never been seen to hold here."""
    seen = origins.seen_in(ctx, [record for record in knowledge if not record.env])
    return {
        record_id: envs[0]
        for record_id, envs in seen.items()
        if envs and not environment.is_among(envs, here)
    }


def _doubts(record: Knowledge, validity: Validity, learned_in: Env | None, here: Env) -> list[str]:
    """Return the labels that say why a record may not be true here and now."""
    labels = []
    if reason := validity.staleness(record):
        labels.append(f"stale: {reason}")
    if learned_in is not None:
        differing = {name: value for name, value in learned_in.items() if here.get(name) != value}
        labels.append(f"learned in {environment.spelled(differing)}, not confirmed here")
    return labels


def _ranked(ctx: Context, work: Work, records: list[RecordT]) -> list[RecordT]:
    """Return the records by merit. Those of equal merit keep their order."""
    scores = {}
    if work.words and len(records) > 1:
        among = {record.id for record in records}
        matches = rank(ctx.index, subject_words(work.words), [records[0].type], among).matches
        scores = {match.id: match.score for match in matches}
    return sorted(
        records, key=lambda record: _merit(record, work, scores.get(record.id, 0)), reverse=True
    )


def _merit(record: Rule | Knowledge, work: Work, score: float) -> _Merit:
    # Work that names no path may never touch a scoped record's files.
    surely_applies = bool(work.paths) or not record.scope
    names_path = bool(work.paths and record.scope)
    names_category = isinstance(record, Knowledge) and bool(record.category)
    binds = surely_applies and is_binding(record)
    signs = names_category + names_path + (score > 0)
    return _Merit(binds, signs, score, surely_applies)


def is_binding(record: Rule | Knowledge) -> bool:
    """Whether a record is a constraint or a ban."""
    return isinstance(record, Knowledge) and record.kind in _BINDING_KINDS
