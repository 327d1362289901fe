"""A rule's words in an export: as typed, setting nothing off, and safe from formatters."""

import re

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from akinator.export import rule_text
from akinator.model.documents import Mandate, Rule

EVERY_TARGET = ("--to", "claude", "cursor", "copilot", "agents")


def exported(text):
    rule = Rule(id="rule/01", file="rules/01.md", title="Title", mandates=(Mandate(text, 1),))
    return rule_text.in_full(rule, level=1)


def imports_in(markdown):
    """Return the paths that Claude Code would load: those after `@` in a run of plain text."""
    runs = [""]
    for event in pyromark.events(markdown):
        if isinstance(event, dict) and "Text" in event:
            runs[-1] += event["Text"]
        else:
            runs.append("")
    return [path for run in runs for path in re.findall(r"(?:^|\s)@([\w./~-]\S*)", run)]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("Never paste @docs/private.md.", "Never paste `@docs/private.md`."),
        ("@~/.ssh/config, @Makefile", "`@~/.ssh/config`, `@Makefile`"),
        ("One ` and @a.md", "One ` and ``@a.md``"),
        ("Mail me@example.com of react@19 @ noon", "Mail me@example.com of react@19 @ noon"),
        ("Use `npm i @types/node` (@bob)", "Use `npm i @types/node` (@bob)"),
    ],
)
def test_only_what_would_import_a_file_is_put_in_code(typed, written):
    assert exported(typed).endswith(f"- {written}")


@given(st.lists(st.sampled_from(["@a.md", "`", "``", " ", "*", "x", "\\\\", "\\`", "<b>", "."])))
def test_no_mandate_imports_a_file(pieces):
    assert imports_in(exported("Use " + "".join(pieces))) == []


def test_only_a_list_that_prettier_would_reword_is_kept_from_it():
    assert "<!-- prettier-ignore -->\n- Keep __init__.py" in exported("Keep __init__.py empty.")
    assert "prettier" not in exported("Keep `__init__.py` and snake_case.")


def test_a_formatters_layout_is_not_drift_but_a_changed_word_is(repo):
    rule = "---\nscope: src/**\n---\n# Stars\n\n- Never write 2 * x or `a\\.b`.\n- Always stop.\n"
    repo.write("rules/01-stars.md", rule)
    for line in repo.ok("export", *EVERY_TARGET).splitlines():
        file = line.split()[1]
        opening, mark, text = repo.read(file).partition("<!--")
        text = text.replace("\n- ", "\n\n* ").replace("2 * x", "2\n  \\* x")
        repo.write(file, (opening.replace('"', "'") + "\n" + mark + text + "\n").encode())
    before = repo.files()
    assert repo.json("export", *EVERY_TARGET)["drift"] == []
    assert repo.files() == before
    repo.write("rules/01-stars.md", rule.replace("a\\.b", "a.b"))
    assert len(repo.json("export", "--check", *EVERY_TARGET)["drift"]) == 4


def test_an_edited_scope_is_drift(repo):
    repo.write("rules/01-a.md", "---\nscope: src/**\n---\n# Lock\n")
    file = repo.ok("export", "--to", "copilot").split()[1]
    repo.write(file, repo.read(file).replace('"src/**"', '"web/**"'))
    assert repo.run("export", "--check", "--to", "copilot").code == 1
