"""Following `@path` from the rule files that a tool loads, as far as that tool would."""

import sqlite3
from collections import deque
from collections.abc import Collection
from copy import copy
from typing import NamedTuple

import msgspec

from akinator.model.documents import Rule
from akinator.sources.imported import HOPS, PROSE_SUFFIXES, ImportedFiles
from akinator.sources.registry import source_of
from akinator.store.listing import Lister
from akinator.store.scanning import Listing, Stamp

_IMPORTS = """
    SELECT path, data, json_group_array(json_array(value, name)) FROM doc_keys
    JOIN docs USING (file) JOIN files ON n = file
    WHERE name IN ('import', 'doubtful-import') GROUP BY path"""
# In place of a tool's name, past an import that the tool may not recognise.
_NO_TOOL = ""
_REFERRING_SOURCES = ("cursor", "kiro")

_decode_rule = msgspec.msgpack.Decoder(Rule).decode


class _Target(NamedTuple):
    """The path that an import names, and the name of its key in the index."""

    path: str
    key: str


class _Chain(NamedTuple):
    """A file that one tool has loaded, for the scope of the rule file at which the chain began."""

    file: str
    tool: str
    scope: tuple[str, ...]
    hops_left: int


class Imports:
    """Where the imports that the index knows of lead.

    `listing` has the files that no other area lists. `skipped` says why a file was not read.
    """

    def __init__(self, db: sqlite3.Connection, lister: Lister, listed: Listing) -> None:
        self.listing: Listing = {}
        self.skipped: dict[str, str] = {}
        self._lister = lister
        self._listed = listed
        # For each imported file and each tool, the scopes of the rule files that lead to it.
        self._scopes: dict[str, dict[str, set[tuple[str, ...]]]] = {}
        self._found: dict[str, str | None] = {}
        self._targets: dict[str, list[_Target]] = {}
        self._starts: list[_Chain] = []
        for path, data, targets in db.execute(_IMPORTS):
            self._targets[path] = msgspec.json.decode(targets, type=list[_Target])
            rule = _decode_rule(data)
            for tool in source_of(rule).loaded_by(rule.file):
                if tool in HOPS:
                    self._starts.append(_Chain(path, tool, rule.scope, HOPS[tool]))
            # These tools attach the file that a rule refers to, but not what that one refers to.
            if rule.source in _REFERRING_SOURCES and not rule.on_request:
                self._starts.append(_Chain(path, _NO_TOOL, rule.scope, hops_left=1))
        self._follow()

    @property
    def targets(self) -> list[str]:
        """The paths in the root that imports name, whether or not a file is there."""
        return [target for target in self._found if target not in self.skipped]

    def without(self, files: Collection[str]) -> "Imports":
        """Return the imports as they are in a clone that lacks these files."""
        fewer = copy(self)
        fewer._targets = {file: paths for file, paths in self._targets.items() if file not in files}
        fewer._scopes = {}
        fewer._follow()
        return fewer

    def applied_to(self, rule: Rule) -> Rule:
        """Return a rule with the scope that imports give it, and the tools that they give it to."""
        by_tool = self._scopes.get(rule.file, {})
        if not by_tool and not rule.also_loaded_by:
            return rule
        scope = rule.scope
        if by_tool and rule.source == ImportedFiles.name:
            scope = _union(set().union(*by_tool.values()))
        tools = {tool for tool, scopes in by_tool.items() if _union(scopes) in ((), scope)}
        tools.discard(_NO_TOOL)
        return msgspec.structs.replace(rule, scope=scope, also_loaded_by=tuple(sorted(tools)))

    def _follow(self) -> None:
        # Breadth first, so that a file is reached by its shortest chain, and a cycle ends there.
        pending = deque(self._starts)
        too_deep = []
        while pending:
            chain = pending.popleft()
            for target, key in self._targets.get(chain.file, ()):
                if not chain.hops_left:
                    too_deep.append(target)
                    continue
                file = self._find(target)
                if file is None:
                    continue
                tool = chain.tool if key == "import" else _NO_TOOL
                scopes = self._scopes.setdefault(file, {}).setdefault(tool, set())
                if chain.scope not in scopes:
                    scopes.add(chain.scope)
                    pending.append(_Chain(file, tool, chain.scope, chain.hops_left - 1))
        for target in too_deep:
            if target not in self._found and target not in self._listed:
                self.skipped[target] = "imported through more files than its tool follows"

    def _find(self, target: str) -> str | None:
        """Return the name under which an imported file is read, listing it if need be."""
        if target not in self._found:
            self._found[target] = target if target in self._listed else self._add(target)
        return self._found[target]

    def _add(self, target: str) -> str | None:
        if target.startswith(("/", "~", "../")):
            self.skipped[target] = "imported from outside the root"
            return None
        found = self._lister.imported(target)
        if found is None:
            return None
        real, stamp = found
        if stamp.kind != ImportedFiles.name:
            self.skipped[target] = "imported from outside the root"
            return None
        if not real.lower().endswith(PROSE_SUFFIXES):
            return None
        # A link may have given the same file a name in a tool's folder.
        for path, other in self._listed.items():
            if path == real or _is_same_file(stamp, other):
                return path
        if not self._lister.may_import(real):
            return None
        self.listing[real] = stamp
        return real


def _is_same_file(one: Stamp, other: Stamp) -> bool:
    return one.inode == other.inode and (one.size, one.changed) == (other.size, other.changed)


def _union(scopes: set[tuple[str, ...]]) -> tuple[str, ...]:
    """Return the globs of all these scopes. No globs at all mean everywhere."""
    if () in scopes:
        return ()
    return tuple(dict.fromkeys(glob for scope in sorted(scopes) for glob in scope))
