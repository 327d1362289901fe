import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.formats.markdown import code, mandates, marks, steps
from akinator.formats.markdown.escaping import inert, inert_item, inert_line, unescaped
from akinator.formats.markdown.lead_ins import lead_in
from akinator.formats.markdown.sections import Page


def listed(markdown):
    page = Page(f"## Mandatory rules\n\n{markdown}\n")
    return [mandate.text for mandate in mandates.of_rule(page)]


def found(markdown):
    return [mandate.text for mandate in mandates.of_rule(Page(f"# Guide\n\n{markdown}\n"))]


@pytest.mark.parametrize(
    "text",
    [
        "Keep src/**/tests/** and lib/**/x/** small",
        "rm -rf /var/cache/*/*.tmp",
        "__init__.py, __all__ and __init_subclass__",
        "Use **/*.py, **/*.js",
        "Skip **/tests/** here",
        "Skip **/node_modules and **/dist",
        "test_*.py and *_test.go",
        "app.models.*, app.services.*",
        "a*b*c and 2**8 + 2**4",
        "count(*) and count(*)",
        'Never allow "*" or "*"',
        "handlers[name](event)",
        "cp ~/a b~",
        "Split on `a  b`",
        r"Match ^\d+\.\d+$ and .*\.py$ and \.md$",
        r"Skip C:\Users\*\AppData, D:\* and \\server\share",
        r"Run find . -exec rm {} \; and echo \"a\"",
        "Never use <br> or <br/>, nor (<br />)",
    ],
)
def test_a_name_or_glob_without_backticks_is_not_markup(text):
    assert listed(f"- {text}") == [text]
    assert inert_line(text) == text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("**Never** do *this* or _that_", "Never do this or that"),
        ("**docs/** and **.env** and **/review** count", "docs/ and .env and /review count"),
        ("**Do**/**Don't**", "Do/Don't"),
        ("**Note:** read [the guide](docs/a.md)", "Note: read the guide"),
        (r"2\. Use snake\_case, \*stars\* and a\\b", r"2. Use snake_case, *stars* and a\b"),
        ("One<br>two. <br> Three", "One two. Three"),
        ("Run `make\n     all`  now", "Run `make all` now"),
        ("Use ~~tabs~~ spaces", "Use spaces"),
    ],
)
def test_real_markup_is_left_out(markdown, text):
    assert listed(f"- {markdown}") == [text]


PIECES = [*"*_`~[]()<>&\\#!-+|=./ ", "**", "~~", "a", "é", "1", "amp;", "<!--", "-->", "[ ] ", "br"]
typed_text = st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip)


@settings(max_examples=500)
@given(typed_text)
def test_any_mandate_reads_back_as_typed(text):
    assert listed(f"1. {inert_line(text)}\n2. Next") == [code.single_spaced(text), "Next"]


@settings(max_examples=300)
@given(st.lists(typed_text, min_size=2, max_size=3).map("\n".join))
def test_typed_lines_read_back_as_typed(text):
    [mandate] = mandates.of_rule(Page(f"## Mandatory rules\n\n{inert_item('10.', text)}\n"))
    assert mandate.as_typed == "\n".join(steps.typed_lines(text))


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("- Run these:\n  make a\n  make b", "Run these:\nmake a\nmake b"),
        ("- Take the\n  row lock\n  first.", "Take the row lock first."),
        ("- Note:\n  take the lock.", "Note: take the lock."),
    ],
)
def test_steps_written_by_hand_keep_their_lines_and_wrapped_prose_does_not(markdown, text):
    [mandate] = mandates.of_rule(Page(f"## Mandatory rules\n\n{markdown}\n"))
    assert mandate.as_typed == text


def test_typed_lines_and_spaces_reach_the_briefing_and_the_export(repo):
    typed = "Run `a  b`:\n  make a\n  make *b*"
    repo.ok("rule", "add", "Split on `x  y`", "--mandate", typed)
    lesson = repo.ok("knowledge", "add", "--statement", typed.replace("make", "just"), "--accept")
    briefing = repo.ok("start", "work")
    assert "Split on `x  y`\n  - Run `a  b`:\n      make a\n      make *b*\n" in briefing
    assert "Run `a  b`:\n    just a\n    just *b*" in briefing
    assert "<br>" not in repo.ok("show", "rule/01") + repo.ok("show", lesson.split()[0])
    repo.ok("export")
    assert "- Run `a  b`:\n      make a\n      make *b*\n" in repo.read("AGENTS.md")


@given(st.lists(st.sampled_from(["\n", "\\", "# ", "---", "<a", " ", "a", marks.BLOCK_BEGIN])))
def test_unescaped_undoes_inert(pieces):
    text = "".join(pieces).strip("\n")
    written = inert(text)
    assert "\n".join(map(unescaped, written.split("\n"))) == text
    assert marks.find(written) == []


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "Don't | Do instead\n-|-\nUse print for logs | Use the logger\n`sleep()` | `wait()`",
            [
                "Don't: Use print for logs. Do instead: Use the logger",
                "Don't: `sleep()`. Do instead: `wait()`",
            ],
        ),
        (
            "| # | Rule | Do instead |\n|-|-|-|\n| 1 | Never call the API | `client.get()` |",
            ["Never call the API. Do instead: `client.get()`"],
        ),
        (
            "| Area | Gap | Rule | CWE |\n|-|-|-|-|\n| Python | | Use ruff to lint | — |",
            ["Area: Python. Use ruff to lint"],
        ),
        ("| Bad | Good |\n|-|-|\n| Use a global | A field |", ["Bad: Use a global. Good: A field"]),
        ("| Folder | Holds |\n|-|-|\n| `src/` | The code |", []),
    ],
)
def test_a_table_row_is_one_mandate(table, expected):
    assert found(table) == expected


def test_every_row_under_mandatory_rules_counts():
    assert listed("- Lint.\n\n| Thing | Case |\n|-|-|\n| Class | Pascal |") == [
        "Lint.",
        "Thing: Class. Case: Pascal",
    ]


@pytest.mark.parametrize(
    ("heading", "kept"),
    [
        ("Do NOT:", "Do NOT"),
        ("Mandatory Rules", ""),
        ("Rule 7 - Locks", ""),
        ("No Locks", "No Locks"),
    ],
)
def test_a_heading_belongs_to_a_mandate_only_if_it_adds_to_it(heading, kept):
    assert lead_in("Locks", heading) == kept


@pytest.mark.parametrize(
    "example",
    [
        "```\n{}\n```",
        "~~~md\n{}\n~~~",
        "````\n```\n{}\n```\n````",
        "- a\n\n  ```\n  {}\n  ```",
        "a\n\n    {}",
        "Write `{}` there.",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_mark_in_code_is_an_example(example, newline):
    shown = f"é\n\n{example.format(marks.BLOCK_BEGIN)}\n\n"
    text = f"{shown}{marks.BLOCK_BEGIN}\nx\n{marks.BLOCK_END}\nend".replace("\n", newline)
    first = shown.count("\n") + 1
    assert [mark.line for mark in marks.find(text)] == [first, first + 2]
    assert marks.without_blocks(text) == (f"{shown}\n\n\nend", True, 0)


def test_code_is_fenced_whatever_it_holds():
    assert (code.span("a"), code.span("a``b")) == ("`a`", "``` a``b ```")
    assert (code.fence("a"), code.fence("````")) == ("```", "`````")
    assert code.replace_outside_spans("<", "&lt;", "< ``<`<`` ` <") == "&lt; ``<`<`` ` &lt;"
