import asyncio

import pytest

from akinator.ledger.vetted import VettedLedger
from akinator.mcp_server.project import project_root
from akinator.model.errors import Refusal


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    folder = tmp_path / "elsewhere"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


def test_takes_the_project_that_the_client_names(repo, elsewhere, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.path))
    assert project_root() == str(repo.path)
    monkeypatch.chdir(repo.write("svc/akinator.toml", "").parent)
    assert project_root() == str(repo.path / "svc")


def test_outside_any_project_each_tool_is_refused_and_nothing_is_written(elsewhere):
    server = pytest.importorskip("akinator.mcp_server.server")
    with pytest.raises(Refusal) as refused:
        project_root()
    built = server.build(VettedLedger(), refused.value)
    with pytest.raises(server.ToolError, match="in no project"):
        asyncio.run(built.call_tool("report_failure", {"title": "Broke", "symptom": "It did"}))
    assert list(elsewhere.iterdir()) == []
