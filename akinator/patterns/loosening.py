"""In what ways a rule allows code that an earlier version of it forbade."""

from collections.abc import Iterator, Sequence

from akinator.formats.markdown.code import span
from akinator.formats.scope import globs
from akinator.model.documents import Rule

_EVERYWHERE = ("**",)


def loosenings(old: Rule, new: Rule) -> Iterator[str]:
    """Yield a phrase for each way. An edited pattern counts, since it may match less."""
    for pattern in old.forbid:
        if pattern not in new.forbid:
            yield f"no longer forbids {span(pattern.on_one_line)}"
    for glob in new.exceptions:
        if not _surely_covers(old.exceptions, glob):
            yield f"now spares {span(glob)}"
    for glob in old.matched_scope or _EVERYWHERE:
        if not _surely_covers(new.matched_scope or _EVERYWHERE, glob):
            yield f"no longer covers all of {span(glob)}"


def _surely_covers(scope: Sequence[str], glob: str) -> bool:
    """Return whether a scope lists a glob, or takes in the whole of a folder above it."""
    if glob in scope or "**" in scope:
        return True
    whole = [each.removesuffix("/**") for each in scope]
    folders = tuple(f"{folder}/" for folder in whole if globs.escape(folder) == folder)
    return all(f"{prefix}/".startswith(folders) for prefix in globs.prefixes([glob]))
