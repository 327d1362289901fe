"""Work trees, outboxes and byte searches, for the tests of the store."""

from tests.repo import Repo


def work_tree(repo, name):
    """Add a work tree beside the repository, on a new branch of the same name."""
    repo.git("worktree", "add", "-q", "-b", name, repo.path.parent / name)
    return Repo(repo.path.parent / name)


def throw_away(repo, tree):
    repo.git("worktree", "remove", "--force", tree.path)
    repo.git("branch", "-D", tree.path.name)


def outbox(repo):
    files = [content for path, content in repo.files().items() if "outbox" in path.parts]
    return b"".join(files).splitlines()


def holders_of(repo, text):
    """Return the files that hold a text in any letter case. Git's objects are compressed."""
    wanted = text.lower().encode()
    files = [path for path in repo.path.rglob("*") if path.is_file()]
    return [path for path in files if wanted in path.read_bytes().lower()]
