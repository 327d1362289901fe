"""Whatever a record holds, the page shows it as text and runs nothing."""

import shlex

from tests.dashboard.browsing import each_tab, expect
from tests.dashboard.ledgers import decision, write_log

HOSTILE = """</script><img src=x onerror=alert(1)> "]--> <!--<script> $(touch x) it's {{ 7*7 }}"""


def test_a_copied_command_holds_no_control_character(repo, visit):
    seen = {"type": "observation", "key": "lag", "detail": "lag \x1b[201~\x15 $(x)"}
    write_log(repo, [seen | {"id": f"o-{number}", "by": str(number)} for number in range(3)])
    page = visit()
    page.locator(".command button").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.isprintable() and shlex.split(copied)[3].endswith("$(x)")


def test_users_text_stays_text_and_fits_a_phone(repo, visit):
    text = f"{HOSTILE} \x1b[31m \u202e {'W' * 80}"
    links = (
        "[link](javascript:alert(1)) ![image](x.png)\n\n<img src=x onerror=alert(1)>\n\n"
        + ">" * 200
        + " deep"
    )
    repo.write("rules/__proto__.md", f"# {HOSTILE}\n\n{links}\n")
    write_log(
        repo,
        [
            decision(
                1, what=text, why=text, by=text, knowledge=["rule/__proto__"], **{"class": text}
            )
        ],
    )
    repo.ok("knowledge", "add", "--statement", text)
    repo.ok("problem", "add", text)
    page = visit(width=360)
    for name in each_tab(page):
        assert name == "playbook" or HOSTILE in page.locator("main").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.evaluate("location.hash = 'd-1'")
    expect(page.locator("#panel h2")).to_contain_text(f"{HOSTILE} \\u001b[31m \\u202e")
    assert page.locator("#panel").evaluate("(panel) => panel.scrollWidth") == 360
    page.locator("#panel .node[data-id='rule/__proto__']").click()
    expect(page.locator(".prose p")).to_have_text(links.split("\n\n"))
    expect(page.locator("img, a:not([href^='#'])")).to_have_count(0)


def test_the_policy_lets_no_other_script_run(repo, tab, tmp_path):
    file = tmp_path / "page.html"
    repo.ok("dashboard", "--output", file)
    file.write_bytes(
        file.read_bytes().replace(b"</body>", b"<script>window.ran = true</script></body>")
    )
    tab.goto(file.as_uri())
    expect(tab.locator(".summary")).to_be_visible()
    assert tab.evaluate("window.ran") is None
