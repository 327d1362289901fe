"""Compare the identifiers that statements name with the code."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from akinator.model.findings import Commit, Finding
from akinator.stale.earlier_pages import EarlierPages
from akinator.stale.hindsight import is_other_language, speaks_of_change
from akinator.stale.history import side_by_side
from akinator.stale.presence import Presence, presence
from akinator.stale.report import stale_finding
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine
from akinator.stale.symbols.names import Named, named_in
from akinator.stale.symbols.usage import IN_CODE, OUTSIDE_CODE, Usage


def find_symbols(statements: Sequence[StatementLine], repository: Repository) -> Iterator[Finding]:
    """Yield a finding for each mention of something which the code has lost."""
    named = [each for statement in statements for each in named_in(statement)]
    homes = {each.statement.page.home for each in named}
    usage = Usage(repository, IN_CODE)
    unused = usage.unused({each.identifier for each in named}, homes)
    missing = [each for each in named if each.identifier in unused]
    # History is dear, so it is not searched for a name that is only ever an example.
    claimed = _claimed(missing)
    wanted = [
        each for each in missing if each.identifier in claimed and _presence(each) != "unclaimed"
    ]
    if wanted:
        yield from _once_defined(repository, usage, wanted)
    usage.save()


def _claimed(missing: list[Named]) -> set[str]:
    """Return the identifiers that some line gives as there today."""
    claimed: set[str] = set()
    for named in missing:
        # No line of a page for others does, and such pages can be nearly all.
        if named.identifier in claimed or named.statement.page.is_for_others:
            continue
        if _presence(named) == "present":
            claimed.add(named.identifier)
    return claimed


def _presence(named: Named) -> Presence:
    # In `retry(...)` or `List<Job>`, the dots and brackets would pass for a placeholder.
    return presence(named.statement, named.identifier, is_file=False)


def _once_defined(repository: Repository, usage: Usage, missing: list[Named]) -> Iterator[Finding]:
    """Yield a finding for each of these that the code once defined."""
    # Many runs have no name to look up, and need neither threads nor difflib.
    from akinator.stale.symbols.former import former_homes
    from akinator.stale.symbols.removals import departure

    history = repository.history
    homes = former_homes(history, missing)
    # A file that is generated now, or kept in a submodule, may define the name still.
    unseen = repository.ignored(homes.values())
    unseen.update(filter(repository.is_elsewhere, homes.values()))
    lost = [name for name, path in homes.items() if path not in unseen]
    traced = side_by_side(lambda name: departure(history, name, homes[name]), lost)
    departures = dict(zip(lost, traced, strict=True))
    # What took a name's place may have gone since.
    successors = {gone.successor for gone in departures.values() if gone.successor}
    near = [posixpath.dirname(posixpath.dirname(gone.path)) for gone in departures.values()]
    successors -= usage.unused(successors, near)
    elsewhere = _outside_code(repository, set(departures))
    earlier_pages = EarlierPages(history)
    # Of `Jobs.run_all`, the class is reported and its method is not.
    reported = set()
    for named in missing:
        statement, written, identifier = named
        place = (statement.page.file, statement.line, written)
        if identifier not in departures or place in reported:
            continue
        reported.add(place)
        gone = departures[identifier]
        is_certain = (
            _presence(named) == "present"
            and identifier not in elsewhere
            and not _may_be_told_as_history(statement, gone.commit, earlier_pages)
        )
        replacement = ""
        if gone.successor in successors:
            replacement = re.sub(rf"\b{identifier}\b", gone.successor, written)
        yield stale_finding(
            "stale-symbol",
            statement,
            written,
            f"`{identifier}` is gone from {gone.path} and the rest of the code",
            is_certain=is_certain,
            commit=gone.commit,
            replacement=replacement,
            can_swap=True,
        )


def _may_be_told_as_history(
    statement: StatementLine, removal: Commit | None, earlier_pages: EarlierPages
) -> bool:
    """Return whether a line was written after the removal, and may be speaking of it."""
    if not is_other_language([statement]) and not speaks_of_change(statement):
        return False
    if removal is None:
        return True
    return statement.text.strip() not in earlier_pages.text_before(removal, statement.page.file)


def _outside_code(repository: Repository, identifiers: set[str]) -> set[str]:
    """Return the identifiers that a setting, a schema or a template still has."""
    usage = Usage(repository, OUTSIDE_CODE)
    unused = usage.unused(identifiers, near=())
    usage.save()
    return identifiers - unused
