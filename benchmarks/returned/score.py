"""Measure `returned-change` on real history: the re-lands that it finds, and its other alarms.

    python benchmarks/returned/score.py CLONES --repos REPOS.jsonl [--last N] [--list]

CLONES holds a clone named OWNER+NAME for each line of REPOS. None needs a checkout. Each commit is
judged as a change to its parent, against the reverts among that parent's ancestors.

A stated re-land is a commit whose message says that it reapplies or un-reverts something, and
names a revert before it by id or by subject. All of them are judged. One is "in reach" if that
revert took out any line that the check compares, as the revert of a version bump does not.
An alarm is a warning on any other of the last N commits, whether it is right or wrong.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from pathlib import Path

from akinator.formats.commits.reverts import read_reland, read_revert
from akinator.reverts.history import PastRevert, reverts_before
from akinator.reverts.matching import Matcher, Return
from akinator.store.context import Context
from akinator.store.diffs import CommitDiff, readable_diffs


class History:
    """One repository up to a commit, with the time that each judged commit took."""

    def __init__(self, clone: Path, tip: str) -> None:
        self.ctx = Context(clone)
        self.reverts = reverts_before(self.ctx, tip)
        self.seconds: list[float] = []
        self.messages: dict[str, str] = {}
        # One bit for each revert, set if that revert is among the commit's ancestors.
        self._ancestry: dict[str, int] = {}
        bits = {revert.id: 1 << position for position, revert in enumerate(self.reverts)}
        log = self.ctx.git.run("log", "-z", "--topo-order", "--reverse", "--format=%H %P%n%B", tip)
        for entry in (log or b"").decode(errors="replace").split("\0")[:-1]:
            ids, _, message = entry.partition("\n")
            commit, *parents = ids.split()
            self._ancestry[commit] = 0
            for parent in parents:
                self._ancestry[commit] |= self._ancestry[parent] | bits.get(parent, 0)
            if len(parents) == 1:
                self.messages[commit] = message

    def reverts_before(self, commit: str) -> list[PastRevert]:
        ancestry = self._ancestry[commit]
        return [revert for bit, revert in enumerate(self.reverts) if ancestry >> bit & 1]

    def judge(self, diff: CommitDiff) -> list[Return]:
        reverts = self.reverts_before(diff.id)
        start = time.perf_counter()
        found = list(Matcher(self.ctx.git, f"{diff.id}^", diff.files()).returns(reverts))
        self.seconds.append(time.perf_counter() - start)
        return found

    def undone_by(self, commit: str) -> list[PastRevert]:
        """Return the reverts that a commit says it undoes."""
        stated = read_reland(self.messages[commit])
        if stated is None:
            return []
        return [
            revert
            for revert in self.reverts_before(commit)
            if revert.id.startswith(stated.commits) or _is_named(revert, stated.subject)
        ]


def _is_named(revert: PastRevert, subject: str) -> bool:
    said = read_revert(revert.message)
    return bool(said and subject) and subject in (revert.message.partition("\n")[0], said.subject)


def score(history: History, last: int, *, listing: bool) -> Counter[str]:
    """Return the counts of one repository."""
    counts: Counter[str] = Counter()
    relands = [commit for commit in history.messages if history.undone_by(commit)]
    for diff in readable_diffs(history.ctx, relands):
        is_in_reach = any(revert.files for revert in history.undone_by(diff.id))
        is_found = is_in_reach and bool(history.judge(diff))
        counts.update(relands=1, in_reach=int(is_in_reach), found=int(is_found))
        if listing and not is_found:
            print(f"  missed {diff.id[:10]} in reach: {is_in_reach} {diff.subject}")
    recent = list(history.messages)[-last:]
    others = [commit for commit in recent if not read_reland(history.messages[commit])]
    for diff in readable_diffs(history.ctx, others):
        returns = history.judge(diff)
        counts.update(commits=1, alarms=min(len(returns), 1))
        for found in returns if listing else ():
            print(f"  alarm {diff.id[:10]} {diff.subject}")
            print(f"    {found.revert.id[:10]} {found.revert.message.splitlines()[0]}")
            print(f"    {len(found.places)} of {found.missing} lines, at {found.places[0]}")
    return counts


def describe(counts: Counter[str]) -> str:
    rate = 1000 * counts["alarms"] / max(counts["commits"], 1)
    return (
        f"{counts['found']} of {counts['in_reach']} re-lands in reach ({counts['relands']} stated);"
        f" {counts['alarms']} alarms in {counts['commits']} commits ({rate:.2f} in 1,000)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--last", type=int, default=2000, help="commits searched for alarms")
    parser.add_argument("--list", action="store_true", help="print each miss and alarm")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    seconds = []
    for row in map(json.loads, options.repos.read_text("utf-8").splitlines()):
        history = History(options.clones / row["repo"].replace("/", "+"), row["commit"])
        counts = score(history, options.last, listing=options.list)
        print(f"{row['repo']}: {describe(counts)}", flush=True)
        total += counts
        seconds += history.seconds
    print(f"All: {describe(total)}")
    print(f"Matching one diff: mean {1000 * statistics.mean(seconds):.1f} ms")


if __name__ == "__main__":
    main()
