import json

import pytest

from akinator.agents.edits import changed_text
from akinator.agents.hooks import patches
from akinator.agents.hooks.protocol import FileEdit, TextSwap
from akinator.model import limits

FILE = "src/a.py"


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    repo.write(
        "rules/07.md",
        """
        ---
        scope: src/**
        introduced_by: failure/hang
        except: [src/clock.py]
        forbid: [{text: "sleep("}]
        ---
        Never sleep to wait for a lock.
        """,
    )
    repo.write("failures/hang.md", "# Workers hung all night\n")
    repo.write(FILE, b"go()\r\nsleep(1)\r\nend()\r\n")
    repo.commit()
    return repo


def answer(repo, name, tool, **arguments):
    event = {"session_id": "s", "hook_event_name": name, "tool_name": tool, "tool_input": arguments}
    return json.loads(repo.ok("hook", stdin=json.dumps(event)) or "{}").get(
        "hookSpecificOutput", {}
    )


def denial(repo, tool="Edit", file_path=FILE, **arguments):
    said = answer(repo, "PreToolUse", tool, file_path=file_path, **arguments)
    return said.get("permissionDecisionReason", "")


def test_a_denial_gives_the_mandate_the_failure_and_the_way_to_a_waiver(repo, snapshot):
    assert denial(repo, old_string="sleep(1)\nend()", new_string="sleep(1)\nsleep(2)") == snapshot


def test_only_an_added_match_is_denied(repo):
    assert not denial(repo, old_string="go()", new_string="run()")
    assert not denial(repo, "Write", content="if x:\n    sleep(1)\n")
    assert not denial(repo, old_string="absent", new_string="sleep(2)")
    for file in ("src/clock.py", "docs/a.md", "../outside.py"):
        assert not denial(repo, "Write", file, content="sleep(2)")
    assert denial(repo, "Write", "src/new.py", content="sleep(2)")
    assert denial(repo, old_string="end", new_string="sleep")


def test_a_waived_line_may_come_back_but_not_a_copy(repo):
    repo.ok("waive", f"{FILE}:2", "--why", "The device needs it")
    repo.write(FILE, "go()\nend()\n")
    assert not denial(repo, old_string="go()", new_string="go()\nsleep(1)")
    assert denial(repo, old_string="go()", new_string="sleep(1)\ngo()\nsleep(1)")


def test_an_edit_that_could_not_be_stopped_is_reported_once_right_after(repo):
    def told():
        return answer(repo, "PostToolUse", "insert_edit_into_file", filePath=FILE)

    assert told() == {}
    repo.write(FILE, "sleep(1)\nsleep(2)\n")
    assert "src/a.py:2: rule/07 forbids" in told()["additionalContext"]
    assert told() == {}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_file_in_utf16_is_read_as_check_reads_it(repo, encoding):
    def told(text):
        repo.write(FILE, f"\ufeff{text}".encode(encoding))
        return answer(repo, "PostToolUse", "Edit", file_path=FILE).get("additionalContext", "")

    assert "forbids" not in told("go()\r\nsleep(1)\r\n")
    repo.commit()
    assert denial(repo, old_string="go()", new_string="sleep(2)")
    assert not denial(repo, "Write", content="run()\nsleep(1)\n")
    assert "forbids" not in told("run()\r\nsleep(1)\r\n")
    assert "src/a.py:2: rule/07 forbids" in told("sleep(1)\r\nsleep(2)\r\n")
    repo.write(FILE, "\ufeffsleep(3)\r\n".encode(encoding))
    repo.ok("waive", f"{FILE}:1", "--why", "The device needs it")
    assert "forbids" not in told("sleep(3)\r\n")


def test_a_large_file_is_checked_as_far_as_it_can_be_and_the_rest_is_said(repo, monkeypatch):
    def told():
        return answer(repo, "PostToolUse", "Edit", file_path=FILE).get("additionalContext", "")

    monkeypatch.setattr(limits, "PARSED_FILE_BYTES", 10)
    assert denial(repo, old_string="end()", new_string="sleep(2)")
    assert told() == ""
    repo.write("rules/08.md", '---\nforbid: [{code: "go()", language: python}]\n---\nNever go.\n')
    assert "src/a.py was not checked for all that its rules forbid" in told()
    assert told() == ""
    monkeypatch.setattr(limits, "SEARCHED_FILE_BYTES", 10)
    assert "it is over the limit" in told()


def test_a_new_line_that_may_match_in_unparsed_code_is_named(repo):
    def told():
        return answer(repo, "PostToolUse", "Edit", file_path="a.haml").get("additionalContext", "")

    repo.write("rules/08.md", '---\nforbid: [{code: "raw($A)"}]\n---\nAlways escape.\n')
    repo.write("a.haml", "= raw old\n")
    repo.commit()
    assert "may hold" not in told()
    repo.write("a.haml", "= raw old\n= raw new\n")
    assert "a.haml:2 may hold `raw($A)`" in told()


def test_what_a_renamed_file_held_before_is_not_reported(repo):
    def told(file):
        return answer(repo, "PostToolUse", "Edit", file_path=file).get("additionalContext", "")

    repo.write("src/clock.py", "sleep(9)\n")
    repo.commit()
    repo.git("mv", FILE, "src/b.py")
    assert told("src/b.py") == ""
    repo.git("mv", "src/clock.py", "src/timer.py")
    assert "src/timer.py:1: rule/07 forbids" in told("src/timer.py")


def test_a_waiver_follows_its_file_through_a_rename(repo):
    repo.ok("waive", f"{FILE}:2", "--why", "The device needs it")
    repo.git("mv", FILE, "src/b.py")
    repo.write("src/b.py", "go()\nend()\n")
    assert not denial(repo, file_path="src/b.py", old_string="go()", new_string="go()\nsleep(1)")


BEFORE = "def a():\n    x\ndef b():\n    x\n"


@pytest.mark.parametrize(
    ("change", "after"),
    [
        ("@@ def b():\n-    x\n+    y", "def a():\n    x\ndef b():\n    y\n"),
        ("@@\n-x\n+y\n@@\n-x\n+z\n*** End of File\n", "def a():\ny\ndef b():\nz\n"),
        ("@@\n+last", f"{BEFORE}last\n"),
        ("*** Move to: moved.py\n@@\n def a():\n+    w", BEFORE.replace("x", "w\n    x", 1)),
        ("@@\n-absent\n+y", None),
    ],
)
def test_applies_a_patch(tmp_path, change, after):
    (tmp_path / "a.py").write_text(BEFORE)
    patch = (
        f"*** Begin Patch\n*** Update File: a.py\n{change}\n*** Add File: b.py\n+b\n*** End Patch"
    )
    updated, added = patches.edits_in(patch, lambda file: str(tmp_path / file))
    assert changed_text(updated) == (after and (BEFORE, after))
    assert changed_text(added) == ("", "b\n")


def test_swaps_everywhere_or_with_the_wrong_indent(tmp_path):
    file = tmp_path / "a.py"
    file.write_text(BEFORE)
    swaps = (TextSwap("x", "y", everywhere=True), TextSwap("def b():\ny", "b = 1"))
    assert changed_text(FileEdit(str(file), swaps=swaps)).after == "def a():\n    y\nb = 1\n"
