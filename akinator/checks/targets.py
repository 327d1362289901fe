"""Whether the files that records point at are still there. Nothing is executed."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache

from akinator.formats.scope import globs
from akinator.model.documents import Document, Failure, Knowledge, Rule
from akinator.model.findings import Finding, Severity
from akinator.model.results import command
from akinator.store import worktree
from akinator.store.context import Context


def findings(ctx: Context, records: Sequence[Document]) -> Iterator[Finding]:
    in_force = [it for it in records if not isinstance(it, Failure) and it.in_force]
    scoped = [it for it in in_force if it.scope]
    enforced = [it for it in in_force if isinstance(it, Rule) and it.mechanisms]
    if scoped or enforced:
        files, unseen = (
            worktree.files(ctx),
            tuple(f"{folder}/" for folder in worktree.submodules(ctx)),
        )
        yield from _empty_scopes(scoped, files, unseen)
        yield from _dead_enforcement(ctx, enforced, files, unseen)


def _is_foreign(record: Rule | Knowledge) -> bool:
    return isinstance(record, Rule) and record.source != "ledger"


def _empty_scopes(
    records: list[Rule | Knowledge], files: list[str], unseen: tuple[str, ...]
) -> Iterator[Finding]:
    empty = globs.unmatched(
        {glob for it in records for glob in it.scope if not glob.startswith(unseen)}, files
    )
    for record in records:
        dead = [glob for glob in record.scope if glob in empty]
        if _is_foreign(
            record
        ):  # these list every extension that a project might have, so only the whole counts
            dead = [", ".join(dead)] if len(dead) == len(record.scope) else []
        for glob in dead:
            message = f"The scope {glob} matches no file. {_remedy(record, glob)}"
            yield Finding("empty-scope", "warning", record.file, record.scope_line, message)


def _remedy(record: Rule | Knowledge, glob: str) -> str:
    if glob.startswith("*.") and not _is_foreign(record):
        return f"`*` stays in the top folder; for every folder write **/{glob}."
    if isinstance(record, Rule) and not _is_foreign(record):
        return f"If its files moved, run: {command('rule', 'set', record.id, '--scope', 'GLOB')}"
    return "If its files moved, change it to where they are now."


def _dead_enforcement(
    ctx: Context, rules: list[Rule], files: list[str], unseen: tuple[str, ...]
) -> Iterator[Finding]:
    listed = set(files)

    @cache
    def by_name() -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for file in files:
            found.setdefault(posixpath.basename(file), []).append(file)
        return found

    @cache
    def flaw(target: str) -> str:
        path, _, test = target.partition("::")
        places = [path] if path in listed or worktree.exists(ctx, path) else by_name().get(path, [])
        if not places:
            return f"{path} does not exist"
        if test and not any(
            _defines(it, worktree.read(ctx, it).decode(errors="replace"), test) for it in places
        ):
            return f"{path} has no {test}"
        return ""

    for rule in rules:
        for mechanism in rule.mechanisms:
            if not mechanism.target.startswith(unseen) and (cause := flaw(mechanism.target)):
                message = (
                    f"Enforcement is dead: {cause}. Restore it, or name what enforces the rule now."
                )
                severity: Severity = "warning" if _is_foreign(rule) else "error"
                yield Finding("dead-enforcement", severity, rule.file, mechanism.line, message)


def _defines(path: str, source: str, test: str) -> bool:
    """In Python a name must be defined. In other languages a test's name may be any text, so a mention will do."""
    names = set(re.findall(r"\w+", re.sub(r"\[.*", "", test)))
    pattern = (
        r"(?m)^[ \t\ufeff]*(?:(?:async )?def |class |(?=\w+ ?[:=]))(\w+)"
        if path.endswith(".py")
        else r"\w+"
    )
    return names <= set(re.findall(pattern, source))
