"""The paths that a diagram of folders draws."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from akinator.stale.paths.mentions import PathMention, has_extension
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine

_BRANCH = re.compile(r"[├└]|[|+`\\]-- ")
_ENTRY = re.compile(
    # `+` and `-` draw branches, but also begin names such as `+page.svelte` and `-components`.
    r"(?P<lines>(?:[\s│├└─┬|`\\]|\+(?!\w)|(?<![─-] )-)*(?:[📁📂📄] ?)?)"
    r"(?P<name>(?:[\w.@/*<{\[(…]|[+-]\w)[^\s#]*)(?P<remark>.*)"
)
_REMARK = re.compile(r"\s*$|\s+(?:#|//|<?-|[←→—\u2013(]|\s)")
_FEWEST_ENTRIES = 3
# One name, such as `README.md`, is in the root by chance.
_FEWEST_IN_ROOT = 2


class _Entry(NamedTuple):
    column: int
    path: str


def tree_mentions(statements: Sequence[StatementLine], repository: Repository) -> list[PathMention]:
    """Return each entry of a fenced block with its path from the top, if the block is a tree."""
    if not _is_tree(statements):
        return []
    mentions = []
    above: list[_Entry] = []
    remark_column = 0
    for statement in statements:
        entry = _ENTRY.fullmatch(statement.text)
        if entry is None:
            continue
        name = entry["name"].rstrip(",:")
        # A remark may run on over the next lines.
        if above and _continues_a_remark(entry, remark_column):
            continue
        column = len(entry["lines"])
        remark_column = _remark_column(entry)
        if name.count("(") > name.count(")"):
            # A label such as "(from phase 3)" is no folder, so what hangs from it has no place.
            name = "..."
        above = [folder for folder in above if folder.column < column]
        path = name
        if above:
            path = f"{above[-1].path.rstrip('/')}/{name.lstrip('/')}"
        above.append(_Entry(column, path))
        if _REMARK.match(entry["remark"]):
            mentions.append(PathMention(statement, "tree", name, path))
    if not mentions or not _top_is_the_root(mentions, repository):
        return mentions
    top = mentions[0].path.rstrip("/")
    return [each._replace(path=each.path.removeprefix(f"{top}/")) for each in mentions[1:]]


def _continues_a_remark(entry: re.Match[str], remark_column: int) -> bool:
    """Return whether a line goes on with the remark above it, which began at this column."""
    if _BRANCH.search(entry["lines"]):
        return False
    if remark_column and entry.start("name") >= remark_column:
        return True
    name = entry["name"].rstrip(",:")
    return not name.endswith("/") and not has_extension(name)


def _remark_column(entry: re.Match[str]) -> int:
    """Return where the remark beside a branch begins, or 0 if there is none."""
    remark = entry["remark"].lstrip()
    # Without branches, a deeper line is an entry in this folder, however far it is indented.
    if not remark or not _BRANCH.search(entry["lines"]):
        return 0
    return len(entry.string) - len(remark)


def _top_is_the_root(mentions: Sequence[PathMention], repository: Repository) -> bool:
    """Return whether a tree's top names the project, even if a folder in it has that name too."""
    top = mentions[0].path.rstrip("/")
    entries = [posixpath.split(each.path.rstrip("/")) for each in mentions]
    children = [name for folder, name in entries if folder == top]

    def count_in(folder: str) -> int:
        return sum(repository.has(posixpath.join(folder, name)) for name in children)

    in_root = max(count_in(""), count_in(mentions[0].statement.page.home))
    if in_root < _FEWEST_IN_ROOT or in_root <= len(children) / 2:
        return False
    namesakes = [folder for folder in repository.folders if posixpath.basename(folder) == top]
    return all(in_root > count_in(folder) for folder in namesakes)


def _is_tree(statements: Sequence[StatementLine]) -> bool:
    """Return whether lines have branches, or else are indented names under folders."""
    if not statements[0].block.is_fence or len(statements) < _FEWEST_ENTRIES:
        return False
    # A tree has no right-hand corners. A diagram of boxes does, and its labels are no paths.
    if any("┘" in statement.text for statement in statements):
        return False
    if any(_BRANCH.search(statement.text) for statement in statements):
        return True
    first = _ENTRY.fullmatch(statements[0].text)
    return bool(first and first["name"].endswith("/") and _REMARK.match(first["remark"]))
