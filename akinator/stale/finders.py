"""The finders, each of which compares one kind of name with the repository."""

from collections.abc import Callable, Iterable, Sequence

from akinator.model.findings import Finding
from akinator.stale.code_edits import across_code_edits
from akinator.stale.commands.finder import find_commands
from akinator.stale.history import GitHistory
from akinator.stale.pages import all_statements
from akinator.stale.paths.finder import find_paths
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine
from akinator.stale.symbols.finder import find_symbols
from akinator.stale.unparsed import find_unparsed
from akinator.stale.versions.finder import find_versions
from akinator.store.context import Context

Finder = Callable[[Sequence[StatementLine], Repository], Iterable[Finding]]

# These read the code, and so run again after every edit.
CODE_FINDERS: list[Finder] = [find_symbols]
OTHER_FINDERS: list[Finder] = [
    find_commands,
    find_versions,
    # It follows the finders that read manifests.
    find_unparsed,
    # It comes last, since it waits for the log that git reads meanwhile.
    find_paths,
]


def find_stale(ctx: Context, history: GitHistory) -> list[Finding]:
    """Return what every finder finds, whether it is certain or only possible."""
    repository = Repository(ctx, history)
    statements = all_statements(ctx, repository)
    if not statements:
        return []
    attributes = [
        f"{file!a} {repository.read(file)}" for file in repository.named(".gitattributes")
    ]

    def run(finders: list[Finder]) -> list[Finding]:
        return [finding for find in finders for finding in find(statements, repository)]

    with history.remembering(attributes):
        return run(CODE_FINDERS) + across_code_edits(ctx, repository, lambda: run(OTHER_FINDERS))
