"""`stale-version`: a package manager that the lock files show the project not to use."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.model.findings import Finding
from akinator.model.paths import self_and_folders
from akinator.stale.commands.shell import ShellCommand, shell_commands
from akinator.stale.manifest_history import ManifestHistory
from akinator.stale.manifests import Manifests, joined, table
from akinator.stale.presence import presence
from akinator.stale.report import stale_finding
from akinator.stale.statements import StatementLine

# The managers of one family do the same job. Each has the files that only it writes.
_NODE = {
    "npm": ("package-lock.json", "npm-shrinkwrap.json"),
    "pnpm": ("pnpm-lock.yaml", "pnpm-workspace.yaml"),
    "yarn": ("yarn.lock",),
    "bun": ("bun.lock", "bun.lockb"),
}
_PYTHON = {
    "poetry": ("poetry.lock",),
    "pipenv": ("Pipfile.lock", "Pipfile"),
    "pdm": ("pdm.lock",),
    "uv": ("uv.lock",),
}
_FAMILY_OF = {manager: family for family in (_NODE, _PYTHON) for manager in family}
_MANAGER = "|".join(_FAMILY_OF)
# "A package manager (npm, pip, etc.)" leaves the choice open.
_AND_OTHERS = rf"[*`]*(?:,|/| or) ?[*`]*(?:{_MANAGER}|pip|etc)\b"
_NAMED = re.compile(
    rf"package manager\W{{1,8}}(?:is\W{{1,4}})?({_MANAGER})\b(?!{_AND_OTHERS})"
    rf"|\b({_MANAGER})\W{{1,4}}(?:as (?:the|its|our)|for) (?:package|dependency) manage",
    re.IGNORECASE,
)
# In the middle of a sentence, `npm install` may be something that the product does.
_ORDER = re.compile(r"[\W\d]*(?:(?:run|use|install|set ?up)\b|[^`]{0,40}[:|][* ]*`|(?<=`))", re.I)
_INSTALLING = ("install", "i", "ci", "sync")
_IN_THE_PROJECT = (*_INSTALLING, "add", "run", "test", "start", "build", "dev", "lint")


class _Use(NamedTuple):
    """A line that tells the reader to use a package manager in a folder."""

    statement: StatementLine
    written: str
    manager: str
    folder: str
    # Running a script works with any manager. Installing with the wrong one ignores the lock file.
    is_binding: bool


class _Evidence(NamedTuple):
    """The manager of a project, and the file that shows it."""

    manager: str
    path: str


def find(
    statements: Sequence[StatementLine], manifests: Manifests, history: ManifestHistory
) -> Iterator[Finding]:
    """Yield a finding for each use of a manager that has no lock file, where another has one."""
    repository = manifests.repository
    unused = [
        manager
        for manager, family in _FAMILY_OF.items()
        if not manifests.named(*family[manager])
        and any(manifests.named(*locks) for locks in family.values())
    ]
    if not unused:
        return
    commands = filter(_acts_on_project, shell_commands(statements, repository, unused))
    for use in [*map(_use_in, commands), *_named_uses(statements)]:
        actual = _manager_of(manifests, use)
        if use.manager not in unused or actual is None or actual.manager == use.manager:
            continue
        if _weighs_managers(use, actual):
            continue
        if presence(use.statement, use.written, is_file=False) != "unclaimed":
            yield _finding(use, actual, manifests, history)


def _weighs_managers(use: _Use, actual: _Evidence) -> bool:
    """Return whether the text offers a choice of managers, or says how to pick one."""
    block = use.statement.block
    around = " ".join([block.lead_in, *block.lines])
    if any(lock in use.statement.text for lock in _FAMILY_OF[use.manager][use.manager]):
        return True
    return re.search(rf"\b{actual.manager}\b", around, re.IGNORECASE) is not None


def _acts_on_project(command: ShellCommand) -> bool:
    program, *words = command.words
    if not command.folders or not words or "-g" in words or "--global" in words:
        return False
    # `bun run` and `uv run` are also ways to run a file, in any project.
    if program in ("bun", "uv"):
        return words[0] in _INSTALLING
    return words[0] in _IN_THE_PROJECT


def _use_in(command: ShellCommand) -> _Use:
    manager, action, *rest = command.words
    # `npm install NAME` may be meant for the users of a library.
    is_bare_install = action in _INSTALLING and all(word.startswith("-") for word in rest)
    statement = command.statement
    is_order = statement.block.is_fence or bool(_ORDER.match(statement.text))
    written = command.written_up_to(action)
    return _Use(statement, written, manager, command.folders[0], is_bare_install and is_order)


def _named_uses(statements: Sequence[StatementLine]) -> Iterator[_Use]:
    """Yield the lines that say in words which manager the project has."""
    for statement in statements:
        found = _NAMED.search(statement.text) if "anage" in statement.text else None
        if found:
            written = found[1] or found[2]
            yield _Use(statement, written, written.lower(), statement.page.home, is_binding=True)


def _manager_of(manifests: Manifests, use: _Use) -> _Evidence | None:
    """Return the manager of the nearest project that has one."""
    family = _FAMILY_OF[use.manager]
    for folder in self_and_folders(use.folder):
        package = joined(folder, "package.json")
        pinned = str(table(manifests.json(package)).get("packageManager", "")).partition("@")[0]
        if pinned in family:
            return _Evidence(pinned, package)
        for manager, locks in family.items():
            lock = manifests.inside(folder, locks)
            if lock:
                return _Evidence(manager, lock)
    return None


def _finding(
    use: _Use, actual: _Evidence, manifests: Manifests, history: ManifestHistory
) -> Finding:
    statement = use.statement
    folder = posixpath.dirname(actual.path)
    removed = manifests.repository.history.removed
    locks = [joined(folder, name) for name in _FAMILY_OF[use.manager][use.manager]]
    commit = next((removed[lock].commit for lock in locks if lock in removed), None)
    if commit and history.was_written_by(commit, statement.page.file, statement.text.strip()):
        is_certain = True
    else:
        is_certain = use.is_binding and statement.page.kind != "skill"
    return stale_finding(
        "stale-version",
        statement,
        use.written,
        f"{actual.path} shows that the project uses {actual.manager}, and not {use.manager}",
        is_certain=is_certain and presence(statement, use.written, is_file=False) == "present",
        commit=commit,
        replacement=actual.manager,
    )
