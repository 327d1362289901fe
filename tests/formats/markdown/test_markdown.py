import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.formats.markdown.escaping import inert
from akinator.formats.markdown.sections import intro, section, sections

PAGE = """---
# comment: not a heading
---
# Fix

Opening *words*.

## Root **Cause**:

é
```
## Enforcement
```
### Detail
> ## Quoted

Fix
---
    code
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_sections_are_verbatim_and_hold_their_subsections(newline):
    assert sections(PAGE.replace("\n", newline)) == {
        "root cause": "é\n```\n## Enforcement\n```\n### Detail\n> ## Quoted",
        "detail": "> ## Quoted",
        "fix": "    code",
    }


def test_section_takes_the_first_name_that_is_there():
    assert section(PAGE, "Purpose", "Detail", "Fix") == "> ## Quoted"
    assert section(PAGE, "Enforcement") == ""


def test_intro():
    assert intro(PAGE) == "Opening *words*."
    assert intro("No title.\n## Next\nx") == "No title."


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("a\n## Fix\nb", "a\n\\## Fix\nb"),
        ("a\n===", "a\n\\==="),
        ("---\na: b", "\\---\na: b"),
        ("```sh\n# comment", "```sh\n# comment\n```"),
        ("<!-- open", "\\<!-- open"),
    ],
)
def test_inert_changes_only_what_would_escape(text, safe):
    assert inert(text) == safe


@pytest.mark.parametrize(
    "text", ["", "#12 broke `a`\n- b", "```sh\n# comment\n```", "a\n\n---\n\nb", "<b>bold</b>"]
)
def test_inert_leaves_safe_text_alone(text):
    assert inert(text) == text


PIECES = [
    "\n",
    "\n\n",
    "\r",
    "## ",
    "#",
    "```",
    "~~~~",
    "---",
    "==",
    "<!--",
    "-->",
    "<pre>",
    "<a>",
    "<?",
    "- ",
    "> ",
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from([*PIECES, " ", "    ", "\xa0", "\t", "word", "é", "[a]: b", "|", "1. "])
    ).map("".join)
)
def test_inert_text_stays_whole_within_its_section(text):
    found = sections(f"## One\n\n{inert(text)}\n\n## Two\n\nend\n")
    assert list(found) == ["one", "two"]
    assert re.findall(r"\w+", found["one"]) == re.findall(r"\w+", text)
