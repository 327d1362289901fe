"""Where names were defined in old versions of the code.

Searching all history for a name reads every version of every file, which takes minutes in a large
repository. So only three kinds of version are read: the code as it was when a line was written,
what the latest commits replaced, and removed files that were called after a name.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise
from typing import NamedTuple

from akinator.stale.history import GitHistory
from akinator.stale.statements import InstructionPage
from akinator.stale.symbols import code
from akinator.stale.symbols.names import Named
from akinator.stale.symbols.search import NameSearch

_LATEST_COMMITS = 30
_BLOBS_AT_ONCE = 2000
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--diff-filter=DMT")
_CHANGED_FILE = re.compile(r":\d+ \d+ (?P<blob>\w+) \w+ \w\0(?P<path>[^\0]*)\0")


class _Version(NamedTuple):
    blob: str
    path: str


class _Search:
    """Reads old versions of files, each once, for the definitions that are still wanted."""

    def __init__(self, history: GitHistory, missing: Sequence[Named]) -> None:
        self.homes: dict[str, str] = {}
        self._history = history
        self._search = NameSearch({named.identifier.encode() for named in missing}, code.defines)
        self._seen: set[_Version] = set()

    def unfound(self, missing: Sequence[Named]) -> list[Named]:
        """Return the mentions of the names that have no home yet."""
        return [named for named in missing if named.identifier not in self.homes]

    def read(self, versions: Iterable[_Version]) -> None:
        """Read versions until every name has a home."""
        unseen = (version for version in versions if version not in self._seen)
        while self._search.wanted and (batch := list(islice(unseen, _BLOBS_AT_ONCE))):
            self._seen.update(batch)
            contents = self._history.blobs([version.blob for version in batch])
            for version, content in zip(batch, contents, strict=True):
                for name in self._search.take(content):
                    self.homes[name.decode()] = version.path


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
        names = {named.identifier for named in unfound}.intersection(search.homes)
        return {name: os.fsencode(search.homes[name]) for name in names}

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
    for page, commits in commits_by_page.items():
        if page.home:
            search.read(_versions_at(history, commits, page.home))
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

    def blame(page: InstructionPage) -> list[str]:
        writings = history.blame(page.file, lines_by_page[page])
        return [writing.commit_id for writing in writings]

    # The time is git's, so its processes run side by side.
    with ThreadPoolExecutor() as pool:
        return dict(zip(lines_by_page, pool.map(blame, lines_by_page), strict=True))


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
