"""After any edits, the warm index answers exactly as a fresh one does."""

import os
import random
import time

import pytest

from tests.ledgers import line
from tests.survival.harness import READS, answers, fresh_index, size

pytestmark = pytest.mark.survival
ASKED = (
    *READS,
    "evolve",
    "evolve 01",
    "show p-1",
    "show a-1",
    "graph k-1",
    "problem list",
    "dashboard-data",
)


class Editor:
    """Few names and few values, so that edits collide."""

    def __init__(self, repo, chance):
        self.repo = repo
        self.chance = chance
        self.pick = chance.choice

    def edit(self):
        self.pick(
            [
                self.rule,
                self.guide,
                self.failure,
                self.lesson,
                self.log,
                self.log,
                self.log,
                self.disturb,
            ]
        )()

    def fields(self, *options):
        lines = [f"{self.pick(option)}\n" for option in options if self.chance.random() < 0.6]
        return f"---\n{''.join(lines)}---\n"

    def rule(self):
        fields = self.fields(
            ["status: active", "status: draft", "status: retired", "status: ["],
            ["scope: src/**", "scope: docs/**"],
            ["supersedes: 01", "supersedes: 2", "superseded_by: 03"],
            ["caused: lost", "caused: [lo, late]", "introduced_by: late"],
        )
        name = self.pick(["01-a", "02-b", "03-c", "03-d", "old/04-e"])
        self.repo.write(
            f"rules/{name}.md",
            f"{fields}# Lock\n\n{self.pick(['Always', 'Never '])} take the lock.\n",
        )

    def guide(self):
        name = self.pick(
            ["AGENTS.md", "src/CLAUDE.md", ".claude/rules/a.md", "adr/0001-a.md", "akinator.toml"]
        )
        texts = (
            ['adrs = ["adr"]', ""]
            if name.endswith("toml")
            else ["Never take the lock.", "Use tabs."]
        )
        self.repo.write(name, self.pick(texts))

    def failure(self):
        fields = self.fields(["occurrences: [a, b]", "id: lost", "problem: p-1"])
        self.repo.write(
            f"failures/{self.pick(['lost', 'late', 'locked'])}.md", f"{fields}# No lock\n"
        )

    def lesson(self):
        name = self.pick(["k-1", "k-2"])
        fields = self.fields(
            ["status: accepted", "status: retired"], ["evidence: p-1", "supersedes: k-1"]
        )
        self.repo.write(f"knowledge/{name}.md", f"{fields}Lock by batch.\n")

    def line(self):
        pick = self.pick
        stamps = {"at": f"2027-01-0{pick('123')}T00:00:00.000Z", "by": pick("ab")}
        about = pick(["p-1", "o-1", "d-1", "d-2", "a-1", "rule/01"])
        options = [
            line(pick(["p-1", "p-2"]), title=pick(["Lock", "Slow"]), status="open", **stamps),
            line(
                "p-1",
                "set",
                seq=pick([1, 2]),
                status=pick(["open", "resolved"]),
                title="Stuck lock",
                **stamps,
            ),
            line(
                f"o-{pick('1234')}", key=pick(["slow", "failure/lost"]), detail="A lock", **stamps
            ),
            line(
                f"o-{pick('56')}",
                kind="outcome",
                result=pick(["confirmed", "failed"]),
                refs=[about],
                **stamps,
            ),
            line(
                f"d-{pick('123')}",
                refs=[about],
                **{"class": pick(["correction", "orient-noise"])},
                **stamps,
            ),
            line("d-4", what="Lock it", knowledge=[pick(["rule/01", "k-1"])], **stamps),
            line("a-1", what="job", knowledge=["k-1"], **{"class": "start"}, **stamps),
            line("a-1", "set", seq=1, knowledge=[pick(["k-2", "rule/01"])], **stamps),
        ]
        return pick([*options, *options, '{"id":', "\n"])

    def log(self):
        name = self.pick(
            ["log/a.jsonl", "log/b.jsonl", "log/m/c.jsonl", ".git/akinator/outbox/d.jsonl"]
        )
        lines = (
            self.repo.read(name).splitlines(keepends=True)
            if (self.repo.path / name).exists()
            else []
        )
        if lines and self.chance.random() < 0.4:
            lines.pop(self.chance.randrange(len(lines)))
        self.repo.write(
            name,
            "".join([*lines, *(self.line() for _ in range(self.chance.randrange(4)))]).encode(),
        )

    def disturb(self):
        """Remove, rename, or change a file while it keeps its size and its modification time."""
        paths = sorted(path for path in self.repo.files() if path.suffix != ".toml")
        if not paths:
            return
        path, how = self.pick(paths), self.pick(["remove", "rename", "sneak"])
        if how == "remove":
            path.unlink()
        elif how == "rename":
            path.replace(path.with_stem("moved"))
        else:
            status = path.stat()
            path.write_bytes(path.read_bytes().replace(b"ock", b"ink").replace(b"-1", b"-2"))
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("seed", size([5], range(30)))
def test_a_warm_index_answers_as_a_fresh_one(repo, seed, monkeypatch):
    monkeypatch.setenv("AKINATOR_NOW", "2027-01-05")
    chance = random.Random(seed)
    editor = Editor(repo, chance)
    for _ in range(20):
        editor.edit()
    for step in range(size(12, 40)):
        for _ in range(chance.randint(1, 5)):
            editor.edit()
        # Both within a clock tick of the last look, and after it.
        time.sleep(chance.choice([0, 0.06]))
        asked = chance.sample(ASKED, 6)
        warm = answers(repo, asked)
        with fresh_index(repo):
            for command, fresh in answers(repo, asked).items():
                assert warm[command].out == fresh.out, (step, command)
                assert warm[command] == fresh
