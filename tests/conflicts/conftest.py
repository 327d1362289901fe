import pytest

from tests.conflicts.rule_files import ALWAYS, NEVER, rule


@pytest.fixture
def clash(repo):
    """A repository in which rules 01 and 02 conflict."""
    rule(repo, 1, ALWAYS, scope="src/quota/**")
    rule(repo, 2, "Pin every dependency.", NEVER, scope="['**/*.py', docs/**]")
    return repo
