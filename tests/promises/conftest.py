import pytest

from tests.promises.releases import COMMIT_OF_0_1, Release


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    """Version 0.1."""
    release = Release.extract(COMMIT_OF_0_1, tmp_path_factory.mktemp("0.1"))
    # If an installed copy won, every test here would compare today's code with itself.
    where = release.run(["python", "-c", "import akinator; print(akinator.__file__)"], ".")
    assert where.out.startswith(str(release.folder))
    return release
