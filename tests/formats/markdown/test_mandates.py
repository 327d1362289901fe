import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.sources.documents import parse


def rule(text, kind="ledger"):
    return parse(kind, "rules/01-a.md", text.encode())[0]


def mandates(text, kind="ledger"):
    return [(mandate.text, mandate.line, mandate.heading) for mandate in rule(text, kind).mandates]


def test_stated_mandates_are_whole_items():
    text = """---
id: 1
---
# Tïtle

Always ignore this.

## MANDATORY RULES

1. Every write **takes** the
   `row  lock`. It is
   [released](x.md) last.
2. A backfill must never:
   - lock each row

```
- Use this
```
## Notes
- Never this.
"""
    assert mandates(text) == [
        ("Every write takes the `row  lock`. It is released last.", 10, "MANDATORY RULES"),
        ("A backfill must never:", 13, "MANDATORY RULES"),
        ("lock each row", 14, "A backfill must never:"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Use tabs.",
        "Every handler must be idempotent.",
        "When a lock is held, release it first.",
        "Indentation: use two spaces",
        "No secrets in images",
        "Carefully review migrations, e.g. Alembic ones.",
        "Direct writes are not allowed.",
        "Max line length: 100",
        "Keep __init__.py empty, and List<T> sorted",
        "Lint src/*.py and lib/*.js",
        "Ignore **/*.ts and **/*.js",
    ],
)
def test_directives(text):
    assert mandates(f"## Misc\n- {text}") == [(text, 2, "Misc")]


@pytest.mark.parametrize(
    "text",
    [
        "You are an expert in Python.",
        "Test files are in `tests/`.",
        "The flag is `never`.",
        "Should we use tabs?",
        "- [Use tabs](#use-tabs)",
        "```\nUse tabs.\n```",
        "<!-- Use tabs. -->",
        "~~Use tabs.~~",
        "## Stack\n- React with Vite",
        "## References\n- Read the guide.",
    ],
)
def test_not_directives(text):
    assert mandates(text) == []


def test_sentences_get_their_own_lines():
    text = (
        "This service holds the quota of each tenant, in one table. Never write to\n"
        "Postgres without the lock. Prefer batches.\n\nUse tabs\nAvoid globals\n"
    )
    assert [found[:2] for found in mandates(text)] == [
        ("Never write to Postgres without the lock.", 1),
        ("Prefer batches.", 2),
        ("Use tabs", 4),
        ("Avoid globals", 5),
    ]


@pytest.mark.parametrize(
    ("above", "heading"),
    [
        ("## Do NOT", "Do NOT"),
        ("## Style\n**Avoid**", "Avoid"),
        ("## Style\nSome prose. Never:", "Never:"),
        ("## Don't\n### Types", "Don't: Types"),
        ("<rules>\n## Naming", "Naming"),
    ],
)
def test_terse_items_carry_what_stands_above_them(above, heading):
    assert mandates(f"{above}\n- `any` types")[-1][::2] == ("`any` types", heading)


def test_a_lead_in_ends_with_its_list():
    text = (
        "## Misc\nNever:\n- Use any\n\nAlways:\n- Use types\n\n"
        "Use tabs.\n\n- Avoid:\n  - eval\n- Use exec"
    )
    assert [found[::2] for found in mandates(text)] == [
        ("Use any", "Never:"),
        ("Use types", "Always:"),
        ("Use tabs.", "Misc"),
        ("eval", "Avoid:"),
        ("Use exec", "Misc"),
    ]


def test_a_title_is_the_mandate_of_a_rule_that_has_no_other():
    assert mandates("# Rule 1 - Never use floats") == [("Never use floats", 1, "")]


def test_only_the_decision_of_an_adr_binds():
    text = (
        "## Context\nWe must choose.\n## Decision\nIt was hard. We will use RDS.\n"
        "### Consequences\nWe will pay."
    )
    assert mandates(text, "adr") == [("We will use RDS.", 4, "Decision")]
    assert (
        mandates('## Decision Outcome\nChosen option: "A", because\n\n* it is fast', "adr")[0][1]
        == 2
    )


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("- Mechanism: `tests/a.py::test_b[x]` - scans `src/c.py`", ["tests/a.py::test_b[x]"]),
        (
            "- Mechanism: `scripts/a.py check --base b/c.py` and `lint.sh`",
            ["scripts/a.py", "lint.sh"],
        ),
        ("Enforced by `python -m pytest tests/a.py`. See also `docs/b.md`.", ["tests/a.py"]),
        ("- Test: tests/a.py, ./ci/run", ["tests/a.py", "ci/run"]),
        ("- Mechanism: the `hooks` check scans `.husky/a.sh`", []),
        ("- How it fails: names `src/a.py`", []),
        (
            "- `import/no-cycle`, `ruff check src/`, `os.path`, `src/*.py`, https://example.com/a.py",
            [],
        ),
        ("```\n- Mechanism: `tests/a.py`\n```", []),
    ],
)
def test_mechanisms(text, targets):
    found = rule(f"`x/y.py`\n## Enforcement\n{text}").mechanisms
    assert [(mechanism.target, mechanism.line) for mechanism in found] == [
        (target, 3) for target in targets
    ]


PIECES = [
    *'\n\n\n\r \t*_`|:."é[]\\',
    *(
        "\n- ",
        "\n  - ",
        "\n    - A",
        "\n1. ",
        "\n> ",
        "\n# ",
        "\n---\n",
        "```",
        "~~",
        "<a>",
        "![a](b)",
        "// ",
        "&nbsp;",
    ),
    *(
        "Use tabs",
        "must be",
        "Never:",
        "\n## Mandatory rules\n",
        "\n## Status\n",
        "\n## Decision\n",
        "\n## Enforcement\n",
    ),
    *(
        "Superseded by ",
        "4",
        "status: ",
        "scope: ",
        "order: ",
        "anchors: ",
        "\n|a|\n|-|\n",
        "{",
        "}",
        "<br>",
    ),
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["ledger", "cursor", "agents", "adr", "failure", "knowledge"]),
    st.sampled_from(["", "---\n"]),
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
)
def test_any_text_is_read_with_lines_inside_the_file(kind, opening, text):
    document, findings = parse(kind, "a/b.md", (opening + text).encode())
    found = getattr(document, "mandates", ())
    assert all(
        1 <= part.line <= max(1, len((opening + text).splitlines())) for part in [*found, *findings]
    )
    assert all(mandate.text and "\n" not in mandate.text for mandate in found)
