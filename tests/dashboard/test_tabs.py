"""What each tab and the panel show, in a real browser."""

import re
import shlex

import pytest

from tests.dashboard.browsing import copy, each_tab, expect, open_record, tile
from tests.dashboard.ledgers import (
    EXAMPLES,
    add_playbook,
    decision,
    start_with_outcome,
    write_log,
)
from tests.ledgers import lesson, rule


def test_orient_lists_the_debt_in_order_with_commands_that_settle_it(quota, visit):
    page = visit()
    headings = [
        "Recurring signals1",
        "Incidents that owe a lesson1",
        "Rules that contradict each other1",
        "Rules that await evolution1",
    ]
    expect(page.locator("main h2")).to_have_text(headings)
    quota.ok(*shlex.split(copy(page, page.locator(".command button").first))[1:])
    assert quota.json("orient") == []


def test_an_empty_ledger_says_how_to_begin(visit):
    page = visit("no-such-tab")
    expect(page.locator(".empty")).to_contain_text("This ledger is empty")
    for _ in each_tab(page):
        expect(page.locator(".empty .command")).to_be_visible()
    expect(page.locator("footer")).to_contain_text("Nothing was left out")


def test_only_a_trial_draws_an_interval(repo, visit):
    tried, untried = (
        repo.ok("knowledge", "add", "--statement", text, "--accept")
        for text in ("Tried", "Untried")
    )
    records = []
    for number in range(120):
        given = [untried, tried] if number % 2 else [untried]
        start = {
            "type": "act",
            "class": "start",
            "what": f"w{number}",
            "knowledge": given,
            "trial": {tried: 0.5},
        }
        result = "confirmed" if number % 2 or number % 10 == 0 else "failed"
        outcome = {
            "type": "observation",
            "kind": "outcome",
            "result": result,
            "refs": [f"a-{number}"],
        }
        records += [start | {"id": f"a-{number}"}, outcome | {"id": f"o-{number}"}]
    write_log(repo, records)
    page = visit(untried)
    [measured] = repo.json("effect", tried)
    expect(page.locator(".effects a.row")).to_contain_text(
        [f"helps+{round(measured['effect'] * 100)} points"]
    )
    assert (
        page.locator(".interval .range").bounding_box()["x"]
        > page.locator(".interval .zero").bounding_box()["x"]
    )
    expect(page.locator("#panel")).to_contain_text("association, not effect")
    expect(page.locator("#panel .interval")).to_have_count(0)


def test_a_playbook_rule_shows_its_replay_and_links_its_cases(repo, visit):
    add_playbook(repo)
    rule = repo.json("playbook", "status")[0]
    page = visit(f"playbook?id={rule['id']}")
    expect(page.locator(".promoted").first).to_contain_text(
        f"{rule['replay']['verified']} agree, verified"
    )
    page.locator(".prose a").first.click()
    expect(page.locator("#panel")).to_contain_text("playbook-case")


def test_the_page_says_what_it_left_out(repo, visit, monkeypatch):
    monkeypatch.setattr("akinator.dashboard.data._MOST_LISTED", 3)
    monkeypatch.setattr("akinator.dashboard.selection.MOST_ENTRIES", 3)
    write_log(repo, map(decision, range(10)))
    page = visit("decisions?id=d-0")
    expect(page.locator("main")).to_contain_text("This page holds 3 of 10 decisions")
    expect(page.locator("footer")).to_contain_text("7 of 10 log records")
    expect(page.locator("#panel")).to_contain_text("akinator show d-0")


def test_repeats_of_one_disagreement_share_a_card(repo, visit):
    for word in ("Never", "Always", "Always"):
        repo.ok("rule", "add", word, "--mandate", f"{word} take the row lock.")
    page = visit("rules")
    expect(page.locator("main h2").first).to_have_text("Conflicts1")
    expect(page.locator(".conflict blockquote:visible")).to_have_count(2)
    page.get_by_text("The same disagreement involves 1 more mandate").click()
    expect(page.locator(".conflict blockquote:visible")).to_have_count(3)


def test_only_a_ledger_that_was_read_needs_no_attention(repo, visit):
    rule(repo, "01-lock")
    expect(visit().locator(".empty")).to_have_text("Nothing needs attention.")


def test_a_ledger_that_could_not_be_read_is_not_called_empty(repo, visit):
    repo.write("rules/01-a.md", b"\0\0\0")
    page = visit()
    expect(page.locator(".warning")).to_contain_text("rules/01-a.md")
    expect(page.locator(".empty")).to_contain_text("No debt in what could be read")


def test_a_conflict_offers_the_commands_that_conflicts_prints(quota, visit):
    printed = re.findall(r"To [a-z ]+: +(akinator .*)", quota.run("conflicts").out)
    page = visit("rules")
    copied = [copy(page, button) for button in page.locator(".conflict .command button").all()]
    assert copied == printed and len(copied) == 3
    quota.ok(*shlex.split(copied[-1])[1:])
    assert quota.json("conflicts") == []


def test_two_files_of_one_name_are_told_apart(repo, visit):
    repo.write(".claude/rules/api/db.md", "# Database\n\n- Always take the row lock.\n")
    repo.write(".claude/rules/jobs/db.md", "# Database\n\n- Never take the row lock.\n")
    places = visit("rules").locator(".conflict blockquote .notes:last-child")
    expect(places).to_contain_text([".claude/rules/api/db.md:3", ".claude/rules/jobs/db.md:3"])


def test_the_tiles_count_only_what_holds_today(repo, visit):
    lesson(repo, "k-valid")
    lesson(repo, "k-stale", fields="anchors: [gone.txt]\n")
    lesson(repo, "k-expired", fields="expires: 2020-01-01\n")
    lesson(repo, "k-candidate", status="candidate")
    repo.ok("problem", "add", "A real one")
    repo.ok("correct", repo.ok("problem", "add", "A mistake"), "--why", "It never happened")
    page = visit()
    expect(tile(page, "Lessons in use")).to_have_text("2")
    expect(tile(page, "Open problems")).to_have_text("1")
    expect(open_record(page, "k-expired").locator(".content > .notes")).to_have_text("expired")


def test_a_suspended_rule_is_nowhere_active_and_a_rejected_one_is_not_promoted(repo, visit):
    add_playbook(repo)
    repo.ok("playbook", "approve", "bearing-wear")
    repo.ok("playbook", "record", EXAMPLES / "pumps" / "later-cases.jsonl")
    assert repo.json("dashboard-data")["totals"]["rules in force"] == 1
    repo.ok("playbook", "suspend", "bearing-wear", "--why", "A sensor was swapped")
    repo.ok("playbook", "reject", "misalignment", "--why", "Too broad")

    page = visit()
    expect(tile(page, "Rules in force")).to_have_text("0")
    for address in ("rules?id=rule/bearing-wear", "rules?q=bearing", "playbook"):
        page.evaluate("(address) => { location.hash = address }", address)
        expect(page.locator("main .badge.bad").first).to_have_text("suspended")
        expect(page.get_by_text("active", exact=True)).to_have_count(0)
    expect(page.locator("main h2")).to_have_text(["Promoted rules3", "Rejected or ended1"])
    expect(page.locator("#tabs a").last).to_have_text("Playbook3")


def test_an_undecided_verdict_gives_its_reason(repo, visit):
    tried = lesson(repo, "k-1")
    records = []
    for number in range(100):
        given = [] if number % 20 == 0 else [tried]
        records += start_with_outcome(number, "confirmed", knowledge=given, trial={tried: 0.5})
    write_log(repo, records)
    [measured] = repo.json("effect", tried)
    assert measured["verdict"] == "undecided" and "differ beyond chance" in measured["reason"]
    page = visit(tried)
    expect(page.locator(".effects a.row")).to_contain_text(measured["reason"])
    expect(page.locator("#panel .effect")).to_contain_text(measured["reason"])


def test_the_panel_opens_with_the_text_and_labels_relations_as_show_does(quota, visit):
    panel = visit("rule/07").locator("#panel")
    text_top = panel.get_by_text("Concurrent writers lost").bounding_box()["y"]
    assert text_top < min(250, panel.locator("h3").first.bounding_box()["y"])

    came_of_it = quota.ok("show", "07").partition("What came of it")[2]
    printed = re.findall(r"(?m)^  (\w+(?: \w+)?)  +(\S+)", came_of_it)
    rows = panel.locator("section", has_text="What came of it").locator("a.row").all()
    shown = [(row.locator(".relation").inner_text(), row.get_attribute("data-id")) for row in rows]
    assert sorted(shown) == sorted(printed) != []


@pytest.mark.parametrize("width", [320, 375])
def test_no_tile_overprints_another_on_a_phone(quota, visit, width):
    add_playbook(quota)
    page = visit(width=width)
    overflowing = """(tiles) => tiles
        .filter((words) => words.scrollWidth > words.clientWidth)
        .map((words) => words.textContent)"""
    for _ in each_tab(page):
        assert page.locator(".summary > * > *").evaluate_all(overflowing) == []


def test_what_history_told_is_shown_and_a_stale_line_opens_its_rule(repo, visit):
    repo.write("failures/a-old.md", "---\ndate: 2025-01-01\n---\n# Old\n")
    fields = "imported: revert\ndate: 2026-05-08\ncommits: {fix: 5d6e7f8}\npaths: [src/a.py]"
    repo.write("failures/b-new.md", f"---\n{fields}\n---\n# New\n")
    repo.write("failures/b-new.came-back", "")
    repo.write("AGENTS.md", "Follow [the guide](docs/gone.md).\n")
    repo.commit()
    page = visit()
    page.get_by_role("link", name="docs/gone.md").click()
    expect(page.locator("#panel > header .id")).to_have_text("rule/AGENTS.md")
    page.keyboard.press("2")
    latest = page.locator("main a.row", has_text="failure/").first
    expect(latest).to_contain_text(re.compile("New.*2026-05-08.*came back"))
    latest.click()
    expect(page.locator("#panel .facts")).to_contain_text(re.compile("5d6e7f8.*src/a.py"))
