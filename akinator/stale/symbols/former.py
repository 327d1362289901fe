"""Where names were defined in old versions of the code.

Searching all history for a name reads every version of every file, which takes minutes in a large
repository. So only three kinds of version are read: the code as it was when a line was written,
what the latest commits replaced, and removed files that were called after a name.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from akinator.stale.blame import blame
from akinator.stale.history import GitHistory, side_by_side
from akinator.stale.statements import InstructionPage
from akinator.stale.symbols import code
from akinator.stale.symbols.names import Named
from akinator.stale.symbols.search import NameSearch

_LATEST_COMMITS = 30
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--diff-filter=DMT")
_CHANGED_FILE = re.compile(r":\d+ \d+ (?P<blob>\w+) \w+ \w\0(?P<path>[^\0]*)\0")


class _Version(NamedTuple):
    blob: str
    path: str


class _Search:
    """Reads old versions of files, each once, for the definitions that are still wanted."""

    def __init__(self, history: GitHistory, missing: Sequence[Named]) -> None:
        self._history = history
        self._search = NameSearch({named.identifier.encode() for named in missing}, code.defines)
        self._seen: set[_Version] = set()

    @property
    def homes(self) -> dict[str, str]:
        """The file that defined each name which has been found."""
        return {name.decode(): path for name, path in self._search.found_in.items()}

    def unfound(self, missing: Sequence[Named]) -> list[Named]:
        """Return the mentions of the names that have no home yet."""
        return [named for named in missing if named.identifier.encode() in self._search.wanted]

    def read(self, versions: Iterable[_Version]) -> None:
        """Read versions until every name has a home."""
        if not self._search.wanted:
            return
        unseen = [version for version in dict.fromkeys(versions) if version not in self._seen]
        self._seen.update(unseen)
        contents = self._history.blobs([version.blob for version in unseen])
        self._search.read([version.path for version in unseen], contents)


def former_homes(history: GitHistory, missing: Sequence[Named]) -> dict[str, str]:
    """Return, for each identifier that the code once defined, the file that did.

    The cheap places come first. Among 200,000 files, a guide's own folder takes a hundredth of the
    time of all the code.
    """
    search = _Search(history, missing)
    search.read(_lately_replaced(history))
    search.read(_removed_namesakes(history, missing))
    unfound = search.unfound(missing)
    if not unfound:
        return search.homes
    commits_by_page = _commits_that_wrote(history, unfound)

    def read_code_as_it_was() -> dict[str, bytes]:
        _read_code_at(history, search, unfound, commits_by_page)
        names = {named.identifier for named in unfound}
        return {name: os.fsencode(path) for name, path in search.homes.items() if name in names}

    # Old code stays as it was, so this holds until a page has other lines or other missing names.
    places = [(named.statement.page.file, named.identifier) for named in unfound]
    key = ascii((places, list(commits_by_page.values())))
    older = history.derive_once("stale-homes", key, dict[str, bytes], read_code_as_it_was)
    return search.homes | {name: os.fsdecode(path) for name, path in older.items()}


def _read_code_at(
    history: GitHistory,
    search: _Search,
    missing: Sequence[Named],
    commits_by_page: dict[InstructionPage, list[str]],
) -> None:
    """Read the code as it was at each page's commits: its own folder first, and then the rest."""

    def versions_in_home(page: InstructionPage) -> list[_Version]:
        return list(_versions_at(history, commits_by_page[page], page.home))

    in_folders = [page for page in commits_by_page if page.home]
    search.read(chain.from_iterable(side_by_side(versions_in_home, in_folders)))
    pages = dict.fromkeys(named.statement.page for named in search.unfound(missing))
    commits = [commit for page in pages for commit in commits_by_page[page]]
    search.read(_versions_at(history, commits, "."))


def _lately_replaced(history: GitHistory) -> Iterator[_Version]:
    """Yield the versions that the work tree and the latest commits replaced."""
    for file in history.pending:
        if file.old_blob and code.is_code(file.path):
            yield _Version(file.old_blob, file.path)
    log = ("log", f"-{_LATEST_COMMITS}", "--no-show-signature", "--format=", *_RAW)
    yield from _code_versions(history.ask(*log))


def _commits_that_wrote(
    history: GitHistory, missing: Sequence[Named]
) -> dict[InstructionPage, list[str]]:
    """Return, for each page, the commits that wrote its lines with these names."""
    lines_by_page = defaultdict(set)
    for named in missing:
        lines_by_page[named.statement.page].add(named.statement.line)

    def commits_of(page: InstructionPage) -> list[str]:
        writings = blame(history, page.file, lines_by_page[page])
        return sorted({writing.commit_id for writing in writings})

    return dict(zip(lines_by_page, side_by_side(commits_of, lines_by_page), strict=True))


def _versions_at(history: GitHistory, commits: list[str], folder: str) -> Iterator[_Version]:
    """Yield the versions that a folder's code had at these commits, where it differs today."""
    if not commits:
        return
    asked = "".join(f"{commit}\n" for commit in commits)
    latest_first = history.ask("rev-list", "--no-walk", "--stdin", stdin=asked).split()
    head = history.position.head
    # Each is compared with the next, since comparing all with `HEAD` lists most files many times.
    # Git takes the second commit on a line for the parent of the first.
    pairs = "".join(f"{later} {earlier}\n" for later, earlier in pairwise([head, *latest_first]))
    compare = ("diff-tree", "--stdin", "-r", *_RAW, "--", f":(literal){folder}")
    yield from _code_versions(history.ask(*compare, stdin=pairs))


def _removed_namesakes(history: GitHistory, missing: Sequence[Named]) -> Iterator[_Version]:
    """Yield the removed files that were called after these names, however long ago they went."""
    stems = {code.stem(named.identifier) for named in missing}
    for path, removal in history.removed.items():
        if code.stem(path) in stems and code.is_code(path):
            yield _Version(removal.blob, path)


def _code_versions(raw: str) -> Iterator[_Version]:
    """Yield the old side of each code file that git lists as changed."""
    for changed in _CHANGED_FILE.finditer(raw):
        if code.is_code(changed["path"]):
            yield _Version(changed["blob"], changed["path"])
