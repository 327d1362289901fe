"""The same rules as records of mulch and adrkit."""

import json
import subprocess
from pathlib import Path

from benchmarks.ledgers import Size, commit, folders, made_rules, write

_RECORDS_A_DOMAIN = 100  # mulch's own default limit


def build_mulch(root: Path, size: Size) -> None:
    _sources(root, size)
    rules = made_rules(size)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    subprocess.run(["ml", "init"], cwd=root, check=True, capture_output=True)
    for first in range(0, len(rules), _RECORDS_A_DOMAIN):
        subprocess.run(["ml", "add", f"d{first}"], cwd=root, check=True, capture_output=True)
        records = (
            {
                "type": "convention",
                "classification": "foundational",
                "recorded_at": "2027-01-01T00:00:00.000Z",
                "dir_anchors": [rule.folder],
                "content": " ".join([f"{rule.title}.", *rule.mandates]),
                "id": f"mx-{int(rule.number):06x}",
            }
            for rule in rules[first : first + _RECORDS_A_DOMAIN]
        )
        write(
            root / f".mulch/expertise/d{first}.jsonl",
            "".join(json.dumps(record) + "\n" for record in records),
        )
    commit(root)


def build_adrkit(root: Path, size: Size) -> None:
    _sources(root, size)
    rules = made_rules(size)
    successors = {rule.supersedes: rule.number for rule in rules}
    for rule in rules:
        fields = {
            "schemaVersion": "0.1.0",
            "id": rule.number,
            "title": rule.title,
            "status": "superseded" if rule.number in successors else "accepted",
            "date": "2027-01-01",
            "deciders": ["@bench"],
            "affects": [{"type": "path", "pattern": f"{rule.folder}/**"}],
            "supersedes": [rule.supersedes] if rule.supersedes else None,
            "supersededBy": successors.get(rule.number),
        }
        head = "".join(f"{name}: {json.dumps(value)}\n" for name, value in fields.items() if value)
        items = "".join(f"- {mandate}\n" for mandate in rule.mandates)
        context = f"## Context\n\nIt keeps {rule.folder} steady."
        body = f"# {rule.title}\n\n{context}\n\n## Decision\n\n{items}"
        write(root / f"docs/adr/{rule.number}-rule.md", f"---\n{head}---\n{body}")
    commit(root)


def _sources(root: Path, size: Size) -> None:
    for folder in folders(size):
        write(root / folder / "main.py", "")
