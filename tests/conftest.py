import os
import random

import pytest
from hypothesis import HealthCheck, settings

from akinator.ledger import Ledger
from tests.repo import Repo

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path_factory):
    """No test sees the developer's settings, or writes to their cache."""
    for name in list(os.environ):
        if name.startswith(("AKINATOR_", "GIT_", "GITHUB_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AKINATOR_DEBUG", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    # Each commit would otherwise start a second git, to see whether housekeeping is due.
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'maintenance.auto=false'")
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_NAME", "tester")
        monkeypatch.setenv(f"GIT_{who}_EMAIL", "tester@example.com")


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """No test cuts the power, and flushing took a fifth of their time. Child processes still do."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr("akinator.store.schema._USUAL_SYNC", "PRAGMA synchronous=OFF")


@pytest.fixture
def repo(tmp_path):
    """An empty git repository on the branch main."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture(autouse=True)
def seeded_coin(monkeypatch):
    rng = random.Random(3)
    monkeypatch.setattr("akinator.trials.draws.toss", lambda: rng.random() < 0.5)


@pytest.fixture
def debts(repo):
    """What `orient` lists of one kind."""

    def of_kind(kind, now=None):
        with Ledger(repo.path, now=now) as ledger:
            return [debt for debt in ledger.orient().other if debt.kind == kind]

    return of_kind
