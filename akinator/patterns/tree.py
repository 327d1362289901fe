"""The violations in files of the work tree."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from akinator.model import limits
from akinator.model.patterns import Violation
from akinator.patterns.coverage import PatternRules
from akinator.patterns.search import (
    PatternHit,
    could_match_in,
    hits,
    is_binary,
    is_too_large,
    unparsed,
)
from akinator.store import worktree
from akinator.store.context import Context


class TreeSearch(NamedTuple):
    """The hits in each file that has any, and why each file that was not searched was not.

    :param unparsed: Lines that may be violations, in templates whose code cannot be parsed.
    """

    hits: dict[str, list[PatternHit]]
    unsearched: dict[str, str]
    unparsed: list[Violation]

    @property
    def violations(self) -> list[Violation]:
        """The violations, in the order of files and lines."""
        found = [hit.violation for in_file in self.hits.values() for hit in in_file]
        return sorted(found, key=lambda each: (each.file, each.line))


def search_tree(ctx: Context, rules: PatternRules, paths: Iterable[str]) -> TreeSearch:
    """Search those of these files to which a rule applies."""
    found = TreeSearch({}, {}, [])
    if not rules.rules:
        return found
    applying = {}
    for path in paths:
        over = rules.over(path)
        if any(could_match_in(rule, path) for rule in over):
            applying[path] = over
    for path, content in zip(applying, worktree.read_each(ctx, applying), strict=True):
        if len(content) > limits.SEARCHED_FILE_BYTES:
            if not is_binary(path, content):
                limit = limits.in_words(limits.SEARCHED_FILE_BYTES)
                found.unsearched[path] = f"it is over the limit of {limit}"
            continue
        if not content and worktree.is_forbidden(ctx, path):
            found.unsearched[path] = "it cannot be opened"
        elif is_too_large(applying[path], path, content):
            limit = limits.in_words(limits.PARSED_FILE_BYTES)
            found.unsearched[path] = f"it is over the limit of {limit} for `code` patterns"
        in_file = hits(applying[path], path, content)
        doubtful = unparsed(applying[path], path, content)
        # What a link points to is judged under its own name.
        if not (in_file or doubtful) or os.path.islink(ctx.root / path):
            continue
        if in_file:
            found.hits[path] = in_file
        # Another of the rule's patterns may have settled the line.
        settled = {(hit.violation.rule, hit.violation.line) for hit in in_file}
        found.unparsed.extend(each for each in doubtful if (each.rule, each.line) not in settled)
    return found
