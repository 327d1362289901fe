import json
import shlex
import sys

import pytest

from tests.dashboard.ledgers import add_playbook, decision, write_log
from tests.ledgers import ids


def edges(data):
    sections = (
        (card["id"], section)
        for card in data["records"].values()
        for section in card.get("sections", ())
    )
    return {
        (item["id"], target, item["why"])
        for target, section in sections
        for item in section["items"]
    }


def test_it_agrees_with_the_commands_that_it_gathers(quota):
    data = json.loads(quota.ok("dashboard-data"))
    assert data == quota.json("dashboard-data")
    assert data["ooda"]["debt"]["signals"] == quota.json("orient") != []
    assert data["conflicts"] == quota.json("conflicts") != []
    [problem] = quota.json("log", "--type", "problem")
    assert ids(data["ooda"]["debt"]["incidents"]) == [problem["id"]]
    graphs = [quota.json("graph", record) for record in data["records"]]
    assert edges(data) == {
        (edge["from"], edge["to"], edge["why"]) for graph in graphs for edge in graph["edges"]
    }


def test_a_small_ledger_is_whole(quota):
    data = quota.json("dashboard-data")
    assert set(ids(quota.json("log"))) <= data["records"].keys()
    assert data["left_out"] == data["warnings"] == []
    assert not any(
        "more_dependants" in card or "more_sources" in card for card in data["records"].values()
    )


def test_a_citation_says_when_its_record_has_changed_or_is_gone(repo):
    repo.write("rules/01-a.md", "# A\n\nAlways lock.\n")
    gone = repo.write("rules/02-b.md", "# B\n\nAlways log.\n")
    made = repo.ok("decide", "Lock it", "--on", "01", "02")
    repo.write("rules/01-a.md", "# A\n\nNever lock.\n")
    gone.unlink()
    records = repo.json("dashboard-data")["records"]
    [section] = records[made]["sections"]
    assert section["items"] == [
        {"id": "rule/01", "why": "rests on", "changed": True},
        {"id": "rule/02", "why": "cites"},
    ]
    assert records["rule/02"]["status"] == "missing"


def test_a_long_log_is_cut_and_the_cut_is_counted(repo, monkeypatch):
    monkeypatch.setattr("akinator.dashboard.data._MOST_LISTED", 5)
    monkeypatch.setattr("akinator.dashboard.selection.MOST_ENTRIES", 12)
    repo.write("rules/01-a.md", "# A\n")
    repo.write("rules/02-b.md", "# B\n")
    later = [decision(number, knowledge=["rule/01"]) for number in range(1, 100)]
    fires = [decision(number, **{"class": "playbook-fire"}) for number in range(100, 110)]
    write_log(repo, [decision(0, knowledge=["rule/02"]), *later, *fires])
    data = repo.json("dashboard-data")
    assert data["decisions"] == ["d-99", "d-98", "d-97", "d-96", "d-95"]
    assert [(cut["what"], cut["shown"], cut["total"]) for cut in data["left_out"]] == [
        ("decisions", 5, 100),
        ("log records", 12, 110),
    ]
    assert ("rule/02", "d-0", "rests on") in edges(data)
    drawn = sum(source == "rule/01" for source, _, _ in edges(data))
    assert drawn + data["records"]["rule/01"]["more_dependants"] == 99
    assert "has 5 of 100 decisions" in repo.run("dashboard").err


def test_a_long_text_is_cut_at_a_line(repo):
    repo.write("rules/01-a.md", b"# A\r\n\r\n" + b"A line.\r\n" * 10_000)
    data = repo.json("dashboard-data")
    card = data["records"]["rule/01"]
    assert card["is_cut"] and card["text"].endswith("A line.") and len(card["text"]) <= 40_000
    assert [cut["what"] for cut in data["left_out"]] == ["whole texts"]
    told = repo.run("dashboard").err
    assert "The page has 0 of 1 whole texts. For the rest: akinator show ID" in told


def test_a_text_of_one_long_line_keeps_its_start(repo):
    repo.write("rules/01-a.md", "word " * 10_000)
    assert len(repo.json("dashboard-data")["records"]["rule/01"]["text"]) == 40_000


def test_a_playbook_rule_is_not_called_active_unless_the_playbook_was_read(repo):
    repo.write("rules/x.md", "---\nplaybook: {version: 1}\n---\n# Book it\n")
    repo.write("rules/y.md", "# Lock it\n")
    records = repo.json("dashboard-data")["records"]
    assert records["rule/x"]["standing"] == "unchecked" and "standing" not in records["rule/y"]


def test_secrets_typed_into_files_stay_out(repo):
    secret = "Zq8" + "x7Kp2" * 4
    repo.write("rules/01-a.md", f"# A\n\nAlways use redis://:{secret}@cache.\n")
    repo.write(
        "knowledge/k.md",
        f"---\nid: k-1\nkind: fact\nenv: {{DB_PASSWORD: {secret}}}\n---\npassword={secret}\n",
    )
    seen = {"type": "observation", "key": "login", "detail": f"it's password={secret}"}
    write_log(repo, [seen | {"id": f"o-{number}", "by": str(number)} for number in range(3)])
    text = repo.ok("dashboard-data")
    assert secret not in text
    assert json.loads(text)["warnings"] == []
    [signal] = json.loads(text)["ooda"]["debt"]["signals"]
    assert "Recurring: it's password=[REDACTED]" in shlex.split(signal["commands"][0])


def test_a_record_that_cannot_be_shown_is_a_warning(repo):
    repo.write("rules/03-binary.md", b"\0\0\0")
    repo.write("rules/07-a.md", "# A\n")
    repo.write("rules/07-b.md", "# B\n")
    warnings = repo.run("dashboard").err
    assert "Several files have the id rule/07" in warnings
    assert warnings.count("rules/03-binary.md") == 1


def test_a_playbook_that_cannot_load_leaves_the_rest_standing(quota, monkeypatch):
    add_playbook(quota)
    monkeypatch.setitem(sys.modules, "cel_expr_python", None)
    data = quota.json("dashboard-data")
    assert data["playbook"] is None and "rule/07" in data["rules"]
    assert "akinator-ledger[playbook]" in data["warnings"][0]


def test_it_replaces_its_own_page_and_writes_nothing_else(quota):
    before = quota.files()
    assert quota.ok("--as", "worker", "dashboard") == "akinator-dashboard.html"
    assert quota.files().keys() - before.keys() == {quota.path / "akinator-dashboard.html"}
    quota.ok("decide", "A later decision")
    quota.ok("dashboard")
    assert "A later decision" in quota.read("akinator-dashboard.html")
    quota.ok("dashboard", "--output", "site/new/index.html")
    assert quota.read("site/new/index.html") == quota.read("akinator-dashboard.html")


@pytest.mark.parametrize(
    "content", [b"", b"<!doctype html><p>Mine", b"\xff\xfe\0", b"See <!-- akinator dashboard -->"]
)
def test_it_never_replaces_another_file(repo, content):
    repo.write("index.html", content)
    assert "not an akinator dashboard" in repo.refused("dashboard", "--output", "index.html")


def test_it_never_writes_through_a_link_or_over_a_folder(repo, tmp_path):
    (repo.path / "akinator-dashboard.html").symlink_to(tmp_path / "outside.html")
    assert "a link" in repo.refused("dashboard")
    assert "a folder" in repo.refused("dashboard", "--output", ".")
    assert not (tmp_path / "outside.html").exists()
