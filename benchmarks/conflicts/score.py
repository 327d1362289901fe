"""Scores conflict detection on labelled pairs, each read as two rules that govern the same files.

python benchmarks/conflicts/score.py [FILE…] [--misses]

A line is {"a", "b", "conflict"}, and may add "heading_a" and "heading_b". The files here are model-written and
model-labelled. The engine was tuned on tuning.jsonl, and never on held-out.jsonl.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from akinator.ledger import Ledger


def tiers(pairs: list[dict[str, str]]) -> list[str]:
    """What a ledger says of each pair, when the two are rules over a folder of their own."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", folder], check=True)
        rules = Path(folder, "rules")
        rules.mkdir()
        for number, pair in enumerate(pairs):
            for offset, side in enumerate("ab"):
                heading = f"### {pair[name]}\n\n" if (name := f"heading_{side}") in pair else ""
                text = f"---\nscope: p{number}/**\n---\n# Rule\n\n## Mandatory rules\n\n{heading}- {pair[side]}\n"
                (rules / f"{number * 2 + offset}-rule.md").write_text(text, "utf-8")
        with Ledger(folder) as ledger:
            report = ledger.conflicts(possible=len(pairs))
    found = {it.mandates[0].scope[0]: it.tier for it in report.possible + report.conflicts}
    return [found.get(f"p{number}/**", "none") for number in range(len(pairs))]


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part}/{whole})" if whole else "-"


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument(
        "files", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("*.jsonl"))
    )
    options.add_argument(
        "--misses", action="store_true", help="list the pairs that were judged wrongly"
    )
    arguments, misses = options.parse_args(), []
    print(
        "| Pairs | Precision | Recall | Recall with weaker matches | Others that match weakly |\n|---|---|---|---|---|"
    )
    for file in arguments.files:
        pairs = [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]
        judged = list(zip(pairs, tiers(pairs), strict=True))
        true, false = (
            Counter(it for pair, it in judged if pair["conflict"] == label)
            for label in (True, False)
        )
        cells = (
            share(true["conflict"], true["conflict"] + false["conflict"]),
            share(true["conflict"], true.total()),
            share(true["conflict"] + true["possible"], true.total()),
            share(false["possible"], false.total()),
        )
        print(f"| {file.name} ({len(pairs)}) | {' | '.join(cells)} |")
        misses += [
            f"{it:8} {pair['a']} || {pair['b']}"
            for pair, it in judged
            if (it == "conflict") != pair["conflict"]
        ]
    if arguments.misses:
        print("", *misses, sep="\n")


if __name__ == "__main__":
    main()
