"""Score conflict detection on labelled pairs, and exit with 1 if a figure is below its floor.

python benchmarks/conflicts/score.py [FILE...] [--samples FOLDER] [--misses]

Each pair is read twice: as two of the ledger's own rules that govern the same files, and as two
rule files of another tool. A line of a file is {"a", "b", "conflict"}, and may add "heading_a" and
"heading_b". The two files here are model-written and model-labelled. The scores were tuned on
tuning.jsonl. held-out.jsonl is only a floor: a change that falls below it is narrowed.

The folder of samples holds other people's text, which is not in this repository:

    conflict-pairs.jsonl    labelled pairs of real directives
    copilot/instructions/   35 files of github/awesome-copilot
    cursor/rules/           255 files of PatrickJS/awesome-cursorrules
    akinator/rules/         7 rules of ihabkhaled/akinator-ai
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from akinator.ledger import Ledger

LabelledPair = dict[str, Any]


class Share(NamedTuple):
    part: int
    whole: int

    def __str__(self) -> str:
        if not self.whole:
            return "-"
        return f"{self.part / self.whole:.2f} ({self.part}/{self.whole})"

    def reaches(self, floor: float) -> bool:
        return self.whole > 0 and self.part / self.whole >= floor


class Accuracy(NamedTuple):
    precision: Share
    recall: Share
    recall_with_weaker: Share
    others_matched_weakly: Share


class Floors(NamedTuple):
    """The least that each figure of `Accuracy` may be."""

    precision: float
    recall: float
    recall_with_weaker: float


class Layout(NamedTuple):
    """How one side of a pair is written as a file."""

    name: str
    path: str
    scope_field: str
    heading: str


class Collection(NamedTuple):
    """Real rule files that are read as one repository, and what its report must be."""

    folder: str
    installed_at: str
    most_conflicts: int
    # Words from the reason of a conflict that is known to be true.
    true_conflict: str = ""


OWN = Layout("own rules", "rules/{}-rule.md", "scope", "Mandatory rules")
OTHER = Layout("other tools' files", ".cursor/rules/{}.mdc", "globs", "Rules")

PAIR_FILES = ("held-out.jsonl", "tuning.jsonl")
# Each floor is the measured figure, rounded down. The result does not vary from run to run.
FLOORS = {
    ("held-out.jsonl", OWN): Floors(precision=0.97, recall=0.75, recall_with_weaker=0.90),
    ("tuning.jsonl", OWN): Floors(precision=1.0, recall=0.94, recall_with_weaker=0.98),
    ("conflict-pairs.jsonl", OWN): Floors(precision=1.0, recall=0.75, recall_with_weaker=0.92),
    ("held-out.jsonl", OTHER): Floors(precision=0.97, recall=0.67, recall_with_weaker=0.88),
    ("tuning.jsonl", OTHER): Floors(precision=1.0, recall=0.87, recall_with_weaker=0.98),
    ("conflict-pairs.jsonl", OTHER): Floors(precision=1.0, recall=0.69, recall_with_weaker=0.92),
}
COLLECTIONS = (
    Collection("akinator/rules", "rules", most_conflicts=0),
    Collection("copilot/instructions", ".github/instructions", 1, true_conflict="400 characters"),
    Collection("cursor/rules", ".cursor/rules", 60, true_conflict="curly braces"),
)


@contextmanager
def empty_repository() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", folder], check=True)
        yield Path(folder)


def rule_text(pair: LabelledPair, side: str, scope: str, layout: Layout) -> str:
    """Return a rule whose one mandate is one side of a pair."""
    lines = ["---", f"{layout.scope_field}: {scope}", "---"]
    lines += ["# Rule", "", f"## {layout.heading}", ""]
    if heading := pair.get(f"heading_{side}"):
        lines += [f"### {heading}", ""]
    return "\n".join([*lines, f"- {pair[side]}", ""])


def tiers(pairs: list[LabelledPair], layout: Layout) -> list[str]:
    """Return "conflict", "possible" or "none" for each pair, as two rules over a folder."""
    scopes = [f"p{number}/**" for number in range(len(pairs))]
    with empty_repository() as root:
        (root / layout.path).parent.mkdir(parents=True)
        for number, pair in enumerate(pairs):
            for offset, side in enumerate("ab"):
                file = root / layout.path.format(number * 2 + offset)
                file.write_text(rule_text(pair, side, scopes[number], layout), "utf-8")
        with Ledger(root) as ledger:
            report = ledger.conflicts(possible=len(pairs))
    found = {match.mandates[0].scope[0]: match.tier for match in report.possible + report.conflicts}
    return [found.get(scope, "none") for scope in scopes]


def accuracy(pairs: list[LabelledPair], found: list[str]) -> Accuracy:
    true: Counter[str] = Counter()
    false: Counter[str] = Counter()
    for pair, tier in zip(pairs, found, strict=True):
        tally = true if pair["conflict"] else false
        tally[tier] += 1
    return Accuracy(
        precision=Share(true["conflict"], true["conflict"] + false["conflict"]),
        recall=Share(true["conflict"], true.total()),
        recall_with_weaker=Share(true["conflict"] + true["possible"], true.total()),
        others_matched_weakly=Share(false["possible"], false.total()),
    )


def below_floors(name: str, layout: Layout, measured: Accuracy) -> Iterator[str]:
    """Yield a line for each figure that is too low. A file without floors is only measured."""
    if (name, layout) not in FLOORS:
        return
    for figure, floor in FLOORS[name, layout]._asdict().items():
        share = getattr(measured, figure)
        if not share.reaches(floor):
            what = f"{name} as {layout.name}: {figure.replace('_', ' ')}"
            yield f"{what} is {share}, below the floor of {floor}"


def score_pairs(files: list[Path], *, list_misses: bool) -> list[str]:
    """Print a row for each file of pairs, and return what fell short."""
    shortfalls: list[str] = []
    misses = []
    print("| Pairs | Precision | Recall | Recall with weaker matches | Others that match weakly |")
    print("|---|---|---|---|---|")
    for file, layout in product(files, (OWN, OTHER)):
        pairs = [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]
        found = tiers(pairs, layout)
        measured = accuracy(pairs, found)
        print(f"| {file.name} ({len(pairs)}) as {layout.name} | {' | '.join(map(str, measured))} |")
        shortfalls += below_floors(file.name, layout, measured)
        for pair, tier in zip(pairs, found, strict=True):
            if (tier == "conflict") != pair["conflict"]:
                misses.append(f"{layout.name}: {tier:8} {pair['a']} || {pair['b']}")
    if list_misses:
        print("", *misses, sep="\n")
    return shortfalls


def score_collections(samples: Path) -> list[str]:
    """Print a row for each collection, and return what fell short."""
    shortfalls = []
    print("\n| Collection | Rules | Conflicts |\n|---|---|---|")
    for collection in COLLECTIONS:
        with empty_repository() as root:
            shutil.copytree(samples / collection.folder, root / collection.installed_at)
            with Ledger(root) as ledger:
                report = ledger.conflicts()
        name = collection.folder
        count = len(report.groups)
        print(f"| {name} | {report.rules} | {count} |")
        if not report.mandates:
            shortfalls.append(f"{name}: no mandate was read")
        if count > collection.most_conflicts:
            shortfalls.append(f"{name}: {count} conflicts, more than {collection.most_conflicts}")
        if collection.true_conflict not in "\n".join(match.reason for match in report.conflicts):
            shortfalls.append(f'{name}: the conflict over "{collection.true_conflict}" was missed')
    return shortfalls


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, help="files of pairs, if not the two here")
    parser.add_argument("--samples", type=Path, metavar="FOLDER", help="score the samples too")
    parser.add_argument("--misses", action="store_true", help="list the pairs judged wrongly")
    arguments = parser.parse_args()

    files = arguments.files or [Path(__file__).with_name(name) for name in PAIR_FILES]
    needed = []
    if arguments.samples:
        files.append(arguments.samples / "conflict-pairs.jsonl")
        needed = [arguments.samples / collection.folder for collection in COLLECTIONS]
    for path in files + needed:
        if not path.exists():
            parser.error(f"{path} does not exist")

    shortfalls = score_pairs(files, list_misses=arguments.misses)
    if arguments.samples:
        shortfalls += score_collections(arguments.samples)
    for shortfall in shortfalls:
        print(shortfall, file=sys.stderr)
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
