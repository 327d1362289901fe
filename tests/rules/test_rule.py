import pytest

from tests.ledgers import codes, errors, failure, ids, rule, statuses
from tests.repo import Repo


def test_add_takes_the_next_free_number(repo):
    assert repo.ok("rule", "add", "First") == "rule/01"
    rule(repo, "009-ninth")
    rule(repo, "20270101-dated")
    rule(repo, "README")
    assert repo.ok("rule", "add", "Next") == "rule/010"
    assert "rule/README" not in statuses(repo)


def test_add_avoids_numbers_that_other_branches_use(repo):
    repo.commit()
    repo.git("switch", "-qc", "other")
    rule(repo, "07-theirs")
    repo.commit()
    repo.git("switch", "-q", "main")
    assert repo.ok("rule", "add", "Ours") == "rule/08"


def test_add_writes_scope_and_mandates(repo, snapshot):
    repo.ok(
        "rule",
        "add",
        "One writer",
        "--scope",
        "src/quota",
        "db/**",
        "--mandate",
        "Lock.",
        "--mandate",
        "Log\nit.",
    )
    assert repo.read("rules/01-one-writer.md") == snapshot


def test_add_from_a_failure_drafts_it_from_that_failure(repo, snapshot):
    repo.ok(
        "failure",
        "add",
        "Lost updates",
        "--symptom",
        "Drift",
        "--cause",
        "No lock",
        "--fix",
        "Take the lock.",
    )
    repo.ok("rule", "add", "One writer", "--from", "lost")
    assert repo.read("rules/01-one-writer.md") == snapshot


@pytest.mark.parametrize(
    "title",
    [
        "../../x",
        "Recurring failure: x -> rule",
        "[red]a</script> $(id) `b` *c* #",
        "4. Four",
        "規則",
        "---",
        "CON",
    ],
)
def test_any_title_reads_back_and_stays_in_the_folder(repo, title):
    repo.ok("rule", "add", "--", title)
    [row] = repo.json("rule", "list")
    assert row["title"] == title
    assert [path.parent for path in repo.files()] == [repo.path / "rules"]
    assert errors(repo) == []


def test_a_mandate_cannot_open_a_section(repo):
    repo.ok(
        "rule",
        "add",
        "One",
        "--mandate",
        "## Enforcement",
        "--mandate",
        "```",
        "--mandate",
        "Lock.",
    )
    assert repo.json("rule", "list")[0]["mandates"] == ["## Enforcement", "```", "Lock."]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", " "], "empty"),
        (["add", "One", "--from", "nothing"], "no failure"),
        (["add", "One", "--scope", "../x"], "../x"),
        (["set", "07"], "nothing to set"),
        (["set", "07", "--scope", "a", "--adr", "none.md"], "no file"),
        (["retire", "07"], "--why"),
        (["retire", "07", "--why", ""], "empty"),
        (["retire", "99", "--why", "Gone"], "Look with `akinator rule list --all`"),
        (["list", "--for", "../x"], "outside"),
    ],
)
def test_refusals(repo, arguments, cause):
    rule(repo, "07-lock")
    assert cause in repo.refused("rule", *arguments)


def test_set_changes_the_scope_and_logs_why(repo):
    file = rule(repo, "07-lock", "scope: src/** # all\nowner: quota")
    before = file.read_text()
    repo.write("docs/why.md", "Because.")
    for _ in range(2):
        repo.ok(
            "rule", "set", "7", "--scope", "src/api/**", "--why", "Too wide", "--adr", "docs/why.md"
        )
    assert file.read_text() == before.replace("src/**", "src/api/**")
    [ruling] = repo.json("log")
    assert (ruling["refs"], ruling["why"], ruling["data"]) == (
        ["rule/07"],
        "Too wide",
        {"adr": "docs/why.md"},
    )


def test_set_names_the_failure_that_introduced_it(repo):
    file = rule(repo, "07-lock")
    before = file.read_text()
    repo.ok("rule", "set", "07", "--from", failure(repo, "lost"))
    assert file.read_text() == f"---\nintroduced_by: failure/lost\n---\n{before}"


def test_retire_keeps_the_file_and_logs_who_and_why(repo):
    rule(repo, "07-lock")
    for _ in range(2):
        repo.ok("rule", "retire", "07", "--why", "The service is gone")
    assert statuses(repo) == {"rule/07": "retired"}
    assert repo.json("rule", "list") == []
    [ruling] = repo.json("log")
    assert (ruling["by"], ruling["why"], ruling["refs"]) == (
        "tester",
        "The service is gone",
        ["rule/07"],
    )


@pytest.mark.parametrize("status", ["draft", "maybe"])
def test_retiring_a_successor_that_never_bound_leaves_its_predecessor_in_force(repo, status):
    rule(repo, "07-old")
    rule(repo, "08-new", f"status: {status}\nsupersedes: 07")
    repo.ok("rule", "retire", "08", "--why", "Not needed")
    assert statuses(repo) == {"rule/07": "active", "rule/08": "rejected"}


def test_list(repo, snapshot):
    rule(repo, "9-old", "scope: db/**")
    rule(repo, "10-new", "supersedes: 9\nstatus: Accepted\nscope: [db/**, '**/*.sql']")
    rule(repo, "11-idea", "status: PROPOSED\nsupersedes: 10")
    rule(repo, "12-odd", "status: maybe")
    rule(repo, "unnumbered")
    rule(repo, "13-renamed", "id: 14")
    assert repo.ok("rule", "list") == snapshot
    assert repo.ok("rule", "list", "--all") == snapshot


@pytest.mark.parametrize(
    ("scope", "inside", "outside"),
    [
        ("**/*.{ts,tsx},docs/**", "web/.new.tsx", "web/a.js"),
        ("**/*.{ts,tsx},docs/**", "docs/a/b.md", "doc/a.md"),
        ("./src/**", "./src/a/b.py", "lib/src/b.py"),
        ("src\\quota\\**", "src\\quota\\new.py", "src/quotas.py"),
        ("src/*.py", "src/a.py", "src/a/b.py"),
        ("src/quota", "src/quota/a/b.py", "src/a.py"),
    ],
)
def test_list_for_a_file_that_does_not_exist_yet(repo, scope, inside, outside):
    rule(repo, "01-everywhere")
    rule(repo, "02-scoped", f"scope: {scope}")
    assert ids(repo.json("rule", "list", "--for", inside)) == ["rule/01", "rule/02"]
    assert ids(repo.json("rule", "list", "--for", repo.path / outside)) == ["rule/01"]


def test_ids_stay_text(repo):
    for name in ("010-a", "08-b", "04-c", "8-d"):
        rule(repo, name, "superseded_by: null")
    rule(repo, "20-new", "supersedes: [010, 08, 04]")
    assert ids(repo.json("rule", "list")) == ["rule/8", "rule/20"]


def test_two_rules_with_one_number_are_ambiguous(repo):
    rule(repo, "07-ours")
    rule(repo, "07-theirs")
    assert "rules/07-ours.md, rules/07-theirs.md" in repo.refused("decide", "Go", "--on", "07")
    assert "duplicate-id" in codes(repo)


def test_list_keeps_a_prohibition_a_prohibition(repo):
    repo.write("rules/01-types.md", "# Types\n\n## Do NOT\n\n- Use `any`\n")
    assert repo.json("rule", "list")[0]["mandates"] == ["Do NOT: Use `any`"]


def test_a_rule_in_an_unreadable_file_is_not_just_called_unknown(repo):
    assert "could not be read" not in repo.refused("evolve", "07")
    repo.write("rules/07-lock.md", "# Lock\n".encode("utf-16"))
    assert "rules/07-lock.md could not be read" in repo.refused("evolve", "07")


@pytest.mark.parametrize(
    ("folder", "typed", "meant"),
    [
        ("src", "quota/**", "'src/quota/**'"),
        (".", "*.py", "'**/*.py'"),
        (".", "{root}/src/quota", "src/quota"),
        ("src", "src/quota", ""),
        ("src", "later/**", ""),
    ],
)
def test_a_scope_typed_as_a_shell_would_read_it_draws_a_note(repo, folder, typed, meant):
    repo.write("src/quota/a.py", "")
    for words in (("add", "One"), ("set", "01")):
        notes = (
            Repo(repo.path / folder)
            .run("rule", *words, "--scope", typed.format(root=repo.path.as_posix()))
            .err
        )
        assert notes.strip().partition("akinator rule set 01 --scope ")[2] == meant


def test_long_ids_put_the_title_on_a_line_of_its_own(repo):
    name = ".claude/rules/how-we-write-and-review-database-migrations.md"
    repo.write(name, "# Migrations\n")
    assert repo.ok("rule", "list").splitlines() == [
        f"rule/{name}  [active, everywhere]",
        "    Migrations",
    ]


@pytest.mark.parametrize(
    "mandate", ["Never leave <!-- TODO --> or `<!-- x -->`.", "Never call f[x](y) on ~~old~~ rows."]
)
def test_a_mandate_reads_back_as_typed(repo, mandate):
    repo.ok("rule", "add", "Title", "--mandate", mandate)
    assert repo.json("rule", "list")[0]["mandates"] == [mandate]
