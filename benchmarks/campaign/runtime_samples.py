"""Check imports, exports and routing against the stream runtime's own files.

    python -m benchmarks.campaign.runtime_samples SAMPLES

`SAMPLES/stream-runtime` holds the runtime's schema, spec, snapshot and playbooks, which are not in
this repository. The exit code is 1 if any check fails.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import jsonschema
import yaml

from akinator import Ledger, LedgerError
from benchmarks.campaign.arms import FIRST_PROBES
from benchmarks.campaign.station import SPEC

# What each playbook makes of the snapshot. In `testdata`, the rule that matches is in shadow.
_DIAGNOSIS_BY_PLAYBOOK = {
    "campaign-2": "misalignment",
    "campaign-2b": "misalignment",
    "testdata": None,
}


def round_trip_errors(runtime: Path, name: str, ledger: Ledger) -> Iterator[str]:
    """Yield what goes wrong when one of the runtime's playbooks is imported, exported and run."""
    sample = runtime / f"{name}.site-a.playbook.yaml"
    ledger.playbook_init(runtime / "pump-station.situation.yaml")
    ledger.playbook_import(sample)
    exported = _export(ledger)
    if exported != yaml.safe_load(sample.read_bytes()):
        yield "the export differs from what was imported"
    yield from _schema_errors(runtime, exported)

    router = ledger.playbook_router(dry_run=True)
    answer = router.route((runtime / "snapshot.json").read_bytes())
    router.close()
    if answer["route"] == "error" or answer.get("diagnosis") != _DIAGNOSIS_BY_PLAYBOOK[name]:
        yield f"the snapshot was answered with {answer}"


def learned_errors(runtime: Path, ledger: Ledger) -> Iterator[str]:
    """Yield where the schema refuses an empty export, or one of rules learned from the example."""
    ledger.playbook_init(SPEC, kind_digest=FIRST_PROBES.kind_digest)
    yield from _schema_errors(runtime, _export(ledger))
    ledger.playbook_record_file(SPEC.with_name("cases.jsonl"))
    for proposal in ledger.playbook_propose().proposed:
        ledger.playbook_approve(proposal.id, "Only its form matters here.")
    ledger.playbook_record_file(SPEC.with_name("later-cases.jsonl"))
    exported = _export(ledger)
    if not any(rule["mode"] == "active" for rule in exported["rules"]):
        yield "no learned rule became active"
    yield from _schema_errors(runtime, exported)


def main(scratch: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("samples", type=Path, help="the folder that holds stream-runtime/")
    runtime = parser.parse_args().samples / "stream-runtime"
    if not runtime.is_dir():
        parser.error(f"there is no folder {runtime}")

    checks = {"learned rules": learned_errors(runtime, _new_ledger(scratch / "learned"))}
    for name in _DIAGNOSIS_BY_PLAYBOOK:
        checks[name] = round_trip_errors(runtime, name, _new_ledger(scratch / name))
    exit_code = 0
    for name, check in checks.items():
        try:
            errors = list(check)
        except (LedgerError, OSError) as error:
            errors = [str(error)]
        print(f"{name}: {'; '.join(errors) or 'passed'}")
        if errors:
            exit_code = 1
    return exit_code


def _new_ledger(root: Path) -> Ledger:
    root.mkdir()
    return Ledger(root, role="owner")


def _export(ledger: Ledger) -> dict:
    file = ledger.root / "out.yaml"
    ledger.playbook_export(file)
    return yaml.safe_load(file.read_bytes())


def _schema_errors(runtime: Path, playbook: dict) -> Iterator[str]:
    schema = json.loads((runtime / "playbook_schema.json").read_bytes())
    for error in jsonschema.Draft202012Validator(schema).iter_errors(playbook):
        yield f"{error.json_path}: {error.message}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = os.path.join(folder, "cache")
        sys.exit(main(Path(folder)))
