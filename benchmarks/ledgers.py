"""Seeded ledgers for the speed benchmark. They are written as files, since that is quick."""

import json
import random
import subprocess
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from akinator.model.times import stamp

NOW = datetime(2027, 1, 2, tzinfo=UTC)
AREAS = """billing quota search export auth session invoice ledger catalog upload report webhook
    tenant audit""".split()
THINGS = """cache queue lock index schema client token worker cursor batch snapshot replica handler
    migration""".split()
VERBS = (
    "validate log retry encrypt batch version document throttle sign compress pin archive".split()
)
SHAPES = (
    "Always {verb} the {area} {thing} before the {other} runs.",
    "Never share the {area} {thing} with the {other}.",
    "Prefer a bounded {area} {thing} over a global {other}.",
    "Every {area} {thing} must {verb} its {other}.",
    "Keep each {area} {thing} under {number} lines.",
)
ORDERED_ITEMS = [f"item{number:04}" for number in range(1000)]


@dataclass(frozen=True)
class Size:
    rules: int
    lessons: int
    lines: int
    log_files: int


SIZES = {
    "small": Size(20, 20, 200, 10),
    "medium": Size(1_000, 100, 1_000, 20),
    "large": Size(10_000, 10_000, 1_000_000, 10_000),
}


@dataclass(frozen=True)
class MadeRule:
    """What the peers' records are made from, too."""

    number: str
    title: str
    folder: str
    mandates: list[str]
    supersedes: str


def sentence(rng: random.Random, shape: str = "") -> str:
    thing, other = rng.sample(THINGS, 2)
    words = {
        "verb": rng.choice(VERBS),
        "area": rng.choice(AREAS),
        "number": rng.choice((200, 200, 200, 400)),
    }
    return (shape or rng.choice(SHAPES)).format(thing=thing, other=other, **words)


def folders(size: Size) -> list[str]:
    return [f"src/m{number}" for number in range(max(4, size.rules // 5))]


def made_rules(size: Size) -> list[MadeRule]:
    """Five rules a folder, five mandates a rule, and one rule in ten supersedes the one before."""
    rng, places = random.Random(1), folders(size)
    return [
        MadeRule(
            f"{number:04}",
            sentence(rng).rstrip("."),
            places[(number - 1) // 5 % len(places)],
            [sentence(rng, shape) for shape in SHAPES],
            f"{number - 1:04}" if number % 10 == 0 else "",
        )
        for number in range(1, size.rules + 1)
    ]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def git(root: Path, *words: str) -> str:
    """Return the output of a git command, which must succeed."""
    who = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    return subprocess.check_output(["git", *who, *words], cwd=root, text=True, errors="replace")


def commit_all(root: Path, message: str) -> None:
    git(root, "add", "-A")
    git(root, "commit", "--allow-empty", "-qm", message)


def commit(root: Path) -> None:
    """Make a folder a repository, with all its files in one commit."""
    git(root, "init", "-q")
    git(root, "checkout", "-qB", "main")
    commit_all(root, "Add the records")


def build(root: Path, size: Size) -> None:
    rng = random.Random(2)
    for folder in folders(size):
        write(root / folder / "main.py", "")
    for rule in made_rules(size):
        fields = f'scope: "{rule.folder}/**"\n'
        if rule.supersedes:
            fields += (
                f"supersedes: [{rule.supersedes}]\nintroduced_by: failure/f{rule.supersedes}\n"
            )
        if rule.number.endswith("9"):
            fields += f"caused: [failure/f{rule.number}]\n"
            write(
                root / f"failures/f{rule.number}.md",
                f"# Outage {rule.number}\n\n## Symptom\n\n{sentence(rng)}\n",
            )
        items = "".join(f"- {mandate}\n" for mandate in rule.mandates)
        purpose = f"## Purpose\n\nIt keeps {rule.folder} steady."
        body = f"# {rule.title}\n\n{purpose}\n\n## Mandatory rules\n\n{items}"
        write(root / f"rules/{rule.number}-rule.md", f"---\n{fields}---\n{body}")
    lessons = [f"k-{number:08}" for number in range(size.lessons)]
    places = folders(size)
    for number, lesson in enumerate(lessons):
        reach = (
            f'scope: "{rng.choice(places)}/**"' if number % 2 else f"category: {rng.choice(AREAS)}"
        )
        status = "candidate" if number % 50 == 49 else "accepted"
        fields = f"id: {lesson}\nkind: lesson\nstatus: {status}\n{reach}\ncreated: 2026-06-01"
        write(
            root / f"knowledge/{lesson}.md",
            f"---\n{fields}\n---\n{sentence(rng)} {sentence(rng)}\n",
        )
    lines = _log_lines(rng, size, lessons)
    for number in range(size.log_files):
        chunk = (
            json.dumps(next(lines), separators=(",", ":")) + "\n"
            for _ in range(size.lines // size.log_files)
        )
        write(
            root
            / f"log/2026{number * 12 // size.log_files + 1:02}01-{rng.getrandbits(48):012x}.jsonl",
            "".join(chunk),
        )
    commit(root)


def build_orders(root: Path) -> None:
    """Write 100 rules of 100 order entries each, among the items of `ORDERED_ITEMS`."""
    rng = random.Random(4)
    for number in range(1, 101):
        pairs = [sorted(rng.sample(ORDERED_ITEMS, 2)) for _ in range(100)]
        entries = "".join(f"  - {earlier} before {later}\n" for earlier, later in pairs)
        write(root / f"rules/{number:03}-order.md", f"---\norder:\n{entries}---\n# Order\n")
    commit(root)


def _log_lines(rng: random.Random, size: Size, lessons: list[str]):
    """Yield log lines without end.

    Each hundred holds 10 starts with outcomes, 20 decisions, 10 acts, 47 observations and a fixed
    problem.
    """
    count = 0

    def line(record_type: str, **fields):
        nonlocal count
        count += 1
        at = stamp(NOW - timedelta(days=365) * (1 - count / (size.lines + 100)))
        stamps = {
            "id": f"{record_type[0]}-{rng.getrandbits(48):012x}",
            "at": at,
            "by": f"writer-{rng.randrange(9)}",
        }
        return {"v": 1, "op": "new", "type": record_type, **stamps, "role": "supervisor", **fields}

    def observation():
        key = f"{rng.choice(AREAS)}-{rng.randrange(max(2, size.lines // 2000))}"
        return line("observation", kind="note", detail=sentence(rng), key=key)

    while True:
        for step in range(10):
            work = {
                "what": f"{rng.choice(VERBS)}-{rng.randrange(size.lines // 100)}",
                "category": rng.choice(AREAS),
            }
            yield (
                start := line(
                    "act", **{"class": "start"}, **work, knowledge=rng.sample(lessons, 10)
                )
            )
            result = "confirmed" if rng.random() < 0.7 else "failed"
            yield line(
                "observation",
                kind="outcome",
                result=result,
                cost={"seconds": 30},
                refs=[start["id"]],
            )
            for _ in range(2):
                basis = [rng.choice(lessons), f"rule/{rng.randrange(size.rules) + 1:04}"]
                yield (
                    decision := line(
                        "decision", **{"class": "general"}, what=sentence(rng), knowledge=basis
                    )
                )
            yield line("act", **{"class": "general"}, what=sentence(rng), decision=decision["id"])
            for _ in range(5 if step else 2):
                yield (seen := observation())
        yield (problem := line("problem", title=sentence(rng), status="open", keys=[seen["key"]]))
        yield line("observation", kind="outcome", result="confirmed", refs=[problem["id"]])
        yield line("problem", op="set", id=problem["id"], seq=1, status="resolved")
