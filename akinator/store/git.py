"""The questions that everyday commands ask git, and how its answers are read."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from akinator.store.finding import git_dir_of
from akinator.store.git_process import GitProcess
from akinator.store.location import Location

_TRACKED_OR_UNIGNORED = ("-z", "--cached", "--others", "--exclude-standard")

_READ_OBJECTS = ("cat-file", "--buffer", "--batch=%(objectsize)")

_ON_A_BRANCH = b"ref: refs/heads/"
# A repository that keeps its refs in a table has only this stand-in in the file `HEAD`.
_HEAD_IN_REFTABLE = b"ref: refs/heads/.invalid"

# `ls-files -t` puts one of these tags before each path.
_DELETED = "R "
_LEFT_OUT = "S "
_TAG_LENGTH = 2

# `status -z` puts two letters and a space before each path.
_STATUS_LENGTH = 3


class IgnoreLine(NamedTuple):
    """The line of an ignore file that hides a path from git."""

    file: str
    line: int
    pattern: str


def batch_contents(chunks: Iterable[bytes]) -> Iterator[bytes | None]:
    """Yield each object that `cat-file --batch=%(objectsize)` printed, or None if it is missing."""
    pending = bytearray()
    for chunk in chunks:
        pending += chunk
        # An answer is a line with the size, the content and a newline, or "NAME missing".
        while start := pending.find(b"\n") + 1:
            size = pending[: start - 1]
            if not size.isdigit():
                del pending[:start]
                yield None
                continue
            end = start + int(size)
            if len(pending) <= end:
                break
            content = bytes(memoryview(pending)[start:end])
            del pending[: end + 1]
            yield content


def as_lines(names: Iterable[str]) -> bytes:
    """Return what git reads from its standard input: one name on each line."""
    return os.fsencode("".join(f"{name}\n" for name in names))


def split_names(listed: bytes) -> list[str]:
    """Return the items of a list that git printed with `-z`."""
    return os.fsdecode(listed).split("\0")[:-1]


def _literal(path: str) -> str:
    return f":(literal){path}"


class Git(GitProcess):
    """Git, asked about one ledger. Paths are relative to the ledger's root."""

    def __init__(self, location: Location) -> None:
        super().__init__(location)
        self._left_out: list[str] = []
        self._left_out_as_of: tuple[int, int] | None = None

    def _text(self, *args: str) -> str:
        return (self.run(*args) or b"").decode(errors="replace").strip()

    def _paths(self, *args: str) -> list[str]:
        return split_names(self._output(*args) or b"")

    def head(self) -> str:
        """Return a mark that changes whenever `HEAD` moves, even there and back."""
        # With `--revs-only`, a branch that has no commit yet is not an error.
        position = ("--revs-only", "HEAD", "--symbolic-full-name", "HEAD")
        answer = self._output("rev-parse", "--git-path", "logs/HEAD", *position) or b""
        reflog_name, _, commit_and_branch = answer.partition(b"\n")
        reflog = self._location.root / os.fsdecode(reflog_name)
        reflog_size = reflog.stat().st_size if reflog.is_file() else 0
        return f"{commit_and_branch.decode(errors='replace')}{reflog_size}"

    def branch(self) -> str:
        """Return the current branch, or "" on a detached `HEAD`."""
        if self._location.top is None:
            return ""
        # Each conversation of an agent asks this, and reading the file spares it 4 ms.
        head = Path(git_dir_of(str(self._location.top)), "HEAD").read_bytes().strip()
        if head.startswith(_ON_A_BRANCH) and head != _HEAD_IN_REFTABLE:
            return head.removeprefix(_ON_A_BRANCH).decode(errors="replace")
        return self._text("branch", "--show-current")

    def user(self) -> str:
        """Return the name that git would commit under, or "" if it has none."""
        return self._text("config", "user.name")

    def is_untracked(self, path: str) -> bool:
        """Return True only if it is certain that git does not track a file."""
        return self._location.top is None or self._output("ls-files", "--", _literal(path)) == b""

    def ignore_line(self, path: str) -> IgnoreLine | None:
        """Return the line that makes git ignore a path, which need not exist."""
        real = Path(os.path.realpath(self._location.root / path))
        if real == self._location.root or not self._location.holds(real):
            return None
        # Git refuses a path through a link or into a submodule, so it is asked from close by.
        folder = next(parent for parent in real.parents if parent.is_dir())
        asked = os.fsencode(f"./{real.relative_to(folder).as_posix()}\0")
        answer = self._run(("check-ignore", "-vz", "--stdin"), asked, folder, may_say_no=True)
        if not answer:
            return None
        file, line, pattern, _ = split_names(answer)
        if pattern.startswith("!"):
            return None
        return IgnoreLine(file, int(line), pattern)

    def would_ignore(self, paths: Iterable[str]) -> set[str]:
        """Return those paths that match an ignore line. They need not exist, nor be untracked."""
        asked = os.fsencode("".join(f"./{path}\0" for path in paths))
        if not asked:
            return set()
        answer = self.run("check-ignore", "--no-index", "-z", "--stdin", stdin=asked) or b""
        return {path.removeprefix("./") for path in split_names(answer)}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those of these existing files that git ignores. A tracked file never is."""
        wanted = set(paths)
        if not wanted:
            return set()
        folders = {posixpath.dirname(path) or path for path in wanted}
        options = ("-z", "--others", "--ignored", "--exclude-standard")
        return wanted.intersection(self._paths("ls-files", *options, "--", *map(_literal, folders)))

    def files(self) -> list[str] | None:
        """Return the tracked and unignored files, sorted, less any that was removed by hand."""
        listed = self._output("ls-files", "-t", "--deleted", *_TRACKED_OR_UNIGNORED)
        if listed is None:
            return None
        tagged = split_names(listed)
        deleted = _with_tag(_DELETED, tagged)
        return sorted({entry[_TAG_LENGTH:] for entry in tagged}.difference(deleted))

    def find(self, globs: Iterable[str], skip: Iterable[str]) -> list[str] | None:
        """Return the tracked and unignored paths that match, sorted.

        :param skip: Folders that are not searched for untracked files.
        """
        excluded = [f"--exclude=/{folder}/" for folder in skip]
        listed = self._output("ls-files", *_TRACKED_OR_UNIGNORED, *excluded, "--", *globs)
        if listed is None:
            return None
        return sorted(set(split_names(listed)))

    def outside_checkout(self) -> list[str]:
        """Return the tracked files that a sparse checkout leaves out of the work tree."""
        git_index = self._sparse_index()
        if git_index is None:
            return []
        status = git_index.stat()
        as_of = (status.st_mtime_ns, status.st_ino)
        if as_of != self._left_out_as_of:
            self._left_out = _with_tag(_LEFT_OUT, self._paths("ls-files", "-z", "-t"))
            self._left_out_as_of = as_of
        return self._left_out

    def read_outside_checkout(self, path: str) -> bytes | None:
        """Return the content of a file that a sparse checkout leaves out, or None for any other."""
        if self._sparse_index() is None:
            return None
        if _LEFT_OUT + path not in self._paths("ls-files", "-z", "-t", "--", _literal(path)):
            return None
        return self._output("cat-file", "blob", f":./{path}")

    def _sparse_index(self) -> Path | None:
        """Return git's index file if the checkout may be sparse.

        Every command asks this, so it does not start git.
        """
        if self._location.top is None:
            return None
        git_dir = Path(git_dir_of(str(self._location.top)))
        if not (git_dir / "info" / "sparse-checkout").exists():
            return None
        git_index = git_dir / "index"
        return git_index if git_index.exists() else None

    def uncommitted(self, folder: str) -> list[str]:
        """Return the files of a folder that differ from `HEAD`, from the top of the repository."""
        options = ("-z", "--no-renames", "--untracked-files=all")
        changes = self._paths("status", *options, "--", _literal(folder))
        return [change[_STATUS_LENGTH:] for change in changes]

    def names_on_branches(self, folder: str) -> set[str]:
        """Return the names of the files in a folder, on any local or remote branch."""
        tips = self._text("for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes")
        asked = os.fsencode("".join(f"{tip}:./{folder}\n" for tip in set(tips.split())))
        answers = self._output("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=asked)
        names: set[str] = set()
        for answer in set(os.fsdecode(answers or b"").splitlines()):
            object_type, _, tree = answer.partition(" ")
            if object_type == "tree":
                paths = self._paths("ls-tree", "-rz", "--name-only", "--full-tree", tree)
                names.update(map(posixpath.basename, paths))
        return names

    def default_branches(self) -> list[str]:
        """Return the refs of the default branch, here and on `origin`, as far as they exist."""
        origins_head = self._text("symbolic-ref", "-q", "refs/remotes/origin/HEAD")
        on_origin = origins_head.removeprefix("refs/remotes/origin/")
        configured = self._text("config", "init.defaultBranch")
        for name in filter(None, (on_origin, "main", "master", configured, "trunk")):
            refs = (f"refs/heads/{name}", f"refs/remotes/origin/{name}")
            existing = [ref for ref in refs if self.run("rev-parse", "-q", "--verify", ref)]
            if existing:
                return existing
        return []

    def contents(self, names: Sequence[str]) -> list[bytes | None]:
        """Return the content of each object, or None where git has none of that name.

        One process reads them all. GitPython's reader is not used, as it rejects SHA-256 ids.
        """
        if not names:
            return []
        return list(batch_contents([self._output(*_READ_OBJECTS, stdin=as_lines(names)) or b""]))

    def each_content(
        self, names: Sequence[str], variables: Mapping[str, str] | None = None
    ) -> Iterator[bytes | None]:
        """Yield what `contents` returns, with one object in memory at a time.

        :param variables: Added to git's environment.
        """
        if not names:
            return
        output = self.stream(*_READ_OBJECTS, stdin=as_lines(names), variables=variables)
        yield from batch_contents(output)

    def lines_at(self, ref: str, paths: Sequence[str]) -> set[bytes]:
        """Return every line that these files have at a ref."""
        contents = self.contents([f"{ref}:./{path}" for path in paths])
        return {line for content in contents if content for line in content.splitlines()}

    def ever_held(self, text: str, folder: str) -> bool:
        """Return whether any commit up to `HEAD` had this text in a file of the folder."""
        search = ("-1", "--format=%h", f"-S{text}", "--ignore-missing", "HEAD")
        return bool(self._output("log", *search, "--", _literal(folder)))


def _with_tag(tag: str, tagged: Iterable[str]) -> list[str]:
    return [entry.removeprefix(tag) for entry in tagged if entry.startswith(tag)]
