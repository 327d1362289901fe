"""Time `akinator conflicts` as a whole process: with no index, a warm one, and after one edit.

python benchmarks/conflicts/speed.py [--rules 400 10000] [--shapes varied crowded identical]
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

VERBS = "validate encrypt cache log retry sign archive compress audit publish delete index".split()
NOUNS = """invoice order payment quota session token ledger report export upload webhook account
tenant schema batch queue snapshot refund coupon shipment profile metric receipt contract""".split()
FORMS = (
    "Always {verb} the {thing} before the {other} is stored.",
    "Never {verb} a {thing} in the {other} service.",
    "Every {thing} must have a {other}.",
    "Prefer the {thing} over the {other}.",
    "Keep each {thing} under {number} lines.",
)


class Times(NamedTuple):
    no_index: float
    warm: float
    after_edit: float


def _sentence(rng: random.Random, form: str, noun: Callable[[], str]) -> str:
    return form.format(
        verb=rng.choice(VERBS), thing=noun(), other=noun(), number=rng.choice((50, 100))
    )


def varied(rng: random.Random, rules: int) -> list[str]:
    """Subjects grow with the number of rules, as they do in real projects."""
    return [
        _sentence(rng, form, lambda: f"{rng.choice(NOUNS)}{rng.randrange(rules // 8)} record")
        for form in FORMS
    ]


def crowded(rng: random.Random, rules: int) -> list[str]:
    """All rules draw on the same few words, so many of them really conflict."""
    return [_sentence(rng, form, lambda: " ".join(rng.sample(NOUNS, 2))) for form in FORMS]


def identical(rng: random.Random, rules: int) -> list[str]:
    """Every rule says the same, except that half of them forbid the lock."""
    lock = f"{rng.choice(('Always', 'Never'))} take the row lock."
    return [
        lock,
        "Use pytest for tests.",
        "Indent with 4 spaces.",
        "Never log secrets.",
        "Pin every dependency.",
    ]


SHAPES = {shape.__name__: shape for shape in (varied, crowded, identical)}


def write_rule(root: Path, number: int, mandates: list[str]) -> None:
    items = "".join(f"- {mandate}\n" for mandate in mandates)
    (root / "rules" / f"{number:05}-rule.md").write_text(
        f"# Rule {number}\n\n## Mandatory rules\n\n{items}", "utf-8"
    )


def seconds(root: Path, *, index: bool = True) -> float:
    """Return how long one run takes."""
    if not index:
        shutil.rmtree(root / ".git" / "akinator", ignore_errors=True)
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "akinator", "--root", root, "conflicts"], capture_output=True
    )
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - start


def measure(shape: str, rules: int) -> Times:
    """Return the best of several runs on a new repository."""
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        subprocess.run(["git", "init", "-q", root], check=True)
        (root / "rules").mkdir()
        for number in range(rules):
            write_rule(root, number, SHAPES[shape](rng, rules))
        # The index reads a file again for as long as its time stamp is too fresh to trust.
        time.sleep(2)
        cold = min(seconds(root, index=False) for _ in range(5 if rules < 1000 else 1))
        warm = min(seconds(root) for _ in range(3))
        edited = []
        for number in range(3):
            write_rule(root, number, [*SHAPES[shape](rng, rules), f"Never drop table {number}."])
            edited.append(seconds(root))
        return Times(cold, warm, min(edited))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, nargs="+", default=[400, 10_000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    arguments = parser.parse_args()
    print("| Rules | Wording | No index | Warm | After an edit |\n|---|---|---|---|---|")
    for rules in arguments.rules:
        for shape in arguments.shapes:
            times = " | ".join(f"{figure:.2f} s" for figure in measure(shape, rules))
            print(f"| {rules:,} | {shape} | {times} |", flush=True)


if __name__ == "__main__":
    main()
