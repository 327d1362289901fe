"""Ledgers for the dashboard's tests."""

import json
import shutil

import pytest

from tests.repo import PROJECT

EXAMPLES = PROJECT / "docs" / "examples"


def write_log(repo, records):
    """Write a log in which each record is one second after the last."""
    lines = []
    for number, record in enumerate(records):
        at = f"2026-12-30T{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}.000Z"
        lines.append(json.dumps({"v": 1, "op": "new", "at": at, "by": "t", **record}) + "\n")
    repo.write("log/made.jsonl", "".join(lines))


def decision(number, **fields):
    return {
        "type": "decision",
        "id": f"d-{number}",
        "class": "general",
        "what": f"Decision {number}",
        **fields,
    }


def start_with_outcome(number, result, **fields):
    start = {"type": "act", "id": f"a-{number}", "class": "start", "what": f"w{number}", **fields}
    outcome = {
        "type": "observation",
        "id": f"o-{number}",
        "kind": "outcome",
        "result": result,
        "refs": [start["id"]],
    }
    return [start, outcome]


def add_chain(repo, rules):
    """Add rules that each answer the failure of the one before. Only the last is in force."""
    for number in range(1, rules + 1):
        repo.write(f"failures/f{number}.md", f"# Failure {number}\n")
        fields = f"introduced_by: failure/f{number}\n"
        if number > 1:
            fields += f"supersedes: [{number - 1:02}]\n"
        if number < rules:
            fields += f"caused: [failure/f{number + 1}]\n"
        repo.write(f"rules/{number:02}-rule.md", f"---\n{fields}---\n# Attempt {number}\n")


def add_playbook(repo):
    pytest.importorskip("cel_expr_python")
    shutil.copy(EXAMPLES / "pumps" / "pumps.situation.yaml", repo.path)
    repo.ok("playbook", "init", "pumps.situation.yaml")
    repo.ok("playbook", "record", EXAMPLES / "pumps" / "cases.jsonl")
    repo.ok("playbook", "propose")
