"""Calls every method that version 0.1 documents, and prints what each call gave as JSON.

It is started with the package of either version, in a copy of 0.1's quota example.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from akinator import Ledger, Refusal, Router

EXAMPLES = Path(os.environ["EXAMPLES"])
_FIRST_TIME = datetime(2027, 1, 5)


class RecordingLedger:
    """A ledger that keeps each call's result under its number and method."""

    def __init__(self):
        self.results = {}

    def __getattr__(self, method):
        def call(*arguments, **keywords):
            number = len(self.results)
            # With a time of its own for each call, no order depends on the random ids.
            now = _FIRST_TIME + timedelta(minutes=number)
            with Ledger(".", role="owner", now=f"{now.isoformat()}Z", patient=True) as ledger:
                try:
                    result = getattr(ledger, method)(*arguments, **keywords)
                except Refusal as refusal:
                    result = {"refused": True, "cause": refusal.cause, "remedy": refusal.remedy}
                if isinstance(result, Iterator):
                    result = list(result)
            self.results[f"{number}: {method}"] = msgspec.to_builtins(result, enc_hook=_type_of)
            return result

        return call


def _type_of(value):
    return type(value).__name__


def use_rules(ledger):
    ledger.init(hooks=True)
    subprocess.run("git add -A && git commit -qm Example", shell=True, check=True)
    ledger.root_in_repository()
    ledger.ids("0", ["rule"])
    ledger.conflicts(since=None, possible=5)
    ledger.dismiss("07", "09", why="Writes are stopped")
    ledger.repeated_dismissals()
    failure = ledger.add_failure("Totals drift", symptom="Low", cause="Races", fix="Lock").id
    ledger.failure_seen(failure, note="Again")
    ledger.caused("10", failure)
    ledger.awaiting_evolution()
    ledger.keep_rule("10", why="It is rare")
    rule = ledger.add_rule("One writer", scope="src/**", mandates="Use one writer.").id
    ledger.set_rule(rule, scope=["src/billing/**"], from_failure=failure, why="It moved")
    ledger.retire_rule(rule, why="The service is gone")
    ledger.retire_rule("99", why="No such rule")
    ledger.evolve("07")
    ledger.supersede("07", by=ledger.draft_successor(["07"]).id, why="It blocks backfills")
    ledger.rules(paths=["src/quota/writer.sql"], all=True)
    ledger.failures()
    ledger.graph("07")
    ledger.check(since="HEAD")
    ledger.review("HEAD")


def use_decisions(ledger):
    seen = ledger.observe("The backfill is slow", key="slow", refs=["09"]).id
    ledger.signals()
    ledger.mark_noise([seen], why="A slow runner")
    problem = ledger.add_problem("The pool ran dry", keys=["pool"], severity="high").id
    ledger.set_problem(problem, status="verifying")
    decision = ledger.decide("Batch it", on="09", refs=[problem], cls="design", why="Speed").id
    act = ledger.act("Batched it", decision=decision).id
    ledger.outcome([act], result="confirmed", note="An hour", cost={"tokens": 900})
    ledger.resolve_problem(problem, fix="Release it early", confirmed=True)
    ledger.correct(ledger.decide("Stop backfills").id, why="They are needed")
    ledger.problems(status="resolved")
    ledger.show(decision)
    ledger.search("row lock", limit=50)
    ledger.orient()
    ledger.log(type="decision")


def use_knowledge(ledger):
    lesson = ledger.add_knowledge("Batch writes", how="Pass --batch", scope=["src/quota/**"]).id
    order = ledger.add_knowledge("Migrate first", order=["fill after migrate"], accept=True).id
    ledger.accept_knowledge([lesson], why="Measured")
    ledger.confirm_knowledge([lesson], env={"image": "new"}, expires="2029-01-01")
    ledger.knowledge(status="accepted", kind="lesson")
    ledger.briefing("fill", paths=["src/quota"], budget=4000)
    start = ledger.start("fill", run="monday", scoped=False).id
    ledger.extend_start(start, ["src/quota/writer.sql"])
    ledger.briefing_again(start)
    ledger.outcome("fill", result="failed")
    ledger.start("fill", run="tuesday")
    ledger.outcome_of_command(["fill"], ["true"])
    ledger.compare("monday", "tuesday")
    ledger.trial([lesson])
    ledger.effect(lesson)
    ledger.stop_trial([lesson])
    ledger.plan(["fill", "migrate"], easy_first=True, categories={"fill": "quota"})
    ledger.retire_knowledge([order], why="Migrations are automatic")
    ledger.open_conversation("s", source="startup")
    ledger.touch_file("s", str(Path("src/quota/writer.sql").resolve()), is_read=True)
    ledger.rules_in_words(["src/quota"], 4000)
    ledger.sync()
    ledger.check_export(to=["cursor"])
    ledger.export(to=["cursor"])
    ledger.dashboard_data()


def use_playbooks(ledger):
    def lines_of(name):
        return (EXAMPLES / "pumps" / name).read_text("utf-8").splitlines()

    ledger.playbook_init(EXAMPLES / "pumps/pumps.situation.yaml", kind_digest="sha256:" + "1" * 64)
    ledger.playbook_record(lines_of("cases.jsonl"), "cases.jsonl")
    ledger.playbook_propose()
    ledger.playbook_reject("bearing-wear-reduce-load", "It only hides the wear")
    ledger.playbook_approve("misalignment")
    ledger.playbook_record(map(json.loads, lines_of("later-cases.jsonl")))
    ledger.playbook_suspend("misalignment", "New sensors")
    ledger.playbook_resume("misalignment")
    ledger.playbook_replay("misalignment")
    ledger.playbook_export("site.playbook.yaml")
    ledger.playbook_import("site.playbook.yaml")
    ledger.playbook_status()
    ledger.playbook_cases()
    situations = [json.loads(line) for line in lines_of("situations.jsonl")]
    routes = ledger.playbook_router(dry_run=True).route_all(situations)
    ledger.results["Router"] = [routes, list(map(Router("."), situations))]


def use_evaluation(ledger):
    shutil.copy(EXAMPLES / "plant/questions.json", ".")
    ledger.evaluate("questions.json", ["fake"], context="none", budget=["seconds=60"], seed=1)
    ledger.faults()


if __name__ == "__main__":
    recording = RecordingLedger()
    for use in (use_rules, use_decisions, use_knowledge, use_playbooks, use_evaluation):
        use(recording)
    print(json.dumps(recording.results))
