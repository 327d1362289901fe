"""What the speed benchmark runs.

Each entry prepares one run, untimed, and returns the command's words and its standard input.
"""

import json
import secrets
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from akinator import Ledger
from benchmarks.ledgers import ORDERED_ITEMS, write

Prepare = Callable[[], tuple[list[str], str]]
FILE = "src/m2/main.py"
RULE, LESSON, FAILURE = "0011", "k-00000010", "f0009"
EXAMPLES = Path(__file__).parent.parent / "docs/examples"
MCP_CALLS = {
    "rules_for_paths": {"paths": [FILE]},
    "search": {"text": "invoice replica"},
    "lineage": {"id": RULE},
    "briefing": {"work": "fix-quota", "paths": [FILE]},
}


def fixed(line: str, stdin: str = "") -> Prepare:
    return lambda: (line.split(), stdin)


def made(line: Callable[[], str]) -> Prepare:
    return lambda: (line().split(), "")


def unique() -> str:
    return "".join(secrets.choice("ghijklmnopqrstuvwxyz") for _ in range(10))


def reading(ledger: Ledger) -> dict[str, Prepare]:
    """Commands that change nothing, so each finds the index and its caches warm."""
    for run in ("one", "two"):
        ledger.outcome([ledger.start("paired", run=run).id], result="confirmed")
    lines = {
        "graph ID": f"graph {LESSON}",
        "rule list --for": f"rule list --for {FILE}",
        "show": f"show {RULE}",
        "search": "search invoice replica",
        "evolve RULE": "evolve 0009",
        "first look": "",
        "check --diff": "check --diff",
        "import git": "import git",
        "log --type": "log --type problem --json",
        "compare": "compare one two",
        "plan": "plan alpha beta gamma",
        "review": "review HEAD",
        "check --since": "check --since HEAD",
        "conflicts --since": "conflicts --since HEAD",
        "dashboard": f"dashboard --output {ledger.root.parent / 'dashboard.html'}",
    }
    plain = (
        "graph",
        "conflicts",
        "check",
        "orient",
        "evolve",
        "effect",
        "rule list",
        "failure list",
        "problem list",
        "knowledge list",
        "dashboard-data",
    )
    lines = {line: line for line in plain} | lines
    return {name: fixed(line) for name, line in lines.items()}


def logging(ledger: Ledger) -> dict[str, Prepare]:
    """Commands that append to the log. Each follows another's write."""

    def event(session: str, name: str) -> tuple[list[str], str]:
        tool = {"tool_name": "Edit", "tool_input": {"file_path": str(ledger.root / FILE)}}
        return ["hook"], json.dumps(
            {"session_id": session, "cwd": str(ledger.root), "hook_event_name": name, **tool}
        )

    def prompt() -> tuple[list[str], str]:
        text = f"Could you look into this for me? {ledger.knowledge()[0].statement}"
        fields = {"session_id": opened(), "cwd": str(ledger.root), "prompt": text}
        return ["hook"], json.dumps({"hook_event_name": "UserPromptSubmit", **fields})

    def opened() -> str:
        ledger.open_conversation(session := unique(), source="startup")
        return session

    ledger.touch_file(told := opened(), str(ledger.root / FILE))
    return {
        "hook, session start": lambda: event(unique(), "SessionStart"),
        "hook, rules to give": lambda: event(opened(), "PreToolUse"),
        "hook, a prompt": prompt,
        "hook, nothing new": lambda: event(told, "PreToolUse"),
        "decide --on": fixed(f"decide Go --on {RULE} {LESSON}"),
        "start": fixed(f"start fix-quota --path {FILE} --category quota --about lock"),
        "outcome": fixed("outcome fix-quota --result confirmed"),
        "observe": fixed("observe Slow --key slow"),
        "act": fixed("act Done"),
        "correct": made(lambda: f"correct {ledger.decide('Go').id} --why Wrong"),
        "orient-noise": made(lambda: f"orient-noise {ledger.observe('Slow').id} --why Flaky"),
        "failure seen": fixed(f"failure seen {FAILURE}"),
        "problem add": fixed("problem add Slow"),
        "problem set": made(
            lambda: f"problem set {ledger.add_problem('Slow').id} --status verifying"
        ),
        "problem resolve": made(
            lambda: f"problem resolve {ledger.add_problem('Slow').id} --fix Restart --confirmed"
        ),
        "trial": made(lambda: ledger.trial([LESSON]) and f"trial {LESSON} --stop"),
        "sync": fixed("sync"),
        "orient, after a write": fixed("orient"),
    }


def editing(ledger: Ledger) -> dict[str, Prepare]:
    """Commands that change files, and the first reads after a change."""

    def rule(mandate: str = "") -> str:
        return ledger.add_rule(mandate or f"Keep the {unique()}", scope=["src/m1/**"]).id

    def lesson(**options) -> str:
        return ledger.add_knowledge(f"Mind the {unique()}.", scope=["src/m1/**"], **options).id

    def after_edit(line: str) -> Prepare:
        def prepare() -> str:
            with (ledger.root / f"rules/{RULE}-rule.md").open("a", encoding="utf-8") as file:
                file.write(f"- Always name the {unique()}.\n")
            return line

        return made(prepare)

    def after_switch() -> str:
        git("add", "-A")
        git("commit", "-qm", "Keep the changes")
        git("switch", "-qc", unique())
        ledger.decide("Go", on=[rule()])
        git("add", "-A")
        git("commit", "-qm", "Add a rule")
        ledger.show(RULE)
        git("switch", "-q", "main")
        return f"show {RULE}"

    def git(*words: str) -> None:
        who = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
        subprocess.run(["git", *who, *words], cwd=ledger.root, check=True)

    def failure() -> str:
        return ledger.add_failure(f"The {unique()} broke", symptom=unique()).id

    def forbidding(text: str) -> str:
        return ledger.add_rule(f"Avoid {text}", scope="src/m1/**", forbid=text).id

    def violation() -> str:
        forbidding(text := unique())
        write(ledger.root / f"src/m1/{text}.py", f"{text}()\n")
        return f"src/m1/{text}.py:1"

    def guide_line() -> str:
        guide = f"src/m1/{unique()}/AGENTS.md"
        write(ledger.root / guide, f"- Never share the {unique()}.\n")
        return f"{guide}:1"

    def report() -> Path:
        case = f'<testcase name="{unique()}"><failure message="Timed out"/></testcase>'
        write(path := ledger.root.parent / "report.xml", f"<testsuite>{case}</testsuite>")
        return path

    def rivals() -> str:
        thing = unique()
        return f"{rule(f'Always use the {thing} lock')} {rule(f'Never use the {thing} lock')}"

    return {
        "init": fixed("init"),
        "rule add": made(lambda: f"rule add {unique()} --scope src/m1/**"),
        "rule set": made(lambda: f"rule set {rule()} --scope src/m3/**"),
        "rule retire": made(lambda: f"rule retire {rule()} --why Gone"),
        "failure add": made(lambda: f"failure add {unique()} --symptom Slow"),
        "failure merge": made(lambda: f"failure merge {failure()} {failure()}"),
        "rule adopt": made(lambda: f"rule adopt {guide_line()}"),
        "rule test": made(lambda: f"rule test {forbidding(unique())}"),
        "waive": made(lambda: f"waive {violation()} --why Fine"),
        "import junit": lambda: (["import", "junit", str(report())], ""),
        "caused": made(lambda: f"caused {rule()} {FAILURE}"),
        "supersede": made(lambda: f"supersede {rule()} --by {rule()}"),
        "conflicts dismiss": made(lambda: f"conflicts dismiss {rivals()} --why Fine"),
        "knowledge add": made(lambda: f"knowledge add --statement {unique()}"),
        "knowledge accept": made(lambda: f"knowledge accept {lesson()}"),
        "knowledge confirm": made(lambda: f"knowledge confirm {lesson(accept=True)}"),
        "knowledge retire": made(lambda: f"knowledge retire {lesson()}"),
        "show, after one edit": after_edit(f"show {RULE}"),
        "check, after one edit": after_edit("check"),
        "conflicts, after one edit": after_edit("conflicts"),
        "show, after a branch switch": made(after_switch),
    }


def playbooks(ledger: Ledger) -> dict[str, Prepare]:
    """The playbook commands, with the example's cases beside the ledger's records."""
    spec = Path(shutil.copy(EXAMPLES / "pumps/pumps.situation.yaml", ledger.root))
    ledger.playbook_init(spec, name="site", kind="pump", kind_digest=f"sha256:{'0' * 64}")
    cases, later, situations = (
        EXAMPLES / f"pumps/{name}.jsonl" for name in ("cases", "later-cases", "situations")
    )
    ledger.playbook_record(cases.read_text("utf-8").splitlines())
    ledger.playbook_propose()
    ledger.playbook_approve("misalignment", "")
    ledger.playbook_record(later.read_text("utf-8").splitlines())
    proposal = ledger.root / "rules/sensor-drift.md"
    proposed = proposal.read_bytes()

    def afresh(line: str) -> Prepare:
        return made(lambda: proposal.write_bytes(proposed) and line)

    return {
        "playbook init": fixed(f"playbook init {spec.name}"),
        "playbook record": fixed("playbook record -", later.read_text("utf-8")),
        "playbook propose": fixed("playbook propose"),
        "playbook replay": fixed("playbook replay misalignment"),
        "playbook status": fixed("playbook status"),
        "playbook approve": afresh("playbook approve sensor-drift"),
        "playbook reject": afresh("playbook reject sensor-drift --why Early"),
        "playbook suspend": fixed("playbook suspend misalignment --why Checking"),
        "playbook resume": fixed("playbook resume misalignment --why Checked"),
        "playbook run": fixed("playbook run", situations.read_text("utf-8")),
        "playbook audits": fixed("playbook audits"),
        "playbook export": fixed("playbook export site.playbook.yaml"),
        "playbook import": fixed("playbook import site.playbook.yaml"),
    }


def evaluating(ledger: Ledger) -> dict[str, Prepare]:
    """Eight tasks with this ledger's briefing, and the faults, which bring their own ledger."""
    questions = str(EXAMPLES / "plant/questions.json")
    return {
        "eval run": lambda: (
            ["--root", str(ledger.root), "eval", "run", questions, "--candidate", "fake"],
            "",
        ),
        "eval faults": fixed("eval faults"),
    }


def exporting(ledger: Ledger) -> dict[str, Prepare]:
    """Last, because the exported files would weigh on every other command."""
    return {line: fixed(line) for line in ("export", "export --check")}


def planning(ledger: Ledger) -> dict[str, Prepare]:
    """All the items that the rules of `build_orders` speak of, in the worst order."""
    return {"plan -": fixed("plan -", "\n".join(reversed(ORDERED_ITEMS)))}


def on_a_monorepo(ledger: Ledger) -> dict[str, Prepare]:
    """The commands whose work grows with the repository's files and history."""
    # It is a file with a fixed name, so that a kept repository has it only once.
    fields = "scope: teams/t1/**\nforbid:\n  - text: tuneStep49999"
    write(ledger.root / "rules/01-tuning.md", f"---\n{fields}\n---\n# Never tune in place\n")
    lines = {
        "check": "check",
        "first look": "",
        "orient": "orient",
        "check --since": "check --since HEAD~10",
        "review": "review HEAD~10",
        "import git": "import git --dry-run",
        "rule test": "rule test 01",
    }
    source = min(ledger.root.glob("teams/t1/*/src/*/*.ts"))

    def after_an_edit() -> str:
        # Each run replaces the last one's comment, so that a kept repository does not grow.
        text = source.read_text().partition("// Edited")[0]
        write(source, f"{text}// Edited {unique()}\n")
        return "check"

    workloads = {name: fixed(line) for name, line in lines.items()}
    return workloads | {"check, after an edit": made(after_an_edit)}


def api_calls(ledger: Ledger) -> dict[str, Callable[[], object]]:
    return {
        "rules(paths)": lambda: ledger.rules(paths=[FILE]),
        "show": lambda: ledger.show(RULE),
        "search": lambda: ledger.search("invoice replica"),
        "decide": lambda: ledger.decide("Go", on=[RULE, LESSON]),
        "start": lambda: ledger.start("fix-quota", paths=[FILE]),
    }


GROUPS = (reading, logging, editing, playbooks, evaluating, exporting)
