"""Patterns that a rule could forbid, drawn from the lines that its failure's fix removed."""

import re
from collections import Counter

from msgspec import Struct, structs

from akinator.model import limits
from akinator.model.documents import Failure, Rule
from akinator.model.paths import is_test_file
from akinator.model.patterns import Forbidden
from akinator.patterns.coverage import PatternRules
from akinator.patterns.history import HistorySearch
from akinator.patterns.tree import search_tree
from akinator.rules.proving import fix_of
from akinator.rules.removed_code import RemovedCode, removed_code
from akinator.rules.violations import failures_behind
from akinator.search.words import keywords
from akinator.store import worktree
from akinator.store.blobs import CommitFiles, last_commits, read_blobs
from akinator.store.context import Context

_MOST_OFFERS = 5
# Each candidate costs a search of the fix's files, and each finalist one of the work tree.
_MOST_CANDIDATES = 200
_MOST_FINALISTS = 12
# What the code holds more often than this is an idiom, and not the mistake.
_MOST_EXISTING = 3
# If a fix removed no more lines than this, and so few could be patterns, any may be the mistake.
_SMALL_FIX = 6
_FEW_LINES = 2
# Of another fix's lines, one must share this many words with the failure or the rule.
_WORDS_TOLD = 2
# A merit is below 1, so a pattern that loses this much comes after all that do not.
_PENALTY = 1

_NOT_CODE = re.compile(
    r"(?i)\.(?:mdx?|rst|txt|snap|svg|lock|sum|po|patch|diff)$|[.-]lock\.\w+$|changelog"
)


class PatternOffer(Struct, frozen=True):
    """A pattern that fires before the fix of a `failure`, and not after it.

    It would have `blocked` so many of the last commits, and has so many `existing` matches.
    """

    pattern: Forbidden
    failure: str
    blocked: int
    existing: int


def offers(ctx: Context, rule: str) -> list[PatternOffer]:
    """Return the few patterns that best fit a rule's failure, best first, if it has none yet."""
    found = ctx.records.rule(rule)
    if found.forbid:
        return []
    for failure in failures_behind(ctx, found):
        if fix := fix_of(ctx, failure):
            return _tested(ctx, found, failure, fix)
    return []


def _tested(ctx: Context, rule: Rule, failure: Failure, fix: CommitFiles) -> list[PatternOffer]:
    def forbidding(patterns: list[Forbidden]) -> PatternRules:
        return PatternRules(ctx.config, [structs.replace(rule, forbid=tuple(patterns))])

    merit = _candidates(ctx, rule, failure, fix)
    candidates = sorted(merit, key=merit.__getitem__, reverse=True)[:_MOST_CANDIDATES]
    at_fix = HistorySearch(ctx, forbidding(candidates), whole=[fix])
    removed = {each.pattern for each in at_fix.before(fix)}
    removed -= {each.pattern for each in at_fix.after(fix)}
    finalists = [pattern for pattern in candidates if pattern in removed][:_MOST_FINALISTS]
    if not finalists:
        return []

    tree = search_tree(ctx, forbidding(finalists), worktree.files(ctx))
    existing = Counter(each.pattern for each in tree.violations)
    # A pattern that the code still holds is more likely an idiom than the mistake.
    for pattern in {each.pattern for each in tree.violations if _is_code(each.file)}:
        merit[pattern] -= _PENALTY
    rare = [pattern for pattern in finalists if existing[pattern] <= _MOST_EXISTING]
    best = sorted(rare, key=merit.__getitem__, reverse=True)[:_MOST_OFFERS]
    if not best:
        return []

    commits = last_commits(ctx, limits.TESTED_COMMITS)
    history = HistorySearch(ctx, forbidding(best), commits)
    blocked: Counter[Forbidden] = Counter()
    for commit in commits:
        blocked.update({each.pattern for each in history.added_by(commit)})
    return [PatternOffer(each, failure.id, blocked[each], existing[each]) for each in best]


def _candidates(
    ctx: Context, rule: Rule, failure: Failure, fix: CommitFiles
) -> dict[Forbidden, float]:
    """Return the lines and calls that the fix took out and that may be the mistake, by merit."""
    told = [rule.title, *(each.text for each in rule.mandates), failure.title, failure.symptom]
    story = " ".join([*told, failure.cause, failure.fix]).lower()
    removed = _removed_by(ctx, rule, fix)
    lines = [code.line for code in removed if code.line]
    calls = [call for code in removed for call in code.calls]
    if len(set(lines)) > _FEW_LINES or len(removed) > _SMALL_FIX:
        # Most of what a larger fix removes is only rewritten, and the story tells what was not.
        lines = [code.line for code in removed if code.line and not code.is_rewritten]
        lines = [line for line in lines if _words_told(line.value, story) >= _WORDS_TOLD]
        calls = [call for call in calls if _is_named(call, story)]
    return {pattern: _merit(pattern, story) for pattern in (*lines, *calls)}


def _removed_by(ctx: Context, rule: Rule, fix: CommitFiles) -> list[RemovedCode]:
    """Return what a fix took out of the code in a rule's scope."""
    # Any pattern will do, since only the rule's scope is asked about.
    scope = PatternRules(ctx.config, [structs.replace(rule, forbid=(Forbidden(text="any"),))])
    in_scope = [file for file in fix.files if scope.over(file.path) and _is_code(file.path)]
    # Beside a fix of the code, the tests only follow it.
    mended = [file for file in in_scope if not is_test_file(file.path)] or in_scope
    files = [file for file in mended if file.before]
    old_texts = read_blobs(ctx, [file.before for file in files])
    new_texts = read_blobs(ctx, [file.after for file in files])
    removed: list[RemovedCode] = []
    for file, old, new in zip(files, old_texts, new_texts, strict=True):
        removed += removed_code(file.path, old or b"", new or b"")
    return removed


def _is_code(path: str) -> bool:
    return not _NOT_CODE.search(path)


def _words_told(code: str, story: str) -> int:
    """Return how many of the words in some code the failure or the rule uses."""
    return sum(word in story for word in keywords(code))


def _is_named(call: Forbidden, story: str) -> bool:
    """Return whether the failure or the rule uses each word in the name of what is called."""
    name = call.code.rpartition(".")[2]
    return _words_told(name, story) == len(keywords(name)) > 0


def _merit(pattern: Forbidden, story: str) -> float:
    """Return the share of a pattern's words that the failure or the rule uses."""
    # The added one favours three words out of three over one out of one.
    return _words_told(pattern.value, story) / (len(keywords(pattern.value)) + 1)
