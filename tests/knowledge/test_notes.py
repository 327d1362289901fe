"""Folders of notes, read in place."""

import pytest

from akinator.briefing.openings import opening
from akinator.sources.documents import parse
from tests.knowledge.notes import QUOTA, keep_notes
from tests.trials.histories import given, lesson


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: Lock rows\n---\n# Other\n\n## Problem\nSlow.\n## Fix\nDo so.\n## See\nMore.",
        "\ufeff# Lock rows\r\n\r\nSlow.\r\n\r\n## ✅ The SOLUTION:\r\n\r\nDo so.\r\n",
        "# Lock rows\n\n## Prevention\nLater.\n\n## 2. Guidance\nDo so.",
        "# Lock rows\n\n## Fixtures\nNo.\n## Solution that failed\nNo.\n## Solution\nDo so.",
        "## Lock rows\n\n**Problem:** Slow.\n\n**Fix:** Do so.\n\n**See:** More.",
        "---\ntitle: Lock rows\nstatus: resolved\nscope: [\nkind: bug\nid: 4\n---\nDo so.",
        "<!-- draft -->\nDo so.",
    ],
)
def test_a_note_of_any_form_gives_a_statement_and_a_how(text):
    note, findings = parse("note", "notes/2026-01-02-Lock-rows.md", text.encode())
    assert (note.statement, note.how, note.status) == ("Lock rows", "Do so.", "accepted")
    assert (note.kind, note.scope, note.created[:10], findings) == ("lesson", (), "2026-01-02", [])


def test_a_title_that_begins_with_fix_is_no_section():
    note, _ = parse("note", "a.md", b"# Fix the cache\n\nSlow.\n\n## Workaround\nPurge it.")
    assert note.how == "Purge it."


def test_a_long_how_is_cut_outside_a_word_and_its_code_is_closed():
    assert opening("Do this first.\n\nThen run:\n\n" + "long " * 20, 30) == "Do this first."
    assert opening("```sh\n" + "make all\n" * 9 + "```", 25) == "```sh\nmake all\nmake all\n…\n```"


def test_a_note_serves_wherever_a_lesson_does(repo):
    keep_notes(repo)
    before = repo.read(QUOTA)
    assert repo.json("search", "why does my backfill die")[0]["id"] == QUOTA
    assert "--batch 500" in repo.ok("show", "quota")
    assert repo.record(repo.ok("decide", "Batch it", "--on", QUOTA))["knowledge"] == [QUOTA]
    repo.ok("trial", "quota.md")
    assert repo.read(QUOTA) == before
    repo.ok("knowledge", "retire", "quota")
    assert repo.read(QUOTA).replace("status: retired\n", "") == before
    assert given(repo, "--about", "backfill storage quota") == []


def test_notes_add_nothing_to_check_or_orient(repo):
    keep_notes(repo, 2)
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    odd = f"---\ntitle: a: b: [\ndate: soon\nsupersedes: x\n---\nEdit `src/gone.py` with {token}.\n"
    repo.write("docs/solutions/odd/quota.md", odd)
    repo.write("docs/solutions/_template.md", "# Title\n")
    repo.write("src/kept.py", "")
    briefing = repo.json("start", "work")
    assert len(briefing["knowledge"]) == 3
    assert token not in briefing["text"]
    repo.ok("sync")
    repo.commit()
    (repo.path / QUOTA).unlink()
    assert repo.json("check") == repo.json("check", "--since", "HEAD") == []
    assert "docs/solutions" not in repo.ok("orient")


def test_a_missing_folder_of_notes_is_reported(repo):
    keep_notes(repo, 0)
    assert [finding["code"] for finding in repo.json("check")] == ["missing-folder"]


def test_init_turns_on_notes_but_no_course_or_exercises(repo):
    repo.write("akinator.toml", "guarded = []\r\n[folders]\r\nlog = 'log'\r\n")
    repo.write("docs/solutions/ci/flaky.md", "# Flaky\n")
    repo.write("docs/learnings/001-locks.md", "# Locks\n\n## Root cause\n")
    for other in ("docs/lessons/01-loops.md", "solutions/two-sum.md", "tests/learnings/a.md"):
        repo.write(other, "# Other\n\n## Solution\n")
    repo.ok("init")
    settings = repo.read("akinator.toml")
    assert 'lessons = ["docs/learnings", "docs/solutions"]' in settings
    assert len(repo.json("knowledge", "list")) == 2
    repo.ok("init")
    assert repo.read("akinator.toml") == settings


def test_a_task_is_given_what_matches_it_whatever_the_scope_and_the_rest_is_counted(repo):
    keep_notes(repo)
    far = lesson(repo, "far", "Pause the backfill near its quota", scope="jobs/**")
    near = lesson(repo, "near", "Mind the gap", scope="web/**")
    ban = lesson(repo, "ban", "Raising limits", kind="ban")
    lesson(repo, "elsewhere", "Tidy up", scope="jobs/**")
    lesson(repo, "billing", "Round late", category="billing")
    made = repo.json("start", "w", "--path", "web/a.py", "--about", "the backfill hits its quota")
    assert set(made["knowledge"]) == {QUOTA, far, near, ban}
    assert f"[{QUOTA}] Backfill exceeds the storage quota\n  How: Pass --batch" in made["text"]
    assert made["text"].endswith(
        "Left out: 1 for another category, 6 lessons less related to the task, "
        "1 lesson for other paths."
    )
    assert given(repo, "--about", "translate the landing page into Welsh") == [ban]


def test_export_lists_lessons_briefly_but_none_on_trial(repo):
    keep_notes(repo)
    repo.ok("export")
    assert f"- Backfill exceeds the storage quota (`{QUOTA}`)" in repo.read("AGENTS.md")
    assert "Run `akinator export`" in repo.run("trial", QUOTA).err
    lesson(repo, "ban", "Raising limits", kind="ban")
    for number in range(40):
        lesson(repo, f"n{number}", f"Lesson {number} {'at length ' * 20}")
    repo.ok("export")
    index = repo.read("AGENTS.md")
    assert QUOTA not in index
    assert index.index("Known to fail: Raising limits") < index.index("Not listed for lack of room")
    assert len(index) < 4500
    assert repo.run("export", "--check").code == 0
