"""What a branch does to the ledger, and what the ledger says about the files that it changes."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct, convert, to_builtins

from akinator.checks.builtin.deleted_record import deleted_records
from akinator.checks.builtin.log_rewritten import rewritten_log_files
from akinator.checks.builtin.returned_change.findings import returned_changes
from akinator.checks.builtin.stale import broken_by
from akinator.checks.builtin.violation import added_by
from akinator.checks.changes import Changes
from akinator.checks.loss import Loss
from akinator.checks.waivers import unwaived
from akinator.conflicts import report, vicinity
from akinator.formats.secrets import redact
from akinator.model.entries import is_ruling
from akinator.model.findings import Finding
from akinator.review.rule_changes import RuleChange, rule_changes
from akinator.review.stakes import Governing, PastFailure, Stakes
from akinator.review.trust import Widening, widenings
from akinator.store.context import Context
from akinator.store.gaps import Gap, find_gaps
from akinator.store.history import at_ref
from akinator.store.index import DOCUMENTS

_DECISIONS_NAMED = 5
_REPEATED_TEXTS = 256


class Decision(Struct, frozen=True):
    """A decision that cites a changed rule."""

    id: str
    what: str
    at: str
    by: str


class Citing(Struct, frozen=True):
    """The latest few of the `count` standing decisions that cite a changed rule."""

    rule: str
    decisions: list[Decision]
    count: int


class Review(Struct, frozen=True, kw_only=True):
    """What is at stake in the work tree, compared with its merge base."""

    # The branch that the change is to be merged into.
    base: str
    # The merge base of that branch and `HEAD`.
    commit: str
    # How many files the change touches.
    changed_files: int
    # What could not be read. The other fields say nothing about those files.
    gaps: list[Gap]
    # What widens trust: accepted knowledge, lifted bans, loosened rules, unguarded failures,
    # grants, approvals, dismissals, waivers, corrections, guarded decisions, lines written as the
    # owner, and changes to the settings that decide what is read or found.
    trust: list[Widening]
    # The statements that were true until this change.
    stale: list[Finding]
    # Deleted records and rewritten log lines, each with the command that restores it.
    losses: list[Loss]
    # The rules that were added, superseded, retired or changed, with their scope and mandates
    # before and after. A promoted rule is replayed on the recorded cases.
    rules: list[RuleChange]
    # The conflicts that the change introduces.
    conflicts: list[report.Conflict]
    # How many weaker matches it introduces.
    possible_conflicts: int
    # The rules and lessons for the changed files, with their `mandates` and the `failures` behind
    # them. Those without a scope are marked `everywhere`.
    governing: list[Governing]
    # The latest decisions that cite each changed rule.
    cited_by: list[Citing]
    # Added code that a rule forbids, or forbade until this change loosened it.
    violations: list[Finding]
    # The reverted changes that it brings back.
    returned: list[Finding]
    # The failures whose `paths` it touches. Those that share the most files with it come first.
    failures: list[PastFailure]


def review(ctx: Context, base: str | None = None) -> Review:
    """Compare the work tree with its merge base with `base`, or with the default branch."""
    if base is None:
        base = _default_branch(ctx)
    with at_ref(ctx, base) as past:
        changes = Changes(ctx, past)
        changed_rules = rule_changes(changes)
        introduced = _introduced_conflicts(ctx, past)
        stakes = Stakes(changes)
        found = Review(
            base=base,
            commit=past.base.commit,
            changed_files=len(changes.files),
            trust=widenings(changes),
            stale=_standing(ctx, broken_by(changes)),
            losses=[*deleted_records(changes), *rewritten_log_files(changes)],
            rules=changed_rules,
            conflicts=introduced.conflicts,
            possible_conflicts=introduced.possible_count,
            governing=stakes.governing(),
            cited_by=list(_citing(ctx, changed_rules)),
            violations=_standing(ctx, added_by(changes)),
            returned=_standing(ctx, returned_changes(changes)),
            failures=stakes.past_failures(),
            # These come last, since the work above may find that history is missing.
            gaps=find_gaps(ctx, (*DOCUMENTS, "log")),
        )
    # A review is posted where more people read it, and for longer, than a commit that can still
    # be amended.
    return convert(_redacted(to_builtins(found)), Review)


class _Introduced(NamedTuple):
    conflicts: list[report.Conflict]
    possible_count: int


def _introduced_conflicts(ctx: Context, past: Context) -> _Introduced:
    # Most changes leave the rules alone, and need not load the grammar.
    if not vicinity.changed_rules(ctx, past):
        return _Introduced([], 0)
    found = report.introduced(ctx, past)
    return _Introduced(found.conflicts, found.possible_count)


def _standing(ctx: Context, findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings that were not waived, in order of file and line."""
    return sorted(unwaived(ctx, findings), key=lambda finding: (finding.file, finding.line))


def _redacted(value: object) -> object:
    """Return plain data with the secrets taken out of every string in it."""
    if isinstance(value, dict):
        return {name: _redacted(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(item) for item in value]
    if isinstance(value, str):
        return _redacted_text(value)
    return value


# Each of the rules and lessons that apply everywhere names the same few files.
@lru_cache(maxsize=_REPEATED_TEXTS)
def _redacted_text(text: str) -> str:
    # A file's name need not be UTF-8, and JSON must be.
    return redact(text).encode(errors="replace").decode()


def _default_branch(ctx: Context) -> str:
    """Return the remote's if there is one, since that is what a pull request merges into."""
    refs = ctx.git.default_branches()
    if not refs:
        return "main"
    return refs[-1].removeprefix("refs/heads/").removeprefix("refs/remotes/")


def _citing(ctx: Context, changed_rules: list[RuleChange]) -> Iterator[Citing]:
    """Yield, for each changed rule, the decisions that cite it and have not been corrected."""
    former_ids = dict.fromkeys(change.before.id for change in changed_rules if change.before)
    for rule_id in former_ids:
        decisions = {}
        for entry in (*ctx.log.citing(rule_id, "knowledge"), *ctx.log.citing(rule_id)):
            # The ledger's own rulings, such as the rule's acceptance, do not rest on it.
            if entry.type == "decision" and not is_ruling(entry.cls):
                decisions[entry.id] = entry
        standing = ctx.log.live(list(decisions.values()))
        if not standing:
            continue
        newest_first = sorted(standing, key=lambda entry: (entry.at, entry.id), reverse=True)
        latest = [
            Decision(entry.id, entry.what, entry.at, entry.by)
            for entry in newest_first[:_DECISIONS_NAMED]
        ]
        yield Citing(rule_id, latest, len(standing))
