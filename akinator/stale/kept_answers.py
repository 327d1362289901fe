"""Git's answers about the past, kept in the index for as long as they hold."""

import os
from collections.abc import Sequence
from itertools import pairwise

import msgspec

from akinator.stale.position import Position, answer_of
from akinator.store.context import Context
from akinator.store.git import Git

_NAME = "stale-answers"
# If `HEAD` has moved by more commits than this, the history of each file is read again.
_FARTHEST_MOVE = 2000
_CHANGED_NAMES = ("-r", "-z", "--name-only", "--no-commit-id", "--no-renames", "--relative")


class _Answer(msgspec.Struct, frozen=True):
    """Git's output, which holds until a commit changes one of the files."""

    output: bytes
    files: list[bytes]


class _Kept(msgspec.Struct, frozen=True):
    """The answers that held at a commit, by their questions."""

    head: str
    answers: dict[str, _Answer]


class KeptAnswers:
    """Asks git only what the last run did not. Only `load` and `save` touch the index."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._stored: _Kept | None = None
        self._known: dict[str, _Answer] = {}
        self._used: dict[str, _Answer] = {}

    def load(self, position: Position, key: str) -> None:
        """Take from the index the answers that still hold."""
        self._stored = self._ctx.index.recall(_NAME, _Kept, key)
        if self._stored is None:
            return
        answers = self._stored.answers
        changed = _changed_on_the_way(self._ctx.git, self._stored.head, position.head)
        for question, answer in answers.items():
            if not answer.files or (changed is not None and changed.isdisjoint(answer.files)):
                self._known[question] = answer

    def save(self, position: Position, key: str) -> None:
        """Keep the answers that this run used, so that the index does not grow with each run."""
        kept = _Kept(position.head, self._used)
        if kept != self._stored:
            self._ctx.index.remember(_NAME, kept, key)

    def use_all(self) -> None:
        """Count every answer that still holds as used."""
        self._used |= self._known

    def ask(self, args: Sequence[str], stdin: str, files: Sequence[str]) -> bytes | None:
        """Return git's output, or None if it failed.

        :param files: Those whose history from `HEAD` is asked for, if any.
        """
        question = ascii((args, stdin))
        if question not in self._known:
            output = answer_of(self._ctx.git, *args, stdin=stdin)
            if output is None:
                return None
            self._known[question] = _Answer(output, [os.fsencode(file) for file in files])
        self._used[question] = self._known[question]
        return self._known[question].output


def _changed_on_the_way(git: Git, old: str, new: str) -> set[bytes] | None:
    """Return the files that have another history at one commit than at the other, if git can tell.

    Git's log and blame follow the first parent for as long as a file stays the same. So a file
    that neither line of first parents has changed since they parted has one history on both.
    """
    if old == new:
        return set()
    lines = [_first_parents(git, old), _first_parents(git, new)]
    shared = set(lines[0]).intersection(lines[1])
    if not shared:
        return None
    steps = "".join(
        f"{commit} {parent}\n"
        for line in lines
        for commit, parent in pairwise(line)
        if commit not in shared
    )
    names = answer_of(git, "diff-tree", "--stdin", *_CHANGED_NAMES, stdin=steps)
    if names is None:
        return None
    return set(names.split(b"\0"))


def _first_parents(git: Git, commit: str) -> list[str]:
    listed = answer_of(git, "rev-list", "--first-parent", f"-{_FARTHEST_MOVE}", commit, "--")
    return (listed or b"").decode().split()
