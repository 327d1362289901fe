"""The disposable SQLite index that serves every read."""

import sqlite3
import time
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from akinator.sources.imported import HOPS
from akinator.store.areas import Area, ListedArea
from akinator.store.cache import CachedValues
from akinator.store.connection import Connection
from akinator.store.listing import Lister
from akinator.store.location import INDEX_FILE, Location
from akinator.store.log_glance import LogGlance
from akinator.store.refresh import Progress, new_version, refresh, store_state, was_never_read
from akinator.store.scanning import Listing

if TYPE_CHECKING:
    from akinator.store.imports import Imports
    from akinator.store.parsing_ahead import ParsedAhead
    from akinator.store.staging import StagedWrite
    from akinator.store.tree_status import TreeStatus

RULES: tuple[Area, ...] = ("rules", "guides", "imports")
_IMPORTING: tuple[ListedArea, ...] = ("rules", "guides")
# One turn for each hop, and one more finds that nothing is left.
_MOST_TURNS = max(HOPS.values()) + 1
_ANY_IMPORT = "SELECT 1 FROM doc_keys WHERE name IN ('import', 'doubtful-import') LIMIT 1"
DOCUMENTS: tuple[Area, ...] = (*RULES, "failures", "knowledge")
LOG: tuple[Area, ...] = ("log", "outbox")
_PARSED_AHEAD: tuple[ListedArea, ...] = ("rules", "guides", "failures", "knowledge")
_IMPATIENT_LOG_BYTES = 2 * 1024 * 1024
# No feature derives this value, so the hook need not read their code for its cache key.
_GLANCE = "log-glance"


class _Checked(msgspec.Struct):
    """An area that this operation has checked against its files."""

    version: str
    listing: Listing
    staged_shown: int = 0  # how many of the staged writes it has looked at


class Index(CachedValues):
    """Each area is checked against the files on its first use after `expire`.

    A change's staged writes are loaded when they are first read, in a transaction that is never
    committed. An impatient index never waits for another process, and leaves a large backlog of
    the log unread.
    """

    def __init__(
        self,
        location: Location,
        lister: Lister,
        *,
        patient: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.lister = lister
        self.patient = patient
        self.behind = False  # whether a backlog was left unread
        self.paths_asked: list[str] = []  # set while only the guides near these are wanted
        self.imports: Imports | None = None  # as of the last check, if any file has one
        self.tree_status: TreeStatus | None = None  # once this operation has asked for it
        self._location = location
        self._connection = Connection(location.state / INDEX_FILE, patient=patient)
        self._progress = progress
        self._checked: dict[Area, _Checked] = {}
        self._guides_near_only = False
        self._staged: Sequence[StagedWrite] = ()

    @property
    def db(self) -> sqlite3.Connection:
        """The connection, which is opened on first use."""
        return self._connection.db

    @property
    def areas_read(self) -> tuple[Area, ...]:
        """The areas that this operation has asked for."""
        return tuple(self._checked)

    def listing(self, area: Area) -> Listing:
        """Return the files of an area that this operation has asked for."""
        return self._checked[area].listing

    def log_files(self) -> list[Path]:
        """Return the files of this tree's log, whether or not they have been read."""
        return [self._location.root / path for path in self.lister.area("log")]

    def query(self, sql: str, *parameters: object) -> list[Any]:
        """Return all rows of a statement. The caller has asked for the areas that it reads."""
        return self.db.execute(sql, parameters).fetchall()

    def expire(self, *, keep: Collection[Area] = ()) -> None:
        """Check each area again before its next use, since files may have changed.

        :param keep: Areas whose last check is to stand.
        """
        self._checked = {area: check for area, check in self._checked.items() if area in keep}
        self.tree_status = None
        self.paths_asked = []
        self._guides_near_only = False
        self.behind = False

    def need(self, *areas: Area) -> str:
        """Bring areas up to date, and return a mark that changes whenever their content does."""
        if unchecked := [area for area in areas if area not in self._checked]:
            self._check_all(unchecked)
        # Staged writes come second, because all that follows them is rolled back with them.
        for area in areas:
            if self._checked[area].staged_shown < len(self._staged):
                self._load_staged(area)
        return " ".join(self._checked[area].version for area in areas)

    def need_everything(self) -> None:
        """Bring all areas up to date. A first index is quicker so than one area at a time."""
        self.need(*DOCUMENTS, *LOG)

    def _check_all(self, areas: list[Area]) -> None:
        unread = [area for area in _PARSED_AHEAD if area in areas and was_never_read(self.db, area)]
        if unread:
            self._check_for_the_first_time(areas, unread)
            return
        for area in areas:
            self._check(area)

    def _check_for_the_first_time(self, areas: list[Area], unread: list[ListedArea]) -> None:
        """Check areas while other cores parse the documents of the unread ones."""
        from akinator.store.parsing_ahead import ParsedAhead

        listings = {area: self.lister.area(area) for area in unread}

        def list_files(area: ListedArea) -> Listing:
            # Another process that has been here since may have seen newer files.
            if was_never_read(self.db, area):
                return listings[area]
            return self.lister.area(area)

        with ParsedAhead(self._location.root, listings.values()) as ahead:
            # The log comes first, so that the documents are parsed while it loads.
            for area in sorted(areas, key=lambda area: area != "log"):
                if area in listings and area not in self._checked:
                    self._refresh(area, partial(list_files, area), ahead)
                else:
                    self._check(area)

    def _check(self, area: Area) -> None:
        if area in self._checked:
            return
        if area == "log" and not self.patient:
            self._glance_at_log()
        elif area == "imports":
            self._follow_imports()
        else:
            self._refresh(area, partial(self.lister.area, area))

    def need_guides_near(self, paths: Sequence[str]) -> None:
        """Spare the search of the whole repository for guides, if no new one lies above these."""
        if self.paths_asked or "guides" not in self._checked:
            self.paths_asked += paths
        if "guides" in self._checked:
            return
        if not self.query("SELECT 1 FROM areas WHERE name = 'guides'"):
            return
        known = set(self._paths("guides"))
        others = self.lister.guides(sorted(self.lister.guides_above(paths, known) - known))
        # One of them may be only a link to a known guide, which shows once both are listed.
        if others and not self.lister.guides(sorted(known | others.keys())).keys() <= known:
            return
        self._refresh("guides", partial(self.lister.guides, sorted(known)))
        self._guides_near_only = True

    def need_all_guides(self) -> None:
        """Search for guides after all, if `need_guides_near` spared that."""
        self.paths_asked = []
        if self._guides_near_only:
            self._guides_near_only = False
            self._checked.pop("guides", None)
            self._checked.pop("imports", None)
        self.need("guides")

    def _paths(self, area: Area) -> list[str]:
        return [path for (path,) in self.query("SELECT path FROM files WHERE area = ?", area)]

    def _refresh(
        self, area: Area, list_files: Callable[[], Listing], ahead: "ParsedAhead | None" = None
    ) -> None:
        budget = None
        if area == "log" and not self.patient:
            budget = _IMPATIENT_LOG_BYTES
        listing, version = refresh(
            self.db,
            self._location.root,
            area,
            list_files,
            budget=budget,
            progress=self._progress,
            ahead=ahead,
        )
        if version is None:
            self.behind = True
        self._checked[area] = _Checked(version or "behind", listing)

    def _follow_imports(self) -> None:
        """List and read the imported files in turns, since each may import more."""
        for area in _IMPORTING:
            if area not in self._checked:
                self._refresh(area, partial(self.lister.area, area))
        for _ in range(_MOST_TURNS):
            before = self.query("SELECT version FROM areas WHERE name = 'imports'")
            self._refresh("imports", self._list_imports)
            if before == [(self._checked["imports"].version,)]:
                return

    def _list_imports(self) -> Listing:
        self.imports = None
        if not self.query(_ANY_IMPORT):
            return {}
        from akinator.store.imports import Imports

        listed = self._checked["rules"].listing | self._checked["guides"].listing
        self.imports = Imports(self.db, self.lister, listed)
        return self.imports.listing

    def _glance_at_log(self) -> None:
        """List a log of many files again only once git or akinator has touched its folders."""
        glance = self._read_cache(_GLANCE, LogGlance)
        # A glance would not take out staged lines that have been dropped.
        may_glance = not self.db.in_transaction
        if glance and may_glance and glance.still_holds(self.lister):
            [(version,)] = self.query("SELECT version FROM areas WHERE name = 'log'")
            self._checked["log"] = _Checked(version, {})
            return
        listed_at = time.time_ns()
        self._refresh("log", partial(self.lister.area, "log"))
        if glance := LogGlance.take(self.lister, self._paths("log"), listed_at):
            self._write_cache(_GLANCE, glance)

    def show_staged(self, writes: "Sequence[StagedWrite]") -> None:
        """Begin a change. Reads now see these writes, and any that are added to the list."""
        self.expire()
        self._staged = writes

    def stage_privately(self) -> None:
        """Load staged writes into a copy of the index.

        Loading them into the index itself costs less, but holds up other processes' reads for as
        long as the change lasts.
        """
        self._connection.stages_privately = True

    def hide_staged_after(self, count: int) -> None:
        """Stop showing the staged writes that were dropped from the end of the list."""
        for area, checked in list(self._checked.items()):
            if checked.staged_shown > count:
                del self._checked[area]

    def hide_staged(self) -> None:
        """End a change, and go back to what is on disk."""
        self._connection.end_staging()
        self._staged = ()
        self.expire()

    def _load_staged(self, area: Area) -> None:
        from akinator.store.updating import AreaUpdate

        checked = self._checked[area]
        unseen = self._staged[checked.staged_shown :]
        writes = [write for write in unseen if write.belongs_to(area, checked.listing)]
        if writes:
            self._connection.begin_staging()
            update = AreaUpdate(self.db, area)
            update.show(writes, checked.listing)
            for step in update.last_steps():
                step()
            checked.version = new_version()
            store_state(self.db, area, checked.version, None)
        checked.staged_shown = len(self._staged)

    def holds_removed_text(self) -> bool:
        """Return whether a log file was edited, or a secret left a file, since it was built."""
        self.need("rules", "failures", "knowledge", *LOG)
        return bool(self.query("SELECT 1 FROM scrubbed LIMIT 1"))

    def recover(self, error: Exception) -> bool:
        """Start a new index after a failure, or go on in memory. Return False if it was there."""
        self.expire()
        return self._connection.recover(error)

    def close(self) -> None:
        """Close the connection. The next read opens it again."""
        self._connection.close()
        self.expire()
