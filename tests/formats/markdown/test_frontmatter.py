import pytest

from akinator.formats.markdown import frontmatter
from akinator.model.errors import Refusal


def values(yaml):
    return {
        name: field.node.plain() for name, field in frontmatter.read(f"---\n{yaml}\n---\n").items()
    }


@pytest.mark.parametrize("neighbour", ["", "\nglobs: *.json"], ids=["valid", "beside-invalid"])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("[010, 08, 04]", ["010", "08", "04"]),
        ("no", "no"),
        ("Recurring failure: x -> rule", "Recurring failure: x -> rule"),
        ("**/*.{ts,tsx},docs/** # both", "**/*.{ts,tsx},docs/**"),
        ("[**/*.{ts,tsx}, 'a, b']", ["**/*.{ts,tsx}", "a, b"]),
        ("\n  - **/*.py  # all\n  - docs/", ["**/*.py", "docs/"]),
        ('"src\\quota\\**"', "src\\quota\\**"),
        ("!important thing", "!important thing"),
        ("[red] alert", "[red] alert"),
        ('"Fast" is slow', '"Fast" is slow'),
        ("`x` breaks", "`x` breaks"),
        ("|\n  one\n  # two", "one\n# two\n"),
        ("\n  a: {b: [1.50]}", {"a": {"b": ["1.50"]}}),
    ],
)
def test_values_are_the_text_that_the_author_meant(typed, meant, neighbour):
    assert values(f"x: {typed}{neighbour}")["x"] == meant


def test_keys_are_read_in_any_letter_case_and_without_a_space():
    assert values("Superseded-By: 4\nSTATUS:draft") == {"superseded_by": "4", "status": "draft"}


def test_a_list_item_with_a_colon_keeps_its_text_and_line():
    items = frontmatter.read("\n---\né: 😀\nx:\n  - 2026: é again # why\n  - b\n---\n")[
        "x"
    ].node.items()
    assert [(item.typed, item.line) for item in items] == [("2026: é again", 5), ("b", 6)]


def test_aliases_work():
    assert values("a: &x [1]\nb: *x")["b"] == ["1"]


BOMB = "a0: &a0 [x, x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(20))
CHAIN = "a0: &a0 [x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}]" for n in range(2000))


@pytest.mark.parametrize(
    ("yaml", "cause"),
    [
        (BOMB, "aliases"),
        (CHAIN, "deep"),
        ("a: " + "[" * 60000, "deep"),
        ("a: " + "é" * 40000, "64 KiB"),
    ],
    ids=["bomb", "chain", "deep", "large"],
)
def test_input_past_a_limit_is_refused(yaml, cause):
    with pytest.raises(Refusal, match=cause):
        values(yaml)


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("\ufeff---\r\na: b\r\n---\r\nx\r\n", "x\r\n"),
        ("---\n---", ""),
        ("--- \na: b\n...\nx", "x"),
        ("x\n---\na: b\n---\n", "x\n---\na: b\n---\n"),
        ("---\n\nJust a line above.\n", "---\n\nJust a line above.\n"),
    ],
)
def test_body(text, body):
    assert frontmatter.body(text) == body
    frontmatter.read(text)
