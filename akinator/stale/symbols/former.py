"""Where names were defined in old versions of the code.

Searching all history for a name reads every version of every file, which takes minutes in a large
repository. So only three kinds of version are read: the code as it was when a line was written,
what the latest commits replaced, and removed files that were called after a name.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from akinator.stale.history import GitHistory
from akinator.stale.symbols import code
from akinator.stale.symbols.names import Named

_LATEST_COMMITS = 30
_BLOBS_AT_ONCE = 2000
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--diff-filter=DMT")
_CHANGED_FILE = re.compile(r":\d+ \d+ (?P<blob>\w+) \w+ \w\0(?P<path>[^\0]*)\0")


class _Version(NamedTuple):
    blob: str
    path: str


def former_homes(history: GitHistory, missing: Sequence[Named]) -> dict[str, str]:
    """Return, for each identifier that the code once defined, the file that did."""
    wanted = {named.identifier.encode() for named in missing}
    homes = {}
    old_versions = _old_versions(history, missing)
    for start in range(0, len(old_versions), _BLOBS_AT_ONCE):
        versions = old_versions[start : start + _BLOBS_AT_ONCE]
        contents = history.contents([version.blob for version in versions])
        for version, text in zip(versions, contents, strict=True):
            content = text.encode()
            for name in code.names_in(content, wanted):
                if code.defines(content, name):
                    homes[name.decode()] = version.path
                    wanted.remove(name)
        if not wanted:
            break
    return homes


def _old_versions(history: GitHistory, missing: Sequence[Named]) -> list[_Version]:
    """Return the versions of code files that are worth reading, each once."""
    lines_by_file = defaultdict(set)
    for named in missing:
        lines_by_file[named.statement.page.file].add(named.statement.line)

    # The time is git's, so its processes run side by side.
    with ThreadPoolExecutor() as pool:
        log = ("log", f"-{_LATEST_COMMITS}", "--no-show-signature", "--format=", *_RAW)
        latest = pool.submit(history.ask, *log)
        blamed = pool.map(history.blame, lines_by_file.keys(), lines_by_file.values())
        commits = [writing.commit_id for writings in blamed for writing in writings]
        head = history.ask("rev-parse", "HEAD").strip()
        # Git takes the second commit on a line for the parent of the first.
        pairs = "".join(f"{head} {commit}\n" for commit in dict.fromkeys(commits))
        older = history.ask("diff-tree", "--stdin", "-r", *_RAW, stdin=pairs)
    listings = [latest.result(), older]
    if history.pending:
        listings.insert(0, history.ask("diff-index", *_RAW, "HEAD", "--"))
    versions = [version for raw in listings for version in _code_versions(raw)]
    return list(dict.fromkeys([*versions, *_removed_namesakes(history, missing)]))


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
