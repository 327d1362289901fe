"""Ask git for commit messages, and for the files that commits changed. No blob is read."""

import os
from collections.abc import Iterator, Sequence

from msgspec import Struct

from akinator.model.errors import Fault, Refusal
from akinator.store.context import Context
from akinator.store.git import Git
from akinator.store.git_process import OFFLINE

# Each of these overrides a setting by which a user could change the output.
_LOG = (
    *("-c", "log.follow=false", "log"),
    *("--encoding=UTF-8", "--no-show-signature", "--no-notes", "--no-color"),
    *("--root", f"-O{os.devnull}"),
)


class LoggedCommit(Struct, frozen=True, gc=False):
    """A commit, with its full id and its author's date.

    The message stays bytes, since most are never read.
    """

    id: str
    date: str
    has_parent: bool
    raw_message: bytes

    @property
    def message(self) -> str:
        return self.raw_message.decode(errors="replace")

    @property
    def subject(self) -> str:
        """The message's first line."""
        return self.raw_message.partition(b"\n")[0].decode(errors="replace").strip()


def logged(ctx: Context, *selection: str) -> list[LoggedCommit]:
    """Return the commits that `git log` gives for these arguments, newest first."""
    return list(each_logged(ctx, *selection))


def each_logged(ctx: Context, *selection: str) -> Iterator[LoggedCommit]:
    """Yield the same commits as git prints them, so that the caller works while git does."""
    unfinished: list[bytes] = []
    for chunk in log_output(ctx.git, "-z", "--format=%H %as %P%n%B", *selection, "--"):
        unfinished.append(chunk)
        if b"\0" not in chunk:
            continue
        *whole, rest = b"".join(unfinished).split(b"\0")
        unfinished = [rest]
        for printed in whole:
            heading, _, message = printed.partition(b"\n")
            commit, date, parents = heading.decode().split(" ", 2)
            yield LoggedCommit(commit, date, bool(parents), message)


def log_output(git: Git, *args: str, stdin: bytes = b"") -> Iterator[bytes]:
    """Yield what `git log` prints, whatever the user's settings, and without fetching anything."""
    return git.stream(*_LOG, *args, stdin=stdin, variables=OFFLINE)


def _log(ctx: Context, *args: str, stdin: bytes = b"") -> bytes:
    return b"".join(log_output(ctx.git, "-z", *args, "--", stdin=stdin))


def commit_named(ctx: Context, name: str) -> str:
    """Return the full id of the commit that a name means, or "" if git knows none."""
    if ctx.location.top is None:
        raise Refusal(f"{ctx.root} is not in a git repository", "Run this in a clone.")
    if name.startswith("-"):
        return ""
    answer = ctx.git.run("rev-parse", "-q", "--verify", f"{name}^{{commit}}")
    if ctx.git.was_not_found:
        raise Refusal("this takes git, which was not found", "Install git, or put it on PATH.")
    return (answer or b"").decode().strip()


def require_commit(ctx: Context, name: str) -> str:
    """Return the full id of the commit that a name means, or raise Refusal."""
    if commit := commit_named(ctx, name):
        return commit
    remedy = "Name a branch, tag or commit; fetch it if it is remote or this clone is shallow."
    raise Refusal(f"git knows no commit {name!r}", remedy)


def is_shallow(ctx: Context) -> bool:
    """Return whether the clone lacks its older commits."""
    return ctx.git.run("rev-parse", "--is-shallow-repository") == b"true\n"


def changed_paths(ctx: Context, commits: Sequence[str]) -> dict[str, list[str]]:
    """Return the files under the root that each commit changed. A merge has those that it brought.

    Renames are not looked for, since that reads content which a partial clone may lack.
    """
    if not commits:
        return {}
    options = ("--no-renames", "--relative", "--diff-merges=first-parent")
    names_only = ("--format=%x00%H", "--name-only")
    given = "".join(f"{commit}\n" for commit in commits).encode()
    try:
        output = _log(ctx, *names_only, *options, "--no-walk", "--stdin", stdin=given)
    except Fault as fault:
        remedy = "If this clone has no trees, run `git fetch --refetch --filter=blob:none`."
        raise Fault(fault.cause, remedy) from None
    changed: dict[str, list[str]] = {commit: [] for commit in commits}
    # No path is empty, so two NULs in a row come only before a commit's id.
    for printed in filter(None, output.decode(errors="replace").split("\0\0")):
        commit, _, names = printed.strip("\0").partition("\0\n")
        changed[commit] = list(filter(None, names.split("\0")))
    return changed
