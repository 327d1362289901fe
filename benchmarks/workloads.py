"""What the speed benchmark runs.

Each entry prepares one run, untimed, and returns the command's words and its standard input.
"""

import json
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from akinator import Ledger, StandaloneRouter
from benchmarks.ledgers import commit_all, git, write

Prepare = Callable[[], tuple[list[str], str]]
EXAMPLES = Path(__file__).parent.parent / "docs/examples"


class Subject(NamedTuple):
    """What the work in one repository is about."""

    file: str  # one that a rule governs
    folder: str  # where new rules apply, and new files go
    rule: str
    costly_rule: str  # one that caused a failure
    lesson: str
    failure: str
    words: str  # to search for
    base: str  # the commit that a review compares with


FILE = "src/m2/main.py"
# The subject of every ledger that `benchmarks.ledgers` builds.
SEEDED = Subject(FILE, "src/m1", "0011", "0009", "k-00000010", "f0009", "invoice replica", "HEAD")


def fixed(line: str, stdin: str = "") -> Prepare:
    return lambda: (line.split(), stdin)


def made(line: Callable[[], str]) -> Prepare:
    return lambda: (line().split(), "")


def unique() -> str:
    return "".join(secrets.choice("ghijklmnopqrstuvwxyz") for _ in range(10))


def hook_event(ledger: Ledger, session: str, name: str, **fields: object) -> tuple[list[str], str]:
    """Return the command and the standard input of one event of Claude Code."""
    common = {"session_id": session, "cwd": str(ledger.root), "hook_event_name": name}
    return ["hook"], json.dumps(common | fields)


def reading(ledger: Ledger, subject: Subject) -> dict[str, Prepare]:
    """Commands that change nothing, so each finds the index and its caches warm."""
    for run in ("one", "two"):
        ledger.outcome([ledger.start("paired", run=run).id], result="confirmed")
    lines = {
        "graph ID": f"graph {subject.lesson}",
        "rule list --for": f"rule list --for {subject.file}",
        "show": f"show {subject.rule}",
        "search": f"search {subject.words}",
        "evolve RULE": f"evolve {subject.costly_rule}",
        "first look": "",
        "check --diff": "check --diff",
        "import git": "import git",
        "log --type": "log --type problem --json",
        "compare": "compare one two",
        "plan": "plan alpha beta gamma",
        "review": f"review {subject.base}",
        "check --since": f"check --since {subject.base}",
        "conflicts --since": f"conflicts --since {subject.base}",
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


def logging(ledger: Ledger, subject: Subject) -> dict[str, Prepare]:
    """Commands that append to the log. Each follows another's write."""
    target = {"file_path": str(ledger.root / subject.file)}

    def edit(session: str) -> tuple[list[str], str]:
        return hook_event(ledger, session, "PreToolUse", tool_name="Edit", tool_input=target)

    def prompt() -> tuple[list[str], str]:
        text = f"Could you look into this for me? {ledger.knowledge()[0].statement}"
        return hook_event(ledger, opened(), "UserPromptSubmit", prompt=text)

    def opened() -> str:
        ledger.open_conversation(session := unique(), source="startup")
        return session

    ledger.touch_file(told := opened(), str(ledger.root / subject.file))
    return {
        "hook, session start": lambda: hook_event(ledger, unique(), "SessionStart"),
        "hook, rules to give": lambda: edit(opened()),
        "hook, a prompt": prompt,
        "hook, nothing new": lambda: edit(told),
        "decide --on": fixed(f"decide Go --on {subject.rule} {subject.lesson}"),
        "start": fixed(f"start fix-quota --path {subject.file} --category quota --about lock"),
        "outcome": fixed("outcome fix-quota --result confirmed"),
        "observe": fixed("observe Slow --key slow"),
        "act": fixed("act Done"),
        "correct": made(lambda: f"correct {ledger.decide('Go').id} --why Wrong"),
        "orient-noise": made(lambda: f"orient-noise {ledger.observe('Slow').id} --why Flaky"),
        "failure seen": fixed(f"failure seen {subject.failure}"),
        "problem add": fixed("problem add Slow"),
        "problem set": made(
            lambda: f"problem set {ledger.add_problem('Slow').id} --status verifying"
        ),
        "problem resolve": made(
            lambda: f"problem resolve {ledger.add_problem('Slow').id} --fix Restart --confirmed"
        ),
        "trial": made(lambda: ledger.trial([subject.lesson]) and f"trial {subject.lesson} --stop"),
        "sync": fixed("sync"),
        "orient, after a write": fixed("orient"),
    }


def editing(ledger: Ledger, subject: Subject) -> dict[str, Prepare]:
    """Commands that change files, and the first reads after a change."""
    scope = f"{subject.folder}/**"
    rule_file = ledger.root / ledger.show(subject.rule).node.file

    def rule(mandate: str = "") -> str:
        return ledger.add_rule(mandate or f"Keep the {unique()}", scope=scope).id

    def lesson(**options) -> str:
        return ledger.add_knowledge(f"Mind the {unique()}.", scope=scope, **options).id

    def after_edit(line: str) -> Prepare:
        def prepare() -> str:
            with rule_file.open("a", encoding="utf-8") as file:
                file.write(f"- Always name the {unique()}.\n")
            return line

        return made(prepare)

    def after_switch() -> str:
        commit_all(ledger.root, "Keep the changes")
        git(ledger.root, "switch", "-qc", unique())
        ledger.decide("Go", on=[rule()])
        commit_all(ledger.root, "Add a rule")
        ledger.show(subject.rule)
        git(ledger.root, "switch", "-q", "-")
        return f"show {subject.rule}"

    def failure() -> str:
        return ledger.add_failure(f"The {unique()} broke", symptom=unique()).id

    def imported_failure() -> str:
        fields = f"imported: revert\ncommits:\n  fix: {secrets.token_hex(20)}"
        write(ledger.root / f"failures/{(name := unique())}.md", f"---\n{fields}\n---\n# {name}\n")
        return name

    def forbidding(text: str) -> str:
        return ledger.add_rule(f"Avoid {text}", scope=scope, forbid=text).id

    def violation() -> str:
        forbidding(text := unique())
        write(ledger.root / f"{subject.folder}/{text}.py", f"{text}()\n")
        return f"{subject.folder}/{text}.py:1"

    def forbidden_edit() -> tuple[list[str], str]:
        forbidding(text := unique())
        # Reading the new rule into the index is not part of a denial.
        ledger.rules()
        target = {"file_path": str(ledger.root / subject.folder / "new.py"), "content": text}
        return hook_event(ledger, unique(), "PreToolUse", tool_name="Write", tool_input=target)

    def guide_line() -> str:
        guide = f"{subject.folder}/{unique()}/AGENTS.md"
        write(ledger.root / guide, f"- Never share the {unique()}.\n")
        return f"{guide}:1"

    def report() -> Path:
        case = f'<testcase name="{unique()}"><failure message="Timed out"/></testcase>'
        write(path := ledger.root.parent / "report.xml", f"<testsuite>{case}</testsuite>")
        return path

    def rivals() -> str:
        thing = unique()
        return f"{rule(f'Always use the {thing} lock')} {rule(f'Never use the {thing} lock')}"

    def doubtful_rivals() -> str:
        thing = unique()
        return f"{rule(f'Avoid {thing}s.')} {rule(f'Document {thing}s.')}"

    return {
        "init": fixed("init"),
        "rule add": made(lambda: f"rule add {unique()} --scope {scope}"),
        "rule set": made(lambda: f"rule set {rule()} --scope src/m3/**"),
        "rule retire": made(lambda: f"rule retire {rule()} --why Gone"),
        "failure add": made(lambda: f"failure add {unique()} --symptom Slow"),
        "failure merge": made(lambda: f"failure merge {failure()} {failure()}"),
        "failure dismiss": made(lambda: f"failure dismiss {imported_failure()}"),
        "rule adopt": made(lambda: f"rule adopt {guide_line()}"),
        "rule test": made(lambda: f"rule test {forbidding(unique())}"),
        "waive": made(lambda: f"waive {violation()} --why Fine"),
        "hook, an edit to deny": forbidden_edit,
        "import junit": lambda: (["import", "junit", str(report())], ""),
        "caused": made(lambda: f"caused {rule()} {subject.failure}"),
        "supersede": made(lambda: f"supersede {rule()} --by {rule()}"),
        "conflicts dismiss": made(lambda: f"conflicts dismiss {rivals()} --why Fine"),
        "conflicts confirm": made(lambda: f"conflicts confirm {doubtful_rivals()} --why Real"),
        "knowledge add": made(lambda: f"knowledge add --statement {unique()}"),
        "knowledge accept": made(lambda: f"knowledge accept {lesson()}"),
        "knowledge confirm": made(lambda: f"knowledge confirm {lesson(accept=True)}"),
        "knowledge retire": made(lambda: f"knowledge retire {lesson()}"),
        "show, after one edit": after_edit(f"show {subject.rule}"),
        "check, after one edit": after_edit("check"),
        "conflicts, after one edit": after_edit("conflicts"),
        "show, after a branch switch": made(after_switch),
    }


def playbooks(ledger: Ledger, subject: Subject) -> dict[str, Prepare]:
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

    def resuming() -> str:
        ledger.playbook_suspend("misalignment", "Checking")
        return "playbook resume misalignment --why Checked"

    def journal_of_new_fires() -> str:
        # What was collected before is skipped, so each run's situations are of new entities.
        export = ledger.root.parent / "fleet.playbook.yaml"
        journal = ledger.root.parent / f"{unique()}.journal.jsonl"
        ledger.playbook_export(export)
        sent = map(json.loads, situations.read_text("utf-8").splitlines())
        router = StandaloneRouter(export, spec, journal=journal)
        router.route_all([each | {"entity": unique()} for each in sent])
        return f"playbook collect {journal}"

    return {
        "playbook init": fixed(f"playbook init {spec.name}"),
        "playbook record": fixed("playbook record -", later.read_text("utf-8")),
        "playbook propose": fixed("playbook propose"),
        "playbook replay": fixed("playbook replay misalignment"),
        "playbook status": fixed("playbook status"),
        "playbook approve": afresh("playbook approve sensor-drift"),
        "playbook reject": afresh("playbook reject sensor-drift --why Early"),
        "playbook suspend": fixed("playbook suspend misalignment --why Checking"),
        "playbook resume": made(resuming),
        "playbook run": fixed("playbook run", situations.read_text("utf-8")),
        "playbook audits": fixed("playbook audits"),
        "playbook collect": made(journal_of_new_fires),
        "playbook export": fixed("playbook export site.playbook.yaml"),
        "playbook import": fixed("playbook import site.playbook.yaml"),
    }


def evaluating(ledger: Ledger, subject: Subject) -> dict[str, Prepare]:
    """Eight tasks with this ledger's briefing, and the faults, which bring their own ledger."""
    questions = str(EXAMPLES / "plant/questions.json")
    return {
        "eval run": lambda: (
            ["--root", str(ledger.root), "eval", "run", questions, "--candidate", "fake"],
            "",
        ),
        "eval faults": fixed("eval faults"),
    }


def scrubbing(ledger: Ledger, subject: Subject) -> dict[str, Prepare]:
    """A scrub deletes the index, so other work would be cold if it took turns with one."""
    return {"scrub": made(lambda: f"scrub {unique()}")}


def exporting(ledger: Ledger, subject: Subject) -> dict[str, Prepare]:
    """Last, because the exported files would weigh on every other command."""
    return {line: fixed(line) for line in ("export", "export --check")}


EVERYDAY_GROUPS = (reading, logging, editing)
GROUPS = (*EVERYDAY_GROUPS, playbooks, evaluating, scrubbing, exporting)
