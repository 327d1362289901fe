"""Small steps that many tests begin with."""

import json

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def rule(repo, name, fields="", mandate="Always take the row lock."):
    frontmatter = f"---\n{fields}\n---\n" if fields else ""
    return repo.write(
        f"rules/{name}.md", f"{frontmatter}# Rule {name}\n\n## Mandatory rules\n\n1. {mandate}\n"
    )


def failure(repo, name):
    repo.write(f"failures/{name}.md", f"# Failure {name}\n\n## Symptom\n\nIt went wrong.\n")
    return f"failure/{name}"


def lesson(repo, name, status="accepted", fields=""):
    repo.write(
        f"knowledge/{name}.md",
        f"---\nid: {name}\nkind: lesson\nstatus: {status}\n{fields}---\nKnow {name}.\n",
    )
    return name


def line(record_id, op="new", at="2027-01-01T00:00:00.000Z", **fields):
    kind = {"o": "observation", "p": "problem", "d": "decision", "a": "act"}[record_id[0]]
    return json.dumps({"v": 1, "op": op, "type": kind, "id": record_id, "at": at, **fields}) + "\n"


def statuses(repo):
    return {row["id"]: row["status"] for row in repo.json("rule", "list", "--all")}


def ids(rows):
    return [row["id"] for row in rows]


def log_files(repo):
    return sorted(repo.path.glob("log/**/*.jsonl"))


def logged(repo):
    """The ids in the tree's own log, which leaves out the outbox."""
    return [
        json.loads(text)["id"]
        for file in log_files(repo)
        for text in file.read_text("utf-8").splitlines()
    ]


def codes(repo):
    return {finding["code"] for finding in repo.json("check")}


def errors(repo):
    return [finding for finding in repo.json("check") if finding["severity"] == "error"]
