from akinator.evaluation.scratch import content_of, scratch
from akinator.store.context import Context


def test_a_candidates_copy_holds_anchored_files_but_none_of_gits(repo):
    repo.write("notes.txt", "Kept")
    repo.write(
        "knowledge/k-a.md", "---\nanchors: [notes.txt, .git/config]\n---\nMind the remote.\n"
    )
    ctx = Context(repo.path)
    with scratch() as folder:
        assert list(content_of(folder.snapshot(ctx, without="cases.json"))) == [
            "knowledge/k-a.md",
            "notes.txt",
        ]
    ctx.index.close()
