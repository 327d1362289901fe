"""Patterns that a rule could forbid, drawn from the lines that its failure's fix removed."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct, structs

from akinator.formats import secrets
from akinator.model import limits
from akinator.model.documents import Failure, Rule
from akinator.model.patterns import Forbidden
from akinator.patterns import languages
from akinator.patterns.coverage import PatternRules
from akinator.patterns.history import HistorySearch
from akinator.patterns.matchers import flaw_of
from akinator.patterns.tree import search_tree
from akinator.rules.proving import fix_of
from akinator.rules.violations import failures_behind
from akinator.search.words import keywords
from akinator.store import worktree
from akinator.store.blobs import CommitFiles, last_commits, read_blobs
from akinator.store.context import Context

_MOST_OFFERS = 5
# Each candidate costs a search of the fix's files, and each finalist one of the work tree.
_MOST_CANDIDATES = 200
_MOST_FINALISTS = 12
# A call that the code makes more often than this is an idiom, and not the mistake.
_MOST_EXISTING = 10
# Anything shorter matches by chance, and anything longer never comes back letter for letter.
_SHORTEST = 8
_LONGEST = 100
# A merit is below 1, so a pattern that loses this much comes after all that do not.
_PENALTY = 1

_COMMENT = re.compile(r"//|/\*|\*|#(?![a-z\[])|--\s|<!--|;|\"\"\"|'''")
_TRAILING_COMMENT = re.compile(r"\s+(?://|#)\s.*")
_CALL = re.compile(r"(?<![\w.])(?<!def )(?<!function )(?<!func )(?<!fn )[A-Za-z_][\w.]{4,}(?=\()")
_NOT_CODE = re.compile(r"(?i)\.(?:mdx?|rst|txt|snap|svg|lock|sum|po)$|[.-]lock\.\w+$|changelog")
_TEST = re.compile(r"(?:^|[/._-])(?:tests?|specs?|testdata|fixtures)[/._-]|[a-z]Tests?\.")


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
    for pattern in {each.pattern for each in tree.violations if not _NOT_CODE.search(each.file)}:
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
    """Return a pattern for each line and each call that the fix took out, with its merit."""
    told = [rule.title, *(each.text for each in rule.mandates), failure.title, failure.symptom]
    story = " ".join([*told, failure.cause, failure.fix]).lower()
    # Any pattern will do, since only the rule's scope is asked about.
    scope = PatternRules(ctx.config, [structs.replace(rule, forbid=(Forbidden(text="any"),))])
    files = [
        file
        for file in fix.files
        if file.before and scope.over(file.path) and not _NOT_CODE.search(file.path)
    ]
    old_texts = read_blobs(ctx, [file.before for file in files])
    new_texts = read_blobs(ctx, [file.after for file in files])
    merit: dict[Forbidden, float] = {}
    for file, old, new in zip(files, old_texts, new_texts, strict=True):
        for line in _removed_lines(old or b"", new or b""):
            for pattern in _patterns_in(file.path, line):
                score = _merit(pattern, file.path, story)
                merit[pattern] = max(score, merit.get(pattern, score))
    return merit


def _removed_lines(old: bytes, new: bytes) -> list[str]:
    """Return the lines of code that only the old text has, without what surrounds them."""
    kept = {line.strip() for line in new.splitlines()}
    gone = [line.strip() for line in old.splitlines() if line.strip() not in kept]
    lines = [line.decode("utf-8-sig", errors="replace") for line in gone]
    code = [_TRAILING_COMMENT.sub("", line) for line in lines if not _COMMENT.match(line)]
    return [line.rstrip(",;{ ") for line in code if line.isprintable() and "\ufffd" not in line]


def _patterns_in(path: str, line: str) -> Iterator[Forbidden]:
    if _SHORTEST <= len(line) <= _LONGEST and not secrets.locate(line):
        yield Forbidden(text=line)
    grammar = languages.of_file(path, "", languages.named(""))
    if grammar is None or len(line) > limits.PATTERN_CHARACTERS:
        return
    for called in _CALL.findall(line):
        pattern = Forbidden(code=f"{called}($$$)", language=grammar.name)
        if not flaw_of(pattern):
            yield pattern


def _merit(pattern: Forbidden, path: str, story: str) -> float:
    """Return the share of a pattern's words that the failure or the rule uses, less for a test."""
    words = keywords(pattern.value)
    shared = sum(word in story for word in words)
    # The added one favours three words out of three over one out of one.
    share = shared / (len(words) + 1)
    if _TEST.search(path):
        return share - _PENALTY
    return share
