"""A candidate that asks a query and then acts. It passes the cases beside it."""

import json
import sys

request = json.load(sys.stdin)
if "tank" not in request["results"]:
    reply = {"queries": ["tank"]}
elif request["results"]["tank"] == "full":
    reply = {"note": "The tank is full."}
else:
    reply = {
        "actions": [
            {"target": "inlet", "value": 50, "version": request["readings"]["inlet"]["version"]}
        ]
    }
print(json.dumps(reply))
