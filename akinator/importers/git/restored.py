"""The reverts whose lines stand in `HEAD` again, although no commit message says so.

Which lines count is settled by `reverts.lines`. They are looked for as text, since fingerprints of
whole files would cost ten times what git takes to read the history.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from akinator.reverts import lines
from akinator.store.context import Context
from akinator.store.diffs import CommitDiff, readable_diffs

# The share of a revert's distinctive lines that must be back, and of all its lines for a look.
_MOST_OF_IT = 0.5
_WORTH_A_LOOK = 0.3
# A shorter line, such as a brace, is in every file.
_SHORTEST = 8


class _TakenOut(NamedTuple):
    """A line that a revert removed, without its indentation."""

    path: str
    text: str


def restored_reverts(ctx: Context, reverts: Sequence[str]) -> set[str]:
    """Return those of these commits most of whose removed lines are back in the same files."""
    taken_out = {diff.id: _taken_out(diff) for diff in readable_diffs(ctx, reverts)}
    back = _found_in(ctx, "HEAD", set().union(*taken_out.values()))
    restored = set()
    for revert, removed in taken_out.items():
        # Nearly all end here, before any fingerprint is made or git is asked again.
        if not _is_mostly_in(removed, back, _WORTH_A_LOOK):
            continue
        telling = {line for line in removed if lines.fingerprint(*line) is not None}
        # A line that the file still had elsewhere does not set the reverted change apart.
        if _is_mostly_in(telling - _found_in(ctx, revert, telling & back), back, _MOST_OF_IT):
            restored.add(revert)
    return restored


def _is_mostly_in(removed: set[_TakenOut], back: set[_TakenOut], share: float) -> bool:
    return len(removed & back) > share * len(removed)


def _taken_out(revert: CommitDiff) -> set[_TakenOut]:
    """Return the lines that a revert removed from files that people write, and did not move."""
    files = list(filter(lines.is_written_by_hand, revert.files()))
    put_in = {line.text.strip() for file in files for line in file.added}
    removed = {_TakenOut(file.path, line.text.strip()) for file in files for line in file.removed}
    return {line for line in removed if len(line.text) >= _SHORTEST and line.text not in put_in}


def _found_in(ctx: Context, commit: str, wanted: set[_TakenOut]) -> set[_TakenOut]:
    """Return those of the lines that their files hold at a commit."""
    # Git takes one name a line.
    paths = sorted({line.path for line in wanted if "\n" not in line.path})
    blobs = ctx.git.contents([f"{commit}:./{path}" for path in paths])
    texts_by_path: defaultdict[str, set[str]] = defaultdict(set)
    for line in wanted:
        texts_by_path[line.path].add(line.text)
    found = set()
    for path, blob in zip(paths, blobs, strict=True):
        present = map(str.strip, (blob or b"").decode("utf-8-sig", errors="replace").split("\n"))
        found |= {_TakenOut(path, text) for text in texts_by_path[path].intersection(present)}
    return found
