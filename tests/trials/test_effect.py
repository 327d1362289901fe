import math
import random
import shutil
from itertools import combinations, pairwise
from statistics import correlation

import pytest

from akinator.ledger import Ledger
from akinator.store.queries.starts import Carried, Start
from akinator.trials import checkpoint
from akinator.trials.draws import toss
from akinator.trials.e_values import STAKES, e_bh
from akinator.trials.tally import Tally
from akinator.trials.verdicts import verdicts
from tests.trials.histories import History, given, lesson


def effects(repo, *options):
    return {row["id"]: row for row in repo.json("effect", *options)}


def test_the_real_coin_is_fair():
    assert 4700 < sum(toss() for _ in range(10_000)) < 5300


def test_only_what_was_opted_in_is_withheld_and_its_slot_stays_empty(repo):
    for number in range(61):
        lesson(repo, f"n{number:02}", f"Lesson {number}")
    chosen = given(repo)
    assert "about" in repo.run("trial", *chosen[:20]).err
    briefing = repo.json("start", "work")
    record = repo.record(briefing["id"])
    withheld = set(chosen) - set(record["knowledge"])
    assert record["trial"] == dict.fromkeys(chosen[:20], 0.5)
    assert set() < withheld < set(chosen[:20])
    assert set(record["knowledge"]) < set(chosen)
    assert not any(name in briefing["text"] for name in withheld)
    repo.ok("trial", "all", "--stop")
    assert given(repo) == chosen


def test_a_trial_is_refused_for_what_is_never_withheld(repo):
    repo.write("rules/01-lock.md", "# Lock\n")
    assert "never withheld" in repo.refused("trial", lesson(repo, "ban", "No sleeps", kind="ban"))
    assert "never withheld" in repo.refused(
        "trial", lesson(repo, "limit", "One writer", kind="constraint")
    )
    assert "is a rule" in repo.refused("trial", "01")
    assert "candidate" in repo.refused("trial", lesson(repo, "new", "Maybe", status="candidate"))
    assert "not on trial" in repo.refused("trial", "k-new", "--stop")
    assert "a worker may not" in repo.refused("--as", "worker", "trial", "all")


def test_stopping_and_correcting_a_trial_do_not_rest_on_the_clock(repo):
    tried = lesson(repo, "a", "Batch")
    repo.ok("trial", tried, "--now", "2026-06-01")
    stop = repo.ok("trial", tried, "--stop", "--now", "2026-05-01")
    assert not effects(repo)[tried]["on_trial"]
    repo.ok("correct", stop, "--why", "Too soon")
    assert effects(repo)[tried]["on_trial"]


def test_trial_all_is_one_coin_for_the_lessons_alone(repo):
    ban = lesson(repo, "ban", "No sleeps", kind="ban")
    lessons = [lesson(repo, name, f"Mind {name}") for name in ("xx", "yy")]
    repo.ok("trial", "all")
    seen = [frozenset(given(repo, work=f"w{number}")) for number in range(8)]
    assert set(seen) == {frozenset([ban]), frozenset([ban, *lessons])}
    rows = effects(repo)
    assert (rows["all"]["given"], rows["all"]["withheld"]) == (
        8 - seen.count({ban}),
        seen.count({ban}),
    )
    assert rows["k-xx"]["withheld"] == 0


def test_a_retry_keeps_its_draw_and_counts_once_until_the_lesson_is_reworded(repo):
    lessons = [lesson(repo, f"n{number}", f"Lesson {number}") for number in range(12)]
    repo.ok("trial", *lessons)
    assert given(repo, "--run", "r") == given(repo, "--run", "r") != given(repo, "--run", "next")
    repo.ok("start", "work", "--resume")
    repo.ok("outcome", "work", "--result", "confirmed")
    row = effects(repo)["k-n0"]
    assert (row["given"] + row["withheld"], row["waiting"]) == (2, 1)
    lesson(repo, "n0", "Quite another lesson")
    row = effects(repo)["k-n0"]
    assert (row["given"], row["withheld"], row["effect"]) == (0, 0, None)
    assert row["reason"] == "too little evidence since it was reworded"
    assert effects(repo)["k-n1"]["reason"] == "too little evidence"


def test_the_forecast_follows_the_pace(repo):
    history = History(repo)
    for _ in range(27):
        history.start("work")
    assert "no telling" in repo.run("trial", "all").err
    assert "about 10 days" in repo.run("trial", "all", "--now", history.save().at()).err


def test_trials_tell_help_from_harm_and_orient_lists_the_harm(repo, debts):
    truth = {
        lesson(repo, "good", "Batch"): 0.3,
        lesson(repo, "bad", "Sleep"): -0.3,
        lesson(repo, "idle", "Hum"): 0,
    }
    History(repo).trial(400, truth).save()
    rows = effects(repo)
    assert {name: rows[name]["verdict"] for name in truth} == {
        "k-good": "helps",
        "k-bad": "harms",
        "k-idle": "undecided",
    }
    assert all(
        rows[name]["interval"][0] < effect < rows[name]["interval"][1]
        for name, effect in truth.items()
    )
    assert effects(repo, "k-bad") == {"k-bad": rows["k-bad"]}
    assert [debt.id for debt in debts("harmful")] == ["k-bad"]
    repo.ok("knowledge", "retire", "k-bad")
    assert debts("harmful") == []


def test_the_sums_are_those_of_the_stated_method(repo):
    history = History(repo)
    tried = lesson(repo, "a", "Batch")
    history.start("no-draw", "failed", category="x")
    history.start("other", "confirmed", category="y")
    history.start("one", "confirmed", category="x", knowledge=[tried], trial={tried: 0.5})
    history.start("two", "failed", category="x", trial={tried: 0.8})
    history.save()
    terms = [(0.5 * 1, 0.5), (-0.8 * -0.5, 0.8)]
    row = effects(repo)[tried]
    e_value = sum(math.prod(1 + stake * x / most for x, most in terms) for stake in STAKES) / 8
    assert (row["e_value"], row["effect"]) == (pytest.approx(e_value, rel=1e-4), 1.0)
    assert e_bh({"a": 16, "b": 15, "c": 9}) == {"a", "b"}
    assert e_bh({"a": 29, "b": 14, "c": 9}) == set()


def test_real_starts_draw_independently_and_are_judged_by_the_stated_formula(repo):
    lessons = [lesson(repo, f"n{number}", f"Lesson {number}") for number in range(8)]
    rng = random.Random(7)
    coins = {name: [] for name in lessons}
    results = []
    with Ledger(repo.path) as ledger:
        ledger.trial(lessons)
        for number in range(100):
            start = ledger.start(f"work-{number}")
            results.append(rng.random() < (0.9 if lessons[0] in start.knowledge else 0.2))
            ledger.outcome([start.id], result="confirmed" if results[-1] else "failed")
            for name in lessons:
                coins[name].append(name in start.knowledge)
        rows = ledger.effect()
    assert all(abs(correlation(*pair)) < 0.35 for pair in combinations(coins.values(), 2))
    assert {row.id: row.verdict for row in rows if row.verdict != "undecided"} == {
        lessons[0]: "helps"
    }
    surprises = [y - (sum(results[:at]) / at if at else 0.5) for at, y in enumerate(results)]
    for row in rows:
        xs = [(z - 0.5) * surprise for z, surprise in zip(coins[row.id], surprises, strict=True)]
        e_value = sum(math.prod(1 + stake * x / 0.5 for x in xs) for stake in STAKES) / 8
        assert (row.e_value, row.effect) == (
            pytest.approx(e_value, rel=1e-4),
            pytest.approx(sum(xs) / 25, abs=1e-4),
        )


@pytest.mark.parametrize("p", [0, 1, 1e-12, -0.5, 7])
def test_a_draw_that_left_nothing_to_chance_measures_nothing(repo, p):
    history = History(repo)
    history.start("work", "confirmed", knowledge=[lesson(repo, "a", "Batch")], trial={"k-a": p})
    history.save()
    assert effects(repo)["k-a"]["reason"] == "it has had no trial"


def test_rewording_restarts_both_arms_when_only_the_given_have_digests(repo):
    history = History(repo)
    tried = lesson(repo, "a", "Batch")
    digests = repo.record(repo.json("start", "work")["id"])["digests"]
    history.start("given", "confirmed", knowledge=[tried], trial={tried: 0.5}, digests=digests)
    history.start(
        "withheld", "failed", knowledge=["k-b"], trial={tried: 0.5}, digests={"k-b": "00000000"}
    )
    history.save()
    assert [effects(repo)[tried][arm] for arm in ("given", "withheld")] == [1, 1]
    lesson(repo, "a", "Sleep")
    assert [effects(repo)[tried][arm] for arm in ("given", "withheld")] == [0, 0]


def test_a_trial_is_judged_even_where_its_lesson_has_no_file(repo, debts):
    History(repo).trial(200, {"k-elsewhere": -0.4}).save()
    assert [(row["id"], row["status"], row["verdict"]) for row in effects(repo).values()] == [
        ("k-elsewhere", "missing", "harms")
    ]
    assert debts("harmful") == []


def test_a_verdict_stays_valid_however_often_it_is_read():
    rng = random.Random(5)
    ever_flagged = 0
    for _ in range(60):
        tally = Tally()
        seen = set()
        for _ in range(40):
            starts = [
                Start(str(number), "", result=rng.choice(("confirmed", "failed")))
                for number in range(10)
            ]
            draws = [
                Carried(start.id, frozenset(rng.choice(("k", ""))), {"k": 0.5}) for start in starts
            ]
            tally.add([[start] for start in starts], draws, "")
            seen.add(verdicts(tally.current({"k": ""}))["k"][0])
        ever_flagged += seen != {"undecided"}
    assert ever_flagged <= 6


def test_outcomes_that_never_come_do_not_flatter(repo):
    history = (
        History(repo).trial(400, {lesson(repo, "a", "Give up early"): -0.25}, lose="outcome").save()
    )
    soon, later = (effects(repo, "--now", history.at(days=days))["k-a"] for days in (1, 7))
    assert (soon["verdict"], later["verdict"]) == ("undecided", "undecided")
    assert soon["effect"] > 0 > later["effect"]
    assert "report outcomes at different rates" in later["reason"]
    assert "report outcomes at different rates" in soon["reason"]
    assert "arms' sizes differ" not in soon["reason"]
    assert effects(repo, "--now", history.at(days=1))["k-a"] == soon


def test_starts_that_were_lost_do_not_flatter(repo):
    History(repo).trial(400, {lesson(repo, "a", "Give up early"): -0.05}, lose="start").save()
    row = effects(repo)["k-a"]
    assert (row["verdict"], row["e_value"] > 100) == ("undecided", True)
    assert "arms' sizes differ" in row["reason"]


@pytest.mark.parametrize(
    ("with_it", "without", "reason"),
    [
        ("c" * 30 + "w" * 70, "c" * 20 + "f" * 20 + "w" * 5, "no outcome yet"),
        ("c" * 60, "c" * 61 + "f" * 30, "no more"),
    ],
)
def test_a_lead_that_lost_failures_could_explain_is_undecided(with_it, without, reason):
    results = {"c": "confirmed", "f": "failed", "w": ""}
    arms = [("k", letter) for letter in with_it] + [("", letter) for letter in without]
    random.Random(1).shuffle(arms)
    tally = Tally()
    starts = [
        [Start(str(number), "2026", result=results[letter])]
        for number, (_, letter) in enumerate(arms)
    ]
    tally.add(
        starts,
        [Carried(str(number), frozenset(arm), {"k": 0.5}) for number, (arm, _) in enumerate(arms)],
        "",
    )
    verdict, why = verdicts(tally.current({"k": ""}))["k"]
    assert verdict == "undecided"
    assert reason in why


def test_a_kept_tally_answers_as_a_fresh_one_whatever_happens_to_the_log(repo, monkeypatch):
    monkeypatch.setattr(checkpoint, "KEPT_OPEN", 3)
    truth = {lesson(repo, "a", "Batch"): 0.3}
    history = History(repo)
    drawn = {"knowledge": ["k-a"], "trial": {"k-a": 0.5}}
    history.trial(2, truth).save()
    old = history.start("old", "failed", run="r", **drawn)
    changes = [
        lambda: history.trial(20, truth).save(),
        lambda: history.trial(9, truth, seed=2).save(),
        lambda: (history.start("old", "confirmed", run="r", **drawn), history.save()),
        lambda: (
            history.line("observation", kind="outcome", result="unknown", refs=["a-1"]),
            history.save(),
        ),
        lambda: (
            history.line("decision", **{"class": "correction"}, refs=[old, "o-2"]),
            history.save(),
        ),
        lambda: (
            history.start("early", "failed", at="2025-01-01T00:00:00.000Z", **drawn),
            history.save(),
        ),
        lambda: (repo.path / "log/4.jsonl").unlink(),
    ]
    seen = []
    for change in changes:
        change()
        with Ledger(repo.path) as ledger:
            seen.append(ledger.effect())
        shutil.rmtree(repo.path / ".git/akinator")
        with Ledger(repo.path) as ledger:
            assert ledger.effect() == seen[-1]
    assert all(before != after for before, after in pairwise(seen) if before is not seen[2])


def test_without_a_trial_there_are_counts_and_no_effect(repo):
    history = History(repo)
    problem = history.line("problem", title="Slow", keys=["slow"])
    for day in ("2025-11-01", "2025-12-23", "2025-12-30", "2026-01-05"):
        history.line("observation", key="slow", at=f"{day}T00:00:00.000Z")
    batch = lesson(repo, "a", "Batch", evidence=[problem], created="2026-01-01")
    for result, image in (("confirmed", "old"), ("failed", "new"), ("", "new")):
        history.start("work", result, knowledge=[batch], env={"image": image})
    history.save()
    row = effects(repo, "--now", "2026-01-11")[batch]
    assert (row["verdict"], row["given"], row["effect"], row["interval"]) == (
        "undecided",
        3,
        None,
        None,
    )
    assert row["association"]["environments"] == {
        "image=new": {"failed": 1, "none": 1},
        "image=old": {"confirmed": 1},
    }
    assert row["association"]["recurrence"] == {
        "keys": ["slow"],
        "days": 10,
        "before": 2,
        "since": 1,
    }
    assert "association only" in repo.ok("effect")
    assert "2 times in the 10 days before" in repo.ok("effect", batch, "--now", "2026-01-11")
