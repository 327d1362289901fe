import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wcmatch import glob as wc

from akinator.formats.scope.globs import escape, expand, matches, prefixes, read_scope, unmatched
from akinator.formats.scope.overlap import example
from akinator.model.errors import Refusal

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
NAMES = ["a", "b", "ab", "ba", ".a", "a-b"]
WILD = [
    "*",
    "**",
    "?",
    "??",
    "a*",
    "*a",
    "*b*",
    ".*",
    "[ab]",
    "[!a]",
    "[a-c]*",
    "{a,b}",
    "{a,b/a}",
    "*[.]?",
    "a?*",
]
globs = st.lists(st.sampled_from(NAMES + WILD), min_size=1, max_size=3).map("/".join)
PATHS = sorted(
    [
        *NAMES,
        *(f"{a}/{b}" for a in NAMES for b in NAMES),
        *(f"{a}/{b}/{c}" for a in NAMES for b in NAMES for c in NAMES),
    ]
)


@pytest.mark.parametrize(
    ("typed", "scope"),
    [
        ("**/*.{ts,tsx},docs/**", ("**/*.{ts,tsx}", "docs/**")),
        ("*.{ts, tsx}", ("*.{ts,tsx}",)),
        (["./src/**", "/src/**", " "], ("src/**",)),
        ("src\\quota\\**", ("src/quota/**",)),
        ("src/quota/", ("src/quota/**",)),
        ("app/\\[id\\]/**", ("app/[[]id]/**",)),
        ("a\r\nb,\n", ("a", "b")),
        (".", ("**",)),
        ("v{1..3}", ("v{1..3}",)),
        ("", ()),
    ],
)
def test_a_scope_is_read_as_people_type_it(typed, scope):
    assert read_scope(typed) == scope
    assert read_scope(scope) == scope


@pytest.mark.parametrize(
    ("glob", "cause"),
    [
        ("../x", r"holds `\.\.`"),
        ("{a,..}/x", r"holds `\.\.`"),
        ("!docs/**", "negated"),
        ("{a,b}" * 10, "1,000 brace"),
        ("{1..999999999999}", "1,000 brace"),
        ("*a" * 33, "more than 32"),
        ("{a," * 300, "more than 32"),
        ("a" * 1025, "1,024 characters"),
    ],
    ids=lambda text: text[:12],
)
def test_refusals_name_the_cause(glob, cause):
    with pytest.raises(Refusal, match=cause):
        read_scope(glob)


def test_braces_expand_up_to_the_limit():
    assert expand("{a,b/{c,d}}.py") == ["a.py", "b/c.py", "b/d.py"]
    assert len(expand("{1..1000}")) == 1000


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("src/*.py", "src/.a.py", "src/a/b.py"),
        ("src/*", "src/a", "src/a/b"),
        ("**/*.py", "a.py", "a.PY"),
        ("src/quota", "src/quota/a/b.py", "src/quotas/a.py"),
        ("{a,b}", "b/c", "c/b"),
        ("app/[id]/**", "app/[id]/page.tsx", "app/id/page.tsx"),
        ("app/[[...slug]].tsx", "app/[[...slug]].tsx", "app/slug.tsx"),
        ("*a" * 30 + "*b?", "a" * 40 + "bc", "b" + "a" * 200),
        ("**/a/" * 15 + "b?", "a/" * 20 + "bc", "b/" + "a/" * 100 + "b"),
    ],
    ids=lambda text: text[:20],
)
def test_matching(glob, inside, outside):
    assert matches([glob], inside)
    assert not matches([glob], outside)


def test_an_empty_scope_is_everywhere():
    assert matches([], "any/file")
    assert prefixes([]) == {""}


def test_prefixes_are_whole_names():
    assert prefixes(["src/{a,b}/**", "docs/x*.md", "lib/q", "**/*.py"]) == {
        "src/a",
        "src/b",
        "docs",
        "lib/q",
        "",
    }


@quick
@given(
    st.lists(st.text("ab[]{},*?! -", min_size=1, max_size=5), min_size=1, max_size=2).map("/".join)
)
def test_an_escaped_path_means_itself(path):
    scope = read_scope(escape(path))
    assert matches(scope, path)
    assert matches(scope, path + "/inside")
    assert not any(
        matches(scope, other) for other in PATHS if not f"{other}/".startswith(f"{path}/")
    )


@quick
@given(globs)
def test_shortcuts_agree_with_wcmatch_and_prefixes_cover_every_match(glob):
    readings = expand(glob)
    bare_names = [reading for reading in readings if not set(reading) & set("*?[")]
    readings += [f"{name}/**" for name in bare_names]
    found = [path for path in PATHS if matches([glob], path)]
    assert found == wc.globfilter(PATHS, readings, flags=wc.GLOBSTAR | wc.DOTGLOB | wc.FORCEUNIX)
    for path in found:
        assert any(not prefix or f"{path}/".startswith(f"{prefix}/") for prefix in prefixes([glob]))


def test_unmatched_agrees_with_matching_before_and_after_it_builds_indexes():
    parts = [*NAMES[:3], *WILD[:9], "zz", "*zz*", "*-*", "*zz"]
    many = [*parts, *(f"{a}/{b}" for a in parts for b in parts), *(f"**/{a}/**" for a in parts)]
    files = [path for path in PATHS if path.count("/") == 2]
    expected = {glob for glob in many if not any(matches([glob], path) for path in files)}
    assert unmatched(many, files) == expected
    assert {glob for glob in many if unmatched([glob], files)} == expected
    assert set() < expected < set(many)


@pytest.mark.parametrize(
    ("a", "b", "path"),
    [
        ("**/*.sql", "db/**", "db/example.sql"),
        ("src/*/api/**", "src/billing/**", "src/billing/api/example.txt"),
        ("src/quota", "**/*.py", "src/quota/example.py"),
        ("**/test_*", "**/*.py", "test_example.py"),
        ("src/*/x.py", "**", "src/example/x.py"),
        ("README.md", "**/*.md", "README.md"),
        (".github", "**/*.yml", ".github/example.yml"),
        ("src/Acme.Billing", "**/*.cs", "src/Acme.Billing/example.cs"),
        ("lib/next.js", "lib/next.js/**/*.ts", "lib/next.js/example.ts"),
        ("", "", "example.txt"),
        ("[a-f]", "[!a-e]", "f"),
        ("src/*.py", "src/a/**", None),
        ("**/*.py", "**/*.ts", None),
        ("**/*.py", "README.md", None),
        ("**/*.py", "Makefile,.gitignore", None),
        ("?.", ".?", None),
    ],
)
def test_overlap(a, b, path):
    assert example(read_scope(a), read_scope(b)) == path
    assert example(read_scope(b), read_scope(a)) == path


@quick
@given(globs, globs)
def test_overlap_agrees_with_matching_both_ways(a, b):
    path = example([a], [b])
    if path is None:
        assert not any(matches([a], other) and matches([b], other) for other in PATHS)
    else:
        assert matches([a], path)
        assert matches([b], path)
        assert not set(path.split("/")) & {"", ".", ".."}
