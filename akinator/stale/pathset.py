"""Paths that can be looked up by how they end, as people shorten them."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Iterable


class PathSet:
    """Files and folders, which keep the order in which they were given."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = dict.fromkeys(paths)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_glob: dict[str, list[str]] = {}
        for path in self._paths:
            self._by_stem[_stem(path)].append(path)

    def __contains__(self, path: str) -> bool:
        return path in self._paths

    def ending_in(self, tail: str) -> list[str]:
        """Return the paths that end in these whole names, of which the last may be a glob."""
        if "*" in tail:
            if tail not in self._by_glob:
                self._by_glob[tail] = self._matching(tail)
            return self._by_glob[tail]
        return [path for path in self.namesakes(tail) if f"/{path}".endswith(f"/{tail}")]

    def _matching(self, glob: str) -> list[str]:
        """Return the paths that end as a glob does. Its longest plain part rules most out."""
        glob = glob.replace("**/", "*")
        plain = max(re.split(r"[*?]", glob), key=len)
        candidates = [f"/{path}" for path in self._paths if plain in path]
        if not candidates:
            return []
        return [path[1:] for path in fnmatch.filter(candidates, "*/" + glob.replace("[", "[[]"))]

    def modules(self, tail: str) -> list[str]:
        """Return the files that an import of this path could mean, whatever their extension."""
        return [path for path in self.namesakes(tail) if f"/{tail}." in f"/{path}"]

    def in_other_case(self, tail: str) -> list[str]:
        """Return the paths that end so if letter case is disregarded."""
        lowered = f"/{tail.lower()}"
        return [path for path in self.namesakes(tail) if f"/{path.lower()}".endswith(lowered)]

    def namesakes(self, path: str) -> list[str]:
        """Return the paths whose last name is this one's, but for extensions and letter case."""
        return self._by_stem.get(_stem(path), [])


def _stem(path: str) -> str:
    return path.rpartition("/")[2].lstrip(".").partition(".")[0].lower()
