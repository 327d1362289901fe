"""A patch that makes the edits which findings carry. akinator itself changes no prose."""

import difflib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from akinator.formats.markdown.frontmatter import LINE_END, line_end_of
from akinator.model.findings import Finding, TextEdit
from akinator.store import worktree
from akinator.store.context import Context

# A name is not replaced inside a longer one. A full stop may end its sentence.
_NAME_START = r"(?<![\w/.-])"
_NAME_END = r"(?![\w-]|[./]\w)"


class _Splice(NamedTuple):
    """New text for what lies between two offsets."""

    start: int
    end: int
    text: str


def patch(ctx: Context, findings: Sequence[Finding]) -> bytes:
    """Return a diff in git's format, with paths from the top of the repository."""
    by_file = defaultdict(list)
    for finding in findings:
        if finding.edit:
            # Git does not patch through a link.
            by_file[os.path.realpath(ctx.root / finding.file)].append(finding)
    diffs: list[str] = []
    for real_file, in_file in by_file.items():
        # Bytes that are not UTF-8 have to come back as they were.
        old = worktree.read(ctx, in_file[0].file).decode(errors="surrogateescape")
        file = os.path.relpath(real_file, ctx.location.top or ctx.root).replace(os.sep, "/")
        diffs += _diff(file, old, _edited(old, in_file))
    return "".join(diffs).encode(errors="surrogateescape")


def _edited(text: str, findings: list[Finding]) -> str:
    """Return the text with every edit made. Of two that overlap, the first is made."""
    line_starts = [0, *(line_end.end() for line_end in re.finditer(LINE_END, text)), len(text)]
    splices: list[_Splice] = []
    for finding in findings:
        if finding.edit and finding.line < len(line_starts):
            line = range(line_starts[finding.line - 1], line_starts[finding.line])
            splices += _splices(text, line, finding.edit)
    parts = []
    position = 0
    for splice in sorted(splices, key=lambda splice: (splice.start, -splice.end)):
        if splice.start >= position:
            parts += [text[position : splice.start], splice.text]
            position = splice.end
    return "".join([*parts, text[position:]])


def _splices(text: str, line: range, edit: TextEdit) -> Iterator[_Splice]:
    pattern = rf"(?:{LINE_END}|\Z)".join(map(re.escape, edit.old.split("\n")))
    if not edit.old[0].isspace():
        pattern = _NAME_START + pattern
    if not edit.old.endswith("\n"):
        pattern += _NAME_END
    for match in re.compile(pattern).finditer(text, line.start):
        if match.start() not in line:
            return
        yield _Splice(match.start(), match.end(), edit.new.replace("\n", line_end_of(text)))


def _diff(file: str, old: str, new: str) -> Iterator[str]:
    if old == new:
        return
    old_name = _quoted(f"a/{file}")
    new_name = _quoted(f"b/{file}")
    yield f"diff --git {old_name} {new_name}\n"
    for line in difflib.unified_diff(_lines(old), _lines(new), old_name, new_name):
        yield line
        if not line.endswith("\n"):
            yield "\n\\ No newline at end of file\n"


def _lines(text: str) -> list[str]:
    """Return the lines with their ends, as git counts them."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _quoted(name: str) -> str:
    """Return a file's name as git writes it in a patch."""
    unsafe = r'[\x00-\x1f"\\]'
    if " " not in name and not re.search(unsafe, name):
        return name
    return '"' + re.sub(unsafe, lambda match: f"\\{ord(match[0]):03o}", name) + '"'
