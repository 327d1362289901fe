import pytest

from tests.ledgers import ids, log_files, rule
from tests.repo import Repo


def below(repo, folder):
    (repo.path / folder).mkdir(parents=True, exist_ok=True)
    return Repo(repo.path / folder)


def test_the_root_is_the_git_top_level(repo):
    below(repo, "src/deep").ok("rule", "add", "One")
    assert (repo.path / "rules/01-one.md").is_file()


def test_the_nearest_settings_file_wins_and_its_ledger_stands_apart(repo):
    repo.write("akinator.toml", "")
    repo.write("service/akinator.toml", "")
    below(repo, "service/src").ok("--as", "worker", "observe", "Inside")
    assert len(below(repo, "service").json("log")) == 1
    assert repo.json("log") == []


def test_the_search_stops_at_the_git_top_level(repo):
    (repo.path.parent / "akinator.toml").write_text("")
    repo.ok("rule", "add", "One")
    assert (repo.path / "rules").is_dir()


def test_the_option_wins_over_the_variable_which_wins_over_the_folder(repo, monkeypatch):
    for name in ("a", "b"):
        rule(below(repo, name), name)
    monkeypatch.setenv("AKINATOR_ROOT", "a")
    assert ids(repo.json("rule", "list")) == ["rule/a"]
    assert ids(repo.json("--root", "b", "rule", "list")) == ["rule/b"]
    assert ids(repo.json("rule", "list", "--root=b")) == ["rule/b"]


def test_a_missing_root_is_refused_with_the_nearest_names(repo):
    below(repo, "ledger")
    assert "Did you mean ledger?" in repo.refused("--root", "ledgr", "rule", "list")


def test_without_git_everything_goes_to_the_log(tmp_path):
    plain = Repo(tmp_path)
    start = plain.json("--as", "worker", "start", "job")["id"]
    plain.ok("outcome", start, "--result", "failed")
    plain.ok("sync")
    assert [path.name for path in tmp_path.iterdir()] == ["log"]
    assert len(log_files(plain)) == 1
    assert len(plain.json("log")) == 2


def test_without_the_git_program_records_are_still_written(repo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    seen = [repo.ok("observe", text) for text in ("One", "Two")]
    assert set(ids(repo.json("log"))) == set(seen)


def test_settings_move_each_folder(repo):
    repo.write(
        "akinator.toml", '[folders]\nrules = "docs/r"\nfailures = "./docs/f/"\nlog = \'docs\\l\'\n'
    )
    repo.ok("rule", "add", "One")
    repo.ok("failure", "add", "It broke", "--symptom", "Smoke", "--caused-by", "1")
    assert sorted(path.name for path in (repo.path / "docs").iterdir()) == ["f", "l", "r"]
    assert ids(repo.json("evolve")) == ["rule/01"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('[folders]\nrules = "../x"', "not a folder below the root"),
        ('[folders]\nlog = "/var/x"', "not a folder below the root"),
        ('[folders]\nlog = ".git/x"', "not a folder below the root"),
        ('[folders]\nrules = "docs"\nfailures = "docs/failures"', "overlap"),
        ('[folders]\nrule = "x"', "unknown field `rule`"),
        ('guarded = "deploy"', "guarded"),
        ("\nguarded = [deploy]", "line 2"),
    ],
)
def test_bad_settings_are_refused(repo, settings, cause):
    repo.write("akinator.toml", settings.encode())
    message = repo.refused("rule", "list")
    assert "akinator.toml" in message
    assert cause in message


def test_a_link_out_of_the_root_is_neither_read_nor_written(repo, tmp_path):
    outside = Repo(tmp_path / "outside")
    secret = rule(outside, "07-secret")
    rule(repo, "01-own")
    (repo.path / "rules/07-link.md").symlink_to(secret)
    for folder in ("failures", "log"):
        (repo.path / folder).symlink_to(outside.path)
    assert ids(repo.json("rule", "list")) == ["rule/01"]
    assert "outside" in repo.refused("failure", "add", "It broke", "--symptom", "Smoke")
    assert "outside" in repo.refused("observe", "Seen")
    assert list(outside.files()) == [secret]


def test_a_link_into_gits_own_folder_is_neither_read_nor_written(repo):
    repo.git("config", "remote.origin.url", "https://example.com/private")
    settings = repo.read(".git/config")
    rule(repo, "01-own")
    for link in ("rules/02-link.md", "AGENTS.md"):
        (repo.path / link).symlink_to(repo.path / ".git/config")
    assert ids(repo.json("rule", "list")) == ["rule/01"]
    assert [finding["code"] for finding in repo.json("check")].count("outside-root") == 2
    assert "outside" in repo.refused("export", "--to", "agents")
    assert repo.read(".git/config") == settings
