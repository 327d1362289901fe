"""Show that real Cursor and Copilot rule files never make `check` fail.

Run it as `python -m benchmarks.review.samples FOLDER`, with a folder of such files.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from akinator import Ledger

HOMES = {".mdc": ".cursor/rules", ".instructions.md": ".github/instructions"}


def main(samples: Path) -> int:
    with TemporaryDirectory() as root:
        copied = 0
        for suffix, home in HOMES.items():
            folder = Path(root, home)
            folder.mkdir(parents=True)
            for path in samples.rglob(f"*{suffix}"):
                copied += 1
                (folder / f"{copied}-{path.name}").write_bytes(path.read_bytes())
        with Ledger(root) as ledger:
            findings = ledger.check()
            gaps = ledger.gaps()
    print(f"{copied} files, of which {len(gaps)} could not be read.")
    counts = Counter(f"{finding.severity} {finding.code}" for finding in findings)
    for name, count in counts.most_common():
        print(f"{count:6} {name}")
    has_errors = any(finding.severity == "error" for finding in findings)
    return 1 if has_errors or not copied else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
