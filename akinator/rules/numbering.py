"""Numbers and file names for new rules."""

import re

from akinator.model import ids
from akinator.store.context import Context

_NUMBERED = re.compile(
    r"(?!\d{4}[-_.]\d\d?[-_.]\d\d?(?!\d)|(?:19|20)\d{6})([0-9]{1,9})(?:[-_. ]|$)"
)


def new_rule_file(ctx: Context, title: str) -> tuple[str, str]:
    """The id and file for a new rule: one above every number in use, here or on any known branch."""
    folder = ctx.config.folders.rules
    names = {
        *map(ids.short, ctx.docs.ids("rule")),
        *ctx.write.names_in(folder),
        *ctx.git.names_on_branches(folder),
    }
    used = [match[1] for name in names if (match := _NUMBERED.match(name))]
    highest = max(used, key=int, default="00")
    number = str(int(highest) + 1).zfill(max(2, len(highest)))
    return f"rule/{number}", f"{folder}/{number}-{ids.slug(title) or 'rule'}.md"
