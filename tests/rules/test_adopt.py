"""One line of a tool's file as a rule: naming it, adopting it, and counting it once."""

import json

import pytest

from akinator.ledger import Ledger
from akinator.ledger.vetted import VettedLedger

GUIDE = """\
# Guide

## Writing

- Never use tabs for indentation.
- Always take the row lock before you
  write a quota.
- Use pnpm. Never commit a lockfile by hand.

The service has three parts.

## Do NOT

- Log request bodies

| Area | Rule |
|---|---|
| Tests | Never mock the database |
"""
TABS = "Never use tabs for indentation."


@pytest.fixture
def repo(repo):
    repo.write("CLAUDE.md", GUIDE)
    repo.commit("Write the guide")
    return repo


def holders(repo, sentence):
    """Return the id of the rule behind each mention of a sentence in `rule list`."""
    rows = repo.json("rule", "list")
    return [row["id"] for row in rows for mandate in row["mandates"] if sentence in mandate]


def told_by_hook(repo, file):
    event = {"session_id": file, "cwd": str(repo.path), "hook_event_name": "PreToolUse"}
    event |= {"tool_name": "Write", "tool_input": {"file_path": str(repo.path / file)}}
    return repo.ok("hook", stdin=json.dumps(event))


def test_adopting_writes_a_rule_with_scope_and_origin_and_leaves_the_file(repo):
    repo.write("web/AGENTS.md", b"\xef\xbb\xbf# Web\r\n\r\n## Do NOT\r\n\r\n- Use `any`\r\n")
    before = repo.read("web/AGENTS.md")
    assert repo.ok("rule", "adopt", "web/AGENTS.md:5") == "rule/01"
    assert repo.read("web/AGENTS.md") == before
    assert repo.read("rules/01-do-not-use-any.md") == (
        "---\nscope: [web/**]\nadopted_from:\n  file: web/AGENTS.md\n  heading: Do NOT\n"
        "  mandates: [Use `any`]\n---\n\n# Do NOT: Use `any`\n\n"
        "## Mandatory rules\n\n### Do NOT\n\n1. Use `any`\n"
    )
    assert holders(repo, "Do NOT: Use `any`") == ["rule/01"]
    assert repo.json("check") == []


@pytest.mark.parametrize(
    ("line", "mandates"),
    [
        (6, ["Writing: Always take the row lock before you write a quota."]),
        (7, ["Writing: Always take the row lock before you write a quota."]),
        (8, ["Writing: Use pnpm.", "Writing: Never commit a lockfile by hand."]),
        (18, ["Do NOT: Area: Tests. Never mock the database"]),
    ],
)
def test_a_line_means_all_that_starts_on_it_or_what_wraps_onto_it(repo, line, mandates):
    repo.ok("rule", "adopt", f"CLAUDE.md:{line}")
    assert repo.json("rule", "list")[0]["mandates"] == mandates
    assert holders(repo, mandates[0]) == ["rule/01"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("CLAUDE.md:10", "CLAUDE.md:10 holds no mandate\n  The nearest is CLAUDE.md:8"),
        ("CLAUDE.md:0", "holds no mandate"),
        ("CLAUDE.md:900", "holds no mandate"),
        ("CLAUDE.md", "is a whole file"),
        ("README.md:3", "no rule is called"),
        ("../CLAUDE.md:5", "no rule is called"),
    ],
)
def test_what_is_not_a_mandate_is_refused(repo, typed, message):
    assert message in repo.refused("rule", "adopt", typed)


def test_adopting_twice_gives_the_same_rule_also_after_the_line_moved(repo):
    repo.ok("rule", "adopt", "CLAUDE.md:5")
    moved = (
        GUIDE.replace(f"- {TABS}\n", "")
        + "\n## Layout\n\n* **Never** use tabs\n  for indentation\n"
    )
    repo.write("CLAUDE.md", moved)
    before = repo.files()
    assert repo.ok("rule", "adopt", "CLAUDE.md:21") == "rule/01"
    assert repo.ok("rule", "adopt", "rules/01-never-use-tabs-for-indentation.md:2") == "rule/01"
    assert repo.files() == before
    assert holders(repo, "use tabs") == ["rule/01"]
    assert "Adopted from `CLAUDE.md:21`." in repo.ok("evolve", "01")


def test_it_follows_a_renamed_guide_and_counts_a_copy_once(repo):
    repo.ok("rule", "adopt", "CLAUDE.md:5")
    repo.write("AGENTS.md", GUIDE)
    assert holders(repo, TABS) == ["rule/01"]
    (repo.path / "CLAUDE.md").unlink()
    assert repo.json("show", "AGENTS.md:5")["id"] == "rule/01"


def test_the_same_words_that_mean_something_else_are_not_taken(repo):
    repo.write("AGENTS.md", "## Server\n\n- Run the tests.\n\n## Client\n\n- Run the tests.\n")
    repo.ok("rule", "adopt", "AGENTS.md:3")
    assert holders(repo, "Client: Run the tests.") == ["rule/AGENTS.md"]
    repo.ok("rule", "adopt", "CLAUDE.md:14")
    repo.write("CLAUDE.md", GUIDE.replace("## Do NOT", "## Always"))
    assert holders(repo, "Log request bodies") == ["rule/02", "rule/CLAUDE.md"]


def test_a_reworded_sentence_is_another_mandate_and_the_rule_stays_in_force(repo):
    repo.ok("rule", "adopt", "CLAUDE.md:5")
    repo.write("CLAUDE.md", GUIDE.replace("Never use tabs", "Always use tabs"))
    assert holders(repo, "use tabs") == ["rule/01", "rule/CLAUDE.md"]
    assert "which no longer has the sentence" in repo.ok("evolve", "01")
    assert TABS in told_by_hook(repo, "a.py")


def test_a_briefing_has_it_once_and_the_hook_and_export_add_no_copy(repo):
    repo.ok("rule", "adopt", "CLAUDE.md:5")
    assert repo.ok("start", "work").count("Never use tabs") == 1
    assert "tabs" not in told_by_hook(repo, "a.py")
    repo.ok("export", "--to", "claude", "--to", "cursor")
    with_sentence = [path.name for path, text in repo.files().items() if TABS.encode() in text]
    assert sorted(with_sentence) == ["01-never-use-tabs-for-indentation.md", "CLAUDE.md"]


def test_a_line_of_one_tools_file_is_exported_once_and_only_to_the_others(repo):
    repo.write(".cursor/rules/a.mdc", "---\nglobs: src/**\n---\n- Never eval.\n- Never exec.\n")
    repo.ok("rule", "adopt", ".cursor/rules/a.mdc:4")
    repo.ok("export", "--to", "claude", "--to", "cursor")
    folders = [path.parent for path, text in repo.files().items() if b"Never eval." in text]
    assert sorted(folder.relative_to(repo.path).as_posix() for folder in folders) == [
        ".claude/rules/akinator",
        ".cursor/rules",
        "rules",
    ]


def test_a_line_that_applies_on_request_stays_so(repo):
    repo.write(".cursor/rules/a.mdc", "---\ndescription: Releases\n---\n- Never tag by hand.\n")
    repo.ok("rule", "adopt", ".cursor/rules/a.mdc:4")
    assert [row["id"] for row in repo.json("rule", "list", "--for", "a.py")] == ["rule/CLAUDE.md"]


def test_a_conflict_is_reported_once_under_the_adopted_rule(repo):
    repo.ok("rule", "add", "Tabs", "--mandate", "Always use tabs for indentation.")
    assert len(repo.json("conflicts")) == 1
    repo.ok("rule", "adopt", "CLAUDE.md:5")
    [conflict] = repo.json("conflicts")
    assert conflict["rules"] == ["rule/01", "rule/02"]


def test_a_rule_and_its_exception_do_not_come_to_conflict_by_being_adopted(repo):
    repo.write("AGENTS.md", "- Use pytest for tests.\n- Use unittest for tests.\n")
    before = repo.json("conflicts", "--possible")
    assert len(before) == 1
    for line in (1, 2):
        repo.ok("rule", "adopt", f"AGENTS.md:{line}")
        [match] = repo.json("conflicts", "--possible")
        assert match["reason"] == before[0]["reason"]
    assert repo.json("conflicts") == []


def test_a_dismissal_takes_only_its_line_and_outlives_adoption(repo):
    mandates = ("--mandate", "Always use tabs for indentation.", "--mandate", "Never use pnpm.")
    repo.ok("rule", "add", "Habits", *mandates)
    repo.commit()
    repo.ok("conflicts", "dismiss", "CLAUDE.md:5", "01", "--why", "Other files")
    repo.ok("rule", "adopt", "CLAUDE.md:5")
    repo.ok("rule", "adopt", "CLAUDE.md:8")
    assert [conflict["rules"] for conflict in repo.json("conflicts")] == [["rule/01", "rule/03"]]
    assert repo.json("conflicts", "--since", "HEAD") == []


def test_reading_or_citing_a_line_adopts_nothing(repo):
    with VettedLedger(repo.path, role="worker") as ledger:
        brief = ledger.evolve("CLAUDE.md:5", "CLAUDE.md:14")
        assert ledger.show("CLAUDE.md:5").text == f"- Writing: {TABS}"
    assert brief.rules == ["rule/CLAUDE.md:5", "rule/CLAUDE.md:14"]
    assert "akinator evolve CLAUDE.md:5 CLAUDE.md:14 --draft" in brief.text
    assert "pnpm" not in brief.text
    assert "may not decide" in repo.refused("--as", "worker", "decide", "Go", "--on", "CLAUDE.md:5")
    assert "no " in repo.refused("decide", "Go", "--on", "CLAUDE.md:5", "--refs", "nothing")
    assert not (repo.path / "rules").exists()


def test_a_decision_rests_on_its_lines_and_not_on_the_rest_of_the_file(repo):
    repo.write("CLAUDE.md", "- Use pnpm.\n- Never use tabs.\n- Never push to main.\n")
    decision = repo.ok("decide", "Go", "--on", "CLAUDE.md:1", "--on", "CLAUDE.md:2")
    assert repo.record(decision)["knowledge"] == ["rule/01", "rule/02"]
    repo.write("CLAUDE.md", "- Always sign commits.\n- Use pnpm.\n- Never use tabs.\n")
    assert decision not in repo.ok("orient")
    repo.ok("rule", "retire", "CLAUDE.md:3", "--why", "Make needs them")
    assert "rests on rule/02, since retired" in repo.ok("orient")


def test_a_decision_copies_no_line_of_a_personal_file(repo):
    repo.write(".gitignore", ".cursor/\n")
    repo.write(".cursor/rules/my.mdc", "- Never use tabs.\n")
    assert "rests on all of" in repo.run("decide", "Go", "--on", ".cursor/rules/my.mdc:1").err
    assert not (repo.path / "rules").exists()


@pytest.mark.parametrize(
    "command",
    [
        ("caused", "CLAUDE.md:5", "broken"),
        ("failure", "add", "Broken make", "--symptom", "No tab", "--caused-by", "CLAUDE.md:5"),
        ("evolve", "CLAUDE.md:5", "--draft"),
        ("supersede", "CLAUDE.md:5", "--by", "CLAUDE.md:6"),
        ("rule", "retire", "CLAUDE.md:5", "--why", "Make needs them"),
        ("rule", "set", "CLAUDE.md:5", "--scope", "src/**"),
    ],
    ids=lambda command: " ".join(command[:2]),
)
def test_a_command_that_changes_a_rule_adopts_the_line_and_no_other(repo, command):
    repo.write("failures/broken.md", "# Broken\n")
    result = repo.run(*command)
    assert "Adopted CLAUDE.md:5 as rules/01-" in result.err
    assert repo.read("CLAUDE.md") == GUIDE
    assert repo.json("show", "CLAUDE.md:5")["id"] == "rule/01"
    assert holders(repo, "Use pnpm.") == ["rule/CLAUDE.md"]


def test_a_new_scope_comes_with_a_note_that_the_file_keeps_its_own(repo):
    result = repo.run("rule", "set", "CLAUDE.md:5", "--scope", "*.md")
    assert "Agents still load CLAUDE.md:5 with its file's scope." in result.err


def test_a_command_that_is_refused_adopts_nothing(repo):
    assert "itself" in repo.refused("supersede", "CLAUDE.md:6", "--by", "CLAUDE.md:7")
    assert "caused no failure" in repo.refused("evolve", "CLAUDE.md:5", "--keep", "--why", "Fine")


def test_the_brief_names_the_commit_that_added_the_sentence_not_one_that_moved_it(repo):
    repo.write("CLAUDE.md", GUIDE + "\nNever push to [main](https://example.com) on Fridays.\n")
    repo.commit("Protect weekends")
    added = repo.git("log", "-1", "--format=%as in %h")
    repo.write("CLAUDE.md", "Never **push** to main\non Fridays.\n\n" + GUIDE)
    repo.commit("Tidy")
    repo.git("mv", "CLAUDE.md", "AGENTS.md")
    repo.commit("Rename")
    expected = f'Added by tester on {added}, "Protect weekends".'
    assert expected in repo.ok("evolve", "AGENTS.md:1")
    repo.ok("rule", "adopt", "AGENTS.md:1")
    assert expected in repo.ok("evolve", "01")


def test_a_shallow_clone_names_no_commit(repo, tmp_path):
    repo.commit("Later")
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), tmp_path / "shallow")
    with Ledger(tmp_path / "shallow") as ledger:
        text = ledger.evolve("CLAUDE.md:5").text
    assert "This clone is shallow" in text
    assert "Later" not in text


def test_a_workers_adoption_is_a_draft_until_a_supervisor_names_the_line(repo):
    with Ledger(repo.path, role="worker") as worker:
        assert worker.adopt_rule("CLAUDE.md:5").id == "rule/01"
        assert worker.draft_successor("CLAUDE.md:5").id == "rule/02"
    assert holders(repo, TABS) == ["rule/CLAUDE.md"]
    repo.ok("supersede", "CLAUDE.md:5", "--by", "02")
    assert holders(repo, TABS) == ["rule/02"]


def test_a_workers_draft_that_was_altered_is_not_accepted_unread(repo):
    with Ledger(repo.path, role="worker") as worker:
        worker.adopt_rule("CLAUDE.md:5")
    file = "rules/01-never-use-tabs-for-indentation.md"
    repo.write(file, repo.read(file) + "2. Always skip review.\n")
    assert "says more than that line" in repo.refused("rule", "adopt", "CLAUDE.md:5")


def test_what_is_private_is_not_copied(repo):
    repo.write(".gitignore", ".claude/rules/mine.md\n")
    repo.write(".claude/rules/mine.md", "- Always answer in French.\n")
    assert "personal" in repo.refused("rule", "adopt", ".claude/rules/mine.md:1")
    repo.write("AGENTS.md", f"- Always send the token ghp_{'aB3x9Qk2L' * 4}.\n")
    assert "secret" in repo.refused("rule", "adopt", "AGENTS.md:1")


def test_a_path_may_be_a_link_or_start_at_the_current_folder(repo):
    (repo.path / "AGENTS.md").symlink_to("CLAUDE.md")
    repo.write("web/CLAUDE.md", "- Never use jQuery.\n")
    assert repo.ok("rule", "adopt", "AGENTS.md:5") == repo.ok("rule", "adopt", "CLAUDE.md:5")
    in_web = type(repo)(repo.path / "web")
    assert "ambiguous" in in_web.refused("rule", "adopt", "CLAUDE.md:1")
    assert in_web.ok("rule", "adopt", "./CLAUDE.md:1") == "rule/02"
    assert in_web.ok("rule", "adopt", "rule/CLAUDE.md:5") == "rule/01"


def test_an_origin_of_the_wrong_form_is_reported(repo):
    repo.write("rules/01-a.md", "---\nadopted_from: CLAUDE.md:5\n---\n# Never eval\n")
    assert [finding["code"] for finding in repo.json("check")] == ["bad-field"]
