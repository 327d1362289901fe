"""The violations that a change adds. Code that it moves or indents anew is not added."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from typing import NamedTuple

from akinator.model.config import Config
from akinator.model.documents import Rule
from akinator.model.patterns import Violation
from akinator.patterns.coverage import PatternRules
from akinator.patterns.search import PatternHit, hits


def added_by_edit(
    config: Config,
    rules: Iterable[Rule],
    path: str,
    before: str,
    after: str,
    deleted: Iterable[tuple[str, bytes]] = (),
) -> list[Violation]:
    """Return the violations of the rules in force that an edit of one file adds.

    :param path: The file's path from the root. Scopes, exceptions and the ledger's own files are
        taken into account.
    :param deleted: The path and content of each file that is gone, and whose code may have moved.
    """
    in_force = PatternRules(config, (rule for rule in rules if rule.in_force))
    applying = in_force.over(path)
    new = hits(applying, path, after)
    if not new:
        return []
    files = [FileHits(hits(applying, path, before), new, differing_lines(before, after))]
    for old_path, content in deleted:
        old = hits(in_force.over(old_path), old_path, content)
        files.append(FileHits(old, [], written_lines=()))
    return added(files)


class FileHits(NamedTuple):
    """The hits in a file before and after a change, and the lines that the change wrote."""

    old: Sequence[PatternHit]
    new: Sequence[PatternHit]
    written_lines: Container[int]


def added(files: Iterable[FileHits]) -> list[Violation]:
    """Return the new hits that no old one accounts for, in the order of files and lines."""
    gone: list[PatternHit] = []
    come: list[PatternHit] = []
    for old, new, written_lines in files:
        kept = [hit for hit in new if hit.violation.line not in written_lines]
        written = [hit for hit in new if hit.violation.line in written_lines]
        # Of two copies, the one that was left alone is the old one, so it has the first claim.
        unclaimed, kept = _cancel(old, kept, _whole_code)
        # An edit inside a long match, such as the body of a function, does not make it new.
        unclaimed, kept = _cancel(unclaimed, kept, _opening_line)
        unclaimed, written = _cancel(unclaimed, written, _whole_code)
        gone += unclaimed
        come += kept + written
    _, come = _cancel(gone, come, _whole_code)
    return sorted((hit.violation for hit in come), key=lambda each: (each.file, each.line))


def differing_lines(before: str, after: str) -> range:
    """Return the lines of a new text from the first to the last that differs from the old."""
    old = before.split("\n")
    new = after.split("\n")
    at_top = _lines_alike(old, new)
    at_end = _lines_alike(reversed(old[at_top:]), reversed(new[at_top:]))
    return range(at_top + 1, len(new) - at_end + 1)


def _lines_alike(old: Iterable[str], new: Iterable[str]) -> int:
    count = 0
    for old_line, new_line in zip(old, new, strict=False):
        if old_line.rstrip() != new_line.rstrip():
            break
        count += 1
    return count


def _cancel(
    old: Sequence[PatternHit], new: Sequence[PatternHit], mark: Callable[[PatternHit], Hashable]
) -> tuple[list[PatternHit], list[PatternHit]]:
    """Return what is left of each side once hits with the same mark have been paired off."""
    pairs = Counter(map(mark, old)) & Counter(map(mark, new))
    return _without(old, pairs.copy(), mark), _without(new, pairs, mark)


def _without(
    side: Sequence[PatternHit], pairs: Counter[Hashable], mark: Callable[[PatternHit], Hashable]
) -> list[PatternHit]:
    left = []
    for hit in side:
        if pairs[mark(hit)]:
            pairs[mark(hit)] -= 1
        else:
            left.append(hit)
    return left


def _whole_code(hit: PatternHit) -> Hashable:
    return hit.violation.rule, hit.violation.pattern, hit.code


def _opening_line(hit: PatternHit) -> Hashable:
    return hit.violation.rule, hit.violation.pattern, hit.violation.text
