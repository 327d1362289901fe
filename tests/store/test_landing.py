import pytest

from akinator.store import disk
from akinator.store.context import Context

NAMES = ["first.md", "new/a.md", "new/b.md", "last.md"]


def change_all(repo):
    write = Context(repo.path).write
    with write.change():
        write.put(NAMES[0], NAMES[0])
        write.put("old.md", None)
        for name in NAMES[1:]:
            write.put(name, name)


def test_files_that_are_flushed_together_land_in_their_order(repo, monkeypatch):
    repo.write("old.md", "old")
    put_in_place = disk.put_in_place
    landed = {}

    def watched(draft, path):
        put_in_place(draft, path)
        landed[path.read_text()] = (repo.path / "old.md").exists()

    monkeypatch.setattr(disk, "put_in_place", watched)
    change_all(repo)
    assert list(landed.items()) == [(name, name == "first.md") for name in NAMES]


def test_a_disk_that_fills_among_the_drafts_changes_no_file(repo, monkeypatch):
    repo.write("old.md", "old")
    before = repo.files()

    def full(path):
        raise OSError("No space left on device")

    monkeypatch.setattr(disk, "flush_file", full)
    with pytest.raises(OSError, match="No space"):
        change_all(repo)
    assert repo.files() == before
    assert not list(repo.path.rglob("draft-*"))
