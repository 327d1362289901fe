"""Validate the output of `check --format sarif` against the standard's own schema.

Run it as `python -m benchmarks.review.sarif FILE`, with a copy of `sarif-schema-2.1.0.json`.
"""

import json
import sys
from pathlib import Path

import jsonschema

from akinator.checks.catalog import CODES
from akinator.cli.findings import as_sarif


def main(schema: Path) -> None:
    findings = [code.finding("rules/01-a, [b].md", 3, code.help) for code in CODES.values()]
    jsonschema.validate(as_sarif(findings, "app"), json.loads(schema.read_bytes()))
    print(f"A log with a finding of each of {len(findings)} codes fits the schema.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
