"""No command says "none" about what it could not read, and none warns when it read everything."""

import json
import os
import subprocess
import sys
import warnings

import pytest

from akinator import Ledger, PartialViewWarning
from tests.repo import COMMAND, Repo
from tests.review.ledgers import codes, line, rule

LESSON = "---\nid: k-a\nkind: lesson\nstatus: accepted\n---\nBatch the writes.\n"
ENFORCEMENT = "\n## Enforcement\n\n- `svc/test_a.py::test_a`\n"
RULE = "rules/01-a.md"
FAILURE = "failures/lost.md"
KNOWLEDGE = "knowledge/a.md"
LOG = "log/a.jsonl"
# Each command that can answer "none", with a file that its answer rests on.
QUESTIONS = [
    (("rule", "list"), RULE),
    (("rule", "list", "--for", "src/a.py"), RULE),
    (("conflicts",), RULE),
    (("conflicts", "--since", "main"), RULE),
    (("evolve",), RULE),
    (("graph",), RULE),
    (("orient",), RULE),
    (("review",), RULE),
    (("check", "--since", "main"), RULE),
    (("search", "zebra"), FAILURE),
    (("failure", "list"), FAILURE),
    (("knowledge", "list"), KNOWLEDGE),
]
FILES = {
    RULE: rule("scope: src/**\n") + ENFORCEMENT,
    FAILURE: "# Lost updates\n",
    KNOWLEDGE: LESSON,
    LOG: line("p-a", title="Slow") + line("d-a", what="Lock", knowledge=["rule/01", "k-a"]),
    "src/a.py": "",
    "svc/test_a.py": "def test_a(): ...\n",
    "svc/AGENTS.md": "- Always use tabs.\n",
}


@pytest.fixture
def whole(repo):
    for name, content in FILES.items():
        repo.write(name, content)
    repo.commit()
    return repo


def assert_each_names(repo, questions, cause):
    for command, file in questions:
        text = repo.run(*command)
        # What `check` has among its findings, it does not say again.
        is_finding = command[0] == "check" and cause in text.out
        said = text.out if is_finding else text.err
        assert file in said and cause in said, (command, text)
        for line_shown in (text.out + text.err).splitlines():
            assert not line_shown.startswith(("No ", "Nothing ", "There are no")), (command, text)
        as_json = repo.run(*command, "--json")
        json.loads(as_json.out)
        assert file in (as_json.out if is_finding else as_json.err), (command, as_json)


def test_a_ledger_that_was_read_whole_gives_no_warning(whole):
    for command, _ in QUESTIONS:
        assert "warning" not in whole.run(*command).err
    assert whole.run("search", "zebra").err == "Nothing matches.\n"
    with warnings.catch_warnings(action="error"), Ledger(whole.path) as ledger:
        assert ledger.rules()
        assert ledger.gaps() == []


def test_every_command_names_a_file_that_is_not_text(whole):
    for name in (RULE, FAILURE, KNOWLEDGE):
        whole.write(name, FILES[name].encode("utf-16"))
    whole.commit()
    assert_each_names(whole, QUESTIONS, "UTF-8")


def test_every_command_names_files_outside_a_sparse_checkout(whole):
    for folder in ("rules", "failures", "knowledge", "log"):
        kept = {"rules", "failures", "knowledge", "log", "src", "svc"} - {folder}
        whole.git("sparse-checkout", "set", *kept)
        questions = [*QUESTIONS, (("problem", "list"), LOG), (("log",), LOG)]
        about_folder = [question for question in questions if question[1].startswith(folder)]
        assert_each_names(whole, about_folder, "sparse checkout")
        assert codes(whole) == codes(whole, "--since", "main") == ["outside-checkout"]


def test_a_rule_whose_scope_cannot_be_read_is_named(whole):
    whole.write(RULE, rule("scope: [src\n"))
    assert_each_names(whole, QUESTIONS[:3], "`scope`")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ('adrs = ["docs/adr"]', "docs/adr"),
        ('[folders]\nrules = "rulez"', "rulez"),
        ('adr = ["docs/adr"]', "`adrs`, above the first table"),
        ('[playbook]\nadrs = ["docs/adr"]', "`adrs`, above the first table"),
        ('rules = "docs/rules"', "`rules` under [folders]"),
        ('[folder]\nrules = "docs/rules"', "the table [folders]"),
    ],
)
def test_a_setting_that_hides_rules_is_named(repo, settings, named):
    repo.write("akinator.toml", settings)
    assert_each_names(repo, [(("rule", "list"), named), (("conflicts",), named)], "Could not read")
    assert named in repo.ok("check")


def test_rules_in_a_submodule_that_is_not_checked_out(repo, tmp_path):
    shared = Repo.create(tmp_path / "shared")
    shared.write("01-a.md", rule())
    shared.commit()
    for folder in ("rules", "vendor"):
        repo.git("-c", "protocol.file.allow=always", "submodule", "add", shared.path, folder)
    repo.write(LOG, line("d-a", knowledge=["rule/01"]))
    repo.commit()
    repo.git("submodule", "deinit", "vendor")
    assert repo.run("rule", "list").err == ""
    repo.git("submodule", "deinit", "rules")
    assert_each_names(repo, [(("rule", "list"), "rules"), (("conflicts",), "rules")], "submodule")
    assert codes(repo) == ["outside-checkout"]


@pytest.fixture
def as_plain_user():
    """The command, run without the right of root to read every file."""
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]

    def run(repo, *args):
        command = [*(prefix if os.geteuid() == 0 else []), *COMMAND, *args]
        done = subprocess.run(command, cwd=repo.path, capture_output=True, encoding="utf-8")
        return done.stdout + done.stderr

    return run


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
@pytest.mark.parametrize(
    ("closed", "named"),
    [("rules", "rules"), ("svc", "svc/AGENTS.md"), (".claude", ".claude/rules")],
)
def test_a_folder_that_may_not_be_entered(whole, as_plain_user, closed, named):
    whole.write(".claude/rules/a.md", "- Always use spaces in YAML.\n")
    whole.commit()
    (whole.path / closed).chmod(0)
    said = as_plain_user(whole, "check", "--since", "main")
    (whole.path / closed).chmod(0o755)
    assert f"{named}:1: " in said and "Permission denied" in said
    assert "deleted" not in said and "test_a.py does not exist" not in said
    assert codes(whole) == []


def test_without_the_git_program_the_answer_says_so(whole, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = whole.run("rule", "list")
    assert "rule/01" in result.out and "Git was not found" in result.err


def test_only_what_bears_on_the_answer_is_named(whole):
    whole.write(FAILURE, b"Caf\xe9")
    whole.git("sparse-checkout", "set", "rules", "failures", "src")
    assert whole.run("rule", "list", "--for", "src/a.py").err == ""
    assert "svc/AGENTS.md" in whole.run("rule", "list", "--for", "svc/b.py").err
    assert "svc/AGENTS.md" in whole.run("rule", "list").err


def test_an_unknown_name_may_be_outside_the_checkout(whole):
    whole.git("sparse-checkout", "set", "src")
    assert RULE in whole.refused("show", "01")
    assert RULE in whole.refused("decide", "Lock", "--on", "01")


def test_enforcement_outside_the_checkout_is_read_from_git(whole):
    whole.git("rm", "-q", "svc/AGENTS.md")
    whole.commit()
    whole.git("sparse-checkout", "set", "rules", "failures", "knowledge", "log")
    assert codes(whole) == []
    whole.write(RULE, FILES[RULE].replace("::test_a", "::test_b"))
    assert codes(whole) == ["dead-enforcement"]


def test_an_anchor_outside_the_checkout_has_not_changed(whole):
    whole.ok("knowledge", "add", "--statement", "Test a.", "--anchor", "svc/test_a.py", "--accept")
    whole.commit()
    before = whole.json("knowledge", "list"), whole.json("orient")
    whole.git("sparse-checkout", "set", "rules", "failures", "knowledge", "log")
    assert (whole.json("knowledge", "list"), whole.json("orient")) == before


def test_a_review_calls_nothing_deleted_that_it_could_not_read(whole):
    whole.git("sparse-checkout", "set", "rules", "log", "svc")
    whole.write(RULE, b"Caf\xe9")
    review = whole.json("review")
    assert review["rules"] == review["losses"] == []
    assert [(gap["kind"], gap["file"]) for gap in review["gaps"]] == [
        ("unreadable", RULE),
        ("sparse", FAILURE),
        ("sparse", KNOWLEDGE),
    ]
    page = whole.ok("review")
    assert "### Could not be read" in page and "No rule changed" not in page


def test_the_api_warns_or_calls_back(whole):
    whole.write(RULE, b"Caf\xe9")
    with Ledger(whole.path) as ledger, pytest.warns(PartialViewWarning, match=RULE) as caught:
        assert ledger.rules(paths=[whole.path / "src/a.py"]) == []
    told = []
    with Ledger(whole.path, on_gaps=told.extend) as ledger:
        ledger.rules()
        assert told == ledger.gaps() == caught[0].message.gaps


def test_an_applications_ignored_log_is_not_the_ledger(repo):
    repo.write(".gitignore", "/log/*\n")
    repo.write("akinator.toml", '[folders]\nlog = "log"\n')
    repo.ok("init")
    repo.write("log/production.jsonl", '{"level":"info","msg":"started"}\n')
    assert codes(repo) == []
    repo.git("add", "-f", "log/production.jsonl")
    assert codes(repo) == ["malformed-line"]
