"""Which manifests a command would consult, and what they define or once defined."""

import posixpath
from collections.abc import Sequence

from akinator.model.paths import self_and_folders
from akinator.stale.commands.protocol import Call, TargetKind, Targets
from akinator.stale.commands.shell import ShellCommand, entered
from akinator.stale.manifest_history import Breakage, ManifestHistory
from akinator.stale.manifests import Manifests
from akinator.stale.repository import Repository


class TargetLookup:
    """Answers questions about calls, reading each manifest once."""

    def __init__(self, repository: Repository) -> None:
        self.manifests = Manifests(repository)
        self.history = ManifestHistory(repository)
        self._repository = repository
        self._targets: dict[tuple[TargetKind, str], Targets] = {}

    def targets(self, kind: TargetKind, path: str) -> Targets:
        """Return what a manifest defines today."""
        if (kind, path) not in self._targets:
            self._targets[kind, path] = kind.read(self.manifests, path)
        return self._targets[kind, path]

    def defining(self, call: Call, paths: Sequence[str]) -> list[str]:
        """Return those of these manifests that define a call's name."""
        return [path for path in paths if self.targets(call.kind, path).defines(call.name)]

    def everywhere(self, kind: TargetKind) -> list[str]:
        """Return all manifests of a kind, the outermost first."""
        return sorted(self.manifests.named(*kind.manifests), key=lambda path: path.count("/"))

    def consulted(self, command: ShellCommand, call: Call) -> list[str]:
        """Return the manifests in which the name would do, the likeliest first."""
        if call.package:
            return self.defining(call.package, self.everywhere(call.package.kind))
        if call.kind.is_shared or call.in_any_package:
            return self.everywhere(call.kind) if command.folders else []
        folders = self.folders(command, call)
        if not is_directed(command, call):
            # A package's guide often gives commands that are run from the top.
            folders = [above for folder in folders for above in self_and_folders(folder)]
        found = [self.manifests.nearest(folder, call.kind.manifests) for folder in folders]
        return list(dict.fromkeys(filter(None, found)))

    def folders(self, command: ShellCommand, call: Call) -> list[str]:
        """Return the folders in which the tool may start."""
        if not call.folder or not command.folders:
            return command.folders
        starts = command.folders if command.follows_cd else [*command.folders, ""]
        return entered(self._repository, starts, call.folder)

    def removed_manifests(self, command: ShellCommand, call: Call) -> list[str]:
        """Return the manifests that the command would have consulted, had they not been removed."""
        folders = self.folders(command, call)
        if not folders or call.package:
            return []
        removed = self.history.removed(call.kind.manifests)
        if call.kind.is_shared or call.in_any_package:
            return removed
        nearby = {path for path in removed if posixpath.dirname(path) in folders}
        # One that git now ignores is generated, or each developer has their own.
        return sorted(nearby - self._repository.ignored(nearby))

    def breakage(self, call: Call, paths: Sequence[str]) -> Breakage | None:
        """Return the change that took a name from one of these manifests, or from its includes."""
        owners = {path: path for path in paths}
        for path in paths:
            for included in filter(self._repository.has, self.targets(call.kind, path).included):
                owners.setdefault(included, path)

        def holds(manifests: Manifests, changed: str) -> bool:
            if changed == owners[changed] and not manifests.text(changed):
                return False
            return call.kind.read(manifests, owners[changed]).defines(call.name)

        # An included file has a task's name without its namespace.
        found = self.history.breakage(list(owners), holds, word=call.name.rpartition(":")[2])
        if found is None:
            return None
        return found._replace(path=owners[found.path])

    def is_understood(self, call: Call, paths: Sequence[str], breakage: Breakage | None) -> bool:
        """Return whether these manifests, and the one that lost the name, can be read in full."""
        if breakage and self._repository.has(breakage.path):
            paths = [*paths, breakage.path]
        return all(self.targets(call.kind, path).is_complete for path in paths)

    def new_name(self, call: Call, breakage: Breakage) -> str:
        """Return the one name that the breaking change gave to the same body, if it lasted."""
        before = call.kind.read(breakage.before, breakage.path).bodies
        after = call.kind.read(breakage.after, breakage.path).bodies
        body = before.get(call.name)
        added = [name for name in after.keys() - before.keys() if after[name] == body]
        if body and len(added) == 1 and self.targets(call.kind, breakage.path).defines(added[0]):
            return added[0]
        return ""


def is_directed(command: ShellCommand, call: Call) -> bool:
    """Return whether a command itself says where it runs."""
    return command.follows_cd or call.package is not None or call.folder not in ("", ".")
