"""Ledgers in temporary storage: empty ones, and copies of the user's."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from akinator.model.config import CONFIG_FILE
from akinator.store.context import Context
from akinator.store.index import DOCUMENTS
from akinator.store.scanning import ESCAPES
from akinator.store.location import Place, locate


class Scratch:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def place(self) -> Place:
        """An empty ledger, whose index and lock go away with it."""
        home = Path(mkdtemp(dir=self._folder))
        (home / "ledger").mkdir()
        return Place(home / "ledger", None, home / "state", home / "state")

    def snapshot(self, ctx: Context, *, without: str | Path) -> Place:
        """A copy of the ledger's records and the files that they depend on, and of nothing else under the root."""
        place, hidden = self.place(), os.path.realpath(without)
        for name, source in _ledger_files(ctx):
            if source.is_file() and os.path.realpath(source) != hidden:
                (place.root / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, place.root / name)
        return place


@contextmanager
def scratch() -> Iterator[Scratch]:
    with TemporaryDirectory(prefix="akinator-", ignore_cleanup_errors=True) as folder:
        yield Scratch(Path(folder).resolve())


class Copies:
    """Lends out clean copies of a snapshot. One that comes back untouched is lent again, as large ones copy slowly."""

    def __init__(self, scratch: Scratch, snapshot: Place) -> None:
        self._scratch = scratch
        self._snapshot = snapshot
        self._spare: tuple[Path, list[object]] | None = None

    @contextmanager
    def lend(self) -> Iterator[Path]:
        root, stamps = self._spare or self._copy()
        state = locate(
            root
        ).state  # where akinator keeps its index, should the borrower run it there
        self._spare = None
        try:
            yield root
        finally:
            if not locate(self._snapshot.root).top:
                shutil.rmtree(state, ignore_errors=True)
            if _stamps(root) == stamps:
                self._spare = root, stamps
            else:
                shutil.rmtree(root, ignore_errors=True)

    def _copy(self) -> tuple[Path, list[object]]:
        root = self._scratch.place().root
        shutil.copytree(self._snapshot.root, root, dirs_exist_ok=True)
        for path in root.rglob("*"):
            os.utime(path, (0, 0))  # so that a write shows, however soon it comes
        return root, _stamps(root)


def _stamps(root: Path) -> list[object]:
    if not root.is_dir():
        return [None]
    paths = [
        os.path.join(folder, name)
        for folder, inner, files in os.walk(root)
        for name in inner + files
    ]
    return [
        (path, (it := os.lstat(path)).st_mtime_ns, it.st_ctime_ns, it.st_size) for path in paths
    ]


def _ledger_files(ctx: Context) -> Iterator[tuple[str, Path]]:
    lister = ctx.index.lister
    names = [
        name
        for area in (*DOCUMENTS, "log")
        for name, stamp in lister.area(area).items()
        if stamp.kind != ESCAPES
    ]
    yield from ((name, ctx.root / name) for name in names)
    anchors = [name for it in ctx.docs.knowledge() for name in it.anchors]
    for name in (
        CONFIG_FILE,
        str(ctx.config.playbook.get("spec", "")),
        *ctx.config.environment.files,
        *anchors,
    ):
        path = Path(os.path.normpath(ctx.root / name))
        if path.is_relative_to(ctx.root) and ctx.place.holds(path.resolve()):
            yield path.relative_to(ctx.root).as_posix(), path
    for name in lister.area("outbox"):
        yield f"{ctx.config.folders.log}/outbox/{Path(name).name}", Path(name)


def digests(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        with path.open("rb") as stream:
            yield hashlib.file_digest(stream, "sha256").hexdigest()


def content_of(place: Place) -> dict[str, str]:
    """Each file of a snapshot, with its digest."""
    files = sorted(path for path in place.root.rglob("*") if path.is_file())
    return dict(
        zip(
            (path.relative_to(place.root).as_posix() for path in files), digests(files), strict=True
        )
    )
