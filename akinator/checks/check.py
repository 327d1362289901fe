"""Everything that can be found wrong with a ledger without running anything."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from akinator.checks import links, log_health
from akinator.checks import targets as reach
from akinator.formats.secrets import redact
from akinator.model.config import CONFIG_FILE
from akinator.model.documents import Document, Rule
from akinator.model.errors import Refusal
from akinator.model.findings import Finding
from akinator.store import audit, worktree
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS, RULES


def check(ctx: Context, *, since: str | None = None) -> list[Finding]:
    """Findings in order of file and line. With `since`, those that are new since the merge base, and what was lost."""
    records = links.documents(ctx)
    in_files = list(of_files(ctx, records, lambda cited: existing(ctx, cited)))
    in_lines = [*_without_secrets(audit.noted(ctx.index, "log")), *log_health.lines(ctx)]
    in_playbook = _of_playbook(ctx, records)
    if since is None:
        outbox = (
            replace(it, severity="warning")
            for it in _without_secrets(audit.noted(ctx.index, "outbox"))
        )
        found = [*in_files, *in_lines, *in_playbook, *log_health.dangling(ctx).values(), *outbox]
    else:
        from akinator.checks.since import new_findings

        found = new_findings(ctx, since, in_files, in_lines, in_playbook)
    return sorted(dict.fromkeys(found), key=lambda it: (it.file, it.line, it.code, it.message))


def root_in_repository(ctx: Context) -> str:
    """The ledger's root from the top of the repository, which is where code hosts expect paths to start."""
    return ctx.root.relative_to(ctx.place.top or ctx.root).as_posix()


def existing(ctx: Context, cited: set[str]) -> set[str]:
    """The ids that have a record, or whose removal a correction accounts for."""
    found = set(ctx.records.stored(cited))
    return found if found == cited else found | (cited & ctx.log.withdrawn())


def of_files(ctx: Context, records: list[Document], existing: links.Existing) -> Iterator[Finding]:
    """The findings in settings and Markdown files."""
    folders = ctx.config.folders
    own = (f"{folders.rules}/", f"{folders.failures}/", f"{folders.knowledge}/", CONFIG_FILE)
    for finding in _without_secrets(
        [*audit.noted(ctx.index, *DOCUMENTS), *_of_claims(ctx, records)]
    ):
        # Another tool's file answers to that tool, which may well accept it.
        yield finding if finding.file.startswith(own) else replace(finding, severity="warning")
    yield from _unknown_settings(ctx)
    yield from links.findings(ctx, records, existing)
    yield from reach.findings(ctx, records)


def _without_secrets(findings: Iterable[Finding]) -> Iterator[Finding]:
    """A reader's message may quote the value that it could not read."""
    return (replace(it, message=redact(it.message)) for it in findings)


def _unknown_settings(ctx: Context) -> Iterator[Finding]:
    for name in [stray.key for stray in ctx.config.strays]:
        lines = worktree.read(ctx, CONFIG_FILE).decode(errors="replace").lower().splitlines()
        line = next(
            (number for number, it in enumerate(lines, 1) if it.lstrip(" \t[\"'").startswith(name)),
            1,
        )
        message = f"The setting {name!r} is unknown and has no effect. Fix its spelling, or upgrade akinator."
        yield Finding("unknown-setting", "warning", CONFIG_FILE, line, message)


def _of_claims(ctx: Context, records: list[Document]) -> list[Finding]:
    def read() -> list[Finding]:
        from akinator.conflicts.claims import findings

        return findings(ctx)

    if ctx.config.vocabulary or any(isinstance(it, Rule) and it.claims for it in records):
        return ctx.index.cached(
            "check-claims", RULES, list[Finding], read, repr(ctx.config.vocabulary)
        )
    return []


def _of_playbook(ctx: Context, records: list[Document]) -> list[Finding]:
    promoted = next(
        (it for it in records if isinstance(it, Rule) and it.playbook is not None), None
    )
    if promoted is None:
        return []
    from akinator.playbook.status import findings

    try:
        return findings(ctx)
    except Refusal as refusal:
        message = f"Promoted rules were not checked: {refusal.cause}. {refusal.remedy}"
        return [
            Finding(
                "playbook", "warning", refusal.file or promoted.file, refusal.line or 1, message
            )
        ]
