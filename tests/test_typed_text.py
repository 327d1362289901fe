"""What was typed arrives unchanged in every output of the command."""

import html
import re

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.repo import Repo

# Each is markup to some reader of Markdown, YAML, rich or SQLite.
PIECES = r"""
    src/**/tests/** **/*.py /var/cache/*/*.tmp __init__.py _private_ a*b*c 2**8 * ** __ ~~old~~
    `code` ``a`b`` ` <T> Vec<Box<T>> </div> &amp; && [x] [bold] a[0](b) ![i] \d+\.\d C:\tmp\*
    \* $HOME {a,b} a|b # #1 "quoted" it's :smile: 100% 010 key: 数据库 café
""".split()
MOST_PIECES = 3  # so that no table has to shorten the text

lines = st.lists(st.sampled_from(PIECES), min_size=1, max_size=MOST_PIECES).map(
    lambda pieces: f"Mind {' '.join(pieces)} here"
)
steps = st.lists(
    st.one_of(lines, st.sampled_from(["# a comment", "- item", "  indented", "<b>", "1. first"])),
    max_size=3,
).map(lambda middle: "\n".join(["first step", *middle, "last step"]))


def strings_in(value):
    """Every string in decoded JSON."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in strings_in(item)]
    return [value] if isinstance(value, str) else []


def assert_arrives(repo, typed, *command):
    """In the command's text, in its text on a terminal, and in its JSON."""
    assert typed in repo.run(*command).out, command
    assert typed in repo.screen(*command), (*command, "on a terminal")
    assert any(typed in text for text in strings_in(repo.json(*command))), (*command, "--json")


def rendered_review(repo):
    """The review is Markdown for a pull request, so what counts is the text that a page shows."""
    page = MarkdownIt().enable("strikethrough").render(repo.ok("review", "main"))
    return html.unescape(re.sub("<[^>]*>", "", page))


def without_backticks(text):
    """The review keeps a code span as one, so its fence and padding are not shown."""
    return " ".join(text.replace("`", "").split())


@settings(max_examples=8)
@given(statement=lines, how=steps)
@example(statement="Mind src/**/tests/** and __init__.py", how="# clean\nrm -rf /var/cache/*/*.tmp")
def test_knowledge(tmp_path_factory, statement, how):
    repo = Repo.create(tmp_path_factory.mktemp("typed"))
    lesson = repo.ok("knowledge", "add", "--statement", statement, "--how", how, "--accept")
    assert_arrives(repo, statement, "start", "work")
    assert_arrives(repo, statement, "knowledge", "list")
    assert_arrives(repo, statement, "show", lesson)
    assert_arrives(repo, statement, "search", "mind")
    assert_arrives(repo, statement, "effect", lesson)
    assert_arrives(repo, how, "show", lesson)
    assert_arrives(repo, how.replace("\n", "\n  "), "start", "work")
    assert repo.json("knowledge", "list")[0]["how"] == how


@settings(max_examples=8)
@given(title=lines, mandate=lines, symptom=steps)
@example(
    title="Guard __init__.py",
    mandate="Never edit src/**/tests/** or docs/**/*.md",
    symptom="Ran this:\n# clean\nrm -rf /var/cache/*/*.tmp",
)
@example(title="Mind ~~this~~", mandate=r"Match \d+\.\d, _not_ &amp;", symptom="Slow")
def test_rules_and_failures(tmp_path_factory, title, mandate, symptom):
    repo = Repo.create(tmp_path_factory.mktemp("typed"))
    repo.commit()
    repo.git("checkout", "-q", "-b", "change")
    rule = repo.ok("rule", "add", title, "--mandate", mandate)
    failure = repo.ok("failure", "add", "Outage", "--symptom", symptom, "--caused-by", rule)
    repo.commit()
    for typed in (title, mandate):
        assert_arrives(repo, typed, "start", "work")
        assert_arrives(repo, typed, "show", rule)
        assert_arrives(repo, typed, "evolve", rule)
        assert any(typed in text for text in strings_in(repo.json("review", "main")))
        assert without_backticks(typed) in without_backticks(rendered_review(repo))
    assert_arrives(repo, title, "rule", "list")
    assert repo.json("rule", "list", "--for", "a.py")[0]["mandates"] == [mandate]
    assert_arrives(repo, title, "graph")
    assert_arrives(repo, title, "search", title.split()[0])
    assert_arrives(repo, symptom, "show", failure)
    assert_arrives(repo, symptom, "evolve", rule)
    assert title in repo.run("orient").out


@settings(max_examples=4)
@given(text=lines)
def test_the_log(tmp_path_factory, text):
    repo = Repo.create(tmp_path_factory.mktemp("typed"))
    for command in (["observe"], ["decide"], ["problem", "add"]):
        record = repo.ok(*command, text)
        assert_arrives(repo, text, "show", record)
        assert_arrives(repo, text, "log", "--id", record)
    assert_arrives(repo, text, "search", "mind")
    assert_arrives(repo, text, "problem", "list")
