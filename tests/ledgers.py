"""Small steps that many tests begin with."""

import json

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def rule(repo, name, fields="", mandate="Always take the row lock."):
    """Write a rule with one mandate, and return its path. `fields` is its frontmatter."""
    frontmatter = f"---\n{fields}\n---\n" if fields else ""
    return repo.write(
        f"rules/{name}.md", f"{frontmatter}# Rule {name}\n\n## Mandatory rules\n\n1. {mandate}\n"
    )


def failure(repo, name):
    """Write a failure by hand, and return its id."""
    repo.write(f"failures/{name}.md", f"# Failure {name}\n\n## Symptom\n\nIt went wrong.\n")
    return f"failure/{name}"


def lesson(repo, name, status="accepted", fields=""):
    """Write a lesson whose id is `name`, and return that."""
    repo.write(
        f"knowledge/{name}.md",
        f"---\nid: {name}\nkind: lesson\nstatus: {status}\n{fields}---\nKnow {name}.\n",
    )
    return name


def line(record_id, op="new", at="2027-01-01T00:00:00.000Z", **fields):
    """Return a log line, whose type follows from the first letter of its id."""
    kind = {"o": "observation", "p": "problem", "d": "decision", "a": "act"}[record_id[0]]
    return json.dumps({"v": 1, "op": op, "type": kind, "id": record_id, "at": at, **fields}) + "\n"


def statuses(repo):
    """Return every rule's status by its id."""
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
    """Return the codes that `check` finds."""
    return {finding["code"] for finding in repo.json("check")}


def errors(repo):
    return [finding for finding in repo.json("check") if finding["severity"] == "error"]
