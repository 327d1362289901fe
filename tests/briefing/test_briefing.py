import json
import re

import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

from akinator.briefing import page
from akinator.briefing.fitting import fit
from akinator.briefing.selection import Selection
from akinator.ledger import Ledger
from akinator.model.documents import Knowledge, Mandate, Rule
from tests.repo import steady
from tests.trials.histories import add, given, lesson


def rule(repo, number, scope="", mandate="Lock the row.", fields=""):
    head = f'---\nscope: "{scope}"\n{fields}---\n'
    repo.write(
        f"rules/{number}-rule.md", f"{head}# Rule {number}\n\n## Mandatory rules\n\n- {mandate}\n"
    )
    return f"rule/{number}"


def printed(briefing):
    return set(re.findall(r"(?m)^- \[(\S+)\]", briefing["text"]))


def test_a_long_lead_in_is_said_once_and_a_short_one_each_time():
    long = "Before you change anything in billing, read these"
    headings = (long, long, "Do NOT", "Do NOT")
    mandates = tuple(
        Mandate(text, 1, heading) for text, heading in zip("ABCD", headings, strict=True)
    )
    item = page.rule_item(Rule(id="rule/01", file="rules/01.md", title="T", mandates=mandates))
    assert item.whole == (
        f"- [rule/01] T\n  - {long}:\n    - A\n    - B\n  - Do NOT: C\n  - Do NOT: D\n"
    )


def test_a_briefing_as_it_is_read(repo, snapshot):
    rule(repo, "07", "src/quota/**")
    add(repo, "Batch the writes", "--how", "# from the root\nmake backfill BATCH=500")
    add(repo, "Raising the lock timeout", "--kind", "ban")
    add(repo, "The replica lags", "--kind", "fact", "--env", "site=b")
    assert steady(repo.ok("start", "backfill", "--path", "src/quota/new.py")) == snapshot


def test_a_start_records_rules_then_knowledge_newest_first(repo):
    rules = [rule(repo, "9"), rule(repo, "10")]
    rule(repo, "11", fields="status: draft\n")
    rule(repo, "12", fields="playbook: {name: site}\n")
    lessons = [
        add(repo, f"Mind the {name}", "--now", "2026-05-01") for name in ("gap", "step", "door")
    ]
    briefing = repo.json("start", "gap")
    assert (
        briefing["knowledge"]
        == repo.record(briefing["id"])["knowledge"]
        == [*rules, *reversed(lessons)]
    )
    assert printed(briefing) == set(briefing["knowledge"])


def test_nothing_is_recorded_as_given_when_there_is_nothing_or_on_resume(repo):
    assert "knowledge" not in repo.record(repo.json("start", "work")["id"])
    add(repo, "Mind the gap")
    resumed = repo.json("start", "work", "--resume")
    assert "knowledge" not in repo.record(resumed["id"])
    assert "gap" not in resumed["text"]


def test_scope_narrows_by_file_or_folder_and_not_at_all_without_a_path(repo):
    quota = rule(repo, "1", "src/quota/**")
    docs = lesson(repo, "docs", "Wrap the prose", scope="docs/**")
    repo.write("src/quota/write.py", "")
    assert given(repo, "--path", "src/quota/new.py") == given(repo, "--path", "src") == [quota]
    assert given(repo, "--path", "docs/a.md") == [docs]
    assert given(repo) == given(repo, "--path", ".") == [quota, docs]
    assert "outside" in repo.refused("start", "work", "--path", "../elsewhere")


def test_a_file_that_cannot_be_read_is_counted_and_hides_nothing(repo):
    sound = lesson(repo, "a", "Mind the gap")
    lesson(repo, "b", "Mind the step", expires="01/02/2027")
    rule(repo, "1", "../outside")
    briefing = repo.json("start", "work")
    assert briefing["knowledge"] == [sound]
    assert "Left out: 2 unreadable" in briefing["text"]


def test_a_category_is_matched_whole(repo):
    sudo = lesson(repo, "sudo", "Check with visudo", category="sudo")
    assert given(repo, "--category", "Sudo") == [sudo]
    assert (
        given(repo, "--category", "audit_rules_sudo") == given(repo, work="audit_rules_sudo") == []
    )


def test_a_full_briefing_fits_says_so_and_keeps_what_is_relevant(repo):
    for number in range(100):
        lesson(repo, f"n{number}", f"Lesson {number}: " + "words " * 80, created="2026-06-01")
    old = lesson(
        repo, "old", "Rotating certificates needs a reload. " + "words " * 70, created="2020-01-01"
    )
    briefing = repo.json("start", "work")
    assert 7000 < len(briefing["text"]) < 8000
    assert briefing["omitted"] == 101 - len(briefing["knowledge"])
    assert f"Left out: {briefing['omitted']} lessons" in briefing["text"]
    assert printed(briefing) == set(repo.record(briefing["id"])["knowledge"])
    assert old not in briefing["knowledge"]
    assert old in given(repo, work="rotate_certificate")
    assert old in given(repo, "--about", 'the "certificate" OR (NEAR', "--budget", 700)
    assert "too small" in repo.refused("start", "work", "--budget", 10)


def test_sixty_lessons_fit_a_line_and_rules_do_not_starve_them(repo):
    for number in range(70):
        lesson(repo, f"{number:012}", f"Lesson {number}")
    record = repo.record(repo.json("start", "work")["id"])
    assert len(record["knowledge"]) == 60
    assert len(json.dumps(record, separators=(",", ":"))) < 4096
    for number in range(70):
        rule(repo, str(number))
    assert sum(record_id.startswith("rule/") for record_id in given(repo)) == 30


def test_a_how_is_given_whole_or_not_at_all(repo):
    lesson(repo, "a", "Rebuild it", how="first " + "step " * 200 + "last")
    assert re.search("first .* last", repo.ok("start", "work"))
    short = repo.ok("start", "work", "--budget", 400)
    assert "How left out for length: akinator show k-a" in short
    assert "first" not in short


def test_near_duplicates_take_one_slot_and_the_one_with_a_how_has_it(repo):
    detailed = add(
        repo, "Restart auditd after editing the rules", "--how", "service auditd restart"
    )
    add(repo, "Always restart auditd after you edit the rules")
    briefing = repo.json("start", "work")
    assert (briefing["knowledge"], briefing["omitted"]) == ([detailed], 1)
    assert "1 near-duplicate" in briefing["text"]


@settings(max_examples=60)
@for_all(
    st.lists(st.integers(0, 900), max_size=70),
    st.lists(st.integers(0, 900), max_size=70),
    st.integers(40, 9000),
)
def test_whatever_the_sizes_the_room_and_the_slots_hold(mandates, hows, room):
    rules = [
        Rule(id=f"rule/{n}", file="", title="R", mandates=(Mandate("x" * length, 1),))
        for n, length in enumerate(mandates)
    ]
    lessons = [
        Knowledge(id=f"k-{n}", file="", title=f"L {n}", how="x" * length)
        for n, length in enumerate(hows)
    ]
    chosen, left_out, footer = fit(Selection(rules, lessons, {}, {}), room)
    assert len(page.body(chosen) + footer) <= room
    assert len(chosen) <= 60
    assert len(chosen) + left_out.total() == len(rules) + len(lessons)
    if rules and lessons and room > 1000:
        assert len({item.heading for item, _ in chosen}) == 2


def learned_in(repo, env, *options):
    start = repo.json("start", "install", "--env", env)["id"]
    outcome = repo.ok("outcome", start, "--result", "failed")
    return add(repo, "The RPM database is broken", "--evidence", outcome, *options)


def test_a_fact_is_given_only_in_the_environment_of_its_evidence(repo, monkeypatch):
    fact = learned_in(repo, "image=old", "--kind", "fact")
    assert given(repo, "--env", "image=new") == given(repo) == []
    monkeypatch.setenv("AKINATOR_ENV", "os=rocky 9, image=old")
    assert given(repo) == [fact]
    assert repo.record(repo.json("start", "work", "--env", "image=x")["id"])["env"] == {
        "os": "rocky 9",
        "image": "x",
    }
    repo.ok("knowledge", "confirm", fact, "--env", "image=new")
    assert given(repo, "--env", "image=new") == given(repo) == [fact]
    monkeypatch.setenv("AKINATOR_ENV", "staging")
    assert "AKINATOR_ENV" in repo.refused("start", "work")


def test_a_lesson_from_elsewhere_ranks_lower_and_is_labelled_until_confirmed(repo):
    plain = add(repo, "Mind the gap")
    away = learned_in(repo, "image=old")
    assert given(repo, "--env", "image=old") == [away, plain]
    briefing = repo.json("start", "rpm", "--env", "image=new")
    assert briefing["knowledge"] == [plain, away]
    assert "(learned in image=old, not confirmed here)" in briefing["text"]
    repo.ok("knowledge", "confirm", away, "--env", "image=new")
    assert "not confirmed" not in repo.ok("start", "rpm", "--env", "image=new")


def test_named_files_are_a_part_of_the_environment(repo):
    repo.write("akinator.toml", '[environment]\nfiles = ["image.lock"]')
    repo.write("image.lock", "one")
    fact = add(repo, "Python is old", "--kind", "fact")
    plain = add(repo, "Mind the gap")
    assert given(repo) == [plain, fact]
    repo.write("image.lock", "two")
    briefing = repo.json("start", "work")
    assert briefing["knowledge"] == [plain]
    assert "learned in image.lock=" in briefing["text"]


@pytest.fixture
def ledger(repo):
    with Ledger(repo.path) as opened:
        yield opened


def test_a_start_is_extended_once_for_each_record_and_can_be_given_again(repo, ledger):
    everywhere = rule(repo, "1")
    quota = rule(repo, "3", "src/**")
    batch = lesson(repo, "a", "Batch the writes", scope="src/**", created="2026-02-01")
    lesson(repo, "b", "Always batch writes", scope="src/**", created="2026-01-01")
    start = ledger.start("work", scoped=False)
    assert start.knowledge == [everywhere]
    assert ledger.extend_start(start.id, ["docs/a.md"]).text == ""
    assert ledger.extend_start(start.id, ["src/a.py"]).knowledge == [quota, batch]
    before = repo.files()
    assert ledger.extend_start(start.id, ["src/b.py"]).text == ""
    assert (
        ledger.briefing_again(start.id).knowledge
        == repo.record(start.id)["knowledge"]
        == [everywhere, quota, batch]
    )
    assert ledger.briefing("work").id == ""
    assert repo.files() == before
    assert not (repo.path / "log").exists()


def test_a_lesson_withheld_from_an_extension_stays_withheld(repo, ledger, monkeypatch):
    ledger.trial([lesson(repo, "a", "Batch the writes", scope="src/**")])
    start = ledger.start("work", scoped=False)
    for coin in (False, True):
        monkeypatch.setattr("akinator.trials.draws.toss", lambda coin=coin: coin)
        assert ledger.extend_start(start.id, ["src/a.py"]).text == ""
    assert repo.record(start.id)["trial"] == {"k-a": 0.5}


def test_a_file_that_gives_no_record_at_all_is_counted(repo):
    lesson(repo, "a", "Batch")
    repo.write("rules/README.md", "Our rules\n")
    assert repo.json("start", "work")["omitted"] == 0
    for file in ("knowledge/latin.md", "rules/01-latin.md"):
        (repo.path / file).write_bytes(b"---\nstatus: accepted\n---\ncaf\xe9\n")
    briefing = repo.json("start", "work", "--path", "src/a.py")
    assert (briefing["knowledge"], briefing["omitted"]) == (["k-a"], 2)
    assert "Left out: 2 unreadable" in briefing["text"]
