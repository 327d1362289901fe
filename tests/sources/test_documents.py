import pytest

from akinator.formats.markdown import marks
from akinator.formats.markdown.escaping import inert
from akinator.formats.order import read_order
from akinator.model.documents import Link, Order
from akinator.model.errors import Refusal
from akinator.sources.documents import decode, parse
from tests.sources.reading import clean, read


@pytest.mark.parametrize(
    ("name", "fields", "expected"),
    [
        ("07-x", "", "rule/07"),
        ("07-x", "id: 010", "rule/010"),
        ("2024-01-05-x", "", "rule/2024-01-05-x"),
        ("2fa", "", "rule/2fa"),
    ],
)
def test_rule_ids(name, fields, expected):
    assert clean(fields, file=f"rules/{name}.md").id == expected


@pytest.mark.parametrize(
    ("fields", "body", "title"),
    [
        ("title: Bug: x", "# H", "Bug: x"),
        ("description: D", "# Rule 11 - `H`", "`H`"),
        ("", "# ADR-4: H", "H"),
        ("", "#\xa0H", "H"),
        ("", "# 12-factor apps", "12-factor apps"),
        ("description: D", "## H", "D"),
        ("", "```\n# H\n```", "07-x"),
    ],
)
def test_titles(fields, body, title):
    assert clean(fields, body).title == title


def test_links_are_qualified_and_carry_their_lines():
    rule = clean("supersedes:\n  - 010\n  - rule/04\nsuperseded_by: null\ncaused: x, failure/y")
    assert rule.links == (
        Link("supersedes", "rule/010", 3),
        Link("supersedes", "rule/04", 4),
        Link("caused", "failure/x", 6),
        Link("caused", "failure/y", 6),
    )


@pytest.mark.parametrize(
    ("typed", "scope"),
    [
        ("**/*.{ts,tsx},docs/**", ("**/*.{ts,tsx}", "docs/**")),
        ("{src,lib}", ("{src,lib}",)),
        ("\xa0[a, b]", ("a", "b")),
        ("[src/*.{a,b}, ./c]", ("src/*.{a,b}", "c")),
        ('"a/**", "b/**"', ("a/**", "b/**")),
        ("src\\quota\\**", ("src/quota/**",)),
    ],
)
def test_scopes(typed, scope):
    assert clean(f"scope: {typed}").scope == scope


@pytest.mark.parametrize(
    ("fields", "status", "finding"),
    [
        ("Status: ACCEPTED", "active", None),
        ("status: shadow\nplaybook: {n: 010}", "shadow", None),
        ("status: shadow", "shadow", ("unknown-status", 2)),
        ("status: [draft]", "invalid", ("bad-field", 2)),
        ("status: draft\nstatus: active", "invalid", ("malformed-frontmatter", 2)),
        ("scope: [src/**", "invalid", ("malformed-frontmatter", 2)),
        ('scope: "src/**', "invalid", ("malformed-frontmatter", 2)),
        ("id: 1\nscope src/**", "invalid", ("malformed-frontmatter", 3)),
        ("title: T\n  status: draft", "invalid", ("malformed-frontmatter", 2)),
        ("scope: {only: src}", "invalid", ("bad-scope", 2)),
        ("scope: ../x", "invalid", ("bad-scope", 2)),
        ("scope: !src", "invalid", ("bad-scope", 2)),
        ("a: " + "[" * 99, "invalid", ("too-large", 2)),
        ("paths: src/**", "active", ("bad-scope", 2)),
        ("caused: [x", "active", ("malformed-frontmatter", 2)),
        ("caused: {x: y}", "active", ("bad-field", 2)),
        ("order: soon", "active", ("bad-field", 2)),
    ],
)
def test_a_rule_that_cannot_be_read_binds_no_one(fields, status, finding):
    rule, findings = read(fields)
    assert (rule.status, findings) == (status, [finding] if finding else [])


@pytest.mark.parametrize(
    ("raw", "code"),
    [
        (b"\n\xe9", "not-utf8"),
        ("# T".encode("utf-16-le"), "not-utf8"),
        (b"x" * (2**21 + 1), "too-large"),
    ],
    ids=["latin-1", "utf-16", "large"],
)
def test_files_that_give_no_record(raw, code):
    document, [finding] = parse("ledger", "rules/a.md", raw)
    assert (document, finding.code) == (None, code)


def test_decode_keeps_every_byte_or_refuses():
    assert decode(b"\xef\xbb\xbfa\r\n").encode() == b"\xef\xbb\xbfa\r\n"
    with pytest.raises(Refusal, match="UTF-8"):
        decode(b"\xff")


@pytest.mark.parametrize("kind", ["ledger", "cursor", "adr", "failure", "knowledge"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_saved_elsewhere_reads_alike(kind, newline):
    text = "---\nscope: a\ncaused:\n - x\n---\n# T\n\nUse\nit.\n\n## Symptom\na\nb\n"
    assert parse(kind, "a.md", ("\ufeff" + text.replace("\n", newline).rstrip()).encode()) == parse(
        kind, "a.md", text.encode()
    )


def test_the_digest_follows_the_words_of_the_mandates():
    digest = clean(body="Use one lock.").digest
    assert clean("status: draft", "It is slow.\n\nUse *one*\nlock.").digest == digest
    assert clean(body="Use two locks.").digest != digest
    assert clean(body="It is slow.").digest != clean(body="It is fast.").digest


def test_playbook_claims_and_order():
    rule = clean(
        "playbook: {n: 010}\nclaims: [a b, {max: 1}]\n"
        'order: [a after b, {item: c, before: [d, "e*"]}]'
    )
    assert rule.playbook == {"n": "010"}
    assert rule.claims == ({"text": "a b"}, {"max": "1"})
    assert rule.order == (Order("b", "a"), Order("c", "d"), Order("c", "e*"))
    with pytest.raises(Refusal, match="not an order"):
        read_order("a after b before c")


@pytest.mark.parametrize(
    ("kind", "file", "fields", "scope", "on_request"),
    [
        ("claude", ".claude/rules/a.md", 'paths:\n  - "*.md"', ("**/*.md",), False),
        ("claude", ".claude/rules/a.md", "id: 3", (), False),
        (
            "cursor",
            ".cursor/rules/a.mdc",
            "globs: **/*.ts, a/**\nalwaysApply: false",
            ("**/*.ts", "a/**"),
            False,
        ),
        ("cursor", ".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: True", (), False),
        ("cursor", ".cursor/rules/a.mdc", "description: A: b\nmore of it\nglobs:", (), True),
        ("cursor", "web/.cursor/rules/a.mdc", "globs: *.ts,web/a", ("web/*.ts", "web/a"), False),
        (
            "copilot",
            ".github/instructions/a.instructions.md",
            'applyTo: "**.py,b/c"',
            ("**/*.py", "b/c"),
            False,
        ),
        ("copilot", ".github/instructions/a.instructions.md", "", (), True),
        ("agents", ".github/copilot-instructions.md", "", (), False),
        ("agents", "AGENTS.md", "", (), False),
        ("agents", ".claude/CLAUDE.md", "", (), False),
        ("agents", "app/[id]/AGENTS.md", "", ("app/[[]id]/**",), False),
    ],
)
def test_each_tool_has_its_own_scope(kind, file, fields, scope, on_request):
    rule = clean(fields, kind=kind, file=file)
    assert (rule.id, rule.source, rule.scope, rule.on_request) == (
        f"rule/{file}",
        kind,
        scope,
        on_request,
    )


def test_a_negated_glob_of_another_tool_is_set_aside():
    rule, findings = read("globs: src/**,!src/old/**", kind="cursor")
    assert (rule.status, rule.scope, findings) == ("active", ("src/**",), [("bad-scope", 2)])


def test_exported_text_is_not_read_back():
    block = f"{marks.BLOCK_BEGIN}\n- Use tabs.\n{marks.BLOCK_END}\n"
    assert clean("globs: *", f"{marks.GENERATED} -->\nUse tabs.", kind="cursor") is None
    assert clean(body=block, kind="agents") is None
    assert [
        (mandate.text, mandate.line)
        for mandate in clean(body=block + "Use git.", kind="agents").mandates
    ] == [("Use git.", 4)]
    assert read(body=f"\n{marks.BLOCK_BEGIN}\nUse tabs.", kind="agents") == (
        None,
        [("unclosed-block", 2)],
    )


def test_failure():
    body = "# It broke\n## Symptom\na\n## Trigger\nb\n## Cause\nc\n## FIX\nd"
    failure = clean(
        "problem: p-1\noccurrences:\n - 2026-01-01: twice", body, "failure", "failures/f.md"
    )
    assert (failure.id, failure.title, failure.refs("problem")) == (
        "failure/f",
        "It broke",
        ["p-1"],
    )
    assert (failure.symptom, failure.trigger, failure.cause, failure.fix) == ("a", "b", "c", "d")
    assert failure.occurrences == ("2026-01-01: twice",)
    assert failure.fingerprint == clean(body="# It broke", kind="failure").fingerprint != ""
    assert clean("fingerprint: 007", kind="failure").fingerprint == "007"


def test_knowledge():
    fields = (
        "id: k-1\nkind: Ban\nevidence: [p-1]\nenv: {py: 3.10}\n"
        "anchors: [a.py]\nexpires: 5 March 2027"
    )
    lesson = clean(
        fields, "# Title\n\nMatch *.py and\n*.js\n\nMore.\n## How\n\n    run\n", "knowledge"
    )
    assert (lesson.id, lesson.kind, lesson.status) == ("k-1", "ban", "candidate")
    assert (lesson.statement, lesson.how, lesson.refs("evidence")) == (
        "Match *.py and *.js",
        "    run",
        ["p-1"],
    )
    assert (lesson.env, lesson.anchors, lesson.expires) == (
        {"py": "3.10"},
        {"a.py": ""},
        "2027-03-05T00:00:00.000Z",
    )
    assert clean("anchors: {a.py: 00123456}", kind="knowledge").anchors == {"a.py": "00123456"}


@pytest.mark.parametrize(
    "statement", ["# not a title", "- a", "<script>a", "[a]: b", "```sh", "---", "<!-- a -->"]
)
def test_any_statement_reads_back(statement):
    assert (
        clean("id: k-1", f"{inert(statement)}\n\n## How\n\nx", "knowledge").statement == statement
    )


@pytest.mark.parametrize(
    ("field", "body", "status", "code"),
    [
        ("expires: 01/02/2027", "S", "invalid", "bad-date"),
        ("created: 01/02/2027", "S", "accepted", "bad-date"),
        ("env: linux", "S", "invalid", "bad-field"),
        ("kind: hunch", "S", "accepted", "unknown-kind"),
        ("id: k-1", "## How\nx", "invalid", "no-statement"),
    ],
)
def test_faulty_knowledge(field, body, status, code):
    lesson, [(found, _)] = read(f"status: Accepted\n{field}", body, "knowledge")
    assert (lesson.status, found) == (status, code)


def test_a_divider_is_no_title():
    assert clean("description: Locks", "# ---\n\nNever wait.\n").title == "Locks"
