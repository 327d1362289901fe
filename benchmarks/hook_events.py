"""Times each event of one conversation on 1,000 rules, beside a bare Python and mulch's `prime`.

Usage: python -m benchmarks.hook_events FOLDER [RUNS]

The ledgers are built in FOLDER unless they are there. Times are medians of CPU time.
"""

import json
import shutil
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks import ledgers, peers
from benchmarks.cpu_time import timed_run
from benchmarks.timing import AKINATOR, BARE, BARE_PYTHON
from benchmarks.workloads import FILE, unique

USUAL_RUNS = 15
PRIME = "ml prime"
FORBIDDING = '---\nscope: src/m2/**\nforbid: [{text: "sleep("}]\n---\nNever sleep.\n'
UNGUARDED_FILE = "src/m3/main.py"


def tool(event: str, name: str, **arguments: str) -> dict[str, object]:
    return {"hook_event_name": event, "tool_name": name, "tool_input": arguments}


def prompt(text: str) -> dict[str, object]:
    return {"hook_event_name": "UserPromptSubmit", "prompt": text}


PASSED = {"tool_response": {"stdout": "ok"}}
FAILED = {"error": "Exit code 1\nValueError: the invoice replica is locked"}
CONVERSATION = {
    "start": {"hook_event_name": "SessionStart"},
    "prompt": prompt("Fix the lock on the invoice replica"),
    "prompt without a subject": prompt("yes, go on"),
    "subagent": {"hook_event_name": "SubagentStart", "agent_id": "a"},
    "read, rules to give": tool("PreToolUse", "Read", file_path=FILE),
    "read, nothing new": tool("PreToolUse", "Read", file_path=FILE),
    "read outside the project": tool("PreToolUse", "Read", file_path="../notes.md"),
    "edit, denied": tool("PreToolUse", "Write", file_path=FILE, content="sleep(1)"),
    "edit, rules to give": tool("PreToolUse", "Write", file_path=UNGUARDED_FILE, content="go()"),
    "edit, nothing new": tool("PreToolUse", "Write", file_path=UNGUARDED_FILE, content="go()"),
    "after that edit": tool("PostToolUse", "Write", file_path=UNGUARDED_FILE),
    "before `ls`": tool("PreToolUse", "Bash", command="ls"),
    "after `ls`": tool("PostToolUse", "Bash", command="ls") | PASSED,
    "check fails": tool("PostToolUseFailure", "Bash", command="pytest") | FAILED,
    "after an edit, counted": tool("PostToolUse", "Write", file_path=FILE),
    "check passes": tool("PostToolUse", "Bash", command="pytest") | PASSED,
    "before a commit": tool("PreToolUse", "Bash", command="git commit"),
    "stop": {"hook_event_name": "Stop"},
    "another event": {"hook_event_name": "Notification"},
}


def cpu_ms(command: list[str], folder: Path, stdin: str = "") -> float:
    """Return the CPU time of a process and its children. It must report no trouble."""
    timed = timed_run(command, folder, stdin)
    if "akinator hook" in timed.stderr:
        raise SystemExit(f"{command} failed: {timed.stderr}")
    return timed.seconds * 1000


def build(home: Path, has_mulch: bool) -> None:
    size = ledgers.SIZES["medium"]
    if not (home / "ledger").exists():
        ledgers.build(home / "ledger", size)
        ledgers.write(home / "ledger/akinator.toml", '[agents]\nchecks = ["pytest"]\n')
        ledgers.write(home / "ledger/rules/5000-sleep.md", FORBIDDING)
    if has_mulch and not (home / "mulch").exists():
        peers.build_mulch(home / "mulch", size)


def one_run(home: Path, mulch: str | None) -> dict[str, float]:
    times = {BARE: cpu_ms(BARE_PYTHON, home)}
    if mulch:
        times[PRIME] = cpu_ms([mulch, "prime", "--files", FILE], home / "mulch")
    common = {"session_id": unique(), "cwd": str(home / "ledger")}
    for name, event in CONVERSATION.items():
        times[name] = cpu_ms([AKINATOR, "hook"], home / "ledger", json.dumps(common | event))
    return times


def main(folder: str, runs: str = str(USUAL_RUNS)) -> None:
    home = Path(folder).resolve()
    mulch = shutil.which("ml")
    build(home, has_mulch=bool(mulch))
    # The first run builds the index.
    one_run(home, mulch)
    samples = defaultdict(list)
    for _ in range(int(runs)):
        for name, milliseconds in one_run(home, mulch).items():
            samples[name].append(milliseconds)
    medians = {name: statistics.median(times) for name, times in samples.items()}
    yardsticks = [name for name in (BARE, PRIME) if name in medians]
    print(f"{'':26}{'ms':>6}", *(f"{name:>12}" for name in yardsticks))
    for name, median in medians.items():
        print(
            f"{name:26}{median:6.0f}", *(f"{median / medians[each]:12.2f}" for each in yardsticks)
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
