"""In random git histories the log never conflicts, and every clone folds it alike."""

import json
import random
import re
import subprocess

import pytest

from tests.ledgers import ids
from tests.repo import Repo
from tests.survival.harness import size

pytestmark = pytest.mark.survival


class History:
    def __init__(self, origin, chance):
        self.chance = chance
        self.written, self.problems = set(), []
        self.undone = ""  # the diffs of the commits that were reverted
        self.combined = self.guesses = 0
        origin.commit()
        origin.git("config", "receive.denyCurrentBranch", "updateInstead")
        self.origin = origin
        self.trees = [Repo(origin.path.parent / name) for name in ("one", "two", "side")]
        for tree in self.trees[:2]:
            origin.git("clone", "-q", "--template=", ".", tree.path)
        self.trees[0].git("worktree", "add", "-q", "-b", "side", self.trees[2].path)

    def step(self):
        writes = [self.observe, self.observe, self.start, self.problem, self.problem, self.sync]
        moves = [
            self.commit,
            self.publish,
            self.squash,
            self.merge,
            self.rebase,
            self.pick,
            self.revert,
            self.stash,
        ]
        self.chance.choice(writes + moves)(self.chance.choice(self.trees))

    def record(self, tree, *words):
        clock = f"2027-0{self.chance.randint(1, 3)}-01T{self.chance.randint(10, 23)}:00"
        return tree.ok("--now", clock, *words)

    def observe(self, tree):
        self.written.add(
            self.record(tree, "--as", self.chance.choice(["worker", "owner"]), "observe", "Seen")
        )

    def start(self, tree):
        start = json.loads(self.record(tree, "start", "job", "--json"))["id"]
        self.written |= {start, self.record(tree, "outcome", start, "--result", "failed")}

    def problem(self, tree):
        here = ids(tree.json("problem", "list"))
        known = [problem for problem in self.problems if problem in here]
        if known:
            status = self.chance.choice(["open", "verifying", "resolved"])
            self.record(tree, "problem", "set", self.chance.choice(known), "--status", status)
        else:
            self.problems.append(self.record(tree, "problem", "add", "Slow"))
            self.written.add(self.problems[-1])

    def sync(self, tree):
        tree.ok("sync")

    def commit(self, tree):
        tree.commit()

    def stash(self, tree):
        if "No local changes" not in tree.git("stash", "-u"):
            self.observe(tree)
            tree.git("stash", "pop")

    def fetch(self, tree):
        """Commit, and fetch another tree's commits."""
        tree.commit()
        tree.git("fetch", "-q", self.chance.choice([self.origin, *self.trees]).path, "HEAD")

    def combine(self, tree, verb, *arguments):
        """Run a merge, rebase, pick or revert that must not conflict.

        No layout stops git from guessing that a file which both sides reverted was renamed on one.
        That conflict is allowed, and must go once git stops guessing.
        """
        self.combined += 1
        done = subprocess.run(
            ["git", verb, *arguments], cwd=tree.path, capture_output=True, text=True
        )
        if done.returncode:
            guessed = re.findall(r"CONFLICT \(rename/(?:delete|rename)\): (\S+)", done.stdout)
            assert guessed, done
            assert all(file in self.undone for file in guessed), done
            self.guesses += 1
            tree.git(*(["rebase", "--abort"] if verb == "rebase" else ["reset", "--hard"]))
            tree.git(verb, "--strategy=recursive", "-Xno-renames", *arguments)

    def merge(self, tree):
        self.fetch(tree)
        self.combine(tree, "merge", "--no-edit", "FETCH_HEAD")

    def squash(self, tree):
        self.fetch(tree)
        self.combine(tree, "merge", "--squash", "FETCH_HEAD")
        tree.commit()

    def rebase(self, tree):
        self.fetch(tree)
        self.combine(tree, "rebase", "FETCH_HEAD")

    def some_commit(self, tree, tip):
        commits = tree.git("rev-list", "--no-merges", "-5", tip, "--", "log").split()
        return commits and self.chance.choice(commits)

    def pick(self, tree):
        self.fetch(tree)
        if commit := self.some_commit(tree, "FETCH_HEAD"):
            self.combine(tree, "cherry-pick", "--no-commit", commit)
            tree.commit()

    def revert(self, tree):
        tree.commit()
        if commit := self.some_commit(tree, "HEAD"):
            self.undone += tree.git("show", "--no-renames", commit)
            self.combine(tree, "revert", "--no-commit", commit)
            tree.commit()

    def publish(self, tree):
        tree.commit()
        tree.git("fetch", "-q", "origin")
        self.combine(tree, "merge", "--no-edit", "origin/main")
        tree.git("push", "-q", "origin", "HEAD:main")

    def settle(self):
        """Sync and publish until nothing moves."""
        before, after = None, ""
        while before != after:
            for tree in self.trees:
                self.sync(tree)
                self.publish(tree)
            before, after = after, self.origin.git("rev-parse", "HEAD^{tree}")


@pytest.mark.parametrize("seed", range(size(2, 60)))
def test_the_log_never_conflicts_and_all_clones_agree(repo, seed, record_property):
    history = History(repo, random.Random(seed))
    for _ in range(size(40, 80)):
        history.step()
    history.settle()
    folded = repo.json("log")
    assert all(tree.json("log") == folded for tree in history.trees)
    kept = {record_id for record_id in history.written if record_id not in history.undone}
    assert kept <= set(ids(folded))
    record_property("combined, guesses", (history.combined, history.guesses))


def test_a_backport_is_not_taken_for_a_renamed_folder(repo):
    """With a folder a month, git would take a folder of similar files for a renamed one."""
    repo.commit()
    repo.git("branch", "release")
    for branch, day in (("release", "2027-01-01"), ("main", "2027-02-01"), ("main", "2027-02-02")):
        repo.git("switch", "-q", branch)
        repo.ok("--now", day, "observe", "Much the same words. " * 40)
        repo.commit()
    repo.git("switch", "-q", "release")
    repo.git("cherry-pick", "main")
    assert len(repo.json("log")) == 2
