"""Paths that are gone, and the many that only look so."""

from akinator.stale.current import stale_statements
from akinator.store.context import Context


def test_a_removed_file_is_reported_with_its_commit(repo):
    repo.write("AGENTS.md", "Route requests through `src/proxy.py`.\n")
    repo.write("src/proxy.py", "")
    repo.commit()
    assert stale_statements(Context(repo.path)) == []
    repo.git("rm", "-q", "src/proxy.py")
    repo.commit("Drop the proxy")
    [finding] = stale_statements(Context(repo.path))
    assert (finding.code, finding.name) == ("stale-path", "src/proxy.py")
    assert finding.commit.subject == "Drop the proxy"
