"""Code that matches what a rule forbids."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from akinator.checks.definition import Check, Code
from akinator.checks.inspection import Inspection
from akinator.model import ids
from akinator.model.documents import Rule
from akinator.model.findings import Finding
from akinator.model.patterns import VIOLATION_CODE, Forbidden, Violation
from akinator.model.results import command, counted
from akinator.patterns.additions import FileHits, added
from akinator.patterns.coverage import PatternRules
from akinator.patterns.search import hits
from akinator.patterns.tree import TreeSearch, search_tree
from akinator.rules import waivers
from akinator.rules.violations import Explanation, doubt_on, explain, quoted
from akinator.store.context import Context

if TYPE_CHECKING:
    from akinator.checks.changes import Changes

VIOLATION = Code(
    name=VIOLATION_CODE,
    severity="error",
    summary="Code matches a pattern that a rule forbids",
    help="With `--since`, a change adds code that a rule forbids. Change the code, or `waive` the "
    "line. Without `--since`, it is one warning for each rule, which counts what is there already.",
)
ESCAPED_RULE = Code(
    name="escaped-rule",
    severity="warning",
    summary="A change loosens a rule, and adds code that the rule forbade",
    help="With `--since`, a change adds code that a rule forbade at the merge base, and passes "
    "only because it also edits or ends that rule. A reviewer should agree to both.",
)
UNSEARCHED_FILE = Code(
    name="unsearched-file",
    severity="warning",
    summary="A file was not searched for what a rule forbids",
    help="A file in the scope of a rule with patterns cannot be opened, is too large to parse, or "
    "has a `code` pattern's names in a template that cannot be parsed. Mend it, or list it under "
    "the rule's `except`.",
)


def find(inspection: Inspection) -> Iterator[Finding]:
    """Yield each violation that a change adds or, for the whole tree, a count for each rule."""
    if inspection.changes:
        yield from added_by(inspection.changes)
        return
    ctx = inspection.ctx
    rules = _in_force(ctx, inspection.rules)
    if rules.rules:
        search = search_tree(ctx, rules, inspection.files)
        yield from _counts(ctx, rules, search)
        yield from _unsearched(search)
        yield from _unparsed_counts(search)


def added_by(changes: "Changes") -> list[Finding]:
    """Return the findings of this check for a change, whether or not they are waived."""
    ctx = changes.ctx
    rules = _in_force(ctx, ctx.docs.rules())
    search = search_tree(ctx, rules, changes.files)
    violations = _added(changes, rules, search)
    findings = as_findings(ctx, rules.rules, violations)
    doubts = [*_unsearched(search), *_unparsed_added(changes, search)]
    return [*findings, *_escapes(changes, rules, violations), *doubts]


def on_line(ctx: Context, file: str, line: int) -> list[Violation]:
    """Return the violations that start on a line, whether they are new or old."""
    search = search_tree(ctx, _in_force(ctx, ctx.docs.rules()), [file])
    return [violation for violation in search.violations if violation.line == line]


def as_findings(ctx: Context, rules: Sequence[Rule], violations: list[Violation]) -> list[Finding]:
    """Return an error for each violation of these rules."""
    by_id = {rule.id: rule for rule in rules}

    @cache
    def explanation(rule_id: str, pattern: Forbidden) -> Explanation:
        return explain(ctx, by_id[rule_id], pattern)

    findings = []
    for each in violations:
        why = explanation(each.rule, each.pattern)
        finding = replace(
            VIOLATION.finding(each.file, each.line, why.text),
            name=each.pattern.value,
            rule=each.rule,
            mandate=why.mandate,
            failure=why.failure,
        )
        findings.append(finding)
    return findings


def _in_force(ctx: Context, rules: Sequence[Rule]) -> PatternRules:
    return PatternRules(ctx.config, (rule for rule in rules if rule.in_force))


def _added(changes: "Changes", rules: PatternRules, search: TreeSearch) -> list[Violation]:
    """Return those hits in the changed files that the merge base does not account for."""
    if not search.hits:
        return []
    # Code may have moved from any changed file, but not from one where it was allowed.
    old_paths = [path for path in changes.files if rules.over(path)]
    old_hits = {
        path: hits(rules.over(path), path, content)
        for path, content in changes.past.base.read(old_paths)
    }
    diffs = {diff.path: diff for diff in changes.diffs}
    files = []
    for path, new in search.hits.items():
        diff = diffs.get(path)
        if diff is None:
            files.append(FileHits(old_hits.pop(path, []), new, written_lines=()))
        else:
            written_lines = {line.number for line in diff.added}
            files.append(FileHits(old_hits.pop(diff.old_path, []), new, written_lines))
    files += [FileHits(old, [], written_lines=()) for old in old_hits.values()]
    return added(files)


def _escapes(
    changes: "Changes", present: PatternRules, violations: list[Violation]
) -> Iterator[Finding]:
    """Yield a warning for each added line that only the rules of the merge base forbid."""
    terms_now = set(map(_terms, present.rules))
    edited = [rule for rule in changes.past.docs.rules() if _terms(rule) not in terms_now]
    former = _in_force(changes.ctx, edited)
    search = search_tree(changes.ctx, former, changes.files)
    reported = {(each.file, each.line) for each in violations}
    for each in waivers.not_waived(changes.ctx, _added(changes, former, search)):
        if (each.file, each.line) not in reported:
            message = (
                f"{each.rule} forbade {quoted(each.pattern)} here, until this change loosened or "
                "ended the rule. Make sure that both are meant."
            )
            yield replace(ESCAPED_RULE.finding(each.file, each.line, message), rule=each.rule)


def _terms(rule: Rule) -> tuple[object, ...]:
    """Return all that decides which code breaks a rule."""
    return rule.forbid, rule.exceptions, rule.matched_scope


def _counts(ctx: Context, rules: PatternRules, search: TreeSearch) -> Iterator[Finding]:
    """Yield one warning for each rule that the tree breaks. Old code must not fail every run."""
    by_rule = defaultdict(list)
    for violation in waivers.not_waived(ctx, search.violations):
        by_rule[violation.rule].append(violation)
    for rule in rules.rules:
        if found := by_rule.get(rule.id):
            files = counted(len({each.file for each in found}), "file")
            message = (
                f"{rule.id} has {counted(len(found), 'violation')} in {files}. "
                f"To list them: {command('rule', 'test', ids.short(rule.id))}"
            )
            finding = VIOLATION.finding(rule.file, rule.forbid_lines[0], message, "warning")
            yield replace(finding, rule=rule.id, count=len(found))


def _unsearched(search: TreeSearch) -> Iterator[Finding]:
    for path, reason in search.unsearched.items():
        message = (
            f"This file was not searched for what rules forbid, since {reason}. "
            "Mend that, or list it under `except`."
        )
        yield UNSEARCHED_FILE.finding(path, 1, message)


def _unparsed_added(changes: "Changes", search: TreeSearch) -> Iterator[Finding]:
    """Yield a warning for each line that a change adds to a template, and that may break a rule."""
    if not search.unparsed:
        return
    written = {(diff.path, line.number) for diff in changes.diffs for line in diff.added}
    removed = {line.text.strip() for diff in changes.diffs for line in diff.removed}
    for each in search.unparsed:
        if (each.file, each.line) in written and each.text not in removed:
            yield _unparsed(each, "This line")


def _unparsed_counts(search: TreeSearch) -> Iterator[Finding]:
    """Yield one warning for each pattern, at the first line of a template that may match it."""
    by_pattern = defaultdict(list)
    for each in search.unparsed:
        by_pattern[each.rule, each.pattern].append(each)
    for first, *others in by_pattern.values():
        more = f" and {len(others)} more" if others else ""
        yield _unparsed(first, f"This line{more}")


def _unparsed(doubt: Violation, lines: str) -> Finding:
    remedy = "Read it, or give the rule a `text` or `regex` pattern too."
    message = f"{lines} {doubt_on(doubt)} {remedy}"
    return replace(UNSEARCHED_FILE.finding(doubt.file, doubt.line, message), rule=doubt.rule)


CHECK = Check(find, [VIOLATION, ESCAPED_RULE, UNSEARCHED_FILE], knows_what_is_new=True)
