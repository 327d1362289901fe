"""A repository's manifests at one moment, each read and parsed at most once."""

import json
import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from akinator.formats.markdown.frontmatter import unix
from akinator.model.paths import self_and_folders
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine

Table = dict[str, Any]


def table(value: object, *keys: str) -> Table:
    """Return the table at a path of keys, or an empty one if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    if not isinstance(value, dict):
        return {}
    return {str(key): item for key, item in value.items()}


def strings(value: object) -> list[str]:
    """Return the strings of a field that holds one string or a list of them."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]


def joined(folder: str, path: str) -> str:
    """Return a path as seen from a folder, where the top of the repository is ""."""
    whole = posixpath.normpath(posixpath.join(folder, path))
    return "" if whole == "." else whole


def speaks_of(statement: StatementLine, folder: str) -> bool:
    """Return whether the text around a line, or its page's name or scope, names a folder."""
    block = statement.block
    page = statement.page
    around = " ".join([page.file, *page.scope, *block.headings, block.lead_in, *block.lines])
    word = re.escape(posixpath.basename(folder))
    return bool(folder) and re.search(rf"\b{word}\b", around, re.IGNORECASE) is not None


def _parse_toml(text: str) -> object:
    import tomllib

    return tomllib.loads(text)


def _parse_yaml(text: str) -> object:
    import yaml

    try:
        # This loader keeps every value as text, so that 3.10 does not become 3.1.
        return yaml.load(text, Loader=yaml.CBaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(error) from error


class Manifests:
    """A repository's files as tables. One that cannot be parsed is None, like one not there.

    :param earlier: Texts that stand in for today's, to see what a change made of a manifest.
    """

    def __init__(self, repository: Repository, earlier: Mapping[str, str] | None = None) -> None:
        self.repository = repository
        self._earlier = earlier or {}
        self._texts = dict(self._earlier)
        self._tables: dict[str, Table | None] = {}

    def named(self, *names: str) -> list[str]:
        """Return the files that have one of these names.

        `*.x` stands for any file that ends in `.x`, and `folder/` for any in that folder.
        """
        found = [path for name in names for path in self.repository.named(name)]
        endings = tuple(name.removeprefix("*") for name in names if name.startswith("*"))
        if endings:
            found += [path for path in self.repository.files if path.endswith(endings)]
        folders = tuple(name for name in names if name.endswith("/"))
        if folders:
            found += [path for path in self.repository.files if path.startswith(folders)]
        return [path for path in found if "node_modules/" not in path]

    def inside(self, folder: str, names: Collection[str]) -> str | None:
        """Return the first of these files that a folder holds."""
        paths = (joined(folder, name) for name in names)
        return next(filter(self.repository.has, paths), None)

    def nearest(self, folder: str, names: Collection[str]) -> str | None:
        """Return the closest of these files in a folder or above it."""
        for above in self_and_folders(folder):
            found = self.inside(above, names)
            if found is not None:
                return found
        return None

    def text(self, path: str) -> str:
        """Return a file's text with Unix line ends, which is empty if git sees no such file."""
        if path not in self._texts:
            self._texts[path] = self.repository.read(path) if self.repository.has(path) else ""
        return unix(self._texts[path])

    def json(self, path: str) -> Table | None:
        """Return the object in a JSON file."""
        return self._table(path, json.loads)

    def toml(self, path: str) -> Table | None:
        """Return the table in a TOML file."""
        return self._table(path, _parse_toml)

    def yaml(self, path: str) -> Table | None:
        """Return the mapping in a YAML file."""
        return self._table(path, _parse_yaml)

    def _table(self, path: str, parse: Callable[[str], object]) -> Table | None:
        if path not in self._tables:
            try:
                parsed = parse(self.text(path))
            except (ValueError, RecursionError) as error:
                parsed = None
                if path not in self._earlier and self.text(path).strip():
                    self.repository.unparsed[path] = error
            self._tables[path] = table(parsed) if isinstance(parsed, dict) else None
        return self._tables[path]
