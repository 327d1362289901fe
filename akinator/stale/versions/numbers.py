"""`stale-version`: a version that no manifest of the project agrees with."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from akinator.model.findings import Finding
from akinator.stale.manifest_history import Breakage, ManifestHistory
from akinator.stale.manifests import Manifests, speaks_of
from akinator.stale.presence import presence
from akinator.stale.report import stale_finding
from akinator.stale.statements import StatementLine
from akinator.stale.versions import wording
from akinator.stale.versions.agreement import agrees, deciding
from akinator.stale.versions.declared import Declaration, DeclaredVersions
from akinator.stale.versions.mentions import VersionMention, may_have_mentions, mentions
from akinator.stale.versions.names import WELL_KNOWN
from akinator.stale.versions.protocol import Requirement
from akinator.stale.versions.ranges import parse_version

_MAJOR_AND_MINOR = 2
_RELEASED_BY_MAJOR = ("node", "java", "dotnet", "pnpm", "yarn")


def find(
    statements: Sequence[StatementLine], declared: DeclaredVersions, history: ManifestHistory
) -> Iterator[Finding]:
    """Yield a finding for each version that the manifests of its page's folder contradict."""
    for statement in statements:
        if statement.block.language not in ("", "text") or not may_have_mentions(statement.text):
            continue
        for mention in mentions(statement.text, declared.by_key):
            finding = _judge(statement, mention, declared, history)
            if finding:
                yield finding


def _judge(
    statement: StatementLine,
    mention: VersionMention,
    declared: DeclaredVersions,
    history: ManifestHistory,
) -> Finding | None:
    """Return the finding for a mention, or None if the line may well be right."""
    home = statement.page.home
    declarations = declared.governing(mention.key, home)
    agreeing = [found.path for found in declarations if agrees(mention, [found.requirement])]
    is_borne_out = agrees(mention, _requirements(declarations))
    if is_borne_out:
        # A package may lag behind the manifest at the top, which is the one that a page describes.
        if any(speaks_of(statement, posixpath.dirname(path)) for path in agreeing):
            return None
        declarations = [found for found in declarations if posixpath.dirname(found.path) == home]
    if not _is_contradicted(statement, mention, _requirements(declarations)):
        return None
    wanted = deciding(mention, _requirements(declarations))
    against = [found for found in declarations if found.requirement in wanted]
    breakage = _breakage(mention, against, declared, history)
    if breakage and history.was_written_by(breakage.commit, statement.page.file, mention.written):
        is_library = _is_library(_requirements(declarations))
        is_certain = is_library or wording.is_about_project(statement, mention)
    elif is_borne_out or mention.key not in WELL_KNOWN:
        return None
    elif declared.readers[against[0].path].is_fallback and not wording.is_listed(
        statement, mention
    ):
        # A sentence may well be about another machine than the container.
        is_certain = False
    else:
        is_certain = _is_plainly_wrong(statement, mention, _requirements(declarations))
    return _finding(statement, mention, against, breakage, is_certain=is_certain)


def _requirements(declarations: Sequence[Declaration]) -> list[Requirement]:
    return [declaration.requirement for declaration in declarations]


def _is_contradicted(
    statement: StatementLine, mention: VersionMention, requirements: Sequence[Requirement]
) -> bool:
    """Return whether a line gives a version as the project's own, and the manifests differ."""
    if not requirements or agrees(mention, requirements):
        return False
    if wording.is_other_version(statement):
        return False
    if wording.dates_a_feature(statement, mention, is_library=_is_library(requirements)):
        return False
    if any(agrees(other, requirements) for other in wording.listed_with(statement, mention)):
        return False
    return presence(statement, mention.written, is_file=False) != "unclaimed"


def _is_library(requirements: Sequence[Requirement]) -> bool:
    return any(requirement.role == "library" for requirement in requirements)


def _breakage(
    mention: VersionMention,
    declarations: Sequence[Declaration],
    declared: DeclaredVersions,
    history: ManifestHistory,
) -> Breakage | None:
    """Return the change that left the mentioned version behind."""

    def holds(manifests: Manifests, path: str) -> bool:
        requirements = declared.in_version(manifests, path, mention.key)
        known = [requirement for requirement in requirements if requirement.ranges]
        return bool(known) and agrees(mention, known)

    # A library's line has its name. A language's line is only sure to have the number.
    if _is_library(_requirements(declarations)):
        word = declarations[0].requirement.name
    elif mention.key in _RELEASED_BY_MAJOR:
        word = str(mention.version[0])
    else:
        word = ".".join(map(str, mention.version[:_MAJOR_AND_MINOR]))
    return history.breakage([found.path for found in declarations], holds, word)


def _is_plainly_wrong(
    statement: StatementLine, mention: VersionMention, requirements: Sequence[Requirement]
) -> bool:
    """Return whether a version is a mistake, although git never saw the line be true."""
    if statement.page.kind == "skill" or wording.is_other_product(statement, mention):
        return False
    supported = [found for found in requirements if found.role == "supported"]
    return not agrees(mention, supported) and wording.is_about_project(statement, mention)


def _new_number(mention: VersionMention, requirements: Sequence[Requirement]) -> str:
    """Return the version to write, as exact as the old one, if all manifests ask for the same."""
    ranges = [allowed for requirement in requirements for allowed in requirement.ranges]
    versions = {allowed.lowest[: len(mention.version)] for allowed in ranges}
    if len(versions) != 1:
        return ""
    return ".".join(map(str, versions.pop()))


def _finding(
    statement: StatementLine,
    mention: VersionMention,
    declarations: Sequence[Declaration],
    breakage: Breakage | None,
    *,
    is_certain: bool,
) -> Finding:
    """Return the finding for a mention that these declarations contradict."""
    path, requirement = declarations[0]
    claimed = presence(statement, mention.written, is_file=False)
    if claimed != "present" or wording.is_other_place(statement):
        is_certain = False
    # Patch releases come weekly, and change nothing that a reader would do.
    if requirement.ranges[0].lowest[:_MAJOR_AND_MINOR] == mention.version[:_MAJOR_AND_MINOR]:
        is_certain = False
    replacement = ""
    new_number = _new_number(mention, _requirements(declarations))
    if new_number and parse_version(new_number) != mention.version:
        start, _, end = mention.written.rpartition(mention.number)
        replacement = start + new_number + end
    # If the line was never true, its name may be as wrong as its number.
    can_swap = breakage is not None and not mention.is_span
    return stale_finding(
        "stale-version",
        statement,
        mention.written,
        f'"{_unmarked(mention.written)}" disagrees with {requirement.written} in {path}',
        is_certain=is_certain,
        commit=breakage.commit if breakage else None,
        replacement=replacement,
        shown_as=_unmarked(replacement),
        can_swap=can_swap and statement.text.count(mention.written) == 1,
    )


def _unmarked(written: str) -> str:
    return " ".join(re.sub(r"[*`|(:]", " ", written).split())
