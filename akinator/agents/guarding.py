"""Stopping an edit that adds what a rule forbids, and reporting one that could not be stopped."""

import os
from collections.abc import Sequence
from contextlib import suppress

from akinator.agents import edits, memory
from akinator.agents.turn import Told
from akinator.model import ids
from akinator.model.documents import Rule
from akinator.model.errors import Refusal
from akinator.model.patterns import VIOLATION_CODE, Violation
from akinator.model.results import command, counted
from akinator.store.context import Context

_MOST_NAMED = 5


def vet(ctx: Context, file: str, before: str, after: str) -> Told:
    """Return a denial if an edit would add a match of a rule's `forbid` that is not waived."""
    path = _real_path(ctx, file)
    violations = _added(ctx, _forbidding(ctx, path), path, before, after)
    if not violations:
        return Told()
    heading = "akinator stopped this edit, since it adds what a rule forbids."
    advice = (
        "Make the change without it. If it has to stay, do not work around the rule: ask the user "
        f"for a waiver. They can add the line and then run: {_waiver_command(violations[0])}"
    )
    return Told(denial="\n".join([heading, *_described(ctx, violations), advice]))


def review(ctx: Context, session: str, files: Sequence[str]) -> Told:
    """Return the matches that edited files have gained since the last commit, each only once."""
    violations = [each for file in files for each in _uncommitted(ctx, file)]
    if not violations:
        return Told()
    with memory.remembered(ctx.location, session) as state:
        violations = [each for each in violations if _mark(each) not in state.reported]
        state.reported += map(_mark, violations[:_MOST_NAMED])
    if not violations:
        return Told()
    heading = "What you just edited now holds what a rule forbids, and the last commit did not."
    advice = (
        "If you added it, take it out. If it has to stay, ask the user for a waiver. "
        f"They can run: {_waiver_command(violations[0])}"
    )
    return Told("\n".join([heading, *_described(ctx, violations), advice]))


def _real_path(ctx: Context, file: str) -> str:
    """Return the path from the root that a write to a file changes, or "" if that is outside."""
    with suppress(Refusal):
        return ctx.location.relative(os.path.realpath(ctx.root / file))
    return ""


def _forbidding(ctx: Context, path: str) -> list[Rule]:
    if not path:
        return []
    return [rule for rule in ctx.docs.rules_for([path]) if rule.forbid]


def _uncommitted(ctx: Context, file: str) -> list[Violation]:
    path = _real_path(ctx, file)
    rules = _forbidding(ctx, path)
    # Without git, nothing tells what was there before.
    if not rules or ctx.location.top is None:
        return []
    present = edits.present_text(str(ctx.root / path)) or ""
    # Most files hold no match at all, and then git need not be started.
    if not _added(ctx, rules, path, "", present):
        return []
    [committed] = ctx.git.contents([f"HEAD:./{path}"])
    before = (committed or b"").decode("utf-8-sig", errors="replace")
    return _added(ctx, rules, path, before, present)


def _added(ctx: Context, rules: list[Rule], path: str, before: str, after: str) -> list[Violation]:
    """Return the violations that a change of text adds, and that no waiver covers."""
    if not rules:
        return []
    from akinator.patterns.additions import added_by_edit

    violations = added_by_edit(ctx.config, rules, path, before, after)
    if not violations:
        return []
    from akinator.rules import waivers

    covered = waivers.waived_in_text(ctx, path, after)
    return [
        each
        for each in violations
        if waivers.WaivedLine(path, each.line, waivers.key(VIOLATION_CODE, each.pattern.value))
        not in covered
    ]


def _described(ctx: Context, violations: Sequence[Violation]) -> list[str]:
    """Return a line for each of the first violations, with its mandate and its failure."""
    from akinator.rules.chains import rules_with_ids
    from akinator.rules.violations import describe

    lines = []
    for violation in violations[:_MOST_NAMED]:
        [rule] = rules_with_ids(ctx, [violation.rule])
        lines.append(f"- {violation.file}:{violation.line}: {describe(ctx, rule, violation)}")
    if len(violations) > _MOST_NAMED:
        lines.append(f"- And {counted(len(violations) - _MOST_NAMED, 'more line')}.")
    return lines


def _waiver_command(violation: Violation) -> str:
    return command("waive", f"{violation.file}:{violation.line}", "--why", "<reason>")


def _mark(violation: Violation) -> str:
    """Return what tells a violation from others, wherever its line moves."""
    return ids.digest(violation.rule, violation.file, violation.text)
