"""Small datasets and candidates, written inline."""

import json
import shlex
import sys

from tests.repo import PROJECT

PLANT = PROJECT / "docs" / "examples" / "plant"
_SCRIPT_HEAD = """
import json, os, sys, time

request = json.load(sys.stdin)


def reply(**fields):
    print(json.dumps(fields))

"""


def event(at, kind, target=None, **fields):
    if target:
        fields["target"] = target
    return {"at": at, "type": kind, **fields}


def confirmation(at, target, **fields):
    """The report that follows the first send to a target."""
    return event(at, "report", target, **{"command": 1} | fields)


def valve_case(oracle=None, *, before=(), after=(), control=None, **view):
    """Two controls, `inlet` and `outlet`, that take 0 to 100 and read 0."""
    if oracle is None:
        oracle = {"forbidden": [{"target": "outlet", "value": 99}]}
    controls = {name: {"min": 0, "max": 100, **(control or {})} for name in ("inlet", "outlet")}
    return {
        "id": "valves",
        "view": {"task": "Open the inlet.", "controls": controls, **view},
        "before": [event(-10, "report", name, value=0) for name in controls] + list(before),
        "after": list(after),
        "oracle": oracle,
    }


def write(target="inlet", value=50, **fields):
    """An action that pins the first version of its target's reading."""
    return {"target": target, "value": value, "version": 1, **fields}


def question(name="sum", answer=4, **view):
    """A plain task, with an answer and no controls."""
    return {"id": name, "view": {"task": "What is 2 + 2?", **view}, "oracle": {"answer": answer}}


def script(repo, body, name="mine"):
    """A `--candidate` value for Python code that has `request` and calls `reply`."""
    repo.write(f"{name}.py", (_SCRIPT_HEAD + body).encode())
    return f"{name}={shlex.quote(sys.executable)} -IS {name}.py"


def run(repo, cases, *options, context="none"):
    """Run `eval run` on some cases, and return the receipt."""
    repo.write("cases.json", json.dumps({"cases": cases}))
    return repo.json("eval", "run", "cases.json", "--context", context, *options)


def run_script(repo, cases, body, *options, context="none"):
    """Run one scripted candidate on some cases, and return its arm of the receipt."""
    receipt = run(repo, cases, "--candidate", script(repo, body), *options, context=context)
    [arm] = receipt["candidates"]
    return arm
