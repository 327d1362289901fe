"""Paths from the root, as records hold them: with forward slashes, and "" for the root itself."""

import re
from collections.abc import Iterator

# Left to `re` to compile on use, since the hook imports this module.
_TEST_FILE = r"(?<![a-zA-Z])(?:tests?|specs?|testdata|fixtures)(?![a-z])|Tests?[./]"
_VENDORED = r"(?:^|/)(?:vendor|vendored|third[_-]?party|node_modules)/"
# A rule may import these. In a tool's hidden folder, `migration.md` is a rule about migrations.
_PAST_OR_FUTURE = (
    r"(?i)(?:[^./][^/]*/)*(?:(?:plans?|proposals|rfcs|changelogs?|release[-_]notes)/.*"
    r"|(?:change(?:log|s)|history|news|release(?:s|[-_]?notes)|migrati(?:on|ng)(?:[-_]guide)?"
    r"|upgrad(?:e|ing)(?:[-_]guide)?|roadmap|plan|todo)\.\w+)"
)


def self_and_folders(path: str) -> Iterator[str]:
    """Yield a path and each folder above it: `a/b`, `a` and ""."""
    while path.strip("/"):
        yield path
        path = path.rpartition("/")[0]
    yield ""


def is_test_file(path: str) -> bool:
    """Return whether a file's name or folder marks it as a test, or as a test's data."""
    return re.search(_TEST_FILE, path) is not None


def is_vendored(path: str) -> bool:
    """Return whether a file lies in a copy of another project."""
    return re.search(_VENDORED, path) is not None


def is_past_or_future(path: str) -> bool:
    """Return whether a page's name marks it as a changelog, a guide to upgrading or a plan."""
    return re.fullmatch(_PAST_OR_FUTURE, path) is not None
