"""Testing a rule's patterns on the repository's own history."""

from msgspec import Struct, structs

from akinator.formats.forbid import lines_of
from akinator.formats.secrets import redact
from akinator.model.documents import Failure, Rule
from akinator.model.errors import Refusal
from akinator.model.patterns import Forbidden, Violation
from akinator.model.results import command, counted
from akinator.patterns.coverage import PatternRules
from akinator.patterns.history import HistorySearch
from akinator.patterns.matchers import flaw_of
from akinator.patterns.tree import search_tree
from akinator.rules import waivers
from akinator.rules.chains import predecessors
from akinator.rules.listing import name_of
from akinator.rules.violations import failures_behind
from akinator.rules.waived_cases import WaivedCase, waived_cases
from akinator.store import audit, worktree
from akinator.store.blobs import CommitFiles, last_commits, one_commit
from akinator.store.context import Context
from akinator.store.index import RULES

SHORT_COMMIT = 8
# Git reads a count as a C integer.
_MOST_COMMITS = 2**31 - 1


class FailureProof(Struct, frozen=True, kw_only=True):
    """How a rule does on the files that the fix of one failure changed.

    `before` and `after` count the violations there. If it could not be tried, `untested` says why.
    `in_scope` is false if the rule's scope or exceptions leave out all of those files.
    """

    failure: str
    fix: str
    proven: bool = False
    before: int = 0
    after: int = 0
    untested: str = ""
    in_scope: bool = True


class BlockedCommit(Struct, frozen=True):
    """A past commit that a rule would have stopped, and how many violations it added in `files`."""

    id: str
    date: str
    subject: str
    violations: int
    files: list[str]


class RuleProof(Struct, frozen=True, kw_only=True):
    """What history says of a rule's patterns.

    It is `proven` if it fires before the fix of one of its `failures`, and not after. `blocked`
    is out of the last `commits`, newest first. `existing` is in the work tree, less what is waived.
    `unproven` is the patterns that matched nowhere. For a rule that replaces another,
    `stops_first_failure` says whether it fires on what the fix of the first failure removed; it
    is null if that cannot be tried. `notes` tell of what could not be read.
    """

    rule: str
    title: str
    proven: bool
    failures: list[FailureProof]
    commits: int
    blocked: list[BlockedCommit]
    existing: list[Violation]
    unproven: list[Forbidden]
    stops_first_failure: bool | None
    waived: list[WaivedCase]
    notes: list[str]


def prove(ctx: Context, rule: str, *, last: int) -> RuleProof:
    """Try a rule of any status on its failures' fixes, the last commits and the work tree."""
    if last < 0:
        raise Refusal("the number of commits is negative", "Give 0 or more.", parameters=("last",))
    found = ctx.records.rule(rule)
    _require_patterns(ctx, found)
    rules = PatternRules(ctx.config, [found])
    commits = last_commits(ctx, min(last, _MOST_COMMITS))
    failures = failures_behind(ctx, found)
    fixes = {failure.id: fix for failure in failures if (fix := fix_of(ctx, failure))}
    history = HistorySearch(ctx, rules, commits, whole=list(fixes.values()))
    tree = search_tree(ctx, rules, worktree.files(ctx))

    proofs = [_proof(history, rules, failure, fixes.get(failure.id)) for failure in failures]
    matched = history.matched | {violation.pattern for violation in tree.violations}
    earlier = predecessors(ctx, found.id)
    notes = [f"{path} was not searched, since {why}." for path, why in tree.unsearched.items()]
    if tree.unparsed:
        first = tree.unparsed[0]
        notes.append(
            f"{counted(len(tree.unparsed), 'line')} may match in code that cannot be parsed, "
            f"such as {first.file}:{first.line}."
        )
    if partial := sum(map(history.is_partial, commits)):
        notes.append(
            f"In {counted(partial, 'commit')}, a file is missing or too large to parse, "
            f"such as {history.unread_paths()[0]}."
        )
    return RuleProof(
        rule=found.id,
        title=found.title,
        proven=any(proof.proven for proof in proofs),
        failures=proofs,
        commits=len(commits),
        blocked=[blocked for commit in commits if (blocked := _blocked(history, commit))],
        existing=[_redacted(each) for each in waivers.not_waived(ctx, tree.violations)],
        unproven=[pattern for pattern in found.forbid if pattern not in matched],
        stops_first_failure=_stops_first(proofs) if earlier else None,
        waived=waived_cases(ctx, rules, [found.id, *earlier]),
        notes=notes,
    )


def prove_on_fix(ctx: Context, rule: Rule, failure: Failure) -> FailureProof:
    """Try a rule on one failure's fix, and on nothing else."""
    rules = PatternRules(ctx.config, [rule])
    fix = fix_of(ctx, failure)
    history = HistorySearch(ctx, rules, whole=[fix] if fix else [])
    return _proof(history, rules, failure, fix)


def stops(proof: FailureProof) -> bool:
    """Return whether a rule fires on something that the fix removed."""
    return proof.before > proof.after


def fix_of(ctx: Context, failure: Failure) -> CommitFiles | None:
    """Return the commit that fixed a failure, if it names one and the clone has it."""
    if not failure.commits.fix:
        return None
    return one_commit(ctx, failure.commits.fix)


def _require_patterns(ctx: Context, rule: Rule) -> None:
    """Raise Refusal unless a rule has patterns, and all of them can be searched for."""
    for finding in audit.noted(ctx.index, *RULES):
        if finding.file == rule.file and finding.code in ("bad-pattern", "malformed-frontmatter"):
            raise Refusal(redact(finding.message).rstrip("."), file=rule.file, line=finding.line)
    for pattern, line in lines_of(rule).items():
        if flaw := flaw_of(pattern):
            raise Refusal(flaw.cause, flaw.remedy, file=rule.file, line=line)
    if not rule.forbid:
        adding = command("rule", "set", name_of(rule), "--forbid", "<text>")
        raise Refusal(
            f"{rule.id} forbids no pattern, so there is nothing to test",
            "Give it one first.",
            terminal_remedy=f"Give it one: {adding}",
        )


def _proof(
    history: HistorySearch, rules: PatternRules, failure: Failure, fix: CommitFiles | None
) -> FailureProof:
    named = failure.commits.fix
    if not named:
        return FailureProof(failure=failure.id, fix="", untested="it names no commit as its fix")
    if fix is None or history.is_partial(fix):
        why = f"this clone does not hold the whole of its fix, {named[:SHORT_COMMIT]}"
        return FailureProof(failure=failure.id, fix=named, untested=why)
    before = len(history.before(fix))
    # A file that the fix moved out of the scope has its violations under its old name.
    if not before and not any(rules.over(file.path) for file in fix.files):
        return FailureProof(failure=failure.id, fix=fix.id, in_scope=False)
    after = len(history.after(fix))
    proven = before > 0 and after == 0
    return FailureProof(failure=failure.id, fix=fix.id, proven=proven, before=before, after=after)


def _stops_first(proofs: list[FailureProof]) -> bool | None:
    if not proofs or proofs[0].untested:
        return None
    return stops(proofs[0])


def _blocked(history: HistorySearch, commit: CommitFiles) -> BlockedCommit | None:
    violations = history.added_by(commit)
    if not violations:
        return None
    files = sorted({violation.file for violation in violations})
    return BlockedCommit(commit.id, commit.date, redact(commit.subject), len(violations), files)


def _redacted(violation: Violation) -> Violation:
    """Return a violation that is fit to print. A rule may well forbid the prefix of a key."""
    return structs.replace(violation, text=redact(violation.text))
