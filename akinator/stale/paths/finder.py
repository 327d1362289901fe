"""Finding the stale paths of every page."""

import posixpath
from collections.abc import Iterator, Sequence
from itertools import groupby

from akinator.model.findings import Finding
from akinator.stale.earlier_pages import EarlierPages
from akinator.stale.paths import certainty
from akinator.stale.paths.lookup import PathLookup, Trace, places_of
from akinator.stale.paths.mentions import PathMention, is_git_ref, mentions_in
from akinator.stale.paths.missing import MissingPath
from akinator.stale.paths.page_paths import PagePaths, Traced
from akinator.stale.paths.renames import Renames, as_written
from akinator.stale.paths.trees import tree_mentions
from akinator.stale.presence import presence
from akinator.stale.report import stale_finding
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine

_CODE = "stale-path"
# Tools make these, whether or not this repository's ignore files say so.
_GENERATED = frozenset(
    "node_modules dist build target out coverage vendor tmp logs bin obj venv .venv .git "
    "__pycache__ generated".split()
)


def find_paths(statements: Sequence[StatementLine], repository: Repository) -> Iterator[Finding]:
    """Yield a finding for each path that a statement names and the repository lacks."""
    by_page = groupby(statements, lambda each: each.page)
    pages = [list(_mentions(list(page), repository)) for _, page in by_page]
    if not any(pages):
        return
    lookup = PathLookup(repository)
    traced_pages = [
        [Traced(mention, trace) for mention in page for trace in lookup.traces(mention)]
        for page in pages
    ]
    missing = [[each for each in page if _is_missing(each)] for page in traced_pages]
    ignored = repository.ignored(
        path for page in missing for each in page for path in _places(each)
    )
    renames = Renames(repository, lookup)
    earlier_pages = EarlierPages(repository.history)
    for on_page, missing_on_page in zip(traced_pages, missing, strict=True):
        page = PagePaths(on_page)
        # Braces give several paths for one name, which is reported once.
        by_mention = {
            (each.mention.statement.line, each.mention.name): each
            for each in reversed(missing_on_page)
            if ignored.isdisjoint(_places(each))
        }
        for mention, trace in by_mention.values():
            path = MissingPath(mention, trace, page, repository, lookup, earlier_pages)
            is_certain = certainty.is_certain(path)
            if is_certain or not trace.double:
                yield _finding(mention, trace, lookup, renames, is_certain=is_certain)


def _mentions(statements: list[StatementLine], repository: Repository) -> Iterator[PathMention]:
    for _, grouped in groupby(statements, lambda statement: statement.block.first_line):
        block = list(grouped)
        drawn = tree_mentions(block, repository)
        yield from drawn
        if not drawn:
            for statement in block:
                yield from mentions_in(statement)


def _is_missing(traced: Traced) -> bool:
    """Return whether the path is not there, and the line may well say that it is."""
    mention, trace = traced
    if trace.fate in ("there", "foreign") or is_git_ref(mention):
        return False
    if trace.fate == "unknown" and not _GENERATED.isdisjoint(trace.tail.split("/")):
        return False
    if mention.form in ("link", "import"):
        return trace.tail in mention.path
    if trace.fate == "unknown" and mention.statement.page.is_for_others:
        return False
    return presence(mention.statement, mention.name) != "unclaimed"


def _places(traced: Traced) -> list[str]:
    """Return each place where the path could be a file that git ignores."""
    return [traced.trace.path, *places_of(traced.mention, traced.trace.tail)]


def _finding(
    mention: PathMention, trace: Trace, lookup: PathLookup, renames: Renames, *, is_certain: bool
) -> Finding:
    statement = mention.statement
    subject = f"`{mention.name}`"
    if mention.form == "tree":
        subject = f"`{trace.tail}`"
    elif not mention.path.rstrip("/*").endswith(trace.tail.rstrip("*")):
        subject = f"`{trace.tail}` in {subject}"
    if trace.fate == "unknown":
        cause = f"{subject} does not exist"
        namesakes = lookup.present.ending_in(posixpath.basename(trace.tail))
        if len(namesakes) == 1:
            cause += f", though `{namesakes[0]}` does"
        return stale_finding(_CODE, statement, mention.name, cause, is_certain=is_certain)
    commit = None
    if trace.fate == "respelled":
        cause = f"{subject} is spelled in other letter case"
        old = trace.path[: -len(trace.tail)] + trace.tail
        new = trace.path
    else:
        cause = f"{subject} is gone"
        commit = lookup.removals[trace.path].commit
        old = trace.path
        new = ""
        # A glob is traced by one of its files, whose new name cannot stand for them all.
        if is_certain and "*" not in trace.tail:
            new = renames.successor(old)
    replacement = _replacement(mention, old, new)
    # A line that gives the new name beside the old one knows of the move.
    knows_of_it = any(span.text == replacement for span in statement.spans if span.text)
    return stale_finding(
        _CODE,
        statement,
        mention.name,
        cause,
        is_certain=is_certain and not knows_of_it,
        commit=commit,
        replacement=replacement,
        can_swap=_can_swap(mention, old, new),
    )


def _replacement(mention: PathMention, old: str, new: str) -> str:
    if not new:
        return ""
    page_folder = posixpath.dirname(mention.statement.page.file)
    is_from_page = posixpath.normpath(posixpath.join(page_folder, mention.name)) == old
    if is_from_page and page_folder and mention.form in ("link", "import"):
        return posixpath.relpath(new, page_folder)
    return as_written(mention.name, old, new, page_folder)


def _can_swap(mention: PathMention, old: str, new: str) -> bool:
    """Return whether the name is the old path and no more, so that the new one can stand for it."""
    # An entry that hangs from a folder cannot move by its name alone. A path written whole can.
    is_whole = mention.name == mention.path and "/" in mention.name.rstrip("/")
    has_moved = posixpath.dirname(old) != posixpath.dirname(new)
    if mention.form == "tree" and has_moved and not is_whole:
        return False
    # A file that became a folder was split, and git names only the part that is most like it.
    stem, extension = posixpath.splitext(old)
    if extension and new.startswith(f"{stem}/"):
        return False
    plain = mention.name.lstrip("./").rstrip("/")
    return old.endswith(plain) and " " not in new
