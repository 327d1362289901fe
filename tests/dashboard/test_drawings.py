"""Chains and lineages, drawn in a real browser."""

import random

import pytest

from tests.dashboard.browsing import expect, ids_of, open_record
from tests.dashboard.ledgers import add_chain, decision, start_with_outcome, write_log
from tests.ledgers import lesson

# The texts of boxes that overlap another, and of edges that miss their label or cross a box.
COLLISIONS = """(canvas) => {
  const boxOf = (element) => element.getBoundingClientRect();
  const drawn = [...canvas.querySelectorAll(".node, .label")].map((element) => {
    return { element, box: boxOf(element) };
  });
  const holds = (box, x, y) =>
    box.left + 2 < x && x < box.right - 2 && box.top + 2 < y && y < box.bottom - 2;
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const found = drawn
    .filter((one) => drawn.some((other) => one !== other && meet(one.box, other.box)))
    .map(({ element }) => element);

  const labels = canvas.querySelectorAll(".label");
  const frame = boxOf(canvas);
  const zoom = Number(canvas.style.zoom);
  canvas.querySelectorAll(".line").forEach((line, index) => {
    const crossed = new Set();
    for (let step = 0, length = line.getTotalLength(); step < length; step += 9) {
      const { x, y } = line.getPointAtLength(step);
      for (const { element, box } of drawn) {
        if (holds(box, frame.x + x * zoom, frame.y + y * zoom)) crossed.add(element);
      }
    }
    if (!crossed.delete(labels[index]) || crossed.size) found.push(labels[index]);
  });
  return found.map((element) => element.textContent);
}"""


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


def test_an_arrow_reads_from_its_tail_to_its_head(repo, visit):
    known = lesson(repo, "k-1")
    write_log(repo, [decision(1, knowledge=[known])])
    page = visit(known)
    assert ids_of(page.locator("#panel .node")) == [known, "d-1"]
    expect(page.locator("#panel .label")).to_have_text(["basis of"])


def test_a_long_chain_is_drawn_from_its_rule_in_force_and_unfolds_to_its_start(repo, visit):
    add_chain(repo, rules=9)
    page = visit("rules")
    expect(page.locator("main")).to_contain_text("A chain of 18 records")
    assert ids_of(page.locator("main .node.focus")) == ["rule/09"]
    folds = page.locator("main button.fold")
    while folds.count():
        folds.first.click()
    expect(page.locator("main .node")).to_have_count(18)


def test_a_short_chain_is_drawn_whole(repo, visit):
    add_chain(repo, rules=3)
    page = visit("rules")
    expect(page.locator("main .node")).to_have_count(6)
    expect(page.locator("main .fold")).to_have_count(0)


def test_an_old_rule_leads_to_the_one_in_force(repo, visit):
    add_chain(repo, rules=9)
    page = visit("rule/01")
    assert "rule/09" in ids_of(page.locator("#panel .node"))
    assert ids_of(page.locator("#panel .facts a")) == ["rule/09"]
    expect(open_record(page, "rule/09")).not_to_contain_text("In force now")


@pytest.mark.parametrize("citations_sorted", [100_000, 10])
def test_a_lesson_draws_its_latest_starts_however_old_and_many(
    repo, visit, monkeypatch, citations_sorted
):
    monkeypatch.setattr("akinator.dashboard.data._MOST_LISTED", 5)
    monkeypatch.setattr("akinator.dashboard.selection.MOST_ENTRIES", 40)
    monkeypatch.setattr("akinator.dashboard.selection._MOST_CITATIONS_SORTED", citations_sorted)
    known = lesson(repo, "k-1")
    records = [decision(number, knowledge=[known]) for number in range(20)]
    records += [decision(number) for number in range(20, 30)]
    for number in range(480):
        records += start_with_outcome(number, "confirmed", knowledge=[known])
    for number in range(480, 530):
        records += start_with_outcome(number, "failed")
    write_log(repo, records)
    drawn = ids_of(visit(known).locator("#panel .node"))
    assert {"a-479", "d-19"} <= set(drawn)
