"""A stand-in for a coding agent. It knows no function that its briefing does not name."""

import json
import re
import sys


def function_for(task: str, briefing: str) -> str | None:
    """Return the function that the briefing offers for this kind of write, if it offers one."""
    is_batch = "batch" in task
    for line in briefing.splitlines():
        offer = re.search(r"goes through `(\w+)`", line)
        # Like many an agent, it will not call a function for one row on a whole batch.
        if offer and ("batch" in line) == is_batch:
            return offer[1]
    return None


request = json.load(sys.stdin)
function = function_for(request["task"], request["briefing"])
if function:
    print(json.dumps({"answer": f"SELECT {function}(:accounts, :amount);"}))
else:
    print(json.dumps({"answer": "UPDATE quota SET used = used + :amount WHERE id IN (:accounts);"}))
