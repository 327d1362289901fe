"""What became of a path that a statement names."""

import posixpath
import re
from functools import cached_property
from typing import Literal, NamedTuple

from akinator.formats.scope import globs
from akinator.model.errors import Refusal
from akinator.stale.history import Removal
from akinator.stale.paths.mentions import PathMention, has_extension, is_pointed_to, leaves_the_root
from akinator.stale.pathset import PathSet
from akinator.stale.presence import is_placeholder
from akinator.stale.repository import Repository, is_borrowed

# `removed` was there once. `respelled` is there in other letter case. `unknown` never was there,
# though a folder on the way to it is. `foreign` shares nothing with the repository.
Fate = Literal["there", "removed", "respelled", "unknown", "foreign"]

# No reader makes these: they are there to be copied.
SETTINGS_SAMPLES = (".env.example", ".env.sample")

# What stands for a root: dots, a slash, or an alias such as `@/`.
_START = re.compile(r"^(?:(?:\.\.?|@|)/|@)+")
# `src/*.{js,ts}` and `index.{js,ts}` are true of any one file, unlike `src/{app,jobs}`.
_KINDS_OF_FILE = re.compile(r"[^{]*(?:\*[^/{]*|\.)\{[^/]*")
_ROUTE_PARAMETER = re.compile(r"\[[^\]]*\]")


class Trace(NamedTuple):
    """The fate of `tail`, which is the part of a mention that could be looked up.

    `path` is the whole path: where it is, where it was, or where it would be. A path that was
    removed may have a `double`: one that is there, and that the same words name from a package.
    """

    fate: Fate
    tail: str
    path: str
    double: str = ""


class PathLookup:
    """Looks for a path from wherever its writer may have stood."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.present = repository.paths

    @cached_property
    def removals(self) -> dict[str, Removal]:
        """The last removal of each file and folder that is not there today."""
        removals: dict[str, Removal] = {}
        for file, removal in self._repository.history.removed.items():
            path = file
            while path and path not in removals and path not in self.present:
                removals[path] = removal
                path = path.rpartition("/")[0]
        return removals

    @cached_property
    def _former(self) -> PathSet:
        # A vendored copy of a library has gone, but the library's name is as good as ever.
        return PathSet(path for path in self.removals if not is_borrowed(path))

    def traces(self, mention: PathMention) -> list[Trace]:
        """Return the fate of each path that a mention stands for, as braces give several."""
        try:
            paths = globs.expand(mention.path) if "," in mention.path else [mention.path]
        except Refusal:
            return []
        literal = [self._literal_part(path) for path in paths]
        traces = [self._trace(mention, path) for path in literal if _tail(path)]
        matching = [trace for trace in traces if trace.fate == "there"]
        if matching and _KINDS_OF_FILE.fullmatch(mention.path):
            return matching
        return traces

    def _literal_part(self, path: str) -> str:
        """Return a path up to its first placeholder."""
        names = path.split("/")
        for count, name in enumerate(names):
            # Some frameworks do name a folder `[id]`.
            is_variable = _ROUTE_PARAMETER.search(name) and not self.present.ending_in(name)
            if is_variable or (is_placeholder(name) and not self.present.ending_in(name)):
                return "/".join(names[:count])
        return path

    def _trace(self, mention: PathMention, path: str) -> Trace:
        tail = _tail(path)
        places = places_of(mention, path)
        for place in places:
            if place in self.present or self._repository.is_elsewhere(place):
                return Trace("there", tail, place)
        # A program follows a link or an import, and does not search for what was meant.
        is_exact = mention.form in ("link", "import")
        nearby = self._nearby(tail, is_folder=path.endswith("/"))
        double = ""
        if nearby and not is_exact:
            double = nearby[0]
        for place in places:
            if place in self.removals:
                return Trace("removed", tail, place, double)
        if double:
            return Trace("there", tail, double)
        for place in self.present.in_other_case(tail):
            if place.lower() in map(str.lower, places):
                return Trace("respelled", tail, place)
        if is_exact and places:
            return Trace("unknown", tail, places[0])
        if is_exact or leaves_the_root(mention):
            return Trace("foreign", tail, tail)
        former = self._former.ending_in(tail) or self._former_modules(tail)
        is_marked = mention.form in ("span", "tree") or has_extension(tail)
        if former and (is_marked or mention.path.startswith((".", "@"))):
            return Trace("removed", tail, former[0])
        if mention.form == "tree":
            return self._drawn_in_vain(mention, tail, places)
        # It may be a choice such as "src/tests", an endpoint, or a package such as `@types/node`.
        is_ambiguous = mention.form == "word" or re.match(r"/|@\w", mention.name)
        if is_ambiguous and not has_extension(tail) and not mention.name.endswith("/"):
            return Trace("foreign", tail, tail)
        trace = self._never_there(tail, places)
        is_stressed = is_pointed_to(mention) or mention.statement.is_entry_for(mention.name)
        if trace.fate == "foreign" and places and is_stressed and self._could_be_here(mention.name):
            return Trace("unknown", tail, places[0])
        return trace

    def _could_be_here(self, name: str) -> bool:
        """Return whether a name is relative, and ends as the paths of this repository do."""
        if name.startswith("/"):
            return False
        return name.endswith("/") or posixpath.splitext(name)[1] in self._extensions

    @cached_property
    def _extensions(self) -> set[str]:
        return {posixpath.splitext(file)[1] for file in self._repository.files} - {""}

    def _drawn_in_vain(self, mention: PathMention, tail: str, places: list[str]) -> Trace:
        """Trace an entry of a tree, whose top may be loosely named, as a Java package is."""
        folder, name = posixpath.split(tail)
        parents = self.present.ending_in(folder)
        if folder and parents:
            return Trace("unknown", tail, posixpath.join(parents[0], name))
        former = self._former.ending_in(name)
        if former and has_extension(name) and not self.present.ending_in(name):
            return Trace("removed", name, former[0])
        trace = self._never_there(tail, places)
        if trace.fate != "foreign":
            return trace
        if namesakes := self.present.ending_in(name):
            return Trace("there", tail, namesakes[0])
        is_top = mention.name == mention.path and mention.statement.text.startswith(mention.name)
        if places and not is_top and self._could_be_here(mention.name):
            return Trace("unknown", tail, places[0])
        return trace

    def _nearby(self, tail: str, *, is_folder: bool) -> list[str]:
        """Return what the path means from some package's folder, as an import or with a member."""
        found = self.present.ending_in(tail)
        if found or is_folder or "*" in tail:
            return found
        if modules := self.present.modules(tail):
            return modules
        stem, extension = posixpath.splitext(tail)
        if extension in (".js", ".mjs", ".jsx"):
            # TypeScript imports a source by the name that it has once compiled.
            return self.present.modules(stem)
        if "/" in tail and extension and not has_extension(tail):
            return self.present.ending_in(stem) or self.present.modules(stem)
        return []

    def _former_modules(self, tail: str) -> list[str]:
        if "/" not in tail or has_extension(tail):
            return []
        return self._former.modules(tail)

    def _never_there(self, tail: str, places: list[str]) -> Trace:
        folder, name = posixpath.split(tail)
        if name in SETTINGS_SAMPLES and places:
            return Trace("unknown", tail, places[0])
        first_name = tail.partition("/")[0]
        for place in places:
            top = place.removesuffix(tail) + first_name
            if folder and top in self._repository.folders:
                return Trace("unknown", tail, place)
            # The path was a loose way to name something in a folder that has since gone.
            if folder and top in self.removals and self.present.ending_in(name):
                return Trace("removed", first_name, top)
        parents = self.present.ending_in(folder)
        if "/" in folder and parents:
            return Trace("unknown", tail, posixpath.join(parents[0], name))
        return Trace("foreign", tail, tail)


def places_of(mention: PathMention, path: str) -> list[str]:
    """Return the path from the page's own folder, from its home and from the root."""
    page = mention.statement.page
    folders = [posixpath.dirname(page.file), page.home, ""]
    if mention.form not in ("link", "import") and not path.startswith(".."):
        folders = [page.home, "", posixpath.dirname(page.file)]
    relative = path.removeprefix("@").lstrip("/")
    places = [posixpath.normpath(posixpath.join(folder, relative)) for folder in folders]
    if places[0].startswith("..") and mention.form in ("link", "import"):
        return []
    return [place for place in dict.fromkeys(places) if not place.startswith("..")]


def _tail(path: str) -> str:
    """Return the names of a path, less what stands for its root and a final "all in it"."""
    return re.sub(r"(?:^|/)[*/.]*$", "", _START.sub("", path))
