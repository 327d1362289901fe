"""Links, keys, search and the history, in a real browser."""

import pytest

from tests.dashboard.browsing import expect, ids_of
from tests.dashboard.ledgers import add_chain, decision, write_log
from tests.ledgers import lesson, rule


def test_a_deep_link_opens_a_record_and_its_lineage_leads_on(quota, visit):
    made = quota.ok("decide", "Lock by range", "--on", "07")
    page = visit(made)
    panel = page.locator("#panel")
    drew_on = panel.locator("section", has_text="What it drew on (not its authority)")
    expect(drew_on).to_contain_text("Route every quota write through one function")
    expect(panel.locator(".label")).to_contain_text(["basis of"])
    panel.locator(".node[data-id='rule/07']").click()
    expect(panel.locator(".conflict")).to_contain_text("Never take the row lock.")
    assert page.url.endswith("#decisions?id=rule/07")
    panel.locator(".node", has_text="recount-quotas").first.click()
    expect(panel).to_contain_text("What its instructions carried")
    page.go_back()
    expect(panel.locator("h2")).to_contain_text("Route every quota write")


def test_the_keyboard_searches_opens_steps_and_closes(quota, visit):
    page = visit()
    page.keyboard.type("/ROW lock")
    rows = page.locator("main a.row")
    first, second = (rows.nth(at).get_attribute("data-id") for at in range(2))
    expect(rows.filter(has_text="Backfills stay out of the way")).to_be_visible()
    expect(rows.filter(has_text="Bill from the replica")).to_have_count(0)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#panel > header .id")).to_have_text(first)
    page.keyboard.press("j")
    expect(page.locator("#panel > header .id")).to_have_text(second)
    page.keyboard.press("Escape")
    expect(page.locator("#panel")).to_be_hidden()
    expect(rows.nth(1)).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("[aria-current]")).to_contain_text("Orient")


def test_it_follows_the_system_theme_until_told_otherwise(visit):
    page = visit()
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.keyboard.press("t")
    assert page.evaluate(background) == light


def test_back_returns_to_the_filter_the_rows_and_the_place(repo, visit):
    classes = ("deploy", "general")
    write_log(repo, [decision(number, **{"class": classes[number % 2]}) for number in range(240)])
    page = visit("decisions")
    page.get_by_role("button", name="deploy").click()
    page.get_by_role("button", name="Show more").click()
    rows = page.locator("main a.row")
    rows.nth(90).click()
    expect(page.locator("#panel h2")).to_have_text("Decision 58")
    place = page.evaluate("scrollY")
    assert place > 3000

    page.keyboard.press("2")
    expect(page.locator("main")).to_contain_text("There are no rules yet")
    page.go_back()
    expect(rows).to_have_count(120)
    expect(page.locator("[aria-pressed=true]")).to_contain_text("deploy")
    assert page.evaluate("scrollY") == place

    # A tab's own link starts afresh.
    page.locator("#tabs a", has_text="Decisions").click()
    expect(page.locator("[aria-pressed=true]")).to_contain_text("all")
    assert page.evaluate("scrollY") == 0


def test_back_returns_to_the_place_in_the_panel_and_what_was_unfolded(repo, visit):
    add_chain(repo, rules=9)
    page = visit("rule/09")
    panel = page.locator("#panel")
    panel.locator("button.fold").first.click()
    drawn = ids_of(panel.locator(".node"))
    last = panel.locator(".node[data-id='failure/f9']")
    last.scroll_into_view_if_needed()
    place = panel.evaluate("(panel) => panel.scrollTop")
    assert place > 0
    last.click()
    expect(panel.locator("h2")).to_have_text("Failure 9")
    page.go_back()
    expect(panel.locator("h2")).to_have_text("Attempt 9")
    assert ids_of(panel.locator(".node")) == drawn
    assert panel.evaluate("(panel) => panel.scrollTop") == place


def test_a_filter_is_part_of_the_address(quota, visit):
    page = visit("rules?only=superseded")
    assert ids_of(page.locator(".rules a.row")) == ["rule/04"]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("0019", "rule/0019"),
        ("19", "rule/0019"),
        ("RULE/19", "rule/0019"),
        ("rules/0019-lock.md", "rule/0019"),
        ("k-00190", "k-00190"),
        ("port 0019", "rule/0002"),
    ],
)
def test_search_puts_first_the_record_that_is_named(repo, visit, typed, first):
    for number in range(12):
        lesson(repo, f"k-0019{number}")
    repo.write("failures/0019.md", "# An outage\n")
    repo.write("rules/0002-port.md", "# Open port 0019\n\nSee rules/0019-lock.md and rule/19.\n")
    rule(repo, "0019-lock")
    page = visit()
    page.locator("#search").fill(typed)
    assert ids_of(page.locator("main a.row"))[0] == first
