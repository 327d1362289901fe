"""The few questions that everyday commands ask git. Importing GitPython would cost more than the answers."""

import os
from collections.abc import Iterable, Sequence

from akinator.store.location import Place, git_dir_of

_SEEN = ("-z", "--cached", "--others", "--exclude-standard")


def _names(listed: bytes) -> list[str]:
    return os.fsdecode(listed).split("\0")[:-1]


class Git:
    """Paths are relative to the ledger's root. Outside a repository every answer is empty."""

    def __init__(self, place: Place) -> None:
        self._place = place

    def run(self, *args: str, stdin: bytes = b"") -> bytes | None:
        """Git's output, or None when it said no or is not there to ask."""
        if self._place.top is None:
            return None
        import subprocess

        try:
            command = ["git", "--no-optional-locks", *args]
            done = subprocess.run(command, cwd=self._place.root, input=stdin, capture_output=True)
        except FileNotFoundError:
            return None
        return done.stdout if done.returncode == 0 else None

    def _text(self, *args: str) -> str:
        return (self.run(*args) or b"").decode(errors="replace").strip()

    def _paths(self, *args: str, stdin: bytes = b"") -> list[str]:
        return _names(self.run(*args, stdin=stdin) or b"")

    def head(self) -> str:
        """A mark that changes whenever `HEAD` moves. The reflog's size tells even of a move there and back."""
        asked = (
            self.run("rev-parse", "--git-path", "logs/HEAD", "HEAD", "--symbolic-full-name", "HEAD")
            or b""
        )
        name, _, position = asked.partition(b"\n")
        reflog = self._place.root / os.fsdecode(name)
        return (
            f"{position.decode(errors='replace')}{reflog.stat().st_size if reflog.is_file() else 0}"
        )

    def branch(self) -> str:
        return self._text("branch", "--show-current")

    def user(self) -> str:
        return self._text("config", "user.name")

    def is_untracked(self, path: str) -> bool:
        return self._place.top is None or self.run("ls-files", "--", f":(literal){path}") == b""

    def ignore_line(self, path: str) -> tuple[str, int, str] | None:
        """The file, line number and pattern that make git ignore a path."""
        match = self._paths("check-ignore", "-vz", "--stdin", stdin=os.fsencode(f"./{path}\0"))
        return (
            (match[0], int(match[1]), match[2]) if match and not match[2].startswith("!") else None
        )

    def files(self) -> list[str] | None:
        """Tracked and unignored files, sorted, less any that was moved away by hand."""
        listed = self.run("ls-files", "-t", "--deleted", *_SEEN)
        if listed is None:
            return None
        tagged = _names(listed)
        return sorted({it[2:] for it in tagged} - {it[2:] for it in tagged if it[0] == "R"})

    def find(self, globs: Iterable[str], skip: Iterable[str]) -> list[str] | None:
        """Tracked and unignored paths that match, sorted. Folders in `skip` are not searched for untracked ones."""
        listed = self.run(
            "ls-files", *_SEEN, *(f"--exclude=/{folder}/" for folder in skip), "--", *globs
        )
        return None if listed is None else sorted(set(_names(listed)))

    def outside_checkout(self) -> list[str]:
        """Return the tracked files that a sparse checkout leaves out of the work tree."""
        git_dir = git_dir_of(self._place.top) if self._place.top else None
        # Every command asks this, so a full checkout must answer without starting git.
        if git_dir is None or not (git_dir / "info" / "sparse-checkout").exists():
            return []
        tagged = self._paths("ls-files", "-z", "-t")
        return [entry.removeprefix("S ") for entry in tagged if entry.startswith("S ")]

    def uncommitted(self, folder: str) -> list[str]:
        changes = self._paths(
            "status", "-z", "--no-renames", "--untracked-files=all", "--", f":(literal){folder}"
        )
        return [change[3:] for change in changes]

    def names_on_branches(self, folder: str) -> set[str]:
        """The names of the files in a folder, on any local or remote branch."""
        tips = set(
            self._text(
                "for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes"
            ).split()
        )
        asked = os.fsencode("".join(f"{tip}:./{folder}\n" for tip in tips))
        answers = (
            (self.run("cat-file", "--batch-check", stdin=asked) or b"")
            .decode(errors="replace")
            .splitlines()
        )
        trees = {answer.split()[0] for answer in answers if answer.split()[1] == "tree"}
        listed = (
            self._paths("ls-tree", "-rz", "--name-only", "--full-tree", tree) for tree in trees
        )
        return {path.rpartition("/")[2] for paths in listed for path in paths}

    def default_branches(self) -> list[str]:
        """The default branch here and on `origin`, as far as they exist."""
        remote = self._text("symbolic-ref", "-q", "refs/remotes/origin/HEAD").removeprefix(
            "refs/remotes/origin/"
        )
        for name in filter(
            None, (remote, "main", "master", self._text("config", "init.defaultBranch"), "trunk")
        ):
            refs = (f"refs/heads/{name}", f"refs/remotes/origin/{name}")
            if found := [ref for ref in refs if self.run("rev-parse", "-q", "--verify", ref)]:
                return found
        return []

    def lines_at(self, ref: str, paths: Sequence[str]) -> set[bytes]:
        asked = os.fsencode("".join(f"{ref}:./{path}\n" for path in paths))
        return set((self.run("cat-file", "--batch", stdin=asked) or b"").splitlines())

    def ever_held(self, text: str, folder: str) -> bool:
        return bool(
            self._text("log", "-1", "--format=%h", f"-S{text}", "--", f":(literal){folder}")
        )
