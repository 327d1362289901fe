"""A notebook's cells are searched as they were typed, however the file stores them."""

import json

import pytest

from akinator.model import limits
from tests.review.ledgers import rule

PATTERNS = """\
forbid:
  - code: raw($$$)
  - text: mode="é"
  - regex: ^import pickle
"""
CODE = ["import pickle\n", "# raw(no)\n", "if a:\n", "\traw(sure)\n", 'f(mode="é")']


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    repo.write("rules/01-a.md", rule(PATTERNS, "Never skip escaping."))
    repo.commit()
    return repo


def cell(source, cell_type="code", **fields):
    return {"cell_type": cell_type, **fields, "source": source}


def notebook(*cells, language="python", indent=1, **options):
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": cells, "metadata": metadata}, indent=indent, **options)


def lines(repo, code="violation"):
    findings = repo.json("check", "--since", "main")
    return [each["line"] for each in findings if each["code"] == code]


def hook(repo, name, tool, **arguments):
    event = {"session_id": "s", "hook_event_name": name, "tool_name": tool, "tool_input": arguments}
    return repo.ok("hook", stdin=json.dumps(event))


def lines_with(text, *words):
    numbered = list(enumerate(text.split("\n"), start=1))
    return sorted(number for word in words for number, line in numbered if word in line)


@pytest.mark.parametrize(
    "text",
    [
        notebook(cell(CODE)),
        notebook(cell(CODE), ensure_ascii=False),
        notebook(cell(CODE), indent=None),
        notebook(cell("".join(CODE))),
        notebook(cell([line.replace("\n", "\r\n") for line in CODE])),
        notebook(cell([]), cell(["", "import pickle", "\n\n", *CODE[1:]]), cell("\n")),
        notebook(cell(CODE, outputs=[{"source": "raw(no)", "mean": float("nan")}])),
        notebook(cell(CODE, metadata={"source": "raw(no)"})),
        notebook(cell("raw(no)", "markdown"), cell("'''"), cell(CODE)),
        "\ufeff" + notebook(cell(CODE)).replace("\n", "\r\n"),
        json.dumps({"cells": [cell(CODE)]}, indent=4),
    ],
)
def test_each_kind_of_pattern_is_found_at_its_line_of_the_file(repo, text):
    repo.write("a.IPYNB", text.encode())
    assert lines(repo) == lines_with(text, "pickle", "sure", "mode=")
    assert lines(repo, "unsearched-file") == []


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", ["!echo 'raw(maybe)\n", "%time raw(maybe)\n", "a = !ls (\n", "raw(sure)"]),
        ("python", ["(a\n", " % raw(sure)\n", " != raw(sure))"]),
        ("python", ["%%time\n", "raw(sure)"]),
        ("python", ["%%javascript\n", "// raw(no)\n", "raw(sure)"]),
        ("python", ["%%sql\n", "select raw(no)"]),
        ("python", ["%%writefile a.py\n", "raw(maybe)"]),
        ("TypeScript", ["// raw(no)\n", "!raw(sure as T)"]),
        ("C++17", ["int a = raw(sure);"]),
        ("R", ["raw(no)"]),
        ("sage", ["raw(maybe)"]),
    ],
)
def test_the_kernel_and_the_magics_say_how_a_cell_is_read(repo, language, source):
    text = notebook(cell(source), language=language)
    repo.write("a.ipynb", text)
    assert lines(repo) == lines_with(text, "sure")
    assert lines(repo, "unsearched-file") == lines_with(text, "maybe")


def test_text_is_also_found_in_prose_and_in_metadata_but_not_in_outputs(repo):
    repo.ok("rule", "set", "01", "--forbid", "Warning")
    text = notebook(
        cell(['a = {"outputs": "Warning sure"}'], outputs=[{"outputs": ["Warning"]}, "Warning"]),
        cell(["Warning sure"], "markdown"),
        cell([], outputs=["Warning"], metadata={"tags": ["Warning sure"]}),
    )
    repo.write("a.ipynb", text)
    assert lines(repo) == lines_with(text, "sure")


@pytest.mark.parametrize(
    ("changed", "is_reported"),
    [
        (cell(["warn(Warning)\n", "x = 1"], outputs=["/a.py: Warning"]), False),
        (cell(["warn(Warning)"], outputs=["/b.py: Warning"]), False),
        (cell(["warn(Warning)\n", "x = Warning"], outputs=["/a.py: Warning"]), True),
    ],
)
def test_only_a_line_that_was_typed_is_new_to_any_command(repo, changed, is_reported):
    repo.ok("rule", "set", "01", "--forbid", "Warning")
    repo.write("a.ipynb", notebook(cell(["warn(Warning)"], outputs=["/a.py: Warning"])))
    repo.commit("Add")
    repo.git("switch", "-c", "change")
    repo.write("a.ipynb", notebook(changed))
    told = hook(repo, "PostToolUse", "NotebookEdit", notebook_path="a.ipynb")
    assert ("rule/01 forbids" in told) == is_reported
    repo.commit("Change")
    assert bool(lines(repo)) == is_reported
    assert ("forbids" in repo.run("review", "main").out) == is_reported
    blocked = repo.json("rule", "test", "01")["blocked"]
    assert ("Change" in [each["subject"] for each in blocked]) == is_reported


def test_a_damaged_notebook_gets_a_warning(repo):
    text = "<<<<<<< HEAD\n" + notebook(cell("a\nraw(maybe)"))
    repo.write("a.ipynb", text)
    assert (lines(repo), lines(repo, "unsearched-file")) == ([], lines_with(text, "maybe"))


def test_outputs_do_not_count_towards_the_limit_for_parsing(repo, monkeypatch):
    monkeypatch.setattr(limits, "PARSED_FILE_BYTES", 100)
    repo.write("a.ipynb", notebook(cell("raw(a)", outputs=["raw(no)" * 100]), indent=None))
    assert (lines(repo), lines(repo, "unsearched-file")) == ([1], [])


def test_saving_a_notebook_in_another_form_adds_nothing(repo):
    repo.write("a.ipynb", notebook(cell(CODE)))
    repo.commit("Add")
    repo.write("a.ipynb", notebook(cell("".join(CODE), outputs=["done"]), indent=None))
    assert lines(repo) == []
    repo.commit("Minify")
    repo.write("a.ipynb", notebook(cell("".join(CODE) + "\nraw(new)"), indent=None))
    assert lines(repo) == [1]
    repo.commit("Add one more")
    blocked = repo.json("rule", "test", "01")["blocked"]
    assert [(each["subject"], each["violations"]) for each in blocked] == [
        ("Add one more", 1),
        ("Add", 3),
    ]


def test_a_line_of_a_cell_can_be_waived(repo):
    text = notebook(cell(["raw(first)\n", "raw(second)"]))
    repo.write("a.ipynb", text)
    [line] = lines_with(text, "first")
    repo.ok("waive", f"a.ipynb:{line}", "--why", "It is a constant")
    assert lines(repo) == lines_with(text, "second")


@pytest.mark.parametrize(("source", "is_denied"), [("a\nraw(b)", True), ("# raw(b)", False)])
def test_the_hook_denies_a_notebook_that_breaks_a_rule(repo, source, is_denied):
    told = hook(repo, "PreToolUse", "Write", file_path="a.ipynb", content=notebook(cell(source)))
    assert ("a.ipynb:5: rule/01 forbids" in told) == is_denied


def denial_of_cell(repo, **arguments):
    arguments = {"notebook_path": "a.ipynb", "new_source": "a\nraw(new)", **arguments}
    told = json.loads(hook(repo, "PreToolUse", "NotebookEdit", **arguments) or "{}")
    assert "systemMessage" not in told
    return told.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


CELLS = [cell(["raw(old)"], id="code"), cell(["Prose"], "markdown", id="prose"), cell([])]


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ({"cell_id": "code"}, 8),
        ({"cell_id": "code", "edit_mode": "replace", "new_source": "raw(old)\nraw(old)"}, 8),
        ({"cell_id": "prose", "cell_type": "code"}, 15),
        ({"cell_id": "cell-2", "new_source": 'f(mode="é")'}, 20),
        ({"edit_mode": "insert", "cell_type": "code"}, 7),
        ({"edit_mode": "insert", "cell_type": "code", "cell_id": "code"}, 14),
        ({"edit_mode": "insert", "cell_type": "code", "new_source": "import pickle"}, 6),
    ],
)
def test_the_hook_denies_a_cell_that_breaks_a_rule(repo, arguments, line):
    repo.write("a.ipynb", notebook(*CELLS))
    assert f"a.ipynb:{line}: rule/01 forbids" in denial_of_cell(repo, **arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        {"cell_id": "code", "new_source": "a = 1\nraw(old)\nx = 1"},
        {"cell_id": "code", "new_source": "# raw(new)"},
        {"cell_id": "code", "edit_mode": "delete"},
        {"cell_id": "code", "cell_type": "markdown", "new_source": "import pickle"},
        {"cell_id": "prose", "new_source": "import pickle"},
        {"edit_mode": "insert", "cell_type": "markdown", "new_source": "import pickle"},
        {"cell_id": "absent"},
        {"cell_id": "cell-3", "edit_mode": "insert", "cell_type": "code"},
        {},
    ],
)
def test_the_hook_lets_a_cell_pass_that_adds_no_forbidden_code(repo, arguments):
    repo.write("a.ipynb", notebook(*CELLS))
    assert denial_of_cell(repo, **arguments) == ""


@pytest.mark.parametrize("text", ["", "<<<<<<< HEAD", "[]", '{"cells": 1}', '{"cells": [1]}'])
def test_the_hook_leaves_a_damaged_notebook_to_the_tool(repo, text):
    repo.write("a.ipynb", text)
    assert denial_of_cell(repo, cell_id="cell-0") == ""


def test_a_waiver_outlasts_a_line_appended_to_its_cell_but_not_an_edit_of_its_own(repo):
    text = notebook(cell(["raw(first)"]))
    repo.write("a.ipynb", text)
    [line] = lines_with(text, "first")
    repo.ok("waive", f"a.ipynb:{line}", "--why", "It is a constant")
    repo.write("a.ipynb", notebook(cell(["raw(first)\n", "x = 1"])))
    assert lines(repo) == []
    assert "forbids" not in hook(repo, "PostToolUse", "NotebookEdit", notebook_path="a.ipynb")
    repo.write("a.ipynb", notebook(cell(["raw(other)\n", "x = 1"])))
    assert lines(repo) == [line]


def test_a_line_inside_a_string_is_no_magic(repo):
    source = ["!echo it's\n", 'q = """select\n', '%s""" % x\n', "raw(sure)\n", 'z = """raw(no)"""']
    text = notebook(cell(source))
    repo.write("a.ipynb", text)
    assert lines(repo) == lines_with(text, "sure")


@pytest.mark.parametrize(
    "metadata",
    [
        {"kernelspec": {"language": "pyspark"}, "language_info": {"name": "python"}},
        {"kernelspec": None, "language_info": None},
    ],
)
def test_python_is_known_whatever_the_kernel_is_called(repo, metadata):
    repo.write("a.ipynb", json.dumps({"cells": [cell("raw(sure)")], "metadata": metadata}))
    assert lines(repo) == [1]
