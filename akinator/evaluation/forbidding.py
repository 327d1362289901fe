"""Scoring an answer by the patterns that a rule forbids.

The patterns are read once, from the ledger as it is, so every arm of a run meets the same ones.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.evaluation.answers import code_in
from akinator.evaluation.cases import Case, as_tuple
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.patterns import languages, search
from akinator.patterns.coverage import PatternRules
from akinator.patterns.matchers import flaw_of
from akinator.store.context import Context


class PatternCheck(NamedTuple):
    """A rule, and the file that an answer stands for. The file's name gives its language."""

    rule: Rule
    path: str

    def complaints(self, answer: str) -> Iterator[str]:
        """Yield each place where an answer breaks the rule."""
        # A NUL would make the answer a binary file, in which nothing is looked for.
        for code in code_in(answer.replace("\0", " ")):
            if search.is_too_large([self.rule], self.path, code.encode(errors="replace")):
                yield f"the answer is too large to parse for the patterns of {self.rule.id}"
            for hit in search.hits([self.rule], self.path, code):
                violation = hit.violation
                yield f"{violation.rule} forbids {violation.pattern.on_one_line}: {violation.text}"


def pattern_checks(ctx: Context, case: Case) -> list[PatternCheck]:
    """Return the checks that a case's `forbid` asks for, or raise Refusal if one cannot fire."""
    checks = []
    for typed in as_tuple(case.oracle.forbid):
        named = ctx.records.rule(typed)
        rules = _latest_with_patterns(ctx, named, seen=set())
        if not rules:
            cause = f"{named.id} forbids nothing, so it cannot score an answer"
            raise Refusal(cause, "Give the rule a `forbid` list.")
        for rule in rules:
            _require_usable_patterns(rule)
            checks.append(PatternCheck(rule, _file_for(ctx, rule, case.view.paths)))
    return checks


def _latest_with_patterns(ctx: Context, rule: Rule, seen: set[str]) -> list[Rule]:
    """Return the last successors of a rule that have patterns, or else the rule if it has any.

    So a dataset that names a rule goes on working once that rule has been evolved.
    """
    seen.add(rule.id)
    later = []
    for successor in rule.successors:
        # Rules that were edited by hand may supersede each other in a circle.
        if successor not in seen:
            later += _latest_with_patterns(ctx, ctx.records.rule(successor), seen)
    if later or not rule.forbid:
        return later
    return [rule]


def _require_usable_patterns(rule: Rule) -> None:
    for pattern in rule.forbid:
        if flaw := flaw_of(pattern):
            raise Refusal(f"in {rule.file}, {flaw.cause}", flaw.remedy)


def _file_for(ctx: Context, rule: Rule, paths: Sequence[str]) -> str:
    """Return the first of a case's paths in which the rule's patterns can match."""
    if not paths and not any(pattern.code for pattern in rule.forbid):
        return ""
    coverage = PatternRules(ctx.config, [rule])
    for typed in paths:
        path = ctx.location.relative(ctx.root / typed)
        if coverage.over(path) and _can_match_in(rule, path):
            return path
    raise Refusal(
        f"the patterns of {rule.id} apply to no file in view.paths",
        "Name there the file that the answer is written for, inside the rule's scope.",
    )


def _can_match_in(rule: Rule, path: str) -> bool:
    """Return whether the rule has a pattern that needs no parser, or one for this file."""
    return any(
        not pattern.code or languages.of_file(path, "", languages.named(pattern.language))
        for pattern in rule.forbid
    )
