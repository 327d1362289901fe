"""Ledgers with a past, written as files."""

import json
import random
from datetime import UTC, datetime, timedelta

from akinator.model.times import stamp

BEGINNING = datetime(2026, 1, 1, tzinfo=UTC)


def lesson(repo, name, statement, how="", **fields):
    fields = {"id": f"k-{name}", "status": "accepted", **fields}
    head = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
    section = f"\n## How\n{how}" if how else ""
    repo.write(f"knowledge/{name}.md", f"---\n{head}---\n{statement}\n{section}\n")
    return f"k-{name}"


def add(repo, statement, *options):
    return repo.ok("knowledge", "add", "--statement", statement, "--accept", *options)


def given(repo, *options, work="work"):
    return repo.json("start", work, *options)["knowledge"]


class History:
    """Starts a minute apart, each with its outcome."""

    def __init__(self, repo):
        self.repo = repo
        self.lines = []
        self.count = 0

    def line(self, record_type, **fields):
        self.count += 1
        record_id = f"{record_type[0]}-{self.count}"
        stamps = {
            "v": 1,
            "op": "new",
            "type": record_type,
            "id": record_id,
            "at": self.at(),
            "role": "supervisor",
        }
        self.lines.append(json.dumps(stamps | fields) + "\n")
        return record_id

    def at(self, **later):
        return stamp(BEGINNING + timedelta(minutes=self.count) + timedelta(**later))

    def start(self, work, result="", note="", cost=None, **fields):
        start = self.line("act", **{"class": "start"}, what=work, **fields)
        if result:
            self.line(
                "observation",
                kind="outcome",
                result=result,
                detail=note,
                cost=cost or {},
                refs=[start],
            )
        return start

    def trial(self, count, effects, *, seed=1, lose=None):
        """Give each lesson on its own coin.

        `lose` says what is lost of most failures that had a lesson: the `outcome` or the `start`.
        """
        rng = random.Random(seed)
        for _ in range(count):
            heads = [name for name in effects if rng.random() < 0.5]
            result = (
                "confirmed"
                if rng.random() < 0.5 + sum(effects[name] for name in heads)
                else "failed"
            )
            if lose and heads and result == "failed" and rng.random() < 0.9:
                if lose == "start":
                    continue
                result = ""
            self.start(
                f"work-{self.count}", result, knowledge=heads, trial=dict.fromkeys(effects, 0.5)
            )
        return self

    def save(self):
        self.repo.write(f"log/{self.count}.jsonl", "".join(self.lines))
        self.lines = []
        return self
