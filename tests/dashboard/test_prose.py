"""What was typed arrives on the page unchanged."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from akinator.dashboard.prose import ShownPassage, passages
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


@settings(max_examples=40)
@given(typed=texts, mandate=one_line)
def test_the_passages_of_a_typed_text_are_its_lines(repo, typed, mandate):
    sections = f"## Purpose\n\n{inert(typed)}\n\n## Mandatory rules\n\n1. {inert_line(mandate)}\n"
    repo.write("rules/01-a.md", f"# Title\n\n{sections}".encode())
    card = repo.json("dashboard-data")["records"]["rule/01"]
    found = passages(card["text"], "Title", card.get("literal_lines", ()))
    headings = [passage.text for passage in found if passage.kind == "heading"]
    assert headings == ["Purpose", "Mandatory rules"]
    assert holds_lines("\n".join(passage.text for passage in found), typed)
    assert found[-1].text == "1. " + " ".join(mandate.split())


def test_another_tools_file_keeps_its_backslashes(repo):
    repo.write("AGENTS.md", "# Guide\n\n\\# Not a heading\n")
    [card] = repo.json("dashboard-data")["records"].values()
    assert card["text"].endswith("\\# Not a heading")


def test_only_a_heading_loses_its_marks():
    text = "# Naïve\n\n## Steps ##\n\n```sh\n# first\n\nls\n```\nThen\n---\n\n> # quoted"
    assert passages(text, "Another title") == [
        ShownPassage("heading", "Naïve"),
        ShownPassage("heading", "Steps ##"),
        ShownPassage("code", "```sh\n# first\n\nls\n```"),
        ShownPassage("text", "Then\n---"),
        ShownPassage("text", "> # quoted"),
    ]


def test_a_table_is_drawn_as_one_unless_that_would_hide_a_pipe(repo, visit):
    head = "| Do | Not |\n|---|:-:|\n"
    repo.write("rules/01-a.md", f"# Rule 01 - A\n\n{head}| a/*/* | __b__ |\n\n{head}| a | b | c |")
    prose = visit("rule/01").locator(".prose")
    expect(prose.locator("td")).to_have_text(["Do", "Not", "a/*/*", "__b__"])
    expect(prose.locator("p, h4")).to_have_text([f"{head}| a | b | c |"])


@settings(max_examples=6)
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
