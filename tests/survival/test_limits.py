"""Hostile and oversized input, under a cap on memory and time."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.formats.markdown.editing import set_field
from akinator.formats.scope import globs
from akinator.model.errors import Refusal
from akinator.sources import documents
from tests.ledgers import ids, line, rule
from tests.survival.harness import posix_only, size

pytestmark = pytest.mark.survival
MEMORY, SECONDS = 512 * 2**20, 10
BOMB = "a0: &a0 [x, x]\n" + "\n".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]" for n in range(40)
)
PAST_A_LIMIT = {
    "frontmatter": "notes: " + "x" * 66_000,
    "aliases": f"{BOMB}\nscope: *a40",
    "nesting": "scope: " + "[" * 30_000 + "]" * 30_000,
    "braces": "scope: " + "{a,b}" * 60,
    "nested-braces": "scope: x" + "{a," * 5000 + "b" + "}" * 5000,
}


def capped(repo, *words):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    result = repo.spawn(*words, "--json", preexec_fn=cap)
    assert result.code in (0, 1), result
    assert "Traceback" not in result.err, result.err
    return json.loads(result.out)


@posix_only
def test_input_past_each_limit_is_reported_and_hides_nothing_else(repo):
    for name, fields in PAST_A_LIMIT.items():
        rule(repo, name, fields)
    os.truncate(rule(repo, "huge"), 4 * MEMORY)
    rule(repo, "01-good")
    repo.write(
        "log/long.jsonl", line("o-1", detail="x" * 70_000) + "[" * 60_000 + "\n" + line("o-2")
    )
    blamed = {row["file"] for row in capped(repo, "check") if row["severity"] == "error"}
    assert blamed == {"log/long.jsonl", *(f"rules/{name}.md" for name in (*PAST_A_LIMIT, "huge"))}
    assert ids(repo.json("rule", "list")) == ["rule/01"]
    assert ids(repo.json("log")) == ["o-2"]


@posix_only
def test_a_log_line_larger_than_memory_is_reported(repo):
    os.truncate(repo.write("log/huge.jsonl", line("o-1")), size(1, 2) * MEMORY)
    assert [(row["code"], row["line"]) for row in capped(repo, "check")] == [("too-large", 2)]


@posix_only
def test_a_file_larger_than_memory_is_reported_and_the_rest_is_searched(repo):
    rule(repo, "01-calls", "scope: 'src/**'\nforbid:\n  - text: unsafe_call")
    repo.write("src/small.py", "unsafe_call()\n")
    for name in ("huge.py", "binary.dat"):
        os.truncate(repo.write(f"src/{name}", "x"), 2 * MEMORY)
    found = [(row["code"], row["file"]) for row in capped(repo, "check")]
    assert found == [("violation", "rules/01-calls.md"), ("unsearched-file", "src/huge.py")]


def test_a_hook_event_past_the_limit_is_not_parsed(repo, monkeypatch):
    monkeypatch.setattr("akinator.model.limits.HOOK_EVENT_BYTES", 10)
    result = repo.run("hook", stdin='{"prompt": "a long one"}')
    assert (result.code, result.out) == (0, "")
    assert "over the limit" in result.err


@posix_only
def test_pathological_globs_are_matched_and_compared_in_time(repo):
    for number, glob in enumerate(["*a" * 30 + "b", "**/a/" * 30 + "b", "*a?" * 20 + "c"]):
        rule(repo, f"{number}-always", f"scope: '{glob}'")
        rule(repo, f"{number + 5}-never", f"scope: '{glob}x'", "Never take the row lock.")
    assert capped(repo, "rule", "list", "--for", "a" * 200, "a/" * 100 + "a") == []
    for conflict in capped(repo, "conflicts"):
        governing = ids(repo.json("rule", "list", "--for", conflict["example_path"]))
        assert set(conflict["rules"]) <= set(governing)


PIECES = st.sampled_from(
    [
        *(
            "---\n",
            "\n",
            "\r\n",
            "\ufeff",
            " ",
            "\t",
            "- ",
            "# ",
            "## Mandatory rules\n",
            "## Status\n",
            "```\n",
        ),
        *(
            "scope: ",
            "caused: ",
            "globs: ",
            "status: ",
            "<!-- akinator:fields\n",
            "-->",
            "Superseded by ",
            "Never x",
        ),
        *"[]{}*&!|>'\",:\\/é7",
    ]
)


@settings(max_examples=size(150, 20_000))
@given(st.lists(PIECES, max_size=40).map("".join), st.booleans())
def test_no_file_crashes_a_parser_and_no_edit_touches_prose(text, at_end):
    prose = "\nThe last  words. \n"
    for kind in ("ledger", "adr", "cursor", "agents", "failure", "knowledge"):
        documents.parse(kind, "a/07-b.md", (text + prose).encode())
    try:
        edited = set_field(text + prose, "introduced_by", "failure/x", at_end=at_end)
        assert set_field(edited, "introduced_by", None, at_end=at_end).endswith(prose)
        globs.matches(globs.read_scope(text), "a/b")
    except Refusal:
        pass
