"""Putting a change on disk whole, and dealing with one that was killed halfway.

A change of several steps first writes a journal of them. Whoever takes the lock next and finds a
journal takes the steps back, so running the killed command again does its work exactly once. If
the written half was committed meanwhile, it can no longer be taken back, and is finished instead.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from akinator.store import disk
from akinator.store.appender import Appender
from akinator.store.git import Git
from akinator.store.location import BATCH_JOURNAL, Location
from akinator.store.workspace import Workspace

_COMMAND_JOURNAL = "command"
_MOST_NAMED = 3


class Replacement(msgspec.Struct, frozen=True, tag=True):
    """A step that replaces a file. None stands for no file."""

    name: bytes  # the absolute path, which need not be UTF-8
    before: bytes | None
    after: bytes | None

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.name))

    def is_done(self) -> bool:
        """Return whether the file is as this step leaves it."""
        return disk.read(self.path) == self.after

    def undo(self, workspace: Workspace) -> None:
        """Put the old content back, unless someone has edited the file since."""
        if self.is_done():
            workspace.store(self.path, self.before)


class Addition(msgspec.Struct, frozen=True, tag=True):
    """A step that adds lines to a log file."""

    name: bytes
    offset: int
    content: bytes

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.name))

    def is_done(self) -> bool:
        """Return whether the file holds all of the lines."""
        return self.content in (disk.read(self.path) or b"")

    def undo(self, workspace: Workspace) -> None:
        """Cut off as much of the lines as was written, if nothing else has followed them."""
        written = (disk.read(self.path) or b"")[self.offset :]
        if not written or not self.content.startswith(written):
            return
        if self.offset:
            os.truncate(self.path, self.offset)
        else:
            self.path.unlink()


Step = Replacement | Addition


class _Journal(msgspec.Struct, frozen=True):
    steps: list[Step]
    # A journal that came in a commit lies in a folder with another inode, and is not obeyed.
    folder_inode: int
    # Where the ledger's root and the clone's state were. The repository may be renamed later.
    root: bytes
    shared: bytes

    def steps_at(self, location: Location) -> list[Step]:
        """Return the steps, with the paths that their files have now."""
        return [
            msgspec.structs.replace(step, name=os.fsencode(self._path_at(location, step.path)))
            for step in self.steps
        ]

    def _path_at(self, location: Location, path: Path) -> Path:
        # The state comes first, since it often lies under the root.
        for former, present in ((self.shared, location.shared), (self.root, location.root)):
            if path.is_relative_to(os.fsdecode(former)):
                return present / path.relative_to(os.fsdecode(former))
        return path


class Append(NamedTuple):
    """Lines, and the file that was chosen for them."""

    appender: Appender
    content: bytes


def land(
    workspace: Workspace,
    files: dict[Path, bytes | None],
    appends: Sequence[Append],
    *,
    is_batch: bool,
) -> None:
    """Write the files and then the lines, durably. On any error, all is put back as it was."""
    replacements = [
        Replacement(os.fsencode(path), disk.read(path), content) for path, content in files.items()
    ]
    replacements = [step for step in replacements if step.before != step.after]
    additions = [
        Addition(os.fsencode(appender.path), appender.offset, content)
        for appender, content in appends
    ]
    steps: list[Step] = [*replacements, *additions]

    # One step is whole by itself, except that a kill can cut a batch's long append between lines.
    journal = None
    if len(steps) > 1 or (steps and is_batch):
        journal = _write_journal(workspace, steps, is_batch)
    try:
        # The last step tells that a change is whole, so the others must be on the disk before it.
        workspace.store_each({step.path: step.after for step in replacements[:-1]})
        for replacement in replacements[-1:]:
            workspace.store(replacement.path, replacement.after)
        for appender, content in appends:
            appender.write(content)
    except BaseException:
        # If this fails too, the journal stays for the next writer.
        with suppress(OSError):
            _undo(workspace, steps)
            _remove_journal(journal)
        raise
    _remove_journal(journal)


def _write_journal(workspace: Workspace, steps: list[Step], is_batch: bool) -> Path:
    folder = workspace.open()
    journal = folder / (BATCH_JOURNAL if is_batch else _COMMAND_JOURNAL)
    location = workspace.location
    written = _Journal(
        steps, folder.stat().st_ino, os.fsencode(location.root), os.fsencode(location.shared)
    )
    try:
        disk.create(journal, msgspec.msgpack.encode(written))
        disk.flush_folder(folder)
    except BaseException:
        journal.unlink(missing_ok=True)
        raise
    return journal


def _remove_journal(journal: Path | None) -> None:
    if journal:
        journal.unlink()
        disk.flush_folder(journal.parent)


def _undo(workspace: Workspace, steps: Sequence[Step]) -> None:
    for step in reversed(steps):
        step.undo(workspace)


def recover(workspace: Workspace, git: Git, tree_appender: Callable[[], Appender]) -> None:
    """Take back, or finish, a change that was killed in this work tree."""
    for folder in workspace.existing_folders():
        for journal in (folder / _COMMAND_JOURNAL, folder / BATCH_JOURNAL):
            if not journal.is_file():
                continue
            steps = _unfinished_steps(workspace.location, journal)
            if _is_partly_committed(workspace.location, git, steps):
                _finish(workspace, steps, tree_appender)
            else:
                _warn_of_undo(workspace.location, steps)
                _undo(workspace, steps)
            _remove_journal(journal)


def _unfinished_steps(location: Location, journal: Path) -> list[Step]:
    """Return a journal's steps, or none if its change never began or did end."""
    try:
        written = msgspec.msgpack.decode(journal.read_bytes(), type=_Journal)
    except msgspec.DecodeError:
        # The kill came while the journal itself was being written, before any step.
        return []
    if written.folder_inode != journal.parent.stat().st_ino:
        return []
    steps = [step for step in written.steps_at(location) if _is_of_ledger(location, step.path)]
    if not steps or steps[-1].is_done():
        return []
    return steps


def _is_of_ledger(location: Location, path: Path) -> bool:
    real = Path(os.path.realpath(path))
    return location.holds(real) or real.is_relative_to(os.path.realpath(location.shared))


def _done_in_tree(location: Location, steps: Sequence[Step]) -> list[Path]:
    return [step.path for step in steps if location.holds(step.path) and step.is_done()]


def _is_partly_committed(location: Location, git: Git, steps: Sequence[Step]) -> bool:
    written = _done_in_tree(location, steps)
    if location.top is None or not written:
        return False
    uncommitted = {location.top / file for file in git.uncommitted(".")}
    return not git.was_not_found and not uncommitted.issuperset(written)


def _finish(
    workspace: Workspace, steps: Sequence[Step], tree_appender: Callable[[], Appender]
) -> None:
    for step in steps:
        if isinstance(step, Replacement):
            if disk.read(step.path) == step.before:
                workspace.store(step.path, step.after)
        elif not step.is_done():
            step.undo(workspace)
            # The file that was chosen may be committed by now, and so must not grow.
            tree_appender().write(step.content)


def _warn_of_undo(location: Location, steps: Sequence[Step]) -> None:
    files = [path.relative_to(location.root).as_posix() for path in _done_in_tree(location, steps)]
    if not files:
        return
    import logging

    named = ", ".join(files[:_MOST_NAMED])
    if len(files) > _MOST_NAMED:
        named += f" and {len(files) - _MOST_NAMED:,} more"
    logging.getLogger("akinator").warning(
        "An earlier command was cut off, so what it had written to %s was taken back.", named
    )
