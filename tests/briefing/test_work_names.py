from fnmatch import fnmatchcase

from hypothesis import given
from hypothesis import strategies as st

from akinator.briefing.work_names import WorkNames


@given(st.sets(st.text("ab[]!", max_size=3), max_size=30), st.text("ab*?[]!", max_size=5))
def test_it_finds_what_trying_each_name_would(names, pattern):
    expected = sorted(name for name in names if fnmatchcase(name, pattern))
    assert WorkNames(names).matching(pattern) == expected
