import json
import shutil

import pytest

from akinator import Ledger
from tests.ledgers import line
from tests.repo import PROJECT, steady

HOSTILE = '[red]x\x1b[31m </script> "]--> $(rm) \\'


@pytest.fixture
def quota(repo):
    shutil.copytree(PROJECT / "docs/examples/quota", repo.path, dirs_exist_ok=True)
    return repo


def edges(repo, *record):
    found = repo.json("graph", *record)["edges"]
    return {(edge["from"], edge["why"], edge["to"]) for edge in found}


def lesson(repo, statement="Lock by batch.", *options):
    return repo.ok("knowledge", "add", "--statement", statement, "--accept", *options)


@pytest.mark.parametrize(
    "words", ["graph", "graph 07", "graph --format dot", "graph --format mermaid", "show 07"]
)
def test_output(quota, snapshot, words):
    assert steady(quota.ok(*words.split())) == snapshot


def test_an_empty_ledger_has_an_empty_graph(repo):
    assert repo.json("graph") == {"nodes": [], "edges": []}
    assert "No rules" in repo.run("graph").err


def test_a_draft_supersedes_nothing_until_it_is_in_force(repo):
    repo.ok("rule", "add", "Always lock")
    repo.ok("evolve", "1", "--draft")
    assert edges(repo) == {("rule/01", "cites", "rule/02")}
    repo.ok("supersede", "1", "--by", "2")
    assert edges(repo) == {("rule/01", "superseded by", "rule/02")}


def test_rests_on_becomes_cites_and_given_stays_given(repo):
    known = lesson(repo)
    decision = repo.ok("decide", "Batch it", "--on", known)
    start = repo.json("start", "backfill")["id"]
    assert edges(repo, known) >= {
        (known, "rests on", decision),
        (known, "given", start),
        (start, "started", "work/backfill"),
    }
    repo.ok("knowledge", "retire", known)
    assert edges(repo, known) >= {(known, "cites", decision), (known, "given", start)}
    assert edges(repo, "work/backfill") >= {
        (known, "given", start),
        (start, "started", "work/backfill"),
    }


def test_every_way_of_citing_has_its_edge(repo):
    seen = repo.ok("observe", "It hung")
    known = lesson(
        repo, "Deploy on weekdays.", "--evidence", seen, "--grants", "deploy", "--as", "owner"
    )
    decision = repo.ok(
        "decide", "Ship", "--class", "deploy", "--approved-by", known, "--refs", seen
    )
    act = repo.ok("act", "Shipped", "--decision", decision)
    expected = {(seen, "evidence", known), (known, "approved", decision), (seen, "about", decision)}
    assert edges(repo, act) == expected | {(decision, "carried out", act)}


def test_a_large_fan_out_is_folded(repo):
    repo.ok("rule", "add", "Always lock")
    with Ledger(repo.path) as ledger:
        for number in range(15):
            ledger.decide(f"Decision {number}", on=["01"])
    graph = repo.json("graph", "01")
    assert (len(graph["edges"]), graph["folded"]) == (
        12,
        [{"id": "rule/01", "direction": "to", "count": 3}],
    )
    assert "… and 3 more" in repo.ok("graph", "01")


def test_a_long_chain_and_a_cycle_are_drawn_whole(repo):
    for number in range(1, 41):
        repo.write(
            f"rules/{number:02}-r.md",
            f"---\nsupersedes: [{number - 1 or 40:02}]\n---\n# Rule {number}\n",
        )
    lines = repo.ok("graph").splitlines()
    assert sum("[superseded" in text for text in lines) == 40
    assert max(map(len, lines)) < 110


def test_show_gives_cited_records_in_their_own_words_with_todays_status(repo, snapshot):
    known = lesson(repo)
    repo.ok("rule", "add", "Always lock")
    decision = repo.ok(
        "decide", "Batch it", "--on", known, "1", "--why", "Too slow", "--now", "2027-01-02"
    )
    start = repo.json("start", "backfill", "--now", "2027-01-02")["id"]
    repo.ok("outcome", start, "--result", "failed")
    repo.ok("knowledge", "retire", known)
    assert "changed since" not in repo.ok("show", decision)
    repo.write("rules/01-always-lock.md", "# Always lock\n\nNever lock.\n")
    assert steady(repo.ok("show", decision) + "\n\n" + repo.ok("show", start)) == snapshot


def test_a_cited_record_that_is_gone_shows_as_missing(repo):
    repo.ok("rule", "add", "Always lock")
    decision = repo.ok("decide", "Batch it", "--on", "1")
    (repo.path / "rules/01-always-lock.md").unlink()
    assert "cites  rule/01  not in this ledger  [missing]" in repo.ok("show", decision)


def test_hostile_text_stays_text(repo):
    repo.write("rules/01-x.md", f"---\ntitle: {json.dumps(HOSTILE)}\n---\n")
    assert "[red]x\\x1b[31m </script>" in repo.ok("graph")
    assert '\\"]--> $(rm) \\\\\\n' in repo.ok("graph", "--format", "dot")
    node_line = repo.ok("graph", "--format", "mermaid").splitlines()[1]
    assert (node_line.count('"'), node_line.count("]"), "-->" in node_line) == (2, 1, False)


def test_text_is_no_command_to_a_ci_runner(repo, monkeypatch):
    repo.write("rules/01-x.md", "# Title\n\n::error::made up\n")
    assert "\n::error::" in repo.ok("show", "1")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert "\n\\::error::" in repo.ok("show", "1")


def test_search_finds_inflections_in_files_and_the_log(repo):
    repo.ok("rule", "add", "Always lock the row")
    repo.ok("rule", "add", "Cache reads")
    seen = repo.ok("observe", "Rows stayed locked")
    assert [hit["id"] for hit in repo.json("search", "locking rows")] == ["rule/01", seen]
    assert repo.json("search", "giraffe") == []


@pytest.mark.parametrize("text", ['"', "cache OR", "title:*", "NEAR(", "'; DROP TABLE docs"])
def test_search_takes_query_syntax_as_words(repo, text):
    repo.ok("rule", "add", "Always lock the row")
    assert repo.json("search", text) == []


def test_search_gives_the_latest_of_many_and_counts_the_rest(repo):
    lines = [
        line(f"o-{year}", at=f"{year}-01-01T00:00:00.000Z", detail="slow")
        for year in range(4100, 2000, -1)
    ]
    repo.write("log/a.jsonl", "".join(lines))
    result = repo.run("search", "slow", "--limit", "2", "--json")
    assert [hit["id"] for hit in json.loads(result.out)] == ["o-4100", "o-4099"]
    assert "2,098 more" in result.err


def test_the_api_gives_a_networkx_graph(quota):
    with Ledger(quota.path) as ledger:
        graph = ledger.graph().to_networkx()
    assert graph.has_edge("rule/07", "failure/backfill-blocked", "caused")
    assert graph.nodes["rule/04"]["status"] == "superseded"


def test_rules_written_by_hand_tell_the_whole_story(repo):
    repo.write(
        "rules/11-prove-each-check.md",
        """
        # Rule 11 - Prove each check

        ## Purpose

        A check that cannot fail looks like one that passes.

        ## Mandatory rules

        1. Every check is **shown to fail** on a planted defect
           before anyone relies on it.
        """,
    )
    repo.write(
        "failures/silent-linter.md",
        """
        ---
        id: silent-linter
        title: The linter passed a broken file
        occurrences:
          - 2026-03-01 (by hand)
          - 2026-03-09 (by hand)
          - 2026-04-02 (in CI)
        ---
        ## Symptom

        No finding, on a file with three.

        ## Root cause

        Its pattern matched nothing.
        """,
    )
    assert [node["type"] for node in repo.json("graph")["nodes"]] == ["rule", "failure"]
    assert repo.json("conflicts") == []
    repo.ok("rule", "set", "11", "--from", "failure/silent-linter")
    cost = ("The suite is slow", "--symptom", "It takes 40 minutes")
    repo.ok("failure", "add", *cost, "--caused-by", "11")
    brief = repo.ok("evolve", "11")
    for words in (
        "A check that cannot fail",
        "on a planted defect before anyone",
        "pattern matched nothing",
        "seen 3 times",
        "It takes 40 minutes",
    ):
        assert words in brief


def test_a_playbook_rule_comes_from_its_source_cases(repo):
    case = repo.ok("decide", "Book maintenance")
    repo.write(
        "rules/x.md",
        f"---\nplaybook:\n  provenance:\n    sourceEpisodes: [{case}, ep-1]\n---\n# Book it\n",
    )
    assert edges(repo, "x") == {(case, "evidence", "rule/x")}


def test_search_finds_fields_but_not_what_export_wrote(repo):
    repo.ok("rule", "add", "Always lock", "--scope", "ledgers/**")
    repo.write("AGENTS.md", "# Guide\n\nNever guess.\n")
    repo.ok("export")
    assert [(hit["id"], "scope:" in hit["passage"]) for hit in repo.json("search", "ledgers")] == [
        ("rule/01", False)
    ]


def test_a_failure_without_commits_shows_no_line_for_them(repo):
    repo.write("failures/outage.md", "# Outage\n")
    assert "commits" not in repo.ok("show", "outage")
