import shutil

import pytest

from tests.dashboard.ledgers import EXAMPLES

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("browser")


@pytest.fixture(scope="module")
def browser():
    """One for a module's tests. It must not outlive them: it keeps an event loop in this thread."""
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_context(
        offline=True, permissions=["clipboard-read", "clipboard-write"]
    ).new_page()
    page.set_default_timeout(10_000)
    page.troubles = []
    page.on("pageerror", lambda error: page.troubles.append(error.stack))
    page.on("console", lambda message: page.troubles.append(message.text))
    page.on(
        "request",
        lambda request: request.is_navigation_request() or page.troubles.append(request.url),
    )
    return page


@pytest.fixture
def visit(repo, tab, tmp_path):
    """Write the dashboard and open it. Any error, policy violation or request fails the test."""

    def visit(address="", width=1440):
        file = tmp_path / "page.html"
        repo.ok("dashboard", "--output", file)
        tab.set_viewport_size({"width": width, "height": 900})
        # Going from the same file to another of its addresses would not load it again.
        tab.goto("about:blank")
        tab.goto(f"{file.as_uri()}#{address}")
        return tab

    tab.troubles.clear()
    tab.emulate_media(color_scheme="light")
    yield visit
    assert tab.troubles == []


@pytest.fixture
def quota(repo, monkeypatch):
    monkeypatch.setenv("AKINATOR_NOW", "2027-01-02T09:00:00Z")
    shutil.copytree(EXAMPLES / "quota", repo.path, dirs_exist_ok=True)
    repo.commit()
    return repo
