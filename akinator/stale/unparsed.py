"""`bad-manifest`: a manifest that cannot be parsed, so that nothing could be compared with it."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from akinator.formats.secrets import redact
from akinator.model.findings import Finding
from akinator.model.paths import self_and_folders
from akinator.stale.repository import Repository
from akinator.stale.statements import StatementLine


def find_unparsed(statements: Sequence[StatementLine], repository: Repository) -> Iterator[Finding]:
    """Yield a finding for each manifest that the other finders needed and could not parse."""
    homes = {statement.page.home for statement in statements if not statement.page.is_for_others}
    described = {folder for home in homes for folder in self_and_folders(home)}
    for path, error in repository.unparsed.items():
        cause = str(error).partition("\n")[0]
        # The parsers of JSON, TOML and YAML all say "line N".
        place = re.search(r"\bline (\d+)", str(error))
        yield Finding(
            "bad-manifest",
            "warning",
            path,
            int(place[1]) if place else 1,
            redact(f"It cannot be parsed ({cause}), so no rule was compared with it. Mend it."),
            # One in a folder that no page describes may be a template, or broken on purpose.
            possible=posixpath.dirname(path) not in described,
        )
