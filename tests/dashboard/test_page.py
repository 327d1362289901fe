"""The page in a real browser."""

import random
import shlex

import pytest

from tests.dashboard.ledgers import add_playbook, decision, write_log

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect

TABS = ("orient", "rules", "lessons", "decisions", "work", "playbook")
HOSTILE = """</script><img src=x onerror=alert(1)> "]--> <!--<script> $(touch x) it's {{ 7*7 }}"""
COLLISIONS = """(canvas) => {
  const boxes = [...canvas.querySelectorAll(".node, .label")].map((it) => [it, it.getBoundingClientRect()]);
  const holds = (box, x, y) => box.left + 2 < x && x < box.right - 2 && box.top + 2 < y && y < box.bottom - 2;
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const found = boxes.filter(([one, a]) => boxes.some(([other, b]) => one !== other && meet(a, b)));
  const labels = canvas.querySelectorAll(".label");
  const frame = canvas.getBoundingClientRect(), zoom = Number(canvas.style.zoom);
  canvas.querySelectorAll(".line").forEach((line, at) => {
    const crossed = new Set();
    for (let step = 0, length = line.getTotalLength(); step < length; step += 9) {
      const { x, y } = line.getPointAtLength(step);
      boxes.filter(([, box]) => holds(box, frame.x + x * zoom, frame.y + y * zoom)).forEach(([it]) => crossed.add(it));
    }
    if (!crossed.delete(labels[at]) || crossed.size) found.push([labels[at]]);
  });
  return found.map(([it]) => it.textContent);
}"""


def each_tab(page):
    for number, name in enumerate(TABS, 1):
        page.keyboard.press(str(number))
        expect(page.locator("[aria-current]")).to_contain_text(name.title())
        yield name


def test_orient_lists_the_debt_in_order_with_commands_that_settle_it(quota, visit):
    page = visit()
    headings = ["Recurring signals1", "Incidents that owe a lesson1", "Rules that await evolution1"]
    expect(page.locator("main h2")).to_have_text(headings)
    copy = page.locator(".command button").first
    copy.click()
    expect(copy).to_have_text("Copied")
    quota.ok(*shlex.split(page.evaluate("navigator.clipboard.readText()"))[1:])
    assert quota.json("orient") == []


def test_a_copied_command_holds_no_control_character(repo, visit):
    seen = {"type": "observation", "key": "lag", "detail": "lag \x1b[201~\x15 $(x)"}
    write_log(repo, [seen | {"id": f"o-{number}", "by": str(number)} for number in range(3)])
    page = visit()
    page.locator(".command button").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.isprintable() and shlex.split(copied)[3].endswith("$(x)")


def test_an_empty_ledger_says_how_to_begin(visit):
    page = visit("no-such-tab")
    for _ in each_tab(page):
        expect(page.locator(".empty")).to_be_visible()
    expect(page.locator("footer")).to_contain_text("Nothing was left out")


def test_a_deep_link_opens_a_record_and_its_lineage_leads_on(quota, visit):
    made = quota.ok("decide", "Lock by range", "--on", "07")
    page = visit(made)
    panel = page.locator("#panel")
    drew_on = panel.locator("section", has_text="What it drew on (not its authority)")
    expect(drew_on).to_contain_text("Route every quota write through one function")
    expect(panel.locator(".label")).to_contain_text(["rests on"])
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
    assert page.locator("#panel").evaluate("(it) => it.scrollWidth") == 360
    page.locator("#panel .node[data-id='rule/__proto__']").click()
    expect(page.locator(".prose")).to_contain_text(
        "link (javascript:alert(1)) image (x.png)<img src=x"
    )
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


@pytest.mark.parametrize(("seed", "width"), [(1, 1440), (2, 700)])
def test_no_label_node_or_edge_runs_into_another_even_in_cycles(repo, visit, seed, width):
    rng = random.Random(seed)
    for number in range(1, 8):
        one, other = (f"failure/f{rng.randrange(4)}" for _ in range(2))
        fields = f"caused: [{one}]\nintroduced_by: {other}\nsupersedes: [{rng.randrange(1, 8)}]"
        repo.write(f"rules/{number}-rule.md", f"---\n{fields}\n---\n# Rule number {number}\n")
        repo.write(f"failures/f{number % 4}.md", "# A failure\n")
    page = visit("rules", width)
    canvas = page.locator("main .canvas").first
    expect(canvas.locator(".label").nth(12)).to_be_attached()
    assert canvas.evaluate(COLLISIONS) == []


def test_a_crowded_lineage_folds_and_unfolds(repo, visit):
    repo.write("rules/01-a.md", "# A\n")
    write_log(repo, [decision(number, knowledge=["rule/01"]) for number in range(30)])
    page = visit("rule/01")
    fold = page.locator("#panel button.fold")
    folded = int(fold.inner_text())
    expect(page.locator("#panel .node")).to_have_count(31 - folded)
    fold.click()
    expect(page.locator("#panel .node")).to_have_count(31 - folded + 6)
    assert page.locator("#panel .canvas").evaluate(COLLISIONS) == []


def test_only_a_trial_draws_an_interval(repo, visit):
    tried, untried = (
        repo.ok("knowledge", "add", "--statement", it, "--accept") for it in ("Tried", "Untried")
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
    monkeypatch.setattr("akinator.dashboard.cards.MOST_ENTRIES", 3)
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
