"""What a reviewer needs to know about a branch: what it does to the ledger, and what the ledger says about it."""

from collections.abc import Iterator

from msgspec import Struct, convert, to_builtins

from akinator.checks import losses
from akinator.checks.changes import Changes
from akinator.conflicts import report
from akinator.formats.scope import globs
from akinator.formats.scope.filelist import FileList
from akinator.formats.secrets import redact
from akinator.model.documents import Knowledge, Rule
from akinator.model.entries import is_ruling
from akinator.model.findings import Finding
from akinator.review.rule_changes import RuleChange, rule_changes
from akinator.review.trust import Widening, widenings
from akinator.store.context import Context
from akinator.store.history import at_ref

_FILES_NAMED = 3
_DECISIONS_NAMED = 5


class Governing(Struct, frozen=True):
    """A rule or lesson whose scope takes in `count` of the changed files. `files` names the first few."""

    id: str
    type: str
    title: str
    file: str
    scope: tuple[str, ...]
    files: list[str]
    count: int


class Decision(Struct, frozen=True):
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
    base: str
    commit: str
    changed_files: int
    trust: list[Widening]
    losses: list[Finding]
    rules: list[RuleChange]
    conflicts: list[report.Conflict]
    possible_conflicts: int
    governing: list[Governing]
    cited_by: list[Citing]


def review(ctx: Context, base: str | None = None) -> Review:
    """The work tree against its merge base with `base`, which is the default branch unless named."""
    base = _default_branch(ctx) if base is None else base
    with at_ref(ctx, base) as past:
        changes = Changes(ctx, past)
        rules = rule_changes(changes)
        introduced = report.find(ctx, since=past)
        found = Review(
            base=base,
            commit=past.base.commit,
            changed_files=len(changes.files),
            trust=widenings(changes),
            losses=list(losses.findings(changes)),
            rules=rules,
            conflicts=introduced.conflicts,
            possible_conflicts=introduced.possible_count,
            governing=_governing(ctx, changes.files),
            cited_by=list(_citing(ctx, rules)),
        )
    return convert(_redacted(to_builtins(found)), Review)


def _redacted(value: object) -> object:
    """A review is posted where more people read it, and for longer, than a commit that can still be amended."""
    if isinstance(value, dict):
        return {name: _redacted(it) for name, it in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted(it) for it in value]
    if isinstance(value, str):
        return (
            redact(value).encode(errors="replace").decode()
        )  # a file's name need not be UTF-8, and JSON must
    return value


def _default_branch(ctx: Context) -> str:
    """The remote's if there is one, since that is what a pull request merges into."""
    return (
        (ctx.git.default_branches() or ["main"])[-1]
        .removeprefix("refs/heads/")
        .removeprefix("refs/remotes/")
    )


def _governing(ctx: Context, changed: list[str]) -> list[Governing]:
    """Those with a scope come first: they are the ones that a reviewer would not think of."""
    folders = ctx.config.folders
    own = tuple(
        f"{it}/" for it in (folders.rules, folders.failures, folders.knowledge, folders.log)
    )
    listing = FileList([path for path in changed if not path.startswith(own)])
    records: list[Rule | Knowledge] = [
        it for it in ctx.docs.rules() if it.binds_people and not it.on_request
    ]
    records += [it for it in ctx.docs.knowledge() if it.in_force and not it.has_expired(ctx.now())]
    matched: dict[tuple[str, ...], list[str]] = {}
    for scope in {it.scope for it in records}:
        patterns = [pattern for glob in scope or ("**",) for pattern in globs.patterns(glob)]
        matched[scope] = sorted(
            {path for pattern in patterns for path in listing.matching(pattern)}
        )
    return [
        Governing(it.id, it.type, it.title, it.file, it.scope, files[:_FILES_NAMED], len(files))
        for it in sorted(records, key=lambda it: not it.scope)
        if (files := matched[it.scope])
    ]


def _citing(ctx: Context, rules: list[RuleChange]) -> Iterator[Citing]:
    for rule in dict.fromkeys(it.before.id for it in rules if it.before):
        cited = {it.id: it for it in (*ctx.log.citing(rule, "knowledge"), *ctx.log.citing(rule))}
        standing = ctx.log.live(
            [it for it in cited.values() if it.type == "decision" and not is_ruling(it.cls)]
        )
        latest = sorted(standing, key=lambda it: (it.at, it.id), reverse=True)[:_DECISIONS_NAMED]
        if latest:
            yield Citing(
                rule, [Decision(it.id, it.what, it.at, it.by) for it in latest], len(standing)
            )
