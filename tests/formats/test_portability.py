import re

from tests.repo import PROJECT


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, as on Debian 12, `(?:…)*+` can end in the wrong place.

    `(?>(?:…)*)` means the same.
    """
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    sources = (PROJECT / "akinator").rglob("*.py")
    assert [path.name for path in sources if possessive.search(path.read_text("utf-8"))] == []
