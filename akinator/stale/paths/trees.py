"""The paths that a diagram of folders draws."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from akinator.stale.paths.mentions import PathMention, has_extension
from akinator.stale.statements import StatementLine

_BRANCH = re.compile(r"[├└]|[|+`\\]-- ")
_ENTRY = re.compile(
    r"(?P<lines>[\s│├└─┬|+`\\-]*(?:[📁📂📄] ?)?)(?P<name>[\w.@/*<{\[(…][^\s#]*)(?P<remark>.*)"
)
_REMARK = re.compile(r"\s*$|\s+(?:#|//|<?-|[←→—\u2013(]|\s)")
_FEWEST_ENTRIES = 3


class _Entry(NamedTuple):
    column: int
    path: str


def tree_mentions(statements: Sequence[StatementLine]) -> list[PathMention]:
    """Return each entry of a fenced block with its path from the top, if the block is a tree."""
    if not _is_tree(statements):
        return []
    mentions = []
    above: list[_Entry] = []
    for statement in statements:
        entry = _ENTRY.fullmatch(statement.text)
        if entry is None:
            continue
        name = entry["name"].rstrip(",:")
        # A remark may run on over the next lines.
        is_marked = _BRANCH.search(entry["lines"]) or name.endswith("/") or has_extension(name)
        if above and not is_marked:
            continue
        column = len(entry["lines"])
        above = [folder for folder in above if folder.column < column]
        path = name
        if above:
            path = f"{above[-1].path.rstrip('/')}/{name.lstrip('/')}"
        above.append(_Entry(column, path))
        if _REMARK.match(entry["remark"]):
            mentions.append(PathMention(statement, "tree", name, path))
    return mentions


def _is_tree(statements: Sequence[StatementLine]) -> bool:
    """Return whether lines have branches, or else are indented names under folders."""
    if not statements[0].block.is_fence or len(statements) < _FEWEST_ENTRIES:
        return False
    if any(_BRANCH.search(statement.text) for statement in statements):
        return True
    first = _ENTRY.fullmatch(statements[0].text)
    return bool(first and first["name"].endswith("/") and _REMARK.match(first["remark"]))
