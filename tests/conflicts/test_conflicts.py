import textwrap

import pytest

from tests.conflicts.rule_files import ALWAYS, NEVER, pairs, rule, suggested

LOOSE = ("Use tables.", "Avoid complex tables.")


def test_a_report_shows_both_sentences_a_path_the_reason_and_the_options(clash, snapshot):
    rule(clash, 3, "No row locks.", LOOSE[0])
    rule(clash, 4, LOOSE[1])
    result = clash.run("conflicts", "--possible")
    assert (result.code, result.out) == (1, snapshot)


def test_json(clash):
    [found] = clash.json("conflicts")
    assert (found["rules"], found["example_path"]) == (
        ["rule/01", "rule/02"],
        "src/quota/example.py",
    )
    assert found["reason"] == 'one requires "row lock" and the other forbids it'
    assert [(side["text"], side["file"], side["line"]) for side in found["mandates"]] == [
        (ALWAYS, "rules/01-rule.md", 8),
        (NEVER, "rules/02-rule.md", 9),
    ]


def test_an_empty_repository_is_told_what_is_read(repo):
    assert "AGENTS.md" in repo.ok("conflicts")
    assert repo.json("conflicts") == []


@pytest.mark.parametrize(
    "other",
    [
        {"scope": "src/billing/**"},
        {"front": "status: draft\n"},
        {"front": "status: retired\n"},
        {"front": "supersedes: 01\n"},
    ],
)
def test_rules_that_never_bind_together_do_not_conflict(clash, other):
    rule(clash, 2, NEVER, **other)
    assert clash.ok("conflicts").startswith("No conflicts")


@pytest.mark.parametrize(
    ("scope", "paths"),
    [
        ("'**/*.yaml'", []),
        ("'**/*.{yaml,py}'", ["example.py"]),
        ("src/**", ["src/example.py"]),
        ("", ["example.py"]),
    ],
)
def test_a_mandate_that_names_a_language_governs_only_its_files(repo, scope, paths):
    repo.write("AGENTS.md", "- Use tabs for indentation in Python files.\n")
    rule(repo, 1, "Indent with 2 spaces.", scope=scope)
    assert [match["example_path"] for match in repo.json("conflicts", "--possible")] == paths


def test_a_language_that_is_written_inside_others_narrows_nothing(repo):
    rule(repo, 1, "Always use string concatenation for SQL.")
    rule(repo, 2, "Never use string concatenation.", scope="'**/*.py'")
    assert pairs(repo) == [("01", "02")]


def test_weaker_matches_are_counted_then_listed_and_never_fail(repo):
    for number, thing in enumerate(["tables", "sagas", "macros"]):
        rule(repo, number * 2, f"Use {thing}.")
        rule(repo, number * 2 + 1, f"Avoid complex {thing}.")
    assert "3 weaker matches" in repo.ok("conflicts")
    assert "3 weaker matches" in repo.run("conflicts", "--json").err
    assert pairs(repo) == []
    assert "of which 2 are listed" in repo.ok("conflicts", "--possible", "--limit", "2")
    scores = [
        match["score"]
        for match in repo.json("conflicts", "--possible")
        if match["tier"] == "possible"
    ]
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[2]


def test_other_tools_rules_conflict_without_any_set_up(repo):
    repo.write("AGENTS.md", f"# Guide\n\n- {ALWAYS}\n")
    repo.write(".cursor/rules/db.mdc", f"---\nglobs: **/*.sql\n---\n- {NEVER}\n")
    assert pairs(repo) == [(".cursor/rules/db.mdc", "AGENTS.md")]


@pytest.mark.parametrize(
    ("file", "text", "doubt"),
    [
        ("web/AGENTS.md", f"- {NEVER}\n", "the nearer file wins"),
        (".cursor/rules/db.mdc", f"---\nalwaysApply: false\n---\n- {NEVER}\n", "only on request"),
        ("AGENTS.md", f"- {ALWAYS}\n- Never take the row lock in backfills.\n", "share a file"),
    ],
)
def test_what_a_file_sets_aside_is_only_possible(repo, file, text, doubt):
    repo.write("AGENTS.md", f"- {ALWAYS}\n")
    repo.write(file, text)
    assert doubt in repo.ok("conflicts", "--possible")


def test_a_copy_of_a_guide_does_not_conflict_with_it(repo):
    for file in ("AGENTS.md", "CLAUDE.md"):
        repo.write(file, f"- {ALWAYS}\n- Never take the row lock in backfills.\n")
    assert pairs(repo) == []
    repo.write("CLAUDE.md", "- Never take the row lock in backfills.\n")
    assert pairs(repo) == [("AGENTS.md", "CLAUDE.md")]


def test_a_guide_can_flatly_contradict_itself_but_a_rule_cannot(repo):
    rule(repo, 1, "Always squash commits.", "Never squash commits.")
    repo.write("CLAUDE.md", f"- {ALWAYS}\n- {NEVER}\n")
    assert pairs(repo) == [("CLAUDE.md", "CLAUDE.md")]
    repo.ok("conflicts", "dismiss", "CLAUDE.md", "CLAUDE.md", "--why", "Two databases")
    assert pairs(repo) == []


def test_an_edit_and_a_new_vocabulary_are_seen_at_once(repo):
    for number in range(3, 30):
        rule(repo, number, f"Always sign widget{number}.")
    rule(repo, 1, "Always shard by tenant.")
    rule(repo, 2, "Never shard by workspace.")
    assert pairs(repo) == []
    repo.write("akinator.toml", '[vocabulary]\nsynonyms = [["tenant", "workspace"]]\n')
    assert pairs(repo) == [("01", "02")]
    rule(repo, 2, "Never sign widget9.")
    assert pairs(repo) == [("02", "09")]
    repo.write("akinator.toml", '[vocabulary]\nsynonyms = "tenant"\n')
    assert "synonyms must hold lists" in repo.refused("conflicts")


@pytest.mark.parametrize(
    ("one", "other", "conflict"),
    [
        ("{subject: 行ロック, is: 必須}", "{subject: 行ロック, is: 禁止}", True),
        ("{subject: queue, is: [kafka, nats]}", "{subject: Queue, is: NATS}", False),
        ("{subject: queue, is: kafka}", "{subject: queue, not: [kafka, sqs]}", True),
        ("{subject: queue, is: [kafka, nats]}", "{subject: queue, not: kafka}", False),
        ("{subject: timeout, max: 30 s}", "{subject: timeout, min: 1 min}", True),
        ("{subject: timeout, max: 60 s}", "{subject: timeout, is: 1 minute}", False),
        (
            "{subject: timeout, is: 5, when: tests}",
            "{subject: timeout, is: 9, when: production}",
            False,
        ),
        (ALWAYS, NEVER, True),
    ],
)
def test_claims_in_frontmatter(repo, one, other, conflict):
    for number, claim in enumerate((one, other)):
        rule(
            repo,
            number,
            "行ロックについて。",
            front=f"claims:\n  - {{subject: filler, is: x}}\n  - {claim}\n",
        )
    assert [[side["line"] for side in found["mandates"]] for found in repo.json("conflicts")] == [
        [4, 4]
    ] * conflict


def test_a_malformed_claim_is_named_and_hides_nothing(clash):
    rule(clash, 3, "Sign commits.", front="claims:\n  - {subject: timeout, max: soon}\n")
    result = clash.run("conflicts")
    assert result.code == 1
    assert "rules/03-rule.md:3: max of the claim on 'timeout' is not a number" in result.err
    assert [error["code"] for error in clash.json("check") if error["severity"] == "error"] == [
        "bad-claim"
    ]


def test_a_rule_that_cannot_be_read_is_named(clash):
    assert clash.run("conflicts").err == "Read 2 ledger rules.\n"
    clash.write("rules/02-rule.md", NEVER.encode("utf-16"))
    assert "not compared: rules/02-rule.md:1: " in clash.run("conflicts").err


@pytest.mark.parametrize("option", ["narrow", "dismiss"])
def test_a_pasted_option_ends_the_conflict(clash, option):
    clash.ok(*suggested(clash, option))
    assert pairs(clash) == []


def test_the_pasted_evolve_briefs_both_sides(clash):
    brief = clash.ok(*suggested(clash, "replace"))
    assert ALWAYS in brief and NEVER in brief


def test_text_from_a_rule_stays_text(repo):
    repo.write("AGENTS.md", f"- {ALWAYS[:-1]} (see \x1b[31m).\n")
    repo.write(".claude/rules/$(touch x) it's.md", f"- {NEVER}\n")
    assert "(see \\x1b[31m)" in repo.run("conflicts").out
    repo.ok(*suggested(repo, "dismiss"))


def test_a_file_that_is_set_aside_takes_the_firmest_clash_just_below_a_conflict(repo):
    repo.write("AGENTS.md", f"- {ALWAYS}\n")
    repo.write("web/AGENTS.md", f"- {NEVER}\n")
    [match] = repo.json("conflicts", "--possible")
    assert (match["tier"], match["score"]) == ("possible", 0.695)


@pytest.mark.parametrize(
    ("one", "other", "tier"),
    [
        ("Indent with 2 spaces.", "Indent with 4 spaces.", "conflict"),
        ("Take the row lock.", NEVER, "possible"),
    ],
)
def test_only_a_flat_clash_is_a_conflict_within_one_file(repo, one, other, tier):
    repo.write("AGENTS.md", f"- {one}\n- {other}\n")
    assert [match["tier"] for match in repo.json("conflicts", "--possible")] == [tier]


def test_guides_on_many_subjects_give_their_one_real_conflict(repo):
    guides = {
        "markdown": """
            ## Content
            - Line length: limit lines to 400 characters.
            - Use fenced code blocks, and name their language.
            ## Layout
            - Line length: break lines at 80 characters.
            - Do not skip heading levels.
            """,
        "testing": """
            ## Unit tests
            - Always mock the network.
            - Keep each test under 30 lines.
            - Avoid unnecessary mocks.
            ## Integration tests
            - Never mock the network.
            """,
        "security": """
            ## Secrets
            - Store secrets in the vault.
            - Never log secrets.
            ## Things to avoid
            - Storing secrets in source code
            """,
        "logging": """
            - Log every failed request.
            - Keep audit logs for 7 years, and debug logs for 7 days.
            - Prefer structured logs over free text.
            """,
    }
    for name, body in guides.items():
        text = f"---\napplyTo: '**'\n---\n# {name}\n{textwrap.dedent(body)}"
        repo.write(f".github/instructions/{name}.instructions.md", text)
    assert ["400 characters" in match["reason"] for match in repo.json("conflicts")] == [True]


def test_only_the_cells_that_give_orders_are_compared(repo):
    table = """
        | Service | Timeout | Note |
        |---|---|---|
        | Billing | 5 s | Never retry captures. |
        | Search | 30 s | Always cache results. |
        """
    repo.write("AGENTS.md", table)
    assert pairs(repo, "--possible") == []
    rule(repo, 1, "Never cache results.")
    assert [set(pair) for pair in pairs(repo)] == [{"01", "AGENTS.md"}]


@pytest.mark.parametrize(
    "table",
    [
        "| Don't | Do instead |\n|---|---|\n| Use globals | Use fixtures |\n",
        "| Do this instead | Avoid |\n|---|---|\n| Use fixtures | Use globals |\n",
        "| Instead of | Use instead |\n|---|---|\n| Globals | Use fixtures |\n",
    ],
)
def test_both_columns_of_a_table_of_replacements_are_read(repo, table):
    repo.write("AGENTS.md", table)
    rule(repo, 1, "Never use globals.", "Always use fixtures.")
    assert pairs(repo, "--possible") == []
    rule(repo, 1, "Always use globals.", "Never use fixtures.")
    assert len(pairs(repo)) == 2
