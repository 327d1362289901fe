import pytest

from akinator import Ledger
from tests.ledgers import line, log_files


def test_init_can_be_repeated_and_keeps_what_is_there(repo):
    repo.write(".gitattributes", b"*.png binary\r\n*.jpg binary")
    repo.ok("init")
    files = repo.files()
    assert "already set up" in repo.run("init").err
    assert repo.files() == files
    assert (
        repo.read(".gitattributes")
        == "*.png binary\r\n*.jpg binary\r\nlog/** linguist-generated=true\r\n"
    )
    assert repo.json("check") == []


def test_init_leaves_existing_settings_alone(repo):
    repo.write("akinator.toml", 'guarded = ["deploy"]\n')
    repo.ok("init")
    assert repo.read("akinator.toml") == 'guarded = ["deploy"]\n'


@pytest.mark.parametrize(
    ("file", "pattern", "settings"),
    [
        (".gitignore", "/log/*", None),
        (".gitignore", "log", '\ufeffguarded = []\r\n[agents]\r\nchecks = ["rake"]'),
        ("log/.gitignore", "*", '[folders]\nrules = "policy"\n'),
        (".gitignore", "/log", '# folders.log = "akinator-log"  # git ignores log/\n'),
    ],
)
def test_the_log_keeps_out_of_an_applications_ignored_folder(repo, file, pattern, settings):
    repo.write(file, f"{pattern}\n")
    repo.write("log/production.log", "noise")
    if settings:
        repo.write("akinator.toml", settings)
    assert "is in akinator-log/" in repo.run("decide", "Ship it").err
    assert repo.run("decide", "Ship more").err == ""
    assert "git add -- akinator-log akinator.toml" in repo.ok("orient")
    repo.commit()
    assert repo.git("ls-files", "log") == ""
    assert "akinator-log/" in repo.git("ls-files")
    assert repo.read(file) == f"{pattern}\n"
    assert len(repo.json("log")) == 2


def test_moving_the_log_widens_trust_only_once_it_holds_records(repo):
    repo.write(".gitignore", "/log\n")
    repo.commit()
    repo.ok("decide", "Ship it")
    assert "Nothing widens trust" in repo.ok("review", "HEAD")
    repo.commit()
    repo.write("akinator.toml", "")
    assert "`folders` decides" in repo.ok("review", "HEAD")


def test_the_log_stays_where_another_branch_has_records(repo):
    repo.commit()
    repo.git("checkout", "-b", "side")
    repo.ok("decide", "Start")
    repo.commit()
    repo.git("checkout", "-")
    repo.write(".gitignore", "/log\n")
    assert "akinator init" in repo.refused("decide", "Ship it")


@pytest.mark.parametrize(("read", "other"), [("log", "akinator-log"), ("akinator-log", "log")])
def test_records_in_the_other_folder_of_the_log_are_named_until_they_are_moved(repo, read, other):
    name = "20260101-0123456789ab.jsonl"
    repo.write("akinator.toml", f'folders.log = "{read}"\n')
    repo.write(f"{read}/.gitkeep", "")
    repo.write(f"{other}/{name}", line("o-1"))
    repo.write(f"{other}/requests.jsonl", "{}")
    assert f"Could not read {other}/{name}. The log is read" in repo.run("log").err
    assert [finding["file"] for finding in repo.json("check")] == [f"{other}/{name}"]
    (repo.path / other / name).rename(repo.path / read / name)
    assert repo.run("log").err == ""
    assert repo.json("check") == []


def test_a_batch_says_so_when_it_moves_the_log(repo, caplog):
    repo.write(".gitignore", "/log\n")
    with Ledger(repo.path) as ledger:
        for _ in range(2):
            with ledger.batch():
                ledger.decide("Ship it")
    assert caplog.text.count("is in akinator-log/") == 1


def test_sync_says_so_when_it_moves_the_log(repo):
    repo.write(".gitignore", "/log\n")
    repo.ok("start", "work")
    assert "is in akinator-log/" in repo.run("sync").err


def test_init_chooses_the_same_folder_as_a_first_write(repo):
    repo.write(".gitignore", "/log\n")
    assert "is in akinator-log/" in repo.run("init").err
    assert repo.read(".gitattributes").startswith("akinator-log/")
    assert "already set up" in repo.run("init").err


@pytest.mark.parametrize(
    ("pattern", "settings", "has_records"),
    [("*.jsonl", "", False), ("log/", '[folders]\nlog = "log"\n', False), ("log/", "", True)],
)
def test_a_log_that_cannot_move_is_refused_until_init(repo, pattern, settings, has_records):
    if has_records:
        repo.ok("decide", "Start")
    repo.write("akinator.toml", settings)
    repo.write(".gitignore", f"*.log\n{pattern}\n")
    repo.write("log/production.log", "noise")
    assert f".gitignore:2: `{pattern}`" in repo.refused("decide", "Ship it")
    repo.ok("init")
    repo.ok("decide", "Ship it")
    repo.commit()
    assert repo.git("ls-files", "log") == log_files(repo)[0].relative_to(repo.path).as_posix()


def test_init_uncovers_a_folder_below_an_ignored_one_and_nothing_beside_it(repo):
    repo.write(".gitignore", "var/\n")
    repo.write("akinator.toml", '[folders]\nlog = "var/ledger"\nrules = "var/rules"\n')
    repo.write("var/cache.bin", "noise")
    repo.ok("init")
    repo.ok("decide", "Ship it")
    repo.ok("rule", "add", "One")
    repo.commit()
    assert [path.split("/")[1] for path in repo.git("ls-files", "var").split()] == [
        "ledger",
        "rules",
    ]


def test_a_refused_log_line_leaves_no_file_behind(repo):
    repo.write(".gitignore", "*.jsonl\n")
    assert "akinator init" in repo.refused("failure", "add", "It broke", "--symptom", "Smoke")


def test_init_offers_the_decision_records_that_are_not_read(repo):
    repo.write("doc/adr/0001-use-postgres.md", "# 1. Use Postgres\n")
    assert "adrs" not in repo.run("init").err
    repo.write("old-decisions/0001-use-mysql.md", "# 1. Use MySQL\n")
    assert 'adrs = ["doc/adr", "old-decisions"]' in repo.run("init").err
    assert [rule["title"] for rule in repo.json("rule", "list")] == ["Use Postgres"]
