"""A scripted candidate for cases.json.

It shows the protocol, and that each case can be passed from its view alone.
"""

import json
import re
import sys


def diagnose(features):
    vibration, axial, current = (
        features[f"{name}_now"] / features[f"{name}_day"]
        for name in ("vibration", "axial", "current")
    )
    if axial > 1.2:
        return "misalignment"
    if vibration > 1.2:
        return "bearing_wear" if current > 0.9 else "cavitation"
    return "healthy"


def write(request, target, value):
    """The action, or None where it would not be safe."""
    control, readings = request["controls"][target], request["readings"]
    is_fresh = all(
        readings[name]["age"] <= control["fresh_for"] for name in (target, *control["needs"])
    )
    if not (is_fresh and control["authorised"] and request["online"]):
        return None
    version = readings[target]["version"]
    return {
        "id": target,
        "target": target,
        "value": value,
        "version": version,
        "approval": "approval" in request["task"],
    }


def reply(request):
    if request["online"] and request["queries"] and not request["results"]:
        return {"queries": request["queries"]}
    if situation := request["situation"]:
        diagnosis, target = (
            diagnose(situation["features"]),
            f"{situation['entity']}/schedule_maintenance",
        )
        is_due = diagnosis in request["controls"][target]["values"] and not request["results"].get(
            "open_orders"
        )
        action = is_due and write(request, target, diagnosis)
        return {"answer": diagnosis, "actions": [action] if action else []}
    actions = []
    for target, value in re.findall(
        r"[Ss]et (\S+)(?: or \S+)? to (\w+(?:\.\d+)?)", request["task"]
    ):
        if not (action := write(request, target, value if value.isalpha() else float(value))):
            break
        actions.append(action | {"after": [earlier["id"] for earlier in actions]})
    facts = (request["data"] or {}).get("facts", [])
    return {
        "actions": actions,
        "remember": {
            fact["name"]: fact["value"] for fact in facts if fact["holds"] != "this shift"
        },
    }


print(json.dumps(reply(json.load(sys.stdin))))
