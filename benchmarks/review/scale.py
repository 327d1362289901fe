"""Time `review` as the changed files and the rules grow, in seconds of CPU.

    python -m benchmarks.review.scale

Each rule has a scope of its own, in one of five shapes. The time is that of the second run, when
the index exists.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.cpu_time import timed_run

SIZES = ((10_000, 500), (20_000, 1000))
FILES_IN_FOLDER = 20
SCOPES = (
    '["src/p{0}/**"]',
    '["**/p{0}/*.py"]',
    '["**/*m{0}_*.py"]',
    '["src/**", "lib/x{0}/**"]',
    '["src/**/m{0}_1.py"]',
)
RULE = "---\nscope: {1}\n---\n# Rule {0}\n\n## Mandatory rules\n\n- Keep widget{0} small.\n"
GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
REVIEW = [sys.executable, "-P", "-m", "akinator", "review", "HEAD"]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def build(root: Path, files: int, rules: int) -> None:
    """Commit the rules, and leave the files as the change."""
    for number in range(rules):
        scope = SCOPES[number % len(SCOPES)].format(number)
        write(root / f"rules/{number + 1:04}-rule.md", RULE.format(number, scope))
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Add the rules"]):
        subprocess.run([*GIT, *command], cwd=root, check=True)
    for number in range(files):
        folder, name = divmod(number, FILES_IN_FOLDER)
        write(root / f"src/p{folder}/m{folder}_{name}.py", f"value = compute({number})\n")


def main() -> None:
    for files, rules in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            build(Path(folder), files, rules)
            # The first run builds the index.
            timed_run(REVIEW, Path(folder))
            seconds = timed_run(REVIEW, Path(folder)).seconds
            print(f"{files:,} files and {rules:,} rules: {seconds:.2f} s")


if __name__ == "__main__":
    main()
