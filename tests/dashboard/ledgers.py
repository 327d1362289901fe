"""Ledgers for the dashboard's tests."""

import json
import shutil

import pytest

from tests.repo import PROJECT

EXAMPLES = PROJECT / "docs" / "examples"


def write_log(repo, records):
    """Each record is one second after the last."""
    lines = (
        {
            "v": 1,
            "op": "new",
            "at": f"2026-12-30T{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}.000Z",
            "by": "t",
            **it,
        }
        for n, it in enumerate(records)
    )
    repo.write("log/made.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


def decision(number, **fields):
    return {
        "type": "decision",
        "id": f"d-{number}",
        "class": "general",
        "what": f"Decision {number}",
        **fields,
    }


def add_playbook(repo):
    pytest.importorskip("cel_expr_python")
    shutil.copy(EXAMPLES / "pumps" / "pumps.situation.yaml", repo.path)
    repo.ok("playbook", "init", "pumps.situation.yaml")
    repo.ok("playbook", "record", EXAMPLES / "pumps" / "cases.jsonl")
    repo.ok("playbook", "propose")
