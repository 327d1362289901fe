"""Where names were defined in old versions of the code.

Searching all history for a name reads every version of every file, which takes minutes in a large
repository. So only two kinds of version are read: the code as it was when a line was written, and
what the latest commits replaced.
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
_BLAMED_COMMIT = re.compile(r"^(?!0+ )([0-9a-f]{40,}) \d+ \d+ \d+$", re.MULTILINE)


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

    def writing_commits(file: str) -> list[str]:
        ranges = [f"-L{line},{line}" for line in sorted(lines_by_file[file])]
        blamed = history.ask("blame", "--incremental", "--ignore-revs-file=", *ranges, "--", file)
        return sorted(_BLAMED_COMMIT.findall(blamed))

    # The time is git's, so its processes run side by side.
    with ThreadPoolExecutor() as pool:
        log = ("log", f"-{_LATEST_COMMITS}", "--no-show-signature", "--format=", *_RAW)
        latest = pool.submit(history.ask, *log)
        commits = [commit for found in pool.map(writing_commits, lines_by_file) for commit in found]
        head = history.ask("rev-parse", "HEAD").strip()
        # Git takes the second commit on a line for the parent of the first.
        pairs = "".join(f"{head} {commit}\n" for commit in dict.fromkeys(commits))
        older = history.ask("diff-tree", "--stdin", "-r", *_RAW, stdin=pairs)
    listings = [latest.result(), older]
    if history.pending:
        listings.insert(0, history.ask("diff-index", *_RAW, "HEAD", "--"))
    return list(dict.fromkeys(version for raw in listings for version in _code_versions(raw)))


def _code_versions(raw: str) -> Iterator[_Version]:
    """Yield the old side of each code file that git lists as changed."""
    for changed in _CHANGED_FILE.finditer(raw):
        if code.is_code(changed["path"]):
            yield _Version(changed["blob"], changed["path"])
