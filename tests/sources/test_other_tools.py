"""Commands that change another tool's file leave it right for that tool."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.formats.markdown.editing import get_list, set_field
from tests.ledgers import errors, failure, ids, rule, statuses

NYGARD = (
    "# 1. Use RDS\n\nDate: 2017-07-04\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will use RDS.\n"
)
MADR_2 = (
    "# Use RDS\n\n* Status: accepted\n\n"
    "## Decision Outcome\n\nChosen option: RDS, because it is run for us."
)
ADR = "docs/adr/0001-use-rds.md"


@pytest.fixture
def repo(repo):
    repo.write("akinator.toml", 'adrs = ["docs/adr"]\n')
    failure(repo, "outage")
    return repo


@pytest.mark.parametrize("file", [ADR, "AGENTS.md", ".github/copilot-instructions.md"])
@pytest.mark.parametrize(
    "text", [NYGARD, MADR_2, "\ufeff" + NYGARD.replace("\n", "\r\n"), NYGARD + "\n```\nopen\n"]
)
def test_a_file_without_frontmatter_gains_a_comment_at_its_end(repo, file, text):
    repo.write(file, text.encode())
    before = repo.json("rule", "list")
    repo.ok("caused", file, "outage")
    comment = "\n\n<!-- akinator:fields\ncaused: [failure/outage]\n-->".replace(
        "\n", "\r\n" if "\r" in text else "\n"
    )
    assert repo.read(file).rstrip() == text.rstrip() + comment
    assert ids(repo.json("evolve")) == [f"rule/{file}"]
    assert repo.json("rule", "list") == before
    repo.ok("caused", file, "outage", "--undo")
    assert repo.read(file) == text


def test_every_command_shares_the_comment(repo, snapshot):
    repo.write(ADR, NYGARD)
    new = repo.write("docs/adr/0002-use-aurora.md", NYGARD.replace("Accepted", "Proposed"))
    repo.ok("rule", "set", "adr-1", "--scope", "db/**", "--from", "outage")
    assert ids(repo.json("rule", "list", "--for", "db/a.sql")) == [f"rule/{ADR}"]
    assert repo.json("rule", "list", "--for", "web/a.ts") == []
    repo.ok("supersede", "adr-1", "--by", "adr-2")
    assert list(statuses(repo).values()) == ["superseded", "active"]
    assert "prose" in repo.run("rule", "retire", "adr-2", "--why", "Gone").err
    assert list(statuses(repo).values()) == ["superseded", "deprecated"]
    assert repo.read(ADR) + new.read_text() == snapshot
    assert errors(repo) == []


def test_the_comment_still_counts_when_prose_or_frontmatter_is_added_later(repo):
    repo.write(ADR, NYGARD)
    repo.ok("caused", ADR, "outage")
    repo.write(ADR, f"---\ndate: 2027\n---\n{repo.read(ADR)}\nA note.\n")
    assert len(repo.json("evolve")) == 1
    repo.ok("caused", ADR, "outage", "--undo")
    assert repo.read(ADR) == f"---\ndate: 2027\n---\n{NYGARD}\nA note.\n"


@pytest.mark.parametrize("example", ["```\n{}\n```\n", "````md\n```\n{}\n```\n````\n"])
def test_a_comment_in_a_code_block_is_only_an_example(repo, example):
    comment = "<!-- akinator:fields\nstatus: retired\n-->"
    repo.write(ADR, f"{NYGARD}\n{example.format(comment)}")
    assert statuses(repo) == {f"rule/{ADR}": "active"}


def test_a_fault_in_the_comment_is_reported_at_its_line(repo):
    repo.write(ADR, f"{NYGARD}\n<!-- akinator:fields\ncaused: [outage\n-->\n")
    assert f"{ADR}:14" in repo.refused("caused", ADR, "outage")
    assert {finding["line"] for finding in repo.json("check")} == {14}


def test_a_value_cannot_close_the_comment(repo):
    repo.write(ADR, NYGARD)
    assert "comment" in repo.refused("rule", "set", ADR, "--scope", "a-->b/**")


def test_an_adr_with_frontmatter_keeps_its_fields_there(repo):
    repo.write(ADR, "---\nstatus: accepted\nscope: org\n---\n# Use RDS\n")
    repo.ok("caused", ADR, "outage")
    assert (
        repo.read(ADR)
        == "---\nstatus: accepted\nscope: org\ncaused: [failure/outage]\n---\n# Use RDS\n"
    )
    assert repo.json("rule", "list")[0]["scope"] == []
    assert "other than globs" in repo.refused("rule", "set", ADR, "--scope", "db/**")


def test_a_lone_folder_is_an_adrs_scope_too(repo):
    repo.write(ADR, f"---\nscope: src/**\n---\n{NYGARD}")
    repo.ok("rule", "set", ADR, "--scope", "db")
    assert repo.json("rule", "list")[0]["scope"] == ["db"]


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(["a", "# T", "\n", "\r\n", "\r", "```", "<!--", "-->", " ", "---x"])
    ).map("".join)
)
def test_adding_then_removing_a_field_gives_back_every_byte(text):
    noted = set_field(text, "caused", ["x"], at_end=True)
    assert get_list(noted, "caused") == ["x"]
    assert set_field(noted, "caused", None, at_end=True) == text


@pytest.mark.parametrize(
    "fields",
    ["globs: *.json\nalwaysApply: false", "globs:\nalwaysApply: true", "description: Types", ""],
)
def test_cursor_gets_bare_globs_and_a_bare_false(repo, fields):
    file = repo.write(
        ".cursor/rules/a.mdc", f"---\n{fields}\n---\nUse tabs.\n" if fields else "Use tabs.\n"
    )
    repo.ok("rule", "set", ".cursor/rules/a.mdc", "--scope", "**/*.{ts,tsx}", "docs/**")
    repo.ok("caused", ".cursor/rules/a.mdc", "outage")
    lines = file.read_text().splitlines()
    assert {
        "globs: **/*.ts,**/*.tsx,docs/**",
        "alwaysApply: false",
        "caused: [failure/outage]",
    } <= set(lines)
    assert lines[-2:] == ["---", "Use tabs."]


@pytest.mark.parametrize(
    ("file", "field", "value"),
    [
        (".claude/rules/a.md", "paths", ["**/*.{ts,tsx}", "docs/**"]),
        (".github/instructions/a.instructions.md", "applyTo", "**/*.ts,**/*.tsx,docs/**"),
    ],
)
def test_claude_and_copilot_get_valid_yaml_in_their_own_field(repo, file, field, value):
    repo.write(file, f"---\n{field}: 'src/**'\n---\nUse tabs.\n")
    rule(repo, "01-new")
    repo.ok("rule", "set", file, "--scope", "**/*.{ts,tsx}", "docs/**")
    assert "knows nothing of this" in repo.run("supersede", file, "--by", "01").err
    assert yaml.safe_load(repo.read(file).split("---")[1]) == {
        field: value,
        "superseded_by": "rule/01",
    }


def test_a_guides_scope_is_its_folder(repo):
    repo.write("web/AGENTS.md", "Use tabs.\n")
    assert "folder that holds it" in repo.refused(
        "rule", "set", "web/AGENTS.md", "--scope", "src/**"
    )


# The forms that files take in public collections, valid YAML or not.
UNTIDY_FILES = {
    "docs/adr/0001-nygard.md": NYGARD,
    "docs/adr/0002-madr-2.md": MADR_2,
    "docs/adr/0003-madr-4.md": "---\nparent: Decisions\nnav_order: 3\n---\n# Use RDS\n",
    "docs/adr/0004-on-hold.md": "---\n# Optional.\nstatus: on hold\n---\n\n# Use RDS",
    ".cursor/rules/bare.mdc": "---\ndescription: Go: the rules\nglobs: **/*.go\n---\nUse gofmt.",
    ".cursor/rules/list.mdc": '---\nglobs: ["*.{c,h}", "lib/**"]\nalwaysApply: false\n---\nLint.\n',
    ".cursor/rules/empty.mdc": "---\ndescription: \nglobs: \nalwaysApply: true\n---\n# Go\n",
    ".github/instructions/a.instructions.md": "---\r\napplyTo: '**.py, **.pyi'\r\n---\r\n# Py\r\n",
    ".github/instructions/b.instructions.md": "---\ndescription: >\n  One\n  two\n---\n\n# B\n",
}


def test_untidy_files_keep_their_first_line_and_get_their_bytes_back(repo):
    for name, text in UNTIDY_FILES.items():
        repo.write(name, text.encode())
    rows = repo.json("rule", "list", "--all")
    files = repo.files()
    assert sorted(row["status"] for row in rows) == ["active"] * 8 + ["proposed"]
    for row in rows:
        repo.ok("caused", row["id"], "outage")
    assert repo.json("rule", "list", "--all") == rows != []
    assert all(
        path.read_bytes().split(b"\n")[0] == content.split(b"\n")[0]
        for path, content in files.items()
    )
    for row in rows:
        repo.ok("caused", row["id"], "outage", "--undo")
    assert repo.files() == files


def test_a_nested_rule_is_rescoped_within_its_own_folder(repo):
    file = "web/.claude/rules/api.md"
    repo.write(file, "Never block.\n")
    assert "api/** is outside" in repo.refused("rule", "set", file, "--scope", "api/**")
    repo.ok("rule", "set", file, "--scope", "web/api/**")
    assert "web/" not in repo.read(file)
    assert [row["scope"] for row in repo.json("rule", "list")] == [["web/api/**"]]


def test_cursorrules_cannot_be_given_a_scope(repo):
    repo.write(".cursorrules", "Never block.\n")
    assert "everywhere" in repo.refused("rule", "set", ".cursorrules", "--scope", "src/**")


def test_cursorrules_gains_no_frontmatter(repo):
    prose = "Never use tabs.\n"
    repo.write(".cursorrules", prose)
    failure = repo.ok("failure", "add", "Make broke", "--symptom", "Missing separator")
    repo.ok("caused", ".cursorrules", failure)
    assert repo.read(".cursorrules").startswith(prose)
    assert repo.json("evolve", ".cursorrules")["caused"] == [failure]
    repo.ok("caused", ".cursorrules", failure, "--undo")
    assert repo.read(".cursorrules") == prose
