"""Ask git for the lines of a change: the work tree against a commit, or commits one by one.

Paths are relative to the ledger's root, and files outside it are left out.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from akinator.formats.diffs import FileDiff, file_diffs
from akinator.model.errors import Fault
from akinator.store import worktree
from akinator.store.blobs import lacking_content
from akinator.store.commits import log_output
from akinator.store.context import Context
from akinator.store.git import split_names

# Each of these overrides a setting by which a user could change the patch.
_PATCH_OPTIONS = (
    "--patch",
    "--unified=0",
    "--inter-hunk-context=0",
    "--find-renames",
    "-l1000",
    "--diff-algorithm=myers",
    "--ignore-cr-at-eol",
    "--ignore-submodules",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--relative",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    f"-O{os.devnull}",
)
_HEADING = "--format=%x00%H %as %s"
# No line of a patch starts with a NUL.
_NEXT_COMMIT = b"\n\0"
# Git takes a file for binary if it has a NUL this near its start.
_BINARY_TEST_BYTES = 8000


class CommitDiff(NamedTuple):
    """A commit, with its full id and its author's date. `patch` is as git printed it."""

    id: str
    date: str
    subject: str
    patch: bytes

    def files(self) -> Iterator[FileDiff]:
        """Yield what the commit does to each file."""
        return file_diffs(self.patch)


def commit_diffs(ctx: Context, *selection: str, stdin: bytes = b"") -> Iterator[CommitDiff]:
    """Yield commits as one `git log` prints them. A merge has no patch unless that is asked for.

    If git fails, as it does on a blob that it lacks, Fault is raised after the commits before it.

    :param selection: Arguments for `git log`, such as "-100", "--no-merges", "HEAD", "--".
    """
    output = log_output(ctx.git, *_PATCH_OPTIONS, _HEADING, *selection, stdin=stdin)
    for printed in _split_stream(output, _NEXT_COMMIT):
        heading, _, patch = printed.removeprefix(b"\0").partition(b"\n")
        commit, date, subject = heading.decode(errors="replace").split(" ", 2)
        yield CommitDiff(commit, date, subject, patch)


def readable_diffs(ctx: Context, commits: Sequence[str]) -> Iterator[CommitDiff]:
    """Yield those of these commits, given by their full ids, whose content this clone has."""
    unread = dict.fromkeys(commits)

    def read(wanted: Iterable[str]) -> Iterator[CommitDiff]:
        asked = "".join(f"{commit}\n" for commit in wanted).encode()
        with suppress(Fault):
            for diff in commit_diffs(ctx, "--no-walk=unsorted", "--stdin", stdin=asked):
                unread.pop(diff.id, None)
                yield diff

    if unread:
        yield from read(unread)
    # Git gives up at the first blob that it lacks, and one such commit must not hide the rest.
    # In a partial clone that takes half a second each time, so those known to fail are skipped.
    lacking = lacking_content(ctx, list(unread))
    for commit in list(unread):
        if commit not in lacking:
            yield from read([commit])


def _split_stream(chunks: Iterable[bytes], separator: bytes) -> Iterator[bytes]:
    """Yield the parts between separators, holding one part in memory at a time."""
    pending = bytearray()
    for chunk in chunks:
        # A separator may lie across two chunks.
        searched = max(len(pending) - len(separator), 0)
        pending += chunk
        while (end := pending.find(separator, searched)) >= 0:
            yield bytes(pending[:end])
            del pending[: end + len(separator)]
            searched = 0
    if pending:
        yield bytes(pending)


def work_tree_diffs(ctx: Context, commit: str) -> list[FileDiff]:
    """Return how each file differs from a commit, whether it is staged, unstaged or untracked."""
    with _index_with_untracked(ctx, commit) as variables:

        def diff(*options: str, pathspecs: Iterable[str] = ()) -> list[FileDiff]:
            asked = ("diff", *_PATCH_OPTIONS, *options, commit, "--", *pathspecs)
            return list(file_diffs(b"".join(ctx.git.stream(*asked, variables=variables))))

        try:
            files = diff()
        except Fault:
            # Git gives up at a file whose old content it lacks, and that must not hide the rest.
            lacking = _without_content(ctx, commit)
            files = diff(pathspecs=[f":(exclude,literal){path}" for path in lacking])
        # `-diff` in .gitattributes makes git call a text file binary, which would hide its lines.
        hidden = {file.path: file for file in files if file.is_binary and _is_text(ctx, file.path)}
        if not hidden:
            return files
        paths = {*hidden, *(file.old_path for file in hidden.values())}
        shown = diff("--text", pathspecs=[f":(literal){path}" for path in paths])
        return [file for file in files if file.path not in hidden] + shown


def _without_content(ctx: Context, commit: str) -> list[str]:
    """Return the files of a commit whose content the clone lacks."""
    listed = ctx.git.run("ls-tree", "-rlz", commit) or b""
    entries = [entry.partition("\t") for entry in split_names(listed)]
    # In place of such a file's size, git prints this word.
    return [path for about, _, path in entries if about.endswith(" BAD")]


def _is_text(ctx: Context, path: str) -> bool:
    start = worktree.read(ctx, path)[:_BINARY_TEST_BYTES]
    return bool(start) and b"\0" not in start


@contextmanager
def _index_with_untracked(ctx: Context, commit: str) -> Iterator[dict[str, str]]:
    """Give the variables that point git at a copy of its index, which lists untracked files too.

    Git then sees a file that was moved without `git mv` as renamed. The user's index is untouched.
    """
    listed = split_names(ctx.git.run("ls-files", "-z", "--others", "--exclude-standard") or b"")
    # A name that ends in a slash is another repository.
    untracked = [path for path in listed if not path.endswith("/")]
    readable = [path for path in untracked if os.access(ctx.root / path, os.R_OK)]
    if not readable:
        yield {}
        return
    asked = ctx.git.run("rev-parse", "--show-prefix", "--git-path", "index") or b""
    prefix, index = os.fsdecode(asked).splitlines()
    # Any id will do: an entry without a stamp makes git read the file, and no object is written.
    entries = os.fsencode("".join(f"100644 {commit}\t{prefix}{path}\0" for path in readable))
    with TemporaryDirectory(prefix="akinator-") as folder:
        copy = Path(folder, "index")
        with suppress(FileNotFoundError):
            # Git compares the index's own time with those of its files, so that is copied too.
            shutil.copy2(ctx.root / index, copy)
        variables = {"GIT_INDEX_FILE": str(copy)}
        adding = ("-c", "core.splitIndex=false", "update-index", "-z", "--replace", "--index-info")
        list(ctx.git.stream(*adding, stdin=entries, variables=variables))
        yield variables
