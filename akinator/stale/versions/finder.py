"""`stale-version`: a version, package manager or dependency that the manifests contradict."""

from collections.abc import Iterator, Sequence

from akinator.model.findings import Finding
from akinator.stale.manifest_history import ManifestHistory
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine
from akinator.stale.versions import dependencies, managers, numbers
from akinator.stale.versions.declared import DeclaredVersions


def find_versions(statements: Sequence[StatementLine], repository: Repository) -> Iterator[Finding]:
    """Yield the findings of all three kinds, which share what has been read."""
    declared = DeclaredVersions(repository)
    if not declared.readers:
        return
    history = ManifestHistory(repository)
    # A published skill describes its readers' projects, whose versions are their own.
    own = [statement for statement in statements if not statement.page.is_for_others]
    yield from numbers.find(own, declared, history)
    yield from managers.find(own, declared.manifests, history)
    yield from dependencies.find(own, declared, history)
