"""Temporary storage for the ledgers that a run makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from akinator.store.location import Location


class Scratch:
    """A temporary folder that holds any number of ledgers."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._folder))

    def new_ledger(self) -> Location:
        """Return an empty ledger, whose index and lock go away with it."""
        home = self.new_folder()
        root = home / "ledger"
        root.mkdir()
        return Location(root, top=None, state=home / "state", shared=home / "state")


@contextmanager
def scratch() -> Iterator[Scratch]:
    """Give temporary storage, and remove it afterwards."""
    # A candidate may leave files that cannot be removed, which must not cost the run its result.
    with TemporaryDirectory(prefix="akinator-", ignore_cleanup_errors=True) as folder:
        yield Scratch(Path(folder).resolve())
