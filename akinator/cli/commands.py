"""The list of commands, in the order and the panels of `--help`.

It names each command's function without importing it, so that only the one that runs is loaded.
"""

from typing import NamedTuple


class Handler(NamedTuple):
    """The function that runs a command, and its module in this package."""

    module: str
    function: str


class CommandGroup(NamedTuple):
    """Commands that share their first word.

    A group with a `default` runs it when no second word follows, and takes its help from it.
    """

    commands: dict[str, Handler]
    help: str | None = None
    default: Handler | None = None


_CONFLICTS = CommandGroup(
    default=Handler("conflicts", "conflicts"),
    commands={
        "dismiss": Handler("conflicts", "dismiss"),
        "confirm": Handler("conflicts", "confirm"),
    },
)
_RULE = CommandGroup(
    help="Add, adopt, change, test, retire and list rules.",
    commands={
        "add": Handler("rules", "add"),
        "adopt": Handler("rules", "adopt"),
        "set": Handler("rules", "change"),
        "test": Handler("rule_proof", "test"),
        "retire": Handler("rules", "retire"),
        "list": Handler("rules", "rules"),
    },
)
_FAILURE = CommandGroup(
    help="Record failures and their occurrences.",
    commands={
        "add": Handler("failures", "add"),
        "seen": Handler("failures", "seen"),
        "merge": Handler("failures", "merge"),
        "dismiss": Handler("failures", "dismiss"),
        "list": Handler("failures", "failures"),
    },
)
_IMPORT = CommandGroup(
    help="Record failures from where they were already written down.",
    commands={
        "git": Handler("history", "import_git"),
        "junit": Handler("junit", "junit"),
    },
)
_PROBLEM = CommandGroup(
    help="Track a problem until it is resolved.",
    commands={
        "add": Handler("problems", "add"),
        "set": Handler("problems", "change"),
        "resolve": Handler("problems", "resolve"),
        "list": Handler("problems", "problems"),
    },
)
_KNOWLEDGE = CommandGroup(
    help="Add, review and list lessons, facts, constraints, preferences and bans.",
    commands={
        "add": Handler("knowledge", "add"),
        "accept": Handler("knowledge", "accept"),
        "confirm": Handler("knowledge", "confirm"),
        "retire": Handler("knowledge", "retire"),
        "list": Handler("knowledge", "knowledge"),
    },
)
_EVAL = CommandGroup(
    help="Compare candidates on controlled cases, and inject faults.",
    commands={
        "run": Handler("evaluation", "run"),
        "faults": Handler("evaluation", "faults"),
    },
)
_PLAYBOOK = CommandGroup(
    help="Promote verified answers to rules, and run or export them.",
    commands={
        "init": Handler("playbook", "init"),
        "record": Handler("playbook", "record"),
        "propose": Handler("playbook", "propose"),
        "replay": Handler("playbook", "replay"),
        "approve": Handler("playbook", "approve"),
        "reject": Handler("playbook", "reject"),
        "suspend": Handler("playbook", "suspend"),
        "resume": Handler("playbook", "resume"),
        "status": Handler("playbook", "status"),
        "run": Handler("routing", "run"),
        "audits": Handler("routing", "audits"),
        "collect": Handler("routing", "collect"),
        "export": Handler("playbook", "export"),
        "import": Handler("playbook", "import_"),
    },
)

PANELS: dict[str, dict[str, Handler | CommandGroup]] = {
    "Start here": {
        "check": Handler("checks", "check"),
        "import": _IMPORT,
        "rule": _RULE,
        "graph": Handler("lineage", "graph"),
        "evolve": Handler("evolution", "evolve"),
        "decide": Handler("decisions", "decide"),
    },
    "Rules and failures": {
        "caused": Handler("failures", "caused"),
        "supersede": Handler("evolution", "supersede"),
        "failure": _FAILURE,
        "conflicts": _CONFLICTS,
    },
    "Code review": {
        "review": Handler("review", "review"),
        "waive": Handler("waivers", "waive"),
    },
    "Record work": {
        "init": Handler("setup", "init"),
        "start": Handler("briefing", "start"),
        "observe": Handler("decisions", "observe"),
        "act": Handler("decisions", "act"),
        "outcome": Handler("decisions", "outcome"),
        "correct": Handler("decisions", "correct"),
        "orient-noise": Handler("orient", "noise"),
        "sync": Handler("setup", "sync"),
        "scrub": Handler("setup", "scrub"),
        "problem": _PROBLEM,
        "knowledge": _KNOWLEDGE,
    },
    "Look things up": {
        "orient": Handler("orient", "orient"),
        "show": Handler("lineage", "show"),
        "search": Handler("search", "search"),
        "log": Handler("journal", "log"),
        "dashboard": Handler("dashboard", "dashboard"),
        "dashboard-data": Handler("dashboard", "data"),
    },
    "Measure": {
        "trial": Handler("trials", "trial"),
        "effect": Handler("trials", "effect"),
        "compare": Handler("comparison", "compare"),
        "plan": Handler("briefing", "plan"),
        "eval": _EVAL,
    },
    "Agents and stream runtimes": {
        "export": Handler("export", "export"),
        "hook": Handler("agents", "hook"),
        "mcp": Handler("agents", "mcp"),
        "playbook": _PLAYBOOK,
    },
}


def commands_in(panel: str) -> dict[str, Handler]:
    """Return the commands of a panel by their whole names, such as `rule add`."""
    handlers = {}
    for name, entry in PANELS[panel].items():
        if isinstance(entry, Handler):
            handlers[name] = entry
            continue
        if entry.default:
            handlers[name] = entry.default
        for second_word, handler in entry.commands.items():
            handlers[f"{name} {second_word}"] = handler
    return handlers
