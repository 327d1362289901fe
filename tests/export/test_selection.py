"""What export holds back, and what it keeps when it cannot see every rule."""

import pytest

from tests.repo import Repo

EVERY_TARGET = ("--to", "claude", "cursor", "copilot", "agents")
PERSONAL = "# Mine\n\n- Always use bob-dev.example.com.\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def repo(repo):
    repo.write("rules/01-lock.md", "# Lock\n\nAlways take the row lock.\n")
    return repo


def files_holding(repo, words):
    return sorted(
        path.relative_to(repo.path).as_posix()
        for path, content in repo.files().items()
        if words.encode() in content
    )


def clone_of(repo, *options):
    repo.commit()
    clone = Repo(repo.path.parent / "clone")
    repo.git("clone", "-q", *options, ".", clone.path)
    return clone


@pytest.mark.parametrize("ignore_file", [".gitignore", ".git/info/exclude", "../global-ignore"])
@pytest.mark.parametrize("file", [".claude/rules/me.local.md", "rules/me.local.md"])
def test_an_ignored_rule_stays_in_its_own_file(repo, ignore_file, file):
    repo.git("config", "core.excludesFile", repo.path.parent / "global-ignore")
    repo.write(ignore_file, "*.local.md\n")
    repo.write(file, PERSONAL)
    done = repo.json("export", *EVERY_TARGET)
    assert done["rules"] == 1
    assert done["notes"] == [f"Held back {file}: git ignores it, so it is taken to be personal."]
    assert files_holding(repo, "bob-dev") == [file]
    assert clone_of(repo).run("export", "--check", *EVERY_TARGET).code == 0


@pytest.mark.parametrize("ignored", ["private/", "mine.md"])
def test_a_link_does_not_make_a_personal_rule_shared(repo, ignored):
    repo.write(".gitignore", f"{ignored}\n")
    repo.write("private/rule.md", PERSONAL)
    (repo.path / "rules/mine.md").symlink_to("../private/rule.md")
    repo.ok("export")
    assert "bob-dev" not in repo.read("AGENTS.md")


def test_an_ignored_clone_of_personal_rules_is_held_back(repo):
    repo.write(".gitignore", "/rules/mine/\n")
    Repo.create(repo.path / "rules/mine").write("dev.md", PERSONAL)
    repo.ok("export")
    assert "bob-dev" not in repo.read("AGENTS.md")


def test_a_tracked_rule_is_shared_whatever_the_ignore_files_say(repo):
    repo.commit()
    repo.write(".gitignore", "rules/\n")
    assert repo.json("export")["notes"] == []
    assert "row lock" in repo.read("AGENTS.md")


def test_a_personal_rule_supersedes_nothing_for_others(repo):
    repo.write(".gitignore", "*.local.md\n")
    repo.write("rules/me.local.md", f"---\nsupersedes: 01\n---\n{PERSONAL}")
    repo.ok("export")
    assert "row lock" in repo.read("AGENTS.md")


def test_a_typed_secret_is_not_copied(repo):
    repo.write("rules/02-ci.md", f"# CI {TOKEN}\n\n## Do NOT {TOKEN}\n\n- Never drop {TOKEN}.\n")
    [note] = repo.json("export", *EVERY_TARGET)["notes"]
    assert note.startswith("Held back a secret in rules/02-ci.md:3") and TOKEN not in note
    assert files_holding(repo, TOKEN) == ["rules/02-ci.md"]
    assert "Never drop [REDACTED]." in repo.read("AGENTS.md")


@pytest.mark.parametrize(
    ("excluded", "is_exported"),
    [
        ("cloud-agent", False),
        ("[code-review, Coding-Agent]", False),
        ("code-review", True),
    ],
)
def test_a_rule_kept_from_the_coding_agent_reaches_none(repo, excluded, is_exported):
    repo.write(
        ".github/instructions/review.instructions.md",
        f'---\napplyTo: "**"\nexcludeAgent: {excluded}\n---\nNever change any file.\n',
    )
    notes = repo.json("export", *EVERY_TARGET)["notes"]
    assert len(files_holding(repo, "Never change any file")) == (4 if is_exported else 1)
    assert len(notes) == (0 if is_exported else 1)


@pytest.mark.parametrize("targets", [(), ("--to", "cursor")])
@pytest.mark.parametrize("damaged", [b"# Caf\xe9\n", b"---\nscope: [a\n---\n# Lock\n"])
def test_removes_no_rule_that_it_cannot_read(repo, targets, damaged):
    repo.ok("export", *targets)
    repo.write("rules/01-lock.md", damaged)
    for check in ((), ("--check",)):
        refusal = repo.refused("export", *check, *targets)
        assert "removes nothing" in refusal and "rules/01-lock.md" in refusal


def test_an_unreadable_file_keeps_no_other_rule_from_being_added(repo):
    repo.ok("export")
    repo.write("rules/02-new.md", "# New\n\nAlways add types.\n")
    repo.write("rules/03-bad.md", b"# Caf\xe9\n")
    assert "rules/03-bad.md cannot be read" in repo.json("export")["notes"][0]
    assert "row lock" in repo.read("AGENTS.md") and "add types" in repo.read("AGENTS.md")


def test_an_unreadable_personal_file_holds_up_no_removal(repo):
    repo.ok("export")
    repo.write(".gitignore", "*.local.md\n")
    repo.write("rules/me.local.md", b"# Caf\xe9\n")
    repo.ok("rule", "retire", "01", "--why", "The lock is gone")
    repo.ok("export")
    assert "row lock" not in repo.read("AGENTS.md")


def test_a_sparse_checkout_is_exported_only_with_its_rules_and_output_in_sight(repo):
    repo.ok("export", *EVERY_TARGET)
    clone = clone_of(repo, "--sparse")
    assert "sparse checkout" in clone.refused("export", "--to", "agents")
    clone.git("sparse-checkout", "set", "rules")
    assert "sparse checkout" in clone.refused("export", "--to", "cursor")
    clone.git("sparse-checkout", "add", ".cursor", ".claude", ".github")
    assert clone.json("export", *EVERY_TARGET) == {"rules": 1, "drift": [], "notes": []}
