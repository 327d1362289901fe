import shlex

import pytest

HEADING = "Statements that are no longer true"


@pytest.fixture
def repo(repo):
    lines = "- Route through `src/proxy.py`.\n- Log in `src/proxy.py`.\n"
    repo.write("AGENTS.md", f"{lines}- Keep modules small, e.g. `src/cache.py`.\n")
    repo.write("src/proxy.py", "PROXY = 1\n")
    repo.write("src/cache.py", "CACHE = 2\n")
    repo.write("src/main.py", "")
    repo.commit()
    return repo


def debts(repo):
    listed = repo.json("dashboard-data")["ooda"]["debt"]["other"]
    return [debt for debt in listed if debt["kind"] == "untrue"]


def test_lines_that_repeat_a_statement_are_one_item_until_each_is_waived(repo):
    repo.git("rm", "-q", "src/proxy.py")
    repo.commit("Drop the proxy")
    listed = repo.ok("orient")
    assert f"{HEADING} (1)" in listed
    assert "Drop the proxy" in listed
    assert "The same holds for 1 more line." in listed
    for place in ("AGENTS.md:1", "AGENTS.md:2"):
        [debt] = debts(repo)
        assert debt["id"] == place
        repo.ok(*shlex.split(debt["commands"][-1].replace("<reason>", "It is built"))[1:])
    assert HEADING not in repo.ok("orient")


def test_a_rename_offers_the_patch(repo):
    repo.git("mv", "src/proxy.py", "src/gateway.py")
    repo.commit()
    [debt] = debts(repo)
    patch = repo.ok(*shlex.split(debt["commands"][0])[1:])
    assert "+- Route through `src/gateway.py`." in patch


def test_a_doubtful_statement_needs_no_attention(repo):
    repo.git("rm", "-q", "src/cache.py")
    repo.commit()
    assert repo.ok("orient") == "Nothing needs attention."
