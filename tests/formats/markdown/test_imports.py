import pytest

from akinator.formats.markdown import imports


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("@style.md", ["web/style.md"]),
        ("\ufeff@./style.md", ["web/style.md"]),
        ("See @a.md, @../b.md#top and **@c.md**.", ["web/a.md", "b.md", "web/c.md"]),
        ("@my\\ notes.md", ["web/my notes.md"]),
        ("- Guides\n    - @a.md", ["web/a.md"]),
        ("@~/mine.md @/etc/theirs.md @../../out.md", ["", "", "../out.md"]),
        ("Write to me@example.md, or `@a.md`.", []),
        ("```\n@a.md\n```\n\n    @b.md\n\n<!--\n@c.md -->", []),
        ("---\nowner: x @a.md\n---\n", []),
    ],
)
def test_imports_are_found_in_prose_alone(text, paths):
    assert [found.path for found in imports.find("web/CLAUDE.md", text)] == paths


def test_an_import_knows_its_line():
    text = "---\r\na: b\r\n---\r\n```\r\nx\r\n```\r\nSee @./a.md.\r\n"
    assert imports.find("CLAUDE.md", text) == [("./a.md", 7, "a.md", False)]
