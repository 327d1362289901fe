"""Small records, written as people would write them."""

import json

TOKEN = "ghp_" + "Zx9Kq2Lm" * 5
_TYPES = {"o": "observation", "p": "problem", "d": "decision", "a": "act"}


def rule(fields="", mandate="Always take the row lock.", title="Row lock"):
    return (
        f"---\n{fields}---\n" if fields else ""
    ) + f"# {title}\n\n## Mandatory rules\n\n- {mandate}\n"


def line(record_id, **fields):
    stamps = {
        "v": 1,
        "op": "new",
        "type": _TYPES[record_id[0]],
        "id": record_id,
        "at": "2027-01-02T07:00:00.000Z",
    }
    return (
        json.dumps(stamps | {"by": "tester", "role": "supervisor"} | fields, separators=(",", ":"))
        + "\n"
    )


def codes(repo, *args):
    return [finding["code"] for finding in repo.json("check", *args)]
