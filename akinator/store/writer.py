"""Every write. A change is staged and checked first, so that a refusal leaves nothing behind."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from akinator.formats import loglines
from akinator.model.config import CONFIG_FILE, SPARE_LOG_FOLDER, Config
from akinator.model.documents import Document, Rule
from akinator.model.entries import Entry, Role
from akinator.model.errors import Refusal
from akinator.sources.registry import source_of
from akinator.store import copies, disk, landing, outbox, proposals
from akinator.store.appender import IgnoredRecord, refuse_ignored
from akinator.store.git import Git
from akinator.store.index import Index
from akinator.store.location import Location
from akinator.store.lock import clone_lock
from akinator.store.log import Log
from akinator.store.moves import Moves
from akinator.store.planning import AppendPlan, AppendPlanner
from akinator.store.staging import StagedCitation, StagedLine, Staging, staged_file, within_limit
from akinator.store.workspace import Workspace

if TYPE_CHECKING:
    from akinator.formats.markdown.editing import FieldValue


class Writer:
    """Stages writes, and lands them when the outermost `change` ends.

    Reads through the same index see what is staged. No other process does.
    """

    def __init__(
        self,
        location: Location,
        git: Git,
        index: Index,
        *,
        role: Role,
        config: Callable[[], Config],
        reload_config: Callable[[], None],
        now: Callable[[], datetime],
    ) -> None:
        self._location = location
        self._git = git
        self._index = index
        self._role = role
        self._config = config
        self._reload_config = reload_config
        self._planner = AppendPlanner(git, Log(index), config, now)
        self._staging = Staging()
        self._workspace: Workspace | None = None
        self.is_batch = False  # whether the open change is one
        self._after_landing: list[Callable[[Workspace], None]] = []
        self.landings = 0  # how many changes have begun to write
        # What a feature worked out once for the open change. It goes when any write is dropped.
        self.memo: dict[str, str] = {}
        # What the latest change did besides what it was asked to, for its author to know.
        self.notes: list[str] = []

    @property
    def is_open(self) -> bool:
        """Whether a change is open, and so the lock is held."""
        return self._workspace is not None

    @property
    def workspace(self) -> Workspace:
        """The open change's workspace."""
        assert self._workspace is not None
        return self._workspace

    @contextmanager
    def change(self) -> Iterator[None]:
        """Hold the clone's lock, so that what is read inside is still true when the writes land.

        Changes nest. An exception drops the writes of each change that it leaves.
        """
        if self.is_open:
            with self._inner_change():
                yield
        else:
            with self._outermost_change():
                yield

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Open a change that may last long, and that no `flush` lands early."""
        with self.change():
            self.is_batch = True
            self._index.stage_privately()
            yield

    @contextmanager
    def _inner_change(self) -> Iterator[None]:
        """Drop what the block staged if it raises, and keep what was staged before it."""
        writes_before = len(self._staging.writes)
        tasks_before = len(self._after_landing)
        try:
            yield
        except BaseException:
            if len(self._staging.writes) > writes_before:
                self.memo.clear()
            self._staging.keep_first(writes_before)
            self._index.hide_staged_after(writes_before)
            del self._after_landing[tasks_before:]
            raise

    @contextmanager
    def _outermost_change(self) -> Iterator[None]:
        """Take the lock, settle what earlier commands left, and land the block's writes."""
        with clone_lock(self._location, patient=self._index.patient) as is_state_writable:
            workspace = self._workspace = Workspace(self._location, is_state_writable)
            self.notes = []
            try:
                tree_appender = partial(self._planner.tree_appender, workspace)
                landing.recover(workspace, self._git, tree_appender)
                moves = Moves(self._location, self._git, self._config().folders)
                if is_state_writable and moves.is_unnoted():
                    moves.adopt(workspace)
                self._index.show_staged(self._staging.writes)
                yield
                self._land()
            finally:
                self._discard()
                self.is_batch = False
                self._workspace = None
                workspace.clear()

    def append(self, *entries: Entry, to_outbox: bool = False) -> None:
        """Stage log lines. A start, and all that a worker logs, goes to the outbox."""
        with self.change():
            for entry in entries:
                line = loglines.encode(entry)
                may_be_thrown_away = to_outbox or entry.is_start or entry.role == Role.WORKER
                if may_be_thrown_away and self.can_write_outbox:
                    self._staging.add(StagedLine(line, "outbox"))
                else:
                    self._staging.add(StagedLine(line, "log"))
                    self._staging.add(StagedCitation(outbox.cited_by(entry)))

    @property
    def can_write_outbox(self) -> bool:
        """Whether the open change has an outbox. If not, every line goes to the tree."""
        return self._location.outbox is not None and self.workspace.is_state_writable

    def bring(self, record_ids: Iterable[str]) -> None:
        """Copy into the tree those of these records that only the outbox holds."""
        with self.change():
            self._staging.add(StagedCitation(tuple(record_ids)))

    def copy_in(self, lines: Iterable[bytes]) -> None:
        """Stage lines of the outbox for the tree's log."""
        with self.change():
            for line in lines:
                self._staging.add(StagedLine(line, "log", is_from_outbox=True))

    def create(self, file: str, text: str) -> None:
        """Stage a new record's file. Of a worker's, the clone also keeps a copy."""
        with self.change():
            if self.exists(file):
                remedy = "Choose another name, or edit it."
                raise Refusal("this file already exists", remedy, file=file)
            refuse_ignored(self._location, self._git, file)
            staged = staged_file(self._location, self._config(), file, within_limit(file, text))
            is_proposal = self._role == Role.WORKER and staged.area is not None
            self._staging.add(staged._replace(is_proposal=is_proposal))

    def set_field(self, document: Document, name: str, value: "FieldValue") -> bool:
        """Change one frontmatter field and no other byte. Return False if it had that value."""
        from akinator.formats.markdown.editing import set_field

        file = document.file
        at_end = isinstance(document, Rule) and source_of(document).keeps_fields_at_end(file)
        with self.change():
            before = self.read(file) or ""
            try:
                after = set_field(before, name, value, at_end=at_end)
            except Refusal as refusal:
                refusal.file = refusal.file or file
                raise
            if after != before:
                refuse_ignored(self._location, self._git, file)
                self.put(file, within_limit(file, after))
        return after != before

    def put(self, file: str, text: str | None) -> None:
        """Replace, or with None remove, any file inside the root."""
        with self.change():
            self._staging.add(staged_file(self._location, self._config(), file, text))

    def read(self, file: str) -> str | None:
        """Return a file as this change leaves it, with its byte order mark and line ends."""
        path = self._location.inside(file)
        content = self._staging.read(path) if self.is_open else disk.read(path)
        if content is None:
            return None
        try:
            return content.decode()
        except UnicodeDecodeError:
            raise Refusal("the file is not UTF-8", "Save it as UTF-8.", file=file) from None

    def make_folder(self, folder: str) -> None:
        """Create a folder inside the root, at once."""
        self._location.inside(folder).mkdir(parents=True, exist_ok=True)

    def stage_folder(self, folder: str) -> None:
        """Create a folder inside the root, if and when the open change lands."""
        path = self._location.inside(folder)
        if path.exists() and not path.is_dir():
            remedy = "Move it, or name another folder under [folders] in akinator.toml."
            raise Refusal("this is not a folder", remedy, file=folder)
        self.after_landing(lambda _: self.make_folder(folder))

    def exists(self, file: str) -> bool:
        """Return whether a name is taken, on disk or by a staged file."""
        if os.path.lexists(self._location.root / file):
            return True
        return self._location.inside(file) in self._staging.files

    def names_in(self, folder: str) -> set[str]:
        """Return the names that are taken in a folder, by files on disk or staged."""
        path = self._location.inside(folder)
        names = {file.name for file in path.glob("*")}
        names.update(file.name for file in self._staging.files if file.parent == path)
        if folder == self._config().folders.rules:
            # `sync` may bring another work tree's draft here, and its number must still be free.
            drafts = [proposal.file for proposal in proposals.kept(self._location.shared)]
            names.update(
                posixpath.basename(file) for file in drafts if file.startswith(f"{folder}/")
            )
        return names

    def after_landing(self, task: Callable[[Workspace], None]) -> None:
        """Run a task on what git does not track, once the open change has landed."""
        self._after_landing.append(task)

    def check(self) -> None:
        """Refuse now what landing would, ahead of an outside write that cannot be taken back."""
        self._plan()
        self._staging.require_unchanged()

    def move_ignored_log(self) -> str | None:
        """Give the log a folder of its own if the usual one is an application's, and return it."""
        from akinator.store import log_home

        if not log_home.should_move(self._config().folders, self._git, self._index):
            return None
        before = self.read(CONFIG_FILE) or ""
        after = log_home.named_in(before)
        if after is None:
            return None
        if after != before:
            self.put(CONFIG_FILE, after)
            self.after_landing(lambda _: self._reload_config())
            self.after_landing(lambda _: self.notes.append(log_home.NOTE))
        return SPARE_LOG_FOLDER

    def _plan(self) -> AppendPlan:
        """Return the appends of what is staged, in a folder where git will see them."""
        try:
            return self._planner.plan(self.workspace, self._staging, self._config().folders.log)
        except IgnoredRecord:
            folder = self.move_ignored_log()
            if folder is None:
                raise
        return self._planner.plan(self.workspace, self._staging, folder)

    def flush(self) -> None:
        """Land what is staged so far, whatever becomes of the rest. In a batch, do nothing."""
        if self.is_open and not self.is_batch:
            self._land()
            self._discard()
            self._index.show_staged(self._staging.writes)

    def _land(self) -> None:
        """Write what is staged, and then run the tasks that waited for it."""
        plan = self._plan()
        self._staging.require_unchanged()
        files = {path: staged.content for path, staged in self._staging.files.items()}
        if self.can_write_outbox:
            for proposal in proposals.to_keep(self._location, self._staging.proposed()):
                files[proposal.path(self._location.shared)] = proposal.encoded()
        if files or plan.appends:
            self.landings += 1
            landing.land(self.workspace, files, plan.appends, is_batch=self.is_batch)
        if plan.from_outbox:
            copies.remember(self._location, plan.log_file, plan.from_outbox)
        for task in self._after_landing:
            task(self.workspace)

    def _discard(self) -> None:
        self._index.hide_staged()
        self._staging = Staging()
        self._after_landing = []
        self.memo.clear()
