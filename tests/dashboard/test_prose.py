"""What was typed arrives on the page unchanged."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from akinator.dashboard.prose import Passage, passages
from akinator.formats.markdown.escaping import inert, inert_line
from tests.dashboard.browsing import expect, open_record

# What a Markdown renderer would change or drop.
FRAGMENTS = [
    *("rm -rf /var/cache/*/*.tmp", "__init__.py", "src/**/tests/**", "**now**", "*a*", "_b_"),
    *("`date`", "``", "```", "~~~", "~~old~~", "# note", "##", "- item", "3. third", "> out"),
    *("<T>", "</p>", "<!-- c -->", "&amp;", "[a](b)", "[a]: b", "a | b", "---", "==="),
    *("C:\\*.log", "a\\_b", "tail \\", "\\# kept", "two  spaces", "naïve 日本", "k-1"),
]
STEPS = "stop the worker\nrm -rf /var/cache/*/*.tmp\ntouch __init__.py"

one_line = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=3).map(" ".join)
later_line = st.builds(str.__add__, st.sampled_from(["\n", "\n\n", "\n  ", "\n    "]), one_line)
texts = st.builds(str.__add__, one_line, st.lists(later_line, max_size=5).map("".join))


def lines_of(text):
    return [line for line in text.split("\n") if line]


def holds_lines(shown, typed):
    """Whether the typed lines are among those shown, whole and in one run."""
    return "\n".join(["", *lines_of(typed), ""]) in "\n".join(["", *lines_of(shown), ""])


@settings(max_examples=200)
@given(texts)
def test_the_passages_of_a_typed_text_are_its_lines(typed):
    found = passages(f"# Title\n\n## How\n\n{inert(typed)}", "Title")
    assert found[0] == Passage("heading", "How")
    assert holds_lines("\n".join(passage.text for passage in found[1:]), typed)


@given(one_line)
def test_a_mandate_is_shown_without_the_backslashes_that_were_added(typed):
    words = " ".join(typed.split())
    found = passages(f"# Title\n\n## Mandatory rules\n\n1. {inert_line(typed)}", "Title")
    assert found[1].text == f"1. {words}"


def test_only_a_heading_loses_its_marks():
    text = "# Naïve\n\n## Steps ##\n\n```sh\n# first\n\nls\n```\nThen\n---\n\n> # quoted"
    assert passages(text, "Another title") == [
        Passage("heading", "Naïve"),
        Passage("heading", "Steps ##"),
        Passage("code", "```sh\n# first\n\nls\n```"),
        Passage("text", "Then\n---"),
        Passage("text", "> # quoted"),
    ]


def test_a_table_is_drawn_as_one_unless_that_would_hide_a_pipe(repo, visit):
    head = "| Do | Not |\n|---|:-:|\n"
    repo.write("rules/01-a.md", f"# Rule 01 - A\n\n{head}| a/*/* | __b__ |\n\n{head}| a | b | c |")
    prose = visit("rule/01").locator(".prose")
    expect(prose.locator("td")).to_have_text(["Do", "Not", "a/*/*", "__b__"])
    expect(prose.locator("p, h4")).to_have_text([f"{head}| a | b | c |"])


@settings(max_examples=10)
@given(typed=texts)
@example(typed=STEPS)
def test_the_panel_shows_what_was_typed(repo, visit, typed):
    records = [
        repo.ok("knowledge", "add", "--statement", "A lesson", f"--how={typed}"),
        repo.ok("decide", "--", typed),
        repo.ok("decide", "A decision", f"--why={typed}"),
    ]
    page = visit()
    for record in records:
        assert holds_lines(open_record(page, record).inner_text(), typed)
