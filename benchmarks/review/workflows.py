"""Lint the GitHub Actions workflows of the manual. It needs `actionlint` on PATH.

Run it as `python -m benchmarks.review.workflows`.
"""

import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def main() -> int:
    linted = 0
    failed = 0
    for page in sorted(DOCS.glob("*.md")):
        for block in re.findall(r"(?ms)^```yaml\n(.*?)^```$", page.read_text("utf-8")):
            if "\njobs:\n" not in block:
                continue
            command = ["actionlint", "-stdin-filename", page.name, "-"]
            linted += 1
            if subprocess.run(command, input=block, encoding="utf-8").returncode:
                failed += 1
    print(f"{linted - failed} of {linted} workflows pass actionlint.")
    return 1 if failed or not linted else 0


if __name__ == "__main__":
    sys.exit(main())
