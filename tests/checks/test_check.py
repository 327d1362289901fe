import json
import re
import shutil
import sys

import pytest

from akinator.checks.catalog import CHECKS, CODES
from akinator.formats.markdown.marks import BLOCK_BEGIN, BLOCK_END
from tests.pages import run_page
from tests.repo import PROJECT
from tests.review.ledgers import TOKEN, codes, line, rule

LESSON = "---\nid: k-a\nkind: lesson\nstatus: accepted\n{}---\nBatch the writes.\n"
ENFORCED = rule() + "\n## Enforcement\n\n- `tests/test_q.py::TestQ::test_lock`\n"
MISTAKES = [
    ("malformed-frontmatter", "error", {"rules/01-a.md": rule("scope: [a\n")}),
    ("bad-field", "error", {"rules/01-a.md": rule("id: [1, 2]\n")}),
    ("bad-scope", "error", {"rules/01-a.md": rule("scope: ../x\n")}),
    ("bad-scope", "warning", {".cursor/rules/a.mdc": rule("globs: ../x\n")}),
    ("bad-pattern", "error", {"rules/01-a.md": rule("forbid: [sleep]\n")}),
    ("bad-pattern", "error", {"rules/01-a.md": rule("forbid:\n  - regex: a(\n")}),
    ("violation", "warning", {"rules/01-a.md": rule("forbid: {text: nap}\n"), "a.py": "nap()"}),
    ("bad-date", "error", {"knowledge/a.md": LESSON.format("expires: 01/02/2027\n")}),
    ("no-statement", "error", {"knowledge/a.md": "---\nid: k-a\n---\n"}),
    ("unknown-status", "warning", {"rules/01-a.md": rule("status: maybe\n")}),
    ("unknown-kind", "warning", {"knowledge/a.md": "---\nkind: hunch\n---\nBatch.\n"}),
    ("unknown-setting", "warning", {"akinator.toml": 'gaurded = ["deploy"]\n'}),
    ("unknown-setting", "warning", {"akinator.toml": '[playbook]\nsepc = "a.yaml"\n'}),
    ("missing-folder", "warning", {"akinator.toml": 'adrs = ["docs/adr"]\n'}),
    ("missing-folder", "warning", {"akinator.toml": '[folders]\nlog = "docs/log"\n'}),
    ("stray-log", "warning", {"akinator-log/20260101-0123456789ab.jsonl": line("o-a")}),
    ("bad-claim", "error", {"rules/01-a.md": rule("claims:\n  - colour: red\n")}),
    ("bad-vocabulary", "error", {"akinator.toml": "[vocabulary]\nnonsense = 1\n"}),
    ("unclosed-block", "warning", {"AGENTS.md": f"Use tabs.\n\n{BLOCK_BEGIN}\n"}),
    ("not-utf8", "error", {"rules/01-a.md": b"caf\xe9"}),
    ("too-large", "error", {"log/a.jsonl": line("o-a", detail="x" * 70000)}),
    ("duplicate-id", "error", {"rules/07-a.md": rule(), "rules/07-b.md": rule()}),
    (
        "duplicate-id",
        "warning",
        {"log/a.jsonl": line("o-a", detail="one") + line("o-a", detail="two")},
    ),
    ("dangling-id", "error", {"rules/01-a.md": rule("superseded_by: 99\n")}),
    ("dangling-id", "error", {"rules/01-a.md": rule("caused: [nothing]\n")}),
    ("dangling-id", "error", {"knowledge/a.md": LESSON.format("evidence: [o-gone]\n")}),
    ("dangling-id", "error", {"log/a.jsonl": line("d-a", knowledge=["k-gone"])}),
    ("dangling-id", "warning", {"log/a.jsonl": line("a-a", knowledge=["rule/09"])}),
    (
        "ambiguous-id",
        "error",
        {"rules/01-a.md": rule("caused: x\n"), "failures/xa.md": "# A", "failures/xb.md": "# B"},
    ),
    (
        "retired-mandate",
        "warning",
        {
            "rules/01-a.md": rule(
                "status: retired\nadopted_from: {file: CLAUDE.md, mandates: Use uv}\n"
            ),
            "CLAUDE.md": "- Use uv.\n",
        },
    ),
    ("cycle", "error", {"rules/01-a.md": rule("supersedes: 01\n")}),
    ("no-successor", "warning", {"rules/01-a.md": rule("status: superseded\n")}),
    ("torn-line", "error", {"log/a.jsonl": line("o-a") + '{"id":'}),
    ("malformed-line", "error", {"log/a.jsonl": '{"id":"o-a"}\n'}),
    ("set-aside", "warning", {"log/a.jsonl": line("o-a", mood="fine")}),
    ("orphan-change", "warning", {"log/a.jsonl": line("p-a", op="set", status="open")}),
    ("dead-enforcement", "error", {"rules/01-a.md": ENFORCED}),
    (
        "dead-enforcement",
        "error",
        {"rules/01-a.md": ENFORCED, "tests/test_q.py": "class TestQ:\n  pass  # test_lock"},
    ),
    ("empty-scope", "warning", {"rules/01-a.md": rule("scope: [rules/**, src/**]\n")}),
    ("empty-scope", "warning", {"knowledge/a.md": LESSON.format("scope: src\n")}),
    ("secret", "error", {"failures/a.md": f"# A\n\n{TOKEN}\n"}),
    ("secret", "error", {"log/a.jsonl": line("o-a", detail=f"saw\n{TOKEN}")}),
    ("secret", "error", {"log/a.jsonl": line("a-a", env={"password": "swordfish"})}),
]


@pytest.mark.parametrize(
    ("code", "severity", "files"), MISTAKES, ids=[case[0] for case in MISTAKES]
)
def test_each_mistake_is_found_and_nothing_else(repo, code, severity, files):
    for name, content in files.items():
        repo.write(name, content)
    result = repo.run("check", "--json")
    assert {(finding["code"], finding["severity"]) for finding in json.loads(result.out)} == {
        (code, severity)
    }
    assert result.code == (severity == "error")
    assert TOKEN not in result.out


# For the codes whose own tests only make them fire: the nearest thing that is no mistake.
NEAR_MISSES = {
    "bad-date": {"knowledge/a.md": LESSON.format("expires: 2999/02/01\n")},
    "unknown-status": {"rules/01-a.md": rule("status: Accepted\n")},
    "unknown-setting": {"akinator.toml": 'guarded = ["deploy"]\n'},
    "missing-folder": {"akinator.toml": 'adrs = ["docs/adr"]\n', "docs/adr/README.md": "# ADRs\n"},
    "bad-claim": {"rules/01-a.md": rule("claims:\n  - {subject: row lock, is: required}\n")},
    "bad-vocabulary": {"akinator.toml": '[vocabulary]\nsynonyms = [["tenant", "workspace"]]\n'},
    "bad-manifest": {
        "package.json": '{"scripts": {"lint": "x"}}',
        "AGENTS.md": "Run `npm run lint`.",
    },
    "unclosed-block": {"AGENTS.md": f"Use tabs.\n\n{BLOCK_BEGIN}\n{BLOCK_END}\n"},
    "not-utf8": {"rules/01-a.md": rule(title="Café").encode("utf-8-sig")},
    "too-large": {"log/a.jsonl": line("o-a", detail="x" * 60000)},
    "ambiguous-id": {
        "rules/01-a.md": rule("caused: x\n"),
        "failures/x.md": "# A",
        "failures/xb.md": "# B",
    },
    "set-aside": {"log/a.jsonl": line("o-a", data={"mood": "fine"})},
}


@pytest.mark.parametrize("code", NEAR_MISSES)
def test_a_near_miss_is_no_finding(repo, code):
    for name, content in NEAR_MISSES[code].items():
        repo.write(name, content)
    assert codes(repo) == []


def test_a_sound_ledger_has_no_findings(repo):
    repo.write(
        "rules/01-a.md",
        rule("scope: gone/**\ncaused: lost-token\n") + "\n## Enforcement\n\n`ci/gone.sh`\n",
    )
    repo.write(
        "rules/02-b.md", "---\nsupersedes: 1\nscope: tests\n---\n" + ENFORCED + "- `test_q.py`\n"
    )
    repo.write("tests/test_q.py", "class TestQ:\n    async def test_lock(self): ...\n")
    repo.write("failures/lost-token.md", "# Lost token\n")
    repo.write("knowledge/a.md", LESSON.format("evidence: [p-a, failure/lost-token]\n"))
    repo.write(".cursor/rules/a.mdc", rule("globs: **/*.py, **/*.ipynb\n"))
    repo.write(
        "log/a.jsonl",
        line("p-a", title="Slow") * 2 + line("p-a", op="set", seq=1, status="resolved"),
    )
    repo.ok("decide", "Batch", "--on", "02", "k-a", "failure/lost-token", "p-a")
    result = repo.run("check")
    assert (result.code, result.out) == (0, "")
    assert result.err == "No findings.\nRead 2 ledger rules, 1 Cursor rule.\n"


def test_a_folder_moved_by_hand_empties_its_scope(repo):
    repo.write("rules/01-a.md", rule("scope: src/quota/**\n"))
    repo.write("src/quota/a.py", "")
    repo.commit()
    assert codes(repo) == []
    (repo.path / "src/quota").rename(repo.path / "src/limits")
    assert codes(repo) == ["empty-scope"]


def test_a_path_is_stale_only_once_it_is_gone(repo):
    repo.write("AGENTS.md", "Keep the limits in `src/quota.py`.\n")
    quota = repo.write("src/quota.py", "")
    repo.commit()
    assert codes(repo) == []
    quota.unlink()
    assert codes(repo) == ["stale-path"]


def test_a_correction_settles_a_decision_that_cites_nothing(repo):
    repo.write("log/a.jsonl", line("d-a", knowledge=["k-gone"]))
    assert codes(repo) == ["dangling-id"]
    repo.ok("correct", "d-a", "--why", "Its lesson was never merged")
    assert codes(repo) == []


def test_links_out_of_the_root_are_not_followed(repo):
    outside = repo.write("../outside/test_q.py", "class TestQ:\n    def test_lock(self): ...\n")
    repo.write("rules/01-a.md", ENFORCED)
    (repo.path / "tests").symlink_to(outside.parent)
    (repo.path / "rules/02-b.md").symlink_to(outside)
    assert codes(repo) == ["dead-enforcement", "outside-root"]


def test_paths_in_a_submodule_are_not_judged(repo):
    repo.write("rules/01-a.md", "---\nscope: tests/**\n---\n" + ENFORCED)
    assert codes(repo) == ["empty-scope", "dead-enforcement"]
    repo.write(".gitmodules", '[submodule "tests"]\n\tpath = tests\n')
    assert codes(repo) == []


@pytest.mark.skipif(
    sys.platform != "linux", reason="other systems refuse a name that is not Unicode"
)
def test_file_names_that_are_not_utf8(repo):
    repo.commit()
    repo.write("rules/01-a.md", rule())
    repo.write("rules/02-\udcff.md", rule())
    repo.write("\udcff.txt", "")
    assert codes(repo, "--since", "main") == ["unreadable"]
    assert repo.json("review")["governing"][0]["files"] == ["?.txt"]


def test_it_works_without_git(repo, tmp_path):
    repo.write("../plain/rules/01-a.md", rule("scope: [src, lib]\n"))
    repo.write("../plain/src/a.py", "")
    assert codes(repo, "--root", tmp_path / "plain") == ["empty-scope"]


@pytest.fixture
def flawed(repo):
    repo.write("app/akinator.toml", "")
    repo.write("app/rules/01-a, b.md", rule("superseded_by: 02\n"))
    repo.write("app/rules/02-b.md", rule("superseded_by: 03\n"))
    repo.write("app/rules/03-c.md", rule("superseded_by: 01\n"))
    repo.write("app/rules/04-d.md", rule('scope: "100%/[x](y)/::error::\\e[31m"\n'))
    return repo


@pytest.mark.parametrize("layout", ["text", "github"])
def test_layouts(flawed, layout, snapshot):
    result = flawed.run("--root", "app", "check", "--format", layout)
    assert result.out + result.err == snapshot


def test_sarif_names_rules_and_paths_from_the_top_of_the_repository(flawed):
    [run] = json.loads(flawed.run("--root", "app", "check", "--format", "sarif").out)["runs"]
    places = [
        finding["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        for finding in run["results"]
    ]
    assert places == ["app/rules/01-a%2C%20b.md", "app/rules/04-d.md"]
    assert {result["ruleId"] for result in run["results"]} <= {
        described["id"] for described in run["tool"]["driver"]["rules"]
    }


def test_sarif_has_every_field_that_github_requires(flawed):
    log = json.loads(flawed.run("--root", "app", "check", "--format", "sarif").out)
    assert log["version"] == "2.1.0"
    assert log["$schema"].endswith("sarif-schema-2.1.0.json")
    [run] = log["runs"]
    assert run["tool"]["driver"]["name"] == "akinator"
    rules = run["tool"]["driver"]["rules"]
    assert [described["id"] for described in rules] == list(CODES)
    for described in rules:
        for field in ("shortDescription", "fullDescription", "help"):
            assert 0 < len(described[field]["text"]) <= 1024
    assert [result["level"] for result in run["results"]] == ["error", "warning"]
    for result in run["results"]:
        assert result["message"]["text"] and result["partialFingerprints"]
        region = result["locations"][0]["physicalLocation"]["region"]
        assert region == {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 1}


def test_an_unknown_layout_is_refused(repo):
    assert "text, json, github, sarif" in repo.refused("check", "--format", "xml")


def test_every_code_in_the_source_is_listed_and_documented():
    source = "".join(path.read_text("utf-8") for path in (PROJECT / "akinator").rglob("*.py"))
    raised = set(re.findall(r'(?:Finding|report|refuse|Code)\(\s*(?:name=)?"([a-z0-9-]+)"', source))
    documented = re.findall(
        r"(?m)^\| `([a-z][a-z0-9-]+)` \|", (PROJECT / "docs/checks.md").read_text("utf-8")
    )
    assert len(raised) > 20
    assert raised <= CODES.keys()
    assert sorted(documented) == sorted(CODES)


def test_the_manual_gives_the_help_of_every_code():
    manual = (PROJECT / "docs/checks.md").read_text("utf-8")
    for code in CODES.values():
        assert f"| `{code.name}` | {code.severity} | {code.help} |" in manual


@pytest.mark.manual
def test_the_manual_runs_as_written(repo):
    shutil.copytree(PROJECT / "docs/examples/quota", repo.path, dirs_exist_ok=True)
    run_page("docs/checks.md", repo.path)


def test_every_module_of_checks_is_in_the_list():
    modules = (PROJECT / "akinator/checks/builtin").glob("[!_]*")
    listed = {check.find.__module__.rpartition(".")[2] for check in CHECKS}
    assert listed == {module.stem for module in modules}


def test_other_tools_files_never_fail_a_repository(repo):
    files = {
        ".cursor/rules/unclosed.mdc": "---\ndescription: Tabs\n\nUse tabs.\n",
        ".cursor/rules/twice.mdc": rule("globs: a\nglobs: b\n"),
        ".cursor/rules/latin.mdc": b"Use tabs in the caf\xe9.\n",
        ".cursor/rules/enforced.mdc": ENFORCED,
        ".github/instructions/up.instructions.md": rule("applyTo: ../x\n"),
        ".github/instructions/none.instructions.md": rule("applyTo: '**/*.cs'\n"),
    }
    for name, content in files.items():
        repo.write(name, content)
    findings = repo.json("check")
    assert {finding["file"] for finding in findings} == files.keys()
    assert {finding["severity"] for finding in findings} == {"warning"}
