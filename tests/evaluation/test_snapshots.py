"""What a candidate's copy of the ledger holds."""

from contextlib import closing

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
        copied = sorted(path.name for path in snapshot.location.root.rglob("*") if path.is_file())
        assert copied == ["k-a.md", "notes.txt"]
