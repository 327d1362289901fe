"""Print the conflicts that each clone in a folder has, for a reader to judge.

python benchmarks/conflicts/repositories.py FOLDER

Each repository is read as a new user's would be, with its own settings or with none. No file of a
work tree changes.
"""

import argparse
import sys
from pathlib import Path

from akinator import Conflict, Ledger, Refusal


def print_group(group: list[Conflict]) -> None:
    """Print the strongest pair of one disagreement."""
    first = group[0]
    print(f"  Conflict {first.group}, in {len(group)} pairs: {first.reason}")
    for side in first.mandates:
        print(f"    {side.file}:{side.line} [{side.heading}]\n      {side.text}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="a folder of clones")
    clones = sorted(git.parent for git in parser.parse_args().folder.glob("*/.git"))
    if not clones:
        parser.error("the folder holds no clone")

    counts = []
    for clone in clones:
        try:
            with Ledger(clone) as ledger:
                report = ledger.conflicts()
        except Refusal as refusal:
            print(f"{clone.name}: not read: {refusal}", file=sys.stderr)
            continue
        counts.append(len(report.groups))
        print(
            f"{clone.name}: {len(report.groups)} conflicts and {report.possible_count} weaker"
            f" matches in {report.rules} rules with {report.mandates} mandates"
        )
        for group in report.groups:
            print_group(group)
    affected = sum(count > 0 for count in counts)
    print(f"\n{sum(counts)} conflicts, in {affected} of {len(counts)} repositories")
    return 0 if len(counts) == len(clones) else 1


if __name__ == "__main__":
    sys.exit(main())
