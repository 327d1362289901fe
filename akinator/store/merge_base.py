"""The commit where a branch began, its files, and which of them have changed since."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from akinator.model.errors import Fault, Refusal
from akinator.store.context import Context
from akinator.store.git import split_names
from akinator.store.git_process import git_fault, said_no

_SHORT_ID_LENGTH = 12
# A batch of files is in memory at once, and a log file may hold half a megabyte.
_FILES_PER_BATCH = 200
_USUAL_BASES = ("main", "master", "trunk", "develop")
_DEEPEN = (
    "Run `git fetch --unshallow`, or in GitHub Actions give actions/checkout `fetch-depth: 0`."
)


class TreeEntry(NamedTuple):
    """One file of a commit, as `git ls-tree` lists it."""

    mode: str
    object_id: str

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"


class MergeBase:
    """The merge base of a ref and `HEAD`. Paths are relative to the ledger's root."""

    def __init__(self, ctx: Context, ref: str) -> None:
        """Find the commit, or raise Refusal with the reason why there is none."""
        if ctx.location.top is None:
            cause = f"{ctx.root} is not in a git repository, so there is no {ref} to compare with"
            raise Refusal(cause, "Run `git init`.")
        environment = ctx.git.environment()
        if ctx.git.was_not_found:
            cause = f"comparing with {ref} takes git, which was not found"
            raise Refusal(cause, "Install git, or put it on PATH.")
        import git

        self._objects = ctx.git
        self._client = git.Git(ctx.root)
        self._client.update_environment(**environment)
        self.ref = ref
        self.commit = self._find_commit()

    @property
    def short_commit(self) -> str:
        return self.commit[:_SHORT_ID_LENGTH]

    @cached_property
    def tree(self) -> dict[str, TreeEntry]:
        """The commit's files."""
        entries = {}
        for listed in split_names(self._ask("ls-tree", "-rz", self.commit)):
            about, _, path = listed.partition("\t")
            mode, _, object_id = about.split()
            entries[path] = TreeEntry(mode, object_id)
        return entries

    @cached_property
    def changed(self) -> list[str]:
        """The files that the work tree has added, edited or removed, committed or not."""
        options = ("-z", "--name-only", "--no-renames", "--relative")
        tracked = self._ask("diff", *options, self.commit, "--")
        untracked = self._ask("ls-files", "-z", "--others", "--exclude-standard")
        return sorted(set(split_names(tracked + untracked)))

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the path and content of each of these that was a file or a link in the commit."""
        files = [path for path in paths if path in self.tree and not self.tree[path].is_submodule]
        for start in range(0, len(files), _FILES_PER_BATCH):
            batch = files[start : start + _FILES_PER_BATCH]
            contents = self._objects.contents([self.tree[path].object_id for path in batch])
            for path, content in zip(batch, contents, strict=True):
                if content is None:
                    cause = f"git lacks {path} as it was at {self.short_commit}"
                    raise Fault(cause, "Run `git fetch --refetch`.")
                yield path, content

    def _ask(self, *args: str, may_say_no: bool = False) -> bytes:
        """Return git's output, which is empty if it said no."""
        status, output, complaint = self._client.execute(
            ["git", *args], with_extended_output=True, with_exceptions=False, stdout_as_string=False
        )
        if status == 0 or (may_say_no and said_no(status, complaint)):
            return bytes(output)
        raise git_fault(complaint)

    def _resolve(self, name: str) -> str:
        """Return the id of the commit that a name means, or "" if git knows none."""
        if name.startswith("-"):
            return ""
        return self._ask(
            "rev-parse", "-q", "--verify", f"{name}^{{commit}}", may_say_no=True
        ).decode()

    def _is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository") == b"true"

    def _find_commit(self) -> str:
        if not self._resolve("HEAD"):
            cause = "this branch has no commit yet, so there is nothing to compare with"
            raise Refusal(cause, "Commit first.")
        tip = self._resolve(self.ref)
        if not tip:
            raise self._unknown_ref()
        commit = self._ask("merge-base", tip, "HEAD", may_say_no=True).decode()
        if commit:
            return commit
        if self._is_shallow():
            cause = f"this shallow clone does not reach back to where HEAD left {self.ref}"
            raise Refusal(cause, _DEEPEN)
        remedy = "Name the branch that this one started from."
        raise Refusal(f"{self.ref} and HEAD share no history", remedy)

    def _unknown_ref(self) -> Refusal:
        if self._is_shallow():
            remedy = f"Fetch it with its history. {_DEEPEN}"
            return Refusal(f"this shallow clone has no ref {self.ref!r}", remedy)
        from difflib import get_close_matches

        listed = self._ask("for-each-ref", "--format=%(refname:short)")
        known = listed.decode(errors="replace").split()
        on_a_remote = [name for name in known if name.endswith(f"/{self.ref}")]
        nearest = on_a_remote or get_close_matches(self.ref, known)
        if not nearest and self.ref.rpartition("/")[2] in _USUAL_BASES:
            nearest = [name for name in known if name.rpartition("/")[2] in _USUAL_BASES]
        cause = f"git knows no ref {self.ref!r}"
        if nearest:
            return Refusal(cause, f"Nearest: {', '.join(nearest)}.")
        return Refusal(cause, "Name a branch, tag or commit; fetch it if it is remote.")


class NamedCommit(MergeBase):
    """The very commit that a ref names, whether or not `HEAD` descends from it."""

    def _find_commit(self) -> str:
        commit = self._resolve(self.ref)
        if not commit:
            raise self._unknown_ref()
        return commit
