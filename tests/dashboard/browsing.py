"""Steps and look-ups that the browser tests share."""

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect

TABS = ("orient", "rules", "lessons", "decisions", "work", "playbook")


def each_tab(page):
    for number, name in enumerate(TABS, 1):
        page.keyboard.press(str(number))
        expect(page.locator("[aria-current]")).to_contain_text(name.title())
        yield name


def open_record(page, record_id):
    page.evaluate("(id) => { location.hash = id }", record_id)
    expect(page.locator("#panel > header .id")).to_have_text(record_id)
    return page.locator("#panel")


def copy(page, button):
    button.click()
    expect(button).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def ids_of(links):
    return links.evaluate_all("(links) => links.map((link) => link.dataset.id)")


def tile(page, words):
    return page.locator(".summary a", has_text=words).locator("b")
