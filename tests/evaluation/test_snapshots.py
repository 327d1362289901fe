"""What a candidate's copy of the ledger holds."""

from contextlib import closing

from akinator.evaluation.hashing import hashes_of_files
from akinator.evaluation.scratch import scratch
from akinator.evaluation.snapshots import take_snapshot
from akinator.store.context import Context


def test_a_candidates_copy_holds_anchored_files_but_none_of_gits(repo):
    repo.write("notes.txt", "Kept")
    repo.write(
        "knowledge/k-a.md", "---\nanchors: [notes.txt, .git/config]\n---\nMind the remote.\n"
    )
    ctx = Context(repo.path)
    with closing(ctx.index), scratch() as storage:
        snapshot = take_snapshot(ctx, storage, without="cases.json")
        assert list(hashes_of_files(snapshot.root)) == ["knowledge/k-a.md", "notes.txt"]
