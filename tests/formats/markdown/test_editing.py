import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from akinator.formats.markdown import frontmatter
from akinator.formats.markdown.editing import CommaSeparated, compose, get_list, set_field
from akinator.model.errors import Refusal

quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)


def file(field, newline="\n"):
    return (
        f"\ufeff---\n# top\nglobs: **/*.ts\n{field}\n\n# next\nZ: é # z\n---\n# T\n\nEnd".replace(
            "\n", newline
        )
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("x: a  # why", "b", "x: b  # why"),
        ("X: 'a'", "b", "X: 'b'"),
        ("x: # why", "b", "x: b # why"),
        ("x: null", ["b"], "x: [b]"),
        ("x: a", ["a", "b"], "x: [a, b]"),
        ("x: a", ["b"], "x: b"),
        ("x: Bug: y # why", "b", "x: b # why"),
        ("x: >\n  a\n  # b", "c", "x: c"),
        ("x: []", ["07"], 'x: ["07"]'),
        ("x: [04]  # why", ["04", "05"], "x: [04, 05]  # why"),
        ('x: [ "a","b" ]', ["b", "c"], 'x: [ "b","c" ]'),
        ("x: [*.py, *.js] # why", ["*.py", "a"], "x: [*.py, a] # why"),
        (
            "x: [\n  a,  # one\n  b  # two\n]",
            ["a", "b", "c"],
            "x: [\n  a,  # one\n  b,  # two\n  c\n]",
        ),
        ("x: [\n  a,\n  # two\n  b,\n]", ["b"], "x: [\n  # two\n  b,\n]"),
        ("x: [a, # one\n  b]", ["a"], "x: [a, # one\n  ]"),
        ("x:\n- a # one\n# two\n- b", ["a", "b", "c"], "x:\n- a # one\n# two\n- b\n- c"),
        (
            "x: # all\n    -  'a'\n    -  'b' # two",
            ["b", "c"],
            "x: # all\n    -  'b' # two\n    -  'c'",
        ),
        ("x:\n  - day: one\n  - b", ["day: one", "c"], "x:\n  - day: one\n  - c"),
        ("x:\n  - a", "b", "x: b"),
        ("x:\n  - a", [], "x: []"),
        ("x:\n    a: 1 # one\n    b: 2", {"a": 1, "b": [3]}, "x:\n    a: 1 # one\n    b: [3]"),
        ("x: [a] # why", {"a": "b"}, "x: # why\n  a: b"),
    ],
)
def test_one_field_changes_in_its_own_style(before, value, after, newline):
    assert set_field(file(before, newline), "x", value) == file(after, newline)


def test_a_new_list_follows_the_style_of_the_others():
    assert set_field("---\na:\n- b\n---\n", "x", ["y"]) == "---\na:\n- b\nx:\n- y\n---\n"
    assert set_field("---\na: b\n---\n", "x", ["y"]) == "---\na: b\nx: [y]\n---\n"


def test_other_tools_keep_their_comma_separated_scopes():
    assert (
        set_field("---\nglobs:\n---\n", "globs", CommaSeparated(["**/*.ts", "a/**"]))
        == "---\nglobs: **/*.ts,a/**\n---\n"
    )
    assert (
        set_field("---\napplyTo: '**'\n---\n", "applyTo", CommaSeparated(["*.a", "*.b"]))
        == "---\napplyTo: '*.a,*.b'\n---\n"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\nx: a\n# T\n", "never closed"),
        ("---\nx: a\nx: b\n---\n", "given again"),
        ("---\nx: [a\n---\n", "not valid YAML"),
        ("---\n<<<<<<< HEAD\ny: a\n---\n", "not `name: value`"),
        ("---\n{x: a, y: b}\n---\n", "cannot be changed"),
        ("---\nx: &x a\ny: *x\n---\n", "cannot be changed"),
    ],
)
def test_refuses_rather_than_damage(text, cause):
    with pytest.raises(Refusal, match=cause):
        set_field(text, "x", "new")


@pytest.mark.parametrize(
    ("field", "items"),
    [("x: 04", ["04"]), ("x: a, b", ["a", "b"]), ("x: ~", []), ("x:\n - a: b", ["a: b"]), ("", [])],
)
def test_get_list(field, items):
    assert get_list(file(field), "x") == items


def test_compose():
    fields = {
        "id": "07",
        "none": None,
        "empty": [],
        "scope": ["src/**", "*.py"],
        "n": 0,
        "p": {"on": [{"a": 1.5}]},
    }
    assert compose(fields, "# T") == (
        '---\nid: "07"\nscope: [src/**, "*.py"]\nn: 0\np:\n  "on":\n    - a: 1.5\n---\n\n# T\n'
    )
    assert compose({"on": False, "time": "1:30"}, "") == '---\n"on": false\ntime: "1:30"\n---\n'
    assert compose({}, "# T\n") == "# T\n"
    assert compose({}, "---\na") == "---\n---\n\n---\na\n"


@pytest.mark.parametrize(
    "text",
    [
        *["010", "12", "0x1f", "0o7", "1e3", "1_000", "1:30", ".inf", "-1", "+1.5"],
        *["no", "On", "TRUE", "null", "~", "=", "<<"],
        *["2027-01-02", "2027-01-02T10:00:00Z", "2027-1-2 10:00:00"],
        *["*.py", "**/*.{ts,tsx}", "!x", "a: b", "a #b"],
    ],
)
def test_a_new_file_quotes_what_another_reader_would_not_take_for_text(text):
    fields = {"one": text, "list": [text], "mapping": {text: text}}
    composed = compose(fields, "Prose.")
    source = composed.split("---\n")[1]
    assert source.startswith(f'one: "{text}"\n')
    assert yaml.safe_load(source) == fields
    assert YAML(typ="safe", pure=True).load(source) == fields
    read_back = frontmatter.read(composed)
    assert {name: field.node.plain() for name, field in read_back.items()} == fields


@pytest.mark.parametrize("text", ["src/**", "2027-01-02-outage", "v1.2", "not now", "é"])
def test_a_new_file_leaves_other_text_bare(text):
    assert compose({"x": text}, "") == f"---\nx: {text}\n---\n"


def test_a_new_file_spells_out_a_nested_null():
    assert compose({"x": {"a": None}}, "") == "---\nx:\n  a: null\n---\n"


PIECES = [*"ab07 \t\n\r:#-,[]{}'\"\\*&!|>?~é😀\x1b\x85\u2028\ufeff", "---", "null", ": ", " #"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
values = (
    texts
    | st.lists(texts, min_size=1, max_size=3)
    | st.dictionaries(texts, texts, min_size=1, max_size=2)
)
FIELDS = [
    "a: b",
    "globs: *.ts",
    "# c",
    "",
    "l:\n  - a # c\n  - b",
    "f: [a, 'b']",
    "t: |\n  é\n",
    "m:\n  k: v",
    "e:",
]
blocks = st.lists(st.sampled_from(FIELDS), min_size=1, max_size=5, unique=True).map(
    lambda fields: "---\n" + "\n".join(fields) + "\n---\n"
)
files = st.builds(
    lambda mark, block, prose, newline: mark + (block + "# T\n" + prose).replace("\n", newline),
    st.sampled_from(["", "\ufeff"]),
    st.just("") | blocks,
    texts,
    st.sampled_from(["\n", "\r\n"]),
)


@quick
@given(files, values)
def test_adding_then_removing_gives_back_every_byte(text, value):
    added = set_field(text, "new", value)
    assert frontmatter.read(added)["new"].node.plain() == value
    assert set_field(added, "new", value) == added
    assert set_field(added, "new", None) == text


@quick
@given(files, st.sampled_from("alftme"), values)
def test_any_value_replaces_any_other(text, name, value):
    edited = set_field(text, name, value)
    written = frontmatter.read(edited)[name].node.plain()
    assert value in (written, [written])
    assert set_field(edited, name, None) == set_field(text, name, None)


@quick
@given(st.lists(texts, max_size=4), st.none() | values)
def test_editing_nonsense_keeps_the_prose_or_refuses(pieces, value):
    text = "---\nx: " + "\n".join(pieces) + "\n---\nProse.\n"
    try:
        edited = set_field(text, "x", value)
    except Refusal:
        return
    assert frontmatter.body(edited) == frontmatter.body(text)


@quick
@given(values)
def test_composed_text_reads_back_in_any_yaml_reader(value):
    text = compose({"x": value}, "Prose.")
    assert yaml.load(text[4 : text.rindex("---")], yaml.BaseLoader) == {"x": value}
