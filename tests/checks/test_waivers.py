import pytest

from akinator import Ledger
from tests.ledgers import TOKEN, line

STALE = "- Route requests through `src/proxy.py` and `src/router.py`.\n"
GUIDE = f"# Guide\n\n{STALE}"


@pytest.fixture
def repo(repo):
    repo.write("AGENTS.md", GUIDE)
    repo.write("src/proxy.py", "PROXY = 1\n")
    repo.write("src/router.py", "ROUTER = 2\n")
    repo.commit()
    repo.git("rm", "-q", "src/proxy.py")
    repo.commit("Drop the proxy")
    return repo


def waive(repo, place="AGENTS.md:3"):
    return repo.ok("waive", place, "--why", "The build writes it")


def lines_found(repo):
    return [finding["line"] for finding in repo.json("check")]


def test_a_waiver_settles_the_finding_until_it_is_withdrawn(repo):
    assert lines_found(repo) == [3]
    decision = waive(repo)
    assert lines_found(repo) == []
    record = repo.record(decision)
    assert (record["class"], record["why"]) == ("waiver", "The build writes it")
    assert waive(repo) == decision
    repo.ok("correct", decision, "--why", "It does not")
    assert lines_found(repo) == [3]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"# Guide\n\n- Be brief.\n  {STALE}", []),
        ("\ufeff" + GUIDE.replace("\n", "\r\n"), []),
        (GUIDE.replace("requests", "calls"), [3]),
        (f"{STALE}- Be brief.\n\n{GUIDE}", [1]),
    ],
    ids=["moved", "line ends", "reworded", "copied"],
)
def test_it_follows_its_own_line_and_no_other(repo, text, expected):
    waive(repo)
    repo.write("AGENTS.md", text.encode())
    assert lines_found(repo) == expected


def test_it_does_not_pass_to_a_copy_when_its_line_goes(repo):
    repo.write("AGENTS.md", f"{GUIDE}- Be brief.\n{STALE}")
    waive(repo)
    assert lines_found(repo) == [5]
    repo.write("AGENTS.md", f"# Guide\n\n- Be brief.\n{STALE}")
    assert lines_found(repo) == [4]


def test_it_follows_a_renamed_file(repo):
    waive(repo)
    repo.git("mv", "AGENTS.md", "CLAUDE.md")
    assert lines_found(repo) == []


def test_it_covers_nothing_that_breaks_later(repo):
    waive(repo)
    repo.write("src/main.py", "")
    repo.git("rm", "-q", "src/router.py")
    assert [finding["name"] for finding in repo.json("check")] == ["src/router.py"]


def test_what_is_refused(repo):
    why = ("--why", "Fine")
    assert "a worker may not" in repo.refused("--as", "worker", "waive", "AGENTS.md:3", *why)
    assert "no finding to waive" in repo.refused("waive", "AGENTS.md:1", *why)
    assert "names no line" in repo.refused("waive", "AGENTS.md", *why)
    assert "reason" in repo.refused("waive", "AGENTS.md:3", "--why", " ")
    assert "waiver" in repo.refused("decide", "Let it be", "--class", "waiver")


def test_a_waiver_of_another_shape_covers_nothing(repo):
    repo.write("log/a.jsonl", line("d-1", data={"file": 3}, **{"class": "waiver"}))
    assert lines_found(repo) == [3]


def test_review_lists_it_under_what_widens_trust(repo):
    with Ledger(repo.path) as ledger:
        ledger.waive("AGENTS.md:3", why=f"It needs {TOKEN}")
    [widening] = repo.json("review", "HEAD")["trust"]
    assert widening["kind"] == "Finding waived"
    assert widening["text"] == "Waived stale-path `src/proxy.py` at AGENTS.md:3"
    assert TOKEN not in str(repo.files())
